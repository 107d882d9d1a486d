// Turns esbuild's chunks of the command, which are ES modules, into plain functions in one file. Node 20 can cache the
// bytecode of a script but not of a module, and with a function for each chunk, a command loads only the code it runs.
import { basename } from "node:path";
import { transform } from "esbuild";

const IMPORT = /^import (?:([^;"]+?) from )?"([^"]+)"(?: with \{[^}]*\})?;$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const CHUNK_IMPORT = /\bimport\("\.\/([^"]+)"\)/g;

/**
 * A build imports these modules in two steps: to find that nothing has changed, and to bake. The chunks of each step
 * are compiled together, since each script has a fixed cost and most chunks are tiny.
 */
const BUILD_STEPS = {
  start: ["src/cli/main.ts", "src/cli/build.ts", "src/files/recorder.ts"],
  stages: ["src/bake/baker.ts"],
};

/**
 * Returns the file's text, and its blocks. A block is one script, whose value has the function of each of its chunks.
 * src/cli/launch.ts compiles the blocks and calls the functions.
 */
export async function joinChunks({ outputFiles, metafile }) {
  const files = new Map(outputFiles.map((file) => [basename(file.path), file]));
  let text = "";
  const blocks = [];
  for (const [name, chunks] of blocksOf(metafile.outputs)) {
    const members = chunks.map((chunk) => `"${chunk}": ${asFunction(files.get(chunk))}`);
    // Without comments the code is all ASCII, which is read fastest.
    const { code } = await transform(`({${members}})`, {
      minifyWhitespace: true,
      lineLimit: 200,
      legalComments: "none",
    });
    if (/[^\0-\x7f]/.test(code)) throw new Error(`${name} must be ASCII`);
    blocks.push({ name, start: text.length, end: text.length + code.length, chunks });
    text += code;
  }
  return { text, blocks };
}

/** Returns each block's name and chunks. A chunk that no step of a build imports is a block of its own. */
function blocksOf(outputs) {
  const left = new Set(Object.keys(outputs));
  const takeWithImports = (path) => {
    if (!left.delete(path)) return [];
    const imported = outputs[path].imports.filter(({ kind }) => kind === "import-statement");
    return [basename(path), ...imported.flatMap((each) => takeWithImports(each.path))];
  };
  const steps = Object.entries(BUILD_STEPS).map(([name, modules]) => {
    const paths = modules.map((module) => Object.keys(outputs).find((path) => outputs[path].entryPoint === module));
    if (paths.includes(undefined)) throw new Error(`${modules} must each be imported lazily`);
    return [name, paths.flatMap(takeWithImports)];
  });
  return [...steps, ...Array.from(left, (path) => [basename(path), [basename(path)]])];
}

function asFunction({ path, text }) {
  // An importer takes each value once, so it would miss one that is assigned later. A library's module may start late
  // if no other chunk uses it, as the language server's types do.
  if (/__esm\(\{\s*"src\//.test(text) || /\binit_/.test(EXPORT.exec(text)?.[1]))
    throw new Error(`${path} has a module that starts late, since something requires it`);
  const body = text
    .replace(IMPORT, (_, names, from) =>
      importOf(names, from.startsWith("./") ? `loadChunk("${from.slice(2)}")` : `require("${from}")`),
    )
    .replace(EXPORT, (_, names) => `return {${names.replace(/([\w$]+) as ([\w$]+)/g, "$2: $1")}};`)
    .replace(CHUNK_IMPORT, (_, name) => `Promise.resolve().then(() => loadChunk("${name}"))`);
  return `(function (require, loadChunk, moduleUrl, importModule, codeHash) { "use strict";\n${body}\n})`;
}

/** A default import is of a CommonJS package or of Node's own module, so it is the whole module. */
function importOf(names, module) {
  if (!names) return `${module};`;
  const parts = names.match(/\{[^}]*\}|[\w$]+(?=,|$)/g);
  return parts.map((part) => `const ${part.replace(/ as /g, ": ")} = ${module};`).join(" ");
}
