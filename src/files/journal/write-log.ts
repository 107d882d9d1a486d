// A `WriteLog` lies beside a journal, and records what the edit and its rollback have written. Bytes cannot tell that,
// since a merge may bring the same ones. It is stored as lines of JSON, and has the journal's version.
import { type BigIntStats, closeSync, lstatSync, openSync, readFileSync, writeFileSync } from "node:fs";

/**
 * `ready` comes before a whole file gets its name, `opening` before a write that takes several operations, and
 * `removing` before a removal. `done` follows each of these. `undoing` comes before a rollback touches the file.
 */
export type WriteEvent = "ready" | "opening" | "removing" | "done" | "undoing";

export class WriteLog {
  /** A copy of a project has other inodes, so only the times of its files can be compared. */
  isCopy = false;
  private readonly events = new Set<string>();
  private readonly inodesByTime = new Map<string, Set<string>>();
  /** These are the files whose write has begun and not ended, each with its inode if the write keeps that. */
  private readonly open = new Map<string, string | undefined>();

  constructor(private readonly path: string) {}

  read(): void {
    const stats = lstatSync(this.path, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isFile()) throw new Error("its log is no plain file");
    for (const line of readFileSync(this.path, "utf8").split("\n")) {
      // A kill may cut a line short, and then its closing bracket is missing.
      const [, event, inode, time, file] = /^\["(\w+)","(\d*)","(-?\d*)",("(?:[^"\\]|\\.)*")\]$/s.exec(line) ?? [];
      if (event && file) this.note(event, inode ?? "", time ?? "", JSON.parse(file));
    }
  }

  add(event: WriteEvent, file: string, stats?: BigIntStats): void {
    // The change time is of no use, since a rename or a new hard link alters it.
    const entry = [event, `${stats?.ino ?? ""}`, `${stats?.mtimeNs ?? ""}`, file] as const;
    const descriptor = openSync(this.path, "a");
    try {
      writeFileSync(descriptor, `\n${JSON.stringify(entry)}`);
    } finally {
      closeSync(descriptor);
    }
    this.note(...entry);
  }

  has(event: WriteEvent, file: string): boolean {
    return this.events.has(`${event} ${file}`);
  }

  /** Returns whether a write to this file was stopped before its result could be recorded. */
  isOpen(file: string, stats: BigIntStats | undefined): boolean {
    const inode = this.open.get(file);
    return this.open.has(file) && (this.isCopy || inode === undefined || inode === `${stats?.ino}`);
  }

  /** Returns whether the edit was the last to write this file. The time tells a reused inode, or a write in place. */
  isOwn(file: string, stats: BigIntStats | undefined): boolean {
    const inodes = this.inodesByTime.get(`${stats?.mtimeNs}`);
    return this.isOpen(file, stats) || (!!inodes && (this.isCopy || inodes.has(`${stats?.ino}`)));
  }

  private note(event: string, inode: string, time: string, file: string): void {
    this.events.add(`${event} ${file}`);
    if (event === "done") this.open.delete(file);
    if (event === "opening") this.open.set(file, inode || undefined);
    else if (time) this.inodesByTime.set(time, (this.inodesByTime.get(time) ?? new Set<string>()).add(inode));
  }
}
