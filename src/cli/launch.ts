// This file starts the bundled command. Compiling the bundle takes a third of a small build, so the first build leaves
// V8's bytecode beside it, as Python leaves a .pyc. Node 20 has no such cache of its own.
import { hash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { CODE_HASH } from "../bake/version.js";

const url = new URL("./cli.cjs", import.meta.url);
const bundle = fileURLToPath(url);
const cacheFile = `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
const CHECKSUM_BYTES = 64;

/** V8 trusts cached bytecode and checks little more than the source's length, so the cache has its own checksum. */
function checksumOf(bytecode: Uint8Array): string {
  return hash("sha256", CODE_HASH + hash("sha1", bytecode));
}

function readBytecode(): Buffer | undefined {
  try {
    const file = readFileSync(cacheFile);
    const bytecode = file.subarray(CHECKSUM_BYTES);
    return file.toString("latin1", 0, CHECKSUM_BYTES) === checksumOf(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeBytecode(bytecode: Buffer): void {
  try {
    writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([Buffer.from(checksumOf(bytecode)), bytecode]));
    renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // If the package's folder is read-only, every start compiles the bundle.
  }
}

const cachedData = readBytecode();
const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
const args = process.argv.slice(2);
// V8 rejects bytecode that was made under other flags, such as those in NODE_OPTIONS.
const isCached = cachedData && !script.cachedDataRejected;
if (!isCached && args.includes("build")) process.on("exit", () => writeBytecode(script.createCachedData()));

// Code from a bytecode cache cannot use `import()` itself.
const importModule = (module: string) => import(module);
// The bundle is given its hash, since a file cannot hold a hash of itself.
const command = script.runInThisContext()(createRequire(url), url.href, importModule, CODE_HASH);
void command.main(args);
