// Builds dist/: the command and the package's entries, bundled so that they start quickly, with their declarations.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { joinChunks } from "./command-chunks.js";
import { lateImports } from "./late-imports.js";
import { licencesOf } from "./licences.js";

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, format: "esm", target: "es2022", outdir: "dist", logLevel: "warning", metafile: true };
const forNode = {
  ...common,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: Object.keys(dependencies),
};
// CommonJS starts sooner than a module does.
const asScript = {
  ...forNode,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
};

await build({ ...asScript, entryPoints: ["src/files/read-ahead-worker.ts"] });
await build({ ...asScript, entryPoints: ["src/repo/plugins/thread/plugin-worker.ts"] });
await build({ ...asScript, entryPoints: ["src/bake/derive/process/processor-host.ts"] });
const lateModules = new Set();
const tools = await build({
  ...forNode,
  entryPoints: ["src/cli/main.ts"],
  splitting: true,
  write: false,
  plugins: [withoutChildProcess(), withoutIndentTables(), lateImports(lateModules)],
  define: { ...asScript.define, GAMEBAKE_CODE_HASH: "codeHash" },
});
const chunks = await joinChunks(tools, lateModules);
writeFileSync("dist/cli.cjs", chunks.text);
// These files hold all the code that bakes, so their hash also changes with any library that is bundled.
const codeHash = createHash("sha256")
  .update(readFileSync("dist/cli.cjs"))
  .update(readFileSync("dist/read-ahead-worker.cjs"))
  .update(readFileSync("dist/processor-host.cjs"))
  .update(readFileSync("dist/plugin-worker.cjs"));
const define = { GAMEBAKE_CODE_HASH: JSON.stringify(codeHash.digest("hex")) };
await build({
  ...asScript,
  entryPoints: ["src/cli/launch.ts"],
  define: { ...asScript.define, ...define, GAMEBAKE_BLOCKS: JSON.stringify(JSON.stringify(chunks.blocks)) },
});
// Some bundled packages are CommonJS, and require Node's own modules.
const banner = {
  js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
};
await build({
  ...forNode,
  entryPoints: { index: "src/bake/index.ts", vite: "src/server/vite.ts" },
  splitting: true,
  define,
  banner,
});
await build({ ...forNode, entryPoints: { "runtime-node": "src/runtime/loader/node.ts" } });
// Games bundle this entry again, and ws as it is published crashes in esbuild's ESM output, which has no `require`. So
// this entry has a copy of ws that only imports, and that does not look for its optional native addons.
const live = await build({
  ...forNode,
  entryPoints: { "live-node": "src/live/node.ts" },
  external: [],
  define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
  plugins: [importBuiltins()],
});
await build({
  ...common,
  platform: "neutral",
  entryPoints: {
    runtime: "src/runtime/loader/browser.ts",
    script: "src/runtime/vm/index.ts",
    live: "src/live/browser.ts",
  },
});
const studio = await build({
  ...common,
  entryPoints: { studio: "src/studio/main.tsx" },
  outdir: "dist/studio",
  minify: true,
  legalComments: "none",
  define: { "process.env.NODE_ENV": '"production"' },
});
copyFileSync("src/studio/index.html", "dist/studio/index.html");
copyFileSync("src/server/vite-client.d.ts", "dist/vite-client.d.ts");

writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  licencesOf(Object.keys({ ...tools.metafile.inputs, ...live.metafile.inputs, ...studio.metafile.inputs })),
);
await import("./bundle-extension.js");
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.declarations.json"], {
  stdio: "inherit",
});

/** commander wants it only for subcommands that are programs, and it takes Node several milliseconds to load. */
function withoutChildProcess() {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes("commander") ? { path, namespace: "empty" } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "empty" }, () => ({ contents: "" }));
  };
  return { name: "without-child-process", setup };
}

/** jsonc-parser makes 1,200 indents for its formatter as it loads. With this, they go if the formatter is not used. */
function withoutIndentTables() {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  return { name: "without-indent-tables", setup };
}

/** Turns each `require` of one of Node's own modules into an `import`. */
function importBuiltins() {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path)
        ? { path: path.replace(/^node:/, ""), namespace: "builtin" }
        : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "node:${path}"; module.exports = builtin;`,
    }));
  };
  return { name: "import-builtins", setup };
}
