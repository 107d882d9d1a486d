// Compiling the command takes a third of a small build, so a build leaves V8's bytecode beside the bundle, as Python
// leaves a .pyc. Node 20 has no such cache of its own. The file is a line of JSON, and then each block's bytecode.
import { hash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

interface Bytecode {
  readonly bytes: Buffer;
  readonly checksum: string;
}

type CacheIndex = [block: string, size: number, checksum: string][];

export class BytecodeCache {
  private readonly file: string;
  private readonly stored = new Map<string, Bytecode>();
  /** The blocks that were compiled from their text. */
  private readonly uncached = new Map<string, Script>();

  constructor(
    private readonly bundle: string,
    private readonly codeHash: string,
  ) {
    this.file = `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
    try {
      const bytes = readFileSync(this.file);
      let end = bytes.indexOf("\n") + 1;
      for (const [block, size, checksum] of JSON.parse(bytes.toString("latin1", 0, end)) as CacheIndex) {
        this.stored.set(block, { bytes: bytes.subarray(end, end + size), checksum });
        end += size;
      }
    } catch {
      // Without the file, every block is compiled.
    }
  }

  compile(block: string, source: string): Script {
    const stored = this.stored.get(block);
    const cachedData = stored && stored.checksum === this.checksumOf(block, stored.bytes) ? stored.bytes : undefined;
    const script = new Script(source, { filename: `${this.bundle}/${block}`, cachedData });
    // V8 rejects bytecode that was made under other flags, such as those in NODE_OPTIONS.
    if (!cachedData || script.cachedDataRejected) this.uncached.set(block, script);
    return script;
  }

  save(): void {
    if (this.uncached.size === 0) return;
    for (const [block, script] of this.uncached) {
      const bytes = script.createCachedData();
      this.stored.set(block, { bytes, checksum: this.checksumOf(block, bytes) });
    }
    const index: CacheIndex = Array.from(this.stored, ([block, { bytes, checksum }]) => [
      block,
      bytes.length,
      checksum,
    ]);
    const parts = [
      Buffer.from(`${JSON.stringify(index)}\n`),
      ...Array.from(this.stored.values(), ({ bytes }) => bytes),
    ];
    try {
      writeFileSync(`${this.file}.${process.pid}`, Buffer.concat(parts));
      renameSync(`${this.file}.${process.pid}`, this.file);
    } catch {
      // If the package's folder is read-only, every start compiles the bundle.
    }
  }

  /** V8 trusts cached bytecode and checks little more than the source's length, so each block has its own checksum. */
  private checksumOf(block: string, bytecode: Uint8Array): string {
    return `${this.codeHash.slice(0, 16)} ${block} ${hash("sha1", bytecode)}`;
  }
}
