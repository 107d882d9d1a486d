// This file starts the bundled command, whose chunks are functions in cli.cjs. A chunk is compiled and run when it is
// first imported, so a build in which nothing changed never loads the code that bakes.
import { openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { CODE_HASH } from "../bake/version.js";
import { BytecodeCache } from "./bytecode-cache.js";

/** Where each chunk starts and ends in the bundle. The bundler fills it in. */
declare const GAMEBAKE_CHUNKS: Record<string, [start: number, end: number]>;

const url = new URL("./cli.cjs", import.meta.url);
const bundle = fileURLToPath(url);
// The file stays open, so that a watcher goes on with the same version if npm replaces it.
const handle = openSync(bundle, "r");
const ranges = GAMEBAKE_CHUNKS;
const bytecode = new BytecodeCache(bundle, CODE_HASH);
const requireFromBundle = createRequire(url);
const loaded = new Map<string, unknown>();
let hasImported = false;

/** Code from a bytecode cache cannot use `import()` itself. */
function importModule(module: string): Promise<unknown> {
  hasImported = true;
  return import(module);
}

function loadChunk(name: string): unknown {
  if (!loaded.has(name)) {
    const [start, end] = ranges[name] as [number, number];
    const source = Buffer.allocUnsafe(end - start);
    readSync(handle, source, 0, source.length, start);
    const run = bytecode.compile(name, source.toString("latin1")).runInThisContext();
    // The bundle is given its hash, since a file cannot hold a hash of itself.
    loaded.set(name, run(requireFromBundle, loadChunk, url.href, importModule, CODE_HASH));
  }
  return loaded.get(name);
}

const args = process.argv.slice(2);
// Bytecode is kept only for the functions that have run, and a build runs those that matter.
if (args.includes("build")) process.on("exit", () => bytecode.save());
void (loadChunk("main.js") as typeof import("./main.js")).main(args, () => hasImported);
