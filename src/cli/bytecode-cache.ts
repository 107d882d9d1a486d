// Compiling the command takes a third of a small build, so a run leaves V8's bytecode beside the bundle, as Python
// leaves a .pyc. Node 20 has no such cache of its own. The file is a line of JSON, and then each block's bytecode.
import { hash } from "node:crypto";
import { closeSync, openSync, readSync, renameSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { removeQuietly } from "../files/staging.js";

interface CacheIndex {
  /** The kinds of run whose functions the bytecode has. */
  readonly runs: readonly string[];
  /** Each `start` is counted from the end of the index. */
  readonly blocks: Readonly<Record<string, readonly [start: number, size: number, checksum: string]>>;
}

const MAX_INDEX_BYTES = 2 ** 16;
/** Past this many kinds of run, the bytecode has what matters, and is written again only for a new block. */
const MAX_RUNS = 48;

export class BytecodeCache {
  private readonly file: string;
  private index: CacheIndex = { runs: [], blocks: {} };
  /** The file stays open, so that the index stays true if another process replaces the file. */
  private handle = -1;
  private indexSize = 0;
  private readonly scripts = new Map<string, Script>();
  private hasUncached = false;

  /** Each `name` has a file of its own, since bytecode takes time to load even if it never runs. */
  constructor(
    private readonly bundle: string,
    private readonly codeHash: string,
    name: string,
  ) {
    this.file = `${bundle}.${name}.${process.version}-${process.platform}-${process.arch}.cache`;
    try {
      this.handle = openSync(this.file, "r");
      const head = this.read(0, MAX_INDEX_BYTES);
      this.indexSize = head.indexOf("\n") + 1;
      const { runs, blocks } = JSON.parse(head.toString("latin1", 0, this.indexSize)) as CacheIndex;
      this.index = { runs: [...runs], blocks: { ...blocks } };
    } catch {
      // Without the file, every block is compiled.
    }
  }

  compile(block: string, source: string): Script {
    const cachedData = this.storedBytecode(block);
    const script = new Script(source, { filename: `${this.bundle}/${block}`, cachedData });
    // V8 rejects bytecode that was made under other flags, such as those in NODE_OPTIONS.
    if (!cachedData || script.cachedDataRejected) this.hasUncached = true;
    this.scripts.set(block, script);
    return script;
  }

  /**
   * V8 has bytecode only for the functions that have run, so each new kind of run adds its own. The blocks that were
   * loaded tell most kinds apart, and `circumstances` names what else decides which code runs.
   */
  save(circumstances: string): void {
    const { runs } = this.index;
    const run = hash("sha1", `${circumstances} ${[...this.scripts.keys()].sort()}`).slice(0, 8);
    const isNew = !runs.includes(run) && runs.length < MAX_RUNS;
    if (!isNew && !this.hasUncached) return;
    const partial = `${this.file}.${process.pid}`;
    try {
      // The file is opened first, so that no bytecode is made for a folder that cannot be written.
      const handle = openSync(partial, "w");
      writeFileSync(handle, this.contents(isNew ? [...runs, run] : runs));
      closeSync(handle);
      // Windows cannot replace a file that is open.
      if (this.handle >= 0) closeSync(this.handle);
      renameSync(partial, this.file);
    } catch {
      // If the package's folder is read-only, every start compiles the bundle.
      removeQuietly(partial);
    }
  }

  private contents(runs: readonly string[]): Buffer {
    const blocks: Record<string, CacheIndex["blocks"][string]> = {};
    const parts: Buffer[] = [];
    let start = 0;
    for (const block of new Set([...Object.keys(this.index.blocks), ...this.scripts.keys()])) {
      const bytes = this.scripts.get(block)?.createCachedData() ?? this.storedBytecode(block);
      if (!bytes) continue;
      blocks[block] = [start, bytes.length, this.checksumOf(block, bytes)];
      parts.push(bytes);
      start += bytes.length;
    }
    return Buffer.concat([Buffer.from(`${JSON.stringify({ runs, blocks })}\n`), ...parts]);
  }

  /** Returns undefined if the block is missing or damaged. */
  private storedBytecode(block: string): Buffer | undefined {
    try {
      const [start, size, checksum] = this.index.blocks[block] ?? [];
      const bytes = start === undefined ? undefined : this.read(this.indexSize + start, size as number);
      return bytes && checksum === this.checksumOf(block, bytes) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  private read(start: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, readSync(this.handle, bytes, 0, size, start));
  }

  /** V8 trusts cached bytecode and checks little more than the source's length, so each block has its own checksum. */
  private checksumOf(block: string, bytecode: Uint8Array): string {
    return `${this.codeHash.slice(0, 16)} ${block} ${hash("sha1", bytecode)}`;
  }
}
