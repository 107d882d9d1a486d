// Builds editors/vscode/dist/, so that VS Code can install the extension from its folder, or vsce can pack it.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";

process.chdir(join(import.meta.dirname, ".."));
const { metafile } = await build({
  entryPoints: ["editors/vscode/src/extension.ts"],
  outfile: "editors/vscode/dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  legalComments: "none",
  logLevel: "warning",
  metafile: true,
});
copyFileSync("LICENSE", "editors/vscode/dist/LICENSE.txt");
writeFileSync("editors/vscode/dist/THIRD-PARTY-LICENSES.txt", licencesOf(Object.keys(metafile.inputs)));
