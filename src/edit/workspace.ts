// A `Workspace` is the one way to change a project's sources. It runs commands on unsaved copies of the files, checks
// the project over those, and only then saves. It also keeps the history for undo.
import { isError } from "../diagnostics/diagnostic.js";
import { digestOf } from "../files/digest.js";
import type { Disk } from "../files/disk.js";
import { withFolders } from "../files/overlay.js";
import { type Observation, Recorder } from "../files/recorder.js";
import { Project } from "../repo/project.js";
import type { ProjectSnapshot } from "../repo/snapshot.js";
import type { Command } from "../tree/commands.js";
import { countUses, refuseLost, refuseNewErrors, refuseUnexpected, refuseUnlinked } from "./checks.js";
import { EditError } from "./edit-error.js";
import { runCommand } from "./run-command.js";
import { areSameBytes, changedSinceRead, type FileChange, reversed, save } from "./save.js";
import { type FileEdits, Transaction } from "./transaction.js";

/** An edit that no `Command` can express, such as a migration. The function changes the transaction's files itself. */
export type EditFunction = (project: Project, transaction: Transaction) => void | Promise<void>;

/** What a batch of commands does to one file: as text edits, and as the bytes before and after them. */
export interface EditedFile extends FileChange, FileEdits {}

/** A workspace runs one call at a time, in order. A call that throws an `EditError` has changed nothing. */
export class Workspace {
  readonly project: Project;
  /** A watcher calls `reload` for whatever changes, so an edit need not look at every file first. */
  isWatched = false;
  /** A value of a patched asset is changed in the layer that has it, and not in the last. */
  editsDefiningLayer = false;
  private readonly transaction: Transaction;
  private readonly undoStack: FileChange[][] = [];
  private readonly redoStack: FileChange[][] = [];
  /** The undo or redo step that was last refused because its files had changed. Asking again skips that step. */
  private blocked: FileChange[] | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly disk: Disk,
    known: ProjectSnapshot | undefined,
  ) {
    this.transaction = new Transaction(disk);
    this.project = new Project(disk.root, new Recorder(this.transaction, known?.seen), known?.catalogs);
  }

  static async open(disk: Disk, known?: ProjectSnapshot): Promise<Workspace> {
    const workspace = new Workspace(disk, known);
    await workspace.reload();
    return workspace;
  }

  get canUndo(): boolean {
    return this.undoStack.length > 0;
  }

  get canRedo(): boolean {
    return this.redoStack.length > 0;
  }

  /** Reads again what has changed on disk: among these paths, or else anywhere. */
  reload(paths?: readonly string[]): Promise<void> {
    return this.runExclusive(() => this.refresh(paths));
  }

  /** Runs `work` after all earlier calls have ended, so that a query never sees an edit that is half made. */
  runExclusive<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** Returns the changes that the commands would make, and writes nothing. */
  preview(commands: readonly (Command | EditFunction)[]): Promise<EditedFile[]> {
    return this.runExclusive(() => this.runBatch(commands, () => {}));
  }

  /** Runs the commands and saves their changes, as one step for `undo`. */
  apply(commands: readonly (Command | EditFunction)[]): Promise<EditedFile[]> {
    return this.runExclusive(() =>
      this.runBatch(commands, (changes) => {
        if (changes.length === 0) return;
        save(this.disk, changes);
        this.undoStack.push(changes);
        this.redoStack.length = 0;
      }),
    );
  }

  undo(): Promise<FileChange[]> {
    return this.runExclusive(() => this.reverse(this.undoStack, this.redoStack, "undo"));
  }

  redo(): Promise<FileChange[]> {
    return this.runExclusive(() => this.reverse(this.redoStack, this.undoStack, "redo"));
  }

  /** Reverses the last step of the stack `from` on disk, and pushes that reversal on the stack `to`. */
  private async reverse(from: FileChange[][], to: FileChange[][], verb: string): Promise<FileChange[]> {
    const last = from.at(-1);
    if (!last) throw new EditError(`there is nothing to ${verb}`);
    const changes = reversed(last);
    const changed = changes.find(({ file, before }) => !areSameBytes(this.saved(file), before));
    if (changed && this.blocked === last) {
      from.pop();
      return this.reverse(from, to, verb);
    }
    this.blocked = changed && last;
    if (changed) throw new EditError(`${changed.file} has changed since that edit; ${verb} again to pass over it`);
    save(this.disk, changes);
    from.pop();
    to.push(changes);
    await this.refresh(changes.map(({ file }) => file));
    return changes;
  }

  /** Runs the commands on unsaved files, checks the result, and passes it to `commit`. The transaction ends empty. */
  private async runBatch(
    commands: readonly (Command | EditFunction)[],
    commit: (changes: FileChange[]) => void,
  ): Promise<EditedFile[]> {
    const { project, transaction } = this;
    const { seen, listeners } = project.recorder;
    // Commands were chosen for the files as they were last read, so an edited file must not have changed since. Each
    // refresh below replaces what the recorder has seen, so the first observation of each file is kept here.
    const replaced = new Map<string, Observation | undefined>();
    const remember = (path: string, before?: Observation) => void (replaced.has(path) || replaced.set(path, before));
    const lastReadDigest = (file: string) => (replaced.has(file) ? replaced : seen).get(file)?.digest ?? null;
    listeners.add(remember);
    try {
      await this.refresh(this.isWatched ? [] : undefined);
      const errorsBefore = project.diagnostics().filter(isError);
      for (const command of commands) await this.run(command);
      const edited = this.editedFiles();
      const stale = edited.find(({ file, before }) => (before ? digestOf(before) : null) !== lastReadDigest(file));
      if (stale) throw changedSinceRead(stale.file);
      refuseNewErrors(project, errorsBefore);
      const changes = edited.filter(({ before, after }) => !areSameBytes(before, after));
      commit(changes);
      return changes;
    } finally {
      listeners.delete(remember);
      const touched = [...transaction.unsaved.keys()];
      transaction.clear();
      await this.refresh(touched);
    }
  }

  private async run(command: Command | EditFunction): Promise<void> {
    const { project, transaction } = this;
    if (typeof command === "function") {
      await this.editAndRefresh(() => command(project, transaction));
    } else if (command.op === "expect") {
      refuseUnexpected(project, command);
    } else {
      const usesBefore = command.op === "rename" ? countUses(project, command.id) : 0;
      await this.editAndRefresh(() => runCommand(project, transaction, command, this.editsDefiningLayer));
      refuseLost(project, transaction, command);
      if (command.op === "rename") refuseUnlinked(project, command, usesBefore);
    }
  }

  /** Runs an edit and reloads the files that it changed, so that the next command sees its result. */
  private async editAndRefresh(edit: () => void | Promise<void>): Promise<void> {
    const { unsaved } = this.transaction;
    const earlier = new Map(unsaved);
    await edit();
    const changed = [...unsaved].filter(([file, bytes]) => !earlier.has(file) || earlier.get(file) !== bytes);
    await this.refresh(changed.map(([file]) => file));
  }

  private editedFiles(): EditedFile[] {
    const { transaction } = this;
    return Array.from(transaction.unsaved, ([file, after]) => ({
      file,
      after,
      before: this.saved(file),
      ...transaction.editsOf(file),
    }));
  }

  /**
   * Reads a file from disk if its folder lists that exact name. Some systems would open a file of another letter case.
   */
  private saved(file: string): Uint8Array | undefined {
    const [, folder = ""] = withFolders(file);
    return this.disk.list(folder)?.includes(file.slice(file.lastIndexOf("/") + 1))
      ? this.disk.read(file)?.bytes
      : undefined;
  }

  private async refresh(files?: readonly string[]): Promise<void> {
    this.project.recorder.refresh(files && new Set(files.flatMap(withFolders)));
    await this.project.load();
  }
}
