// Projects of scripts, and worlds that record what they print.

import { isError } from "../../src/diagnostics/diagnostic.js";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { LoadedContent } from "../../src/runtime/loader/content.js";
import { createWorld } from "../../src/runtime/vm/index.js";
import { compileScript, declarationsOf, parseScript } from "../../src/script/compile.js";
import { SymbolIndex } from "../../src/script/symbol-index.js";
import { TestProject } from "./project.js";

/** Each script is given by its key. */
export const scriptFiles = (scripts) =>
  Object.fromEntries(Object.entries(scripts).map(([key, text]) => [`s/${key}.zephyr`, text]));

export function withScripts(scripts, files = {}, types = {}) {
  return new TestProject({
    "bake.json": { types, scripts: { sources: ["s/**/*.zephyr"] } },
    ...scriptFiles(scripts),
    ...files,
  });
}

export const baked = (scripts) => withScripts(scripts).load();

export function recording(content, options = {}) {
  const printed = [];
  const errors = [];
  const world = createWorld(content, {
    print: (text) => printed.push(text),
    onError: (error) => errors.push(error),
    ...options,
  });
  /** Returns what was printed since the last call. */
  const tick = (times = 1, seconds = 1) => {
    for (let i = 0; i < times; i += 1) world.update(seconds);
    return printed.splice(0);
  };
  return { world, printed, errors, tick };
}

export const throughJson = (value) => JSON.parse(JSON.stringify(value));

const NO_CONTENT = { names: [], field: () => undefined, fieldNames: () => [] };

/** With no files, for tests that compile thousands. */
export function compileAlone(text) {
  const diagnostics = [];
  const tree = parseScript(new SourceText("main.zephyr", text), (diagnostic) => diagnostics.push(diagnostic));
  const compiled = compileScript(tree, new SymbolIndex([declarationsOf(tree)], NO_CONTENT));
  diagnostics.push(...compiled.diagnostics);
  return { tree, diagnostics, bytecode: diagnostics.some(isError) ? undefined : compiled.bytecode };
}

/** Returns content with only the script `main`. Its messages are left unfilled. */
export function contentOf(bytecode) {
  const language = { translationsOf: () => undefined, fill: (message) => message };
  const build = { keys: () => ["main"], get: () => bytecode, currentKey: (_type, key) => key, language };
  return new LoadedContent(build, {});
}
