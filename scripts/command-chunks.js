// Turns esbuild's chunks of the command, which are ES modules, into plain functions in one file. Node 20 can cache the
// bytecode of a script but not of a module, and with a function for each chunk, a command loads only the code it runs.
import { basename } from "node:path";
import { transform } from "esbuild";
import { LOAD_NOW } from "./late-imports.js";

const IMPORT = /^import (?:([^;"]+?) from )?"([^"]+)"(?: with \{[^}]*\})?;$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const LATE_IMPORT = new RegExp(`\\b${LOAD_NOW}\\(import\\("\\./([^"]+)"\\)\\)`, "g");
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
export async function joinChunks({ outputFiles, metafile }, lateModules) {
  const files = new Map(outputFiles.map((file) => [basename(file.path), file]));
  let text = "";
  const blocks = [];
  for (const [name, chunks] of blocksOf(metafile.outputs, lateModules)) {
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

/**
 * Returns each block's name and chunks. After the steps of a build, each module that is imported late takes the chunks
 * that only it needs. Any other chunk is a block of its own.
 */
function blocksOf(outputs, lateModules) {
  const left = new Set(Object.keys(outputs));
  const take = (name, paths) => [name, paths.filter((path) => left.delete(path)).map((path) => basename(path))];
  const steps = Object.entries(BUILD_STEPS).map(([name, modules]) => take(name, chunksOf(modules, outputs)));
  // Editors import their formats' readers. They come last, so that a reader's block has all of the reader.
  const isEditing = (module) => /\/(edit|typing|encode|read-damaged)[^/]*$/.test(module);
  const sorted = [...lateModules].sort();
  const late = [sorted.filter((module) => !isEditing(module)), sorted.filter(isEditing)].flatMap((modules) => {
    const needed = modules.map((module) => chunksOf([module], outputs));
    const isOwn = (path) => needed.filter((paths) => paths.includes(path)).length === 1;
    return modules.map((module, i) => take(module, needed[i].filter(isOwn)));
  });
  const others = [...left].map((path) => take(basename(path), [path]));
  return [...steps, ...late, ...others].filter(([, chunks]) => chunks.length > 0);
}

/** Returns the paths of the modules' chunks, and of all the chunks that those import at once. */
function chunksOf(modules, outputs) {
  const paths = new Set(
    modules.map((module) => Object.keys(outputs).find((path) => outputs[path].entryPoint === module)),
  );
  if (paths.has(undefined)) throw new Error(`${modules} must each be imported lazily`);
  for (const path of paths)
    for (const each of outputs[path].imports)
      if (each.kind === "import-statement" && !each.external) paths.add(each.path);
  return [...paths];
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
    .replace(LATE_IMPORT, (_, name) => `loadChunk("${name}")`)
    .replace(CHUNK_IMPORT, (_, name) => `Promise.resolve().then(() => loadChunk("${name}"))`);
  return `(function (require, loadChunk, moduleUrl, importModule, codeHash) { "use strict";\n${body}\n})`;
}

/** A default import is of a CommonJS package or of Node's own module, so it is the whole module. */
function importOf(names, module) {
  if (!names) return `${module};`;
  const parts = names.match(/\{[^}]*\}|[\w$]+(?=,|$)/g);
  // V8 checks at each use of a `const` from an outer function that it has been set, which it does not for a `var`.
  return parts.map((part) => `var ${part.replace(/ as /g, ": ")} = ${module};`).join(" ");
}
