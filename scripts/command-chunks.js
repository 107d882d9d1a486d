// Turns esbuild's chunks of the command, which are ES modules, into plain functions in one file. Node 20 can cache the
// bytecode of a script but not of a module, and with a function for each chunk, a command loads only the code it runs.
import { basename } from "node:path";
import { transform } from "esbuild";

const IMPORT = /^import (?:([^;"]+?) from )?"([^"]+)"(?: with \{[^}]*\})?;$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const CHUNK_IMPORT = /\bimport\("\.\/([^"]+)"\)/g;

/** Returns the file's text, and where each chunk starts and ends in it. src/cli/launch.ts calls the functions. */
export async function joinChunks(outputFiles) {
  let text = "";
  const ranges = {};
  for (const file of outputFiles) {
    // Without comments the code is all ASCII, which is read fastest.
    const { code } = await transform(asFunction(file), {
      minifyWhitespace: true,
      lineLimit: 200,
      legalComments: "none",
    });
    if (/[^\0-\x7f]/.test(code)) throw new Error(`${file.path} must be ASCII`);
    ranges[basename(file.path)] = [text.length, text.length + code.length];
    text += code;
  }
  return { text, ranges };
}

function asFunction({ path, text }) {
  // An importer takes each value once, so it would miss one that is assigned later.
  if (text.includes("__esm(")) throw new Error(`${path} has a module that starts late, since something requires it`);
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
