// An `EditFolder` is the folder of one edit in `.bake-edit/`. It holds the journal, and each new file until that is
// renamed into place, so that no temporary file ever lies beside a source.
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { systemCode } from "../../diagnostics/failure.js";
import { folderOf, ROOT_FOLDER } from "../file-system.js";
import { renameWithRetries } from "../staging.js";
import { decodeJournal, encodeJournal, type FileState, type Journal, type JournalStep } from "./format.js";
import { EDIT_MARK_FILE, EDITS_FOLDER, newOwnerName } from "./owners.js";
import { areSameBytes, attributesOf, bytesOf, holds, realPathOf, statsOf } from "./states.js";
import { WriteLog } from "./write-log.js";

/** The journal is renamed from the first name to the second when all its steps are done. That decides the edit. */
const JOURNAL_NAMES = { begun: "journal", finished: "finished" } as const;
export type EditStage = keyof typeof JOURNAL_NAMES;
const LOG_FILE = "written";
const IGNORE_FILE = ".gitignore";

export class EditFolder {
  readonly path: string;
  readonly log: WriteLog;

  constructor(
    readonly root: string,
    name = newOwnerName(),
  ) {
    this.path = join(root, EDITS_FOLDER, name);
    this.log = new WriteLog(join(this.path, LOG_FILE));
  }

  /** The folder has no stage before its journal is whole, or after that is removed. */
  get stage(): EditStage | undefined {
    return (["begun", "finished"] as const).find((stage) => existsSync(this.journalPath(stage)));
  }

  journalPath(stage: EditStage): string {
    return join(this.path, JOURNAL_NAMES[stage]);
  }

  begin(journal: Journal): void {
    mkdirSync(this.path, { recursive: true });
    writeFileSync(join(this.path, IGNORE_FILE), "*\n");
    this.replace(this.journalPath("begun"), (path) => writeFileSync(path, encodeJournal(journal, this.origin())));
  }

  read(stage: EditStage): ReturnType<typeof decodeJournal> {
    if (!lstatSync(this.journalPath(stage)).isFile()) throw new Error("it is no plain file");
    const journal = decodeJournal(readFileSync(this.journalPath(stage)), this.origin());
    this.log.isCopy = !journal.isOriginal;
    this.log.read();
    return journal;
  }

  finish(): void {
    renameWithRetries(this.journalPath("begun"), this.journalPath("finished"));
  }

  /** Tells builds that several files have changed together. Without `.bake/`, no build is running. */
  leaveMark(): void {
    try {
      this.replace(join(this.root, EDIT_MARK_FILE), (path) => writeFileSync(path, randomUUID()));
    } catch {
      // A build finds the changes without the mark too, only not all at one time.
    }
  }

  /** The journal goes first, since it is not valid without the other files. */
  remove(): void {
    for (const name of Object.values(JOURNAL_NAMES)) rmSync(join(this.path, name), { force: true, maxRetries: 5 });
    rmSync(this.path, { recursive: true, force: true, maxRetries: 5 });
    removeIfEmpty(dirname(this.path));
  }

  /** Gives the folder up after a failure, so that other processes do not wait for this one to end. */
  abandon(): void {
    try {
      renameWithRetries(this.path, join(dirname(this.path), newOwnerName(false)));
    } catch {
      // The folder is free in any case once this process has ended.
    }
  }

  /** Puts the step's file in one of the step's two states. */
  put({ file, kind, twin }: JournalStep, state: FileState | undefined): void {
    const path = resolve(this.root, file);
    if (!state) {
      this.log.add("removing", file);
      rmSync(path, { force: true, maxRetries: 5 });
      this.removeEmptyFolders(file);
    } else if (kind === "content") {
      const { mode, nlink } = statSync(path);
      // A rename would part the file from its other hard links.
      if (nlink > 1) this.writeInPlace(file, state.bytes);
      else this.write(file, realPathOf(path), { bytes: state.bytes, mode });
    } else {
      mkdirSync(dirname(path), { recursive: true });
      if (state.link !== undefined) {
        this.log.add("opening", file);
        rmSync(path, { force: true });
        symlinkSync(state.link, path);
      } else if (twin === undefined || !this.linkTwin(file, resolve(this.root, twin), path, state)) {
        this.write(file, path, state);
      }
    }
    this.log.add("done", file, statsOf(path, kind));
  }

  /** Returns whether this edit or its rollback was the last to write the step's file. */
  isOwn({ file, kind }: JournalStep): boolean {
    return this.log.isOwn(file, statsOf(resolve(this.root, file), kind));
  }

  /** Returns whether the step's file holds only the start of what was being written to it in place. */
  isCutShort({ file, kind, before, after }: JournalStep): boolean {
    if (!this.log.isOpen(file, statsOf(resolve(this.root, file), kind))) return false;
    const found = bytesOf(resolve(this.root, file));
    return !!found && [before, after].some((state) => areSameBytes(state?.bytes.subarray(0, found.length), found));
  }

  /** Removes the folders above a file that are empty, as git does. */
  removeEmptyFolders(file: string): void {
    for (let folder = folderOf(file); folder !== ROOT_FOLDER && !folder.endsWith("../"); folder = folderOf(folder))
      if (!removeIfEmpty(resolve(this.root, folder))) return;
  }

  private write(file: string, path: string, { bytes, mode }: FileState): void {
    try {
      this.replace(path, (temporary) => {
        writeFileSync(temporary, bytes, { mode });
        if (mode !== undefined) chmodSync(temporary, mode);
        this.log.add("ready", file, statsOf(temporary, "entry"));
      });
    } catch (cause) {
      // A rename cannot reach another disk.
      if (systemCode(cause) !== "EXDEV") throw cause;
      if (attributesOf(path)?.link !== undefined) {
        this.log.add("opening", file);
        rmSync(path);
      }
      this.writeInPlace(file, bytes, mode);
    }
  }

  private writeInPlace(file: string, bytes: Uint8Array, mode?: number): void {
    this.log.add("opening", file, statsOf(resolve(this.root, file), "content"));
    writeFileSync(resolve(this.root, file), bytes, { mode });
  }

  /** Gives a file a second name, and returns whether it could. Some disks have no hard links. */
  private linkTwin(file: string, twin: string, path: string, state: FileState): boolean {
    try {
      if (!holds(twin, "entry", state)) return false;
      this.log.add("ready", file, statsOf(twin, "entry"));
      linkSync(twin, path);
      return true;
    } catch {
      return false;
    }
  }

  private replace(path: string, write: (temporary: string) => void): void {
    const temporary = join(this.path, "new");
    rmSync(temporary, { force: true });
    write(temporary);
    renameWithRetries(temporary, path);
  }

  /** No copy, checkout or archive can give a file the inode and the change time of another. */
  private origin(): string {
    const stats = lstatSync(join(this.path, IGNORE_FILE), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.ctimeNs}` : randomUUID();
  }
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (cause) {
    return systemCode(cause) === "ENOENT";
  }
}
