// Replaces several files as nearly at once as a disk allows. All are first written under temporary names and only then
// renamed, so a failed write leaves every file as it was.
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Failure, reasonOf, systemCode } from "../diagnostics/failure.js";

export const TEMPORARY_SUFFIX = ".bake-tmp";
/** Windows refuses a rename while a virus scanner, an indexer or the game has the file open. */
const TRANSIENT_CODES = ["EPERM", "EACCES", "EBUSY"];
const RETRY_WAITS_MS = [5, 10, 20, 40, 80, 160, 320, 640];

export class Staging {
  private readonly staged = new Map<string, { readonly temporary: string; readonly path: string }>();

  constructor(private readonly root: string) {}

  /**
   * Writes a temporary copy of `file`, which is relative to the root. For a file that exists, `real` gives its path
   * after symbolic links and its permissions, so that the rename keeps both.
   */
  write(file: string, content: Uint8Array | string, real?: { path: string; mode: number | undefined }): void {
    const path = real?.path ?? resolve(this.root, file);
    const temporary = join(dirname(path), `.${basename(path)}.${process.pid}${TEMPORARY_SUFFIX}`);
    this.staged.set(file, { temporary, path });
    this.attempt(file, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(temporary, content);
      if (real?.mode !== undefined) chmodSync(temporary, real.mode);
    });
  }

  /** Like `write`, for content that is too large to hold in memory. */
  writeChunks(file: string, chunks: Iterable<Uint8Array>): void {
    this.write(file, "");
    const temporary = this.staged.get(file)?.temporary as string;
    this.attempt(file, () => {
      for (const chunk of chunks) appendFileSync(temporary, chunk);
    });
  }

  /** Renames the files into place, in the order in which they were written. */
  commit(): void {
    for (const [file, { temporary, path }] of this.staged) {
      this.attempt(file, () => renameWithRetries(temporary, path));
      this.staged.delete(file);
    }
  }

  discard(): void {
    for (const { temporary } of this.staged.values()) removeQuietly(temporary);
    this.staged.clear();
  }

  private attempt(file: string, work: () => void): void {
    try {
      work();
    } catch (cause) {
      this.discard();
      throw new Failure(`${file} cannot be written: ${reasonOf(cause)}`);
    }
  }
}

export function renameWithRetries(from: string, to: string, rename = renameSync): void {
  for (const wait of RETRY_WAITS_MS) {
    try {
      rename(from, to);
      return;
    } catch (cause) {
      if (!TRANSIENT_CODES.includes(systemCode(cause) ?? "")) throw cause;
      // This sleeps without giving up the thread, since the callers are synchronous.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
  rename(from, to);
}

/** Removes the temporary copies of a file that killed processes left beside it. */
export function removeTemporariesOf(root: string, file: string): void {
  const path = resolve(root, file);
  const folder = dirname(path);
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  const isOwn = (name: string) => name.startsWith(`.${basename(path)}.`) && name.endsWith(TEMPORARY_SUFFIX);
  for (const name of names.filter(isOwn)) removeQuietly(join(folder, name));
}

/** Removes a leftover file, and returns whether it could. Failing is harmless, since a later build tries again. */
export function removeQuietly(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}
