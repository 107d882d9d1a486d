// This file starts the bundled command, whose chunks are functions in cli.cjs. A chunk's block is compiled when the
// chunk is first imported, so a build in which nothing changed never loads the code that bakes.
import { existsSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { CODE_HASH } from "../bake/version.js";
import { BytecodeCache } from "./bytecode-cache.js";

/** A part of the bundle that is compiled as one script. */
interface Block {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly chunks: readonly string[];
}

type Chunk = (...given: unknown[]) => unknown;

/** The bundler fills this in with the blocks as JSON, which V8 reads sooner than code. */
declare const GAMEBAKE_BLOCKS: string;
const BLOCKS = JSON.parse(GAMEBAKE_BLOCKS) as readonly Block[];

const url = new URL("./cli.cjs", import.meta.url);
const bundle = fileURLToPath(url);
// The file stays open, so that a watcher goes on with the same version if npm replaces it.
const handle = openSync(bundle, "r");
const args = process.argv.slice(2);
const isBuild = args.includes("build") || args.includes("check");
const bytecode = new BytecodeCache(bundle, CODE_HASH, isBuild ? "build" : "tools");
const requireFromBundle = createRequire(url);
const compiled: Record<string, Chunk> = {};
const loaded = new Map<string, unknown>();
let command: typeof import("./main.js") | undefined;

/** Code from a bytecode cache cannot use `import()` itself. */
function importModule(module: string): Promise<unknown> {
  if (command) command.launcher.hasImported = true;
  return import(module);
}

function compileBlock({ name, start, end }: Block): void {
  const source = Buffer.allocUnsafe(end - start);
  readSync(handle, source, 0, source.length, start);
  Object.assign(compiled, bytecode.compile(name, source.toString("latin1")).runInThisContext());
}

function loadChunk(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  if (command) command.launcher.aroundLoading(() => runChunk(name));
  else runChunk(name);
  return loaded.get(name);
}

function runChunk(name: string): void {
  if (!compiled[name]) compileBlock(BLOCKS.find(({ chunks }) => chunks.includes(name)) as Block);
  const run = compiled[name] as Chunk;
  // The bundle is given its hash, since a file cannot hold a hash of itself.
  loaded.set(name, run(requireFromBundle, loadChunk, url.href, importModule, CODE_HASH));
}

// A build that starts from the last one's cache runs other functions than a cold one, and so does one that fails.
const hasCache = existsSync(".bake");
process.on("exit", (status) => bytecode.save(`${hasCache} ${status}`));
command = loadChunk("main.js") as typeof import("./main.js");
void command.main(args);
