// The package as npm builds it from a git URL.
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { copyOfPackage, PRINTED, startFrom } from "../support/installed.js";
import { testWith } from "../support/tools.js";

testWith(["git"], "from a git URL", () => {
  const copy = copyOfPackage("bin", "src", "scripts", "editors");
  // npm installs a clone's devDependencies before it builds it, and these are large and take no part in that.
  const manifest = JSON.parse(copy.read("package.json"));
  const tools = ["@biomejs/biome", "@vscode/vsce", "playwright-core", "vitest", "fast-check"];
  const peers = ["csv-parse", "exceljs", "fengari", "gettext-parser", "slimdom", "wasmoon", "yaml"];
  for (const name of [...tools, ...peers]) delete manifest.devDependencies[name];
  copy.write({ "package.json": manifest });
  copy.must("git", "init", "-q");
  copy.must("git", "add", ".");
  copy.must("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "All");
  expect(startFrom(`git+${pathToFileURL(copy.dir)}`)).toBe(PRINTED);
});
