// Makes some of the command's imports wait until one of their functions is called. A build would otherwise load the
// readers and editors of every format, and other code that few projects need, which takes a tenth of a small build.
// The sources keep plain imports, since a lazy `import()` would make every caller asynchronous.
import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";

/** command-chunks.js replaces this call around an `import()` with one that loads the chunk at once. */
export const LOAD_NOW = "loadNow";

/** Each entry has a pattern of importers, and one of the imports that wait. The latter are written as in the source. */
const LATE_IMPORTS = [
  [/^src\/formats\/\w+\/format\.ts$/, /^\.\/(?!rules|refusals|fast-parse)/],
  [/^src\/formats\/json\/file\.ts$/, /lazy-read/],
  [/^src\/schema\/load\/library\.ts$/, /metaschemas/],
  [/^src\/schema\/schemas\.ts$/, /\/relax(ed-validator)?\.js/],
  [/^src\/schema\/validate\/validator\.ts$/, /compiled-validator/],
  [/^src\/repo\/setup\.ts$/, /scripts\/kind/],
  [/^src\/repo\/(assets|typed\/evaluate)\.ts$/, /scripts\/(scripts|variables)/],
  [/^src\/repo\/sources\/read-source\.ts$/, /source-plugins/],
  [/^src\/bake\/plan\.ts$/, /layout\/layout/],
];

const fromRoot = (path) => relative(".", path).replaceAll(sep, "/");

/** Returns the esbuild plugin. It adds the path of each module that waits to `lateModules`. */
export function lateImports(lateModules) {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^\./ }, ({ path, importer, kind, resolveDir }) => {
      const isLate = LATE_IMPORTS.some(([from, to]) => to.test(path) && from.test(fromRoot(importer)));
      if (!isLate || kind !== "import-statement") return undefined;
      const module = fromRoot(resolve(resolveDir, path.replace(/\.js$/, ".ts")));
      refuseOtherUses(importer, module);
      lateModules.add(module);
      return { path: module, namespace: "late" };
    });
    bundler.onLoad({ filter: /^/, namespace: "late" }, ({ path }) => ({ contents: stubsOf(path), resolveDir: "." }));
  };
  return { name: "late-imports", setup };
}

function exportsOf(module) {
  const found = readFileSync(module, "utf8").matchAll(/^export (function|class) (\w+)/gm);
  return Array.from(found, ([, kind, name]) => ({ name, isClass: kind === "class" }));
}

/** Only functions and classes get a stub, so esbuild refuses a late import of anything else. */
function stubsOf(module) {
  const stubs = exportsOf(module).map(
    ({ name, isClass }) =>
      `export function ${name}(...args) { return ${isClass ? "new " : ""}(load().${name})(...args); }`,
  );
  return `let loaded; const load = () => (loaded ??= ${LOAD_NOW}(import("./${module}")));\n${stubs.join("\n")}`;
}

/** A stub can be called, and has none of its class's members. */
function refuseOtherUses(importer, module) {
  const source = readFileSync(importer, "utf8");
  for (const { name } of exportsOf(module)) {
    if (new RegExp(`\\b(instanceof|extends) ${name}\\b|\\b${name}\\.\\w`).test(source))
      throw new Error(`${fromRoot(importer)} imports ${name} late, so it may only call it`);
  }
}
