// Whatever reads a project passes an `EditGate` first, so that it never takes a half-made edit for the project. The
// gate waits for an edit that another process is writing, and recovers one whose process was stopped.
import { join } from "node:path";
import { count } from "../diagnostics/phrases.js";
import { printable } from "../diagnostics/print.js";
import { EDIT_MARK_FILE, isOwnerAlive, ownerNames } from "../files/journal/owners.js";
import { PUT_BACK_FOLDER, returnedFiles } from "../files/journal/put-back.js";
import type { SourceTest } from "../files/journal/recover.js";
import { bytesOf } from "../files/journal/states.js";

const POLL_MS = 20;
/** Most edits are written in less time than this, and waiting for those is not worth a message. */
const QUIET_POLLS = 50;

export class EditGate {
  private hasRecoveredKeptEdit = false;
  private mark: string | undefined;

  /** Make the gate before reading any file. `isSource` is for a folder that may have no bake.json yet. */
  constructor(
    private readonly root: string,
    private readonly onNotice: (message: string) => void = console.warn,
    private readonly isSource?: SourceTest,
  ) {
    this.mark = this.readMark();
  }

  /** Resolves when no edit is half made. The result is true if files that were read before must be looked at again. */
  async pass(): Promise<boolean> {
    const { root } = this;
    let hasMetEdit = false;
    for (let polls = 0, names = ownerNames(root); names.length > 0; names = ownerNames(root)) {
      hasMetEdit = true;
      const live = names.find((name) => isOwnerAlive(root, name));
      if (live === undefined) {
        await this.recover(names[0] as string);
        continue;
      }
      if (++polls === QUIET_POLLS) this.onNotice(`waiting for process ${Number.parseInt(live, 10)} to write its edit`);
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
    const before = this.mark;
    this.mark = this.readMark();
    return hasMetEdit || this.mark !== before;
  }

  /** Whether an edit has been written since `pass`, or is being written, so that what was read may be a part of it. */
  get isDisturbed(): boolean {
    // An edit leaves its mark before it removes its folder, so in this order one of the two is always seen.
    return ownerNames(this.root).length > 0 || this.readMark() !== this.mark;
  }

  /** Returns whether the files may hold some of an interrupted edit, and tells the user if a part has come back. */
  warnOfKeptEdit(): boolean {
    const returned = returnedFiles(this.root);
    if (returned[0] === undefined) return this.hasRecoveredKeptEdit;
    this.onNotice(
      `a part of an interrupted edit is back in ${count(returned.length, "file")}, such as ${printable(returned[0])}\n` +
        `  to go on with the files as they are, delete ${PUT_BACK_FOLDER}/`,
    );
    return true;
  }

  private async recover(name: string): Promise<void> {
    // A build in which nothing changed does not load this code.
    const { recover } = await import("../files/journal/recover.js");
    const isSource = this.isSource ?? (await import("./editable-files.js")).sourceTestOf(this.root);
    if (recover(this.root, name, isSource, this.onNotice)) this.hasRecoveredKeptEdit = true;
  }

  private readMark(): string | undefined {
    try {
      return bytesOf(join(this.root, EDIT_MARK_FILE))?.toString();
    } catch {
      // `bake clean` may remove the mark at any time.
      return undefined;
    }
  }
}
