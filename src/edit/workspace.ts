// A `Workspace` is the one way to change a project's sources. It runs commands on unsaved copies of the files, checks
// the project over those, and only then saves. It also keeps the history for undo.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { digestOf } from "../files/digest.js";
import type { Disk } from "../files/disk.js";
import type { FileSystem } from "../files/file-system.js";
import type { FileChange } from "../files/journal/plan.js";
import { areSameBytes } from "../files/journal/states.js";
import { withFolders } from "../files/overlay.js";
import { type Observation, Recorder } from "../files/recorder.js";
import type { FileOptions } from "../formats/format.js";
import { EditGate } from "../repo/edit-gate.js";
import { Project } from "../repo/project.js";
import type { ProjectSnapshot } from "../repo/snapshot.js";
import { optionsOfFile, sourcesOfFile } from "../repo/sources/file-options.js";
import type { Command } from "../tree/commands.js";
import { batchItems } from "./batch-items.js";
import { checkReversal } from "./check-reversal.js";
import { refuseNewErrors } from "./checks.js";
import { addedErrors } from "./edit-error.js";
import { History, type HistoryVerb } from "./history.js";
import { runItem } from "./run-item.js";
import { changedSinceRead, reversed, save } from "./save.js";
import { savedBytesReader } from "./saved-bytes.js";
import { type FileEdits, Transaction } from "./transaction.js";
import { errorsOf, type UnsavedProject } from "./unsaved-project.js";

/**
 * An edit that no `Command` can express, such as a migration. The function changes the transaction's files itself. If
 * it works in steps, it calls `refresh` to have the project see what it has changed so far.
 */
export type EditFunction = (
  project: Project,
  transaction: Transaction,
  refresh: () => Promise<void>,
) => void | Promise<void>;

/** What a batch of commands does to one file: as text edits, and as the bytes before and after them. */
export interface EditedFile extends FileChange, FileEdits {
  /** How to decode the file. */
  readonly options?: FileOptions;
}

export interface ApplyOptions {
  /** What a later process calls the edit if it has to recover it. */
  readonly title?: string;
  /** Tells the user of the changes. If the process is killed before this returns, the next one tells them. */
  readonly onSaved?: (changes: readonly EditedFile[]) => void;
}

interface PreviewOptions {
  /** The commands may add errors. */
  readonly allowsErrors?: boolean;
  /** Tells which files of external sources the commands may change. */
  readonly unlocks?: (file: string) => boolean;
}

/** A text editor, which has files of its own that are not saved, and which makes a previewed edit itself. */
export interface EditorHost {
  /** The files as the editor has them. */
  readonly files: FileSystem;
  /** Brings the project up to date with its recorder, as `Project.load` does. */
  load(project: Project): Promise<unknown>;
}

/** The part of a workspace that writes nothing. */
export type PreviewWorkspace = Pick<Workspace, "project" | "reload" | "preview">;

/** A workspace runs one call at a time, in order. A call that throws an `EditError` has changed nothing. */
export class Workspace {
  readonly project: Project;
  readonly gate: EditGate;
  /** A watcher calls `reload` for whatever changes, so an edit need not look at every file first. */
  isWatched = false;
  /** A value of a patched asset is changed in the layer that has it, and not in the last. */
  editsDefiningLayer = false;
  private readonly transaction: Transaction;
  private readonly history = new History();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly disk: Disk,
    known: ProjectSnapshot | undefined,
    private readonly host?: EditorHost,
  ) {
    this.gate = new EditGate(disk.root);
    this.transaction = new Transaction(host?.files ?? disk, (file) => sourcesOfFile(this.project.setup, file));
    this.project = new Project(disk.root, new Recorder(this.transaction, known?.seen), known?.catalogs);
  }

  static async open(disk: Disk, known?: ProjectSnapshot): Promise<Workspace> {
    const workspace = new Workspace(disk, known);
    await workspace.reload();
    return workspace;
  }

  /** Returns a workspace over an editor's files, which has read nothing until `reload` is called. */
  static forEditor(disk: Disk, known: ProjectSnapshot | undefined, host: EditorHost): PreviewWorkspace {
    const workspace = new Workspace(disk, known, host);
    workspace.isWatched = true;
    return workspace;
  }

  get canUndo(): boolean {
    return this.history.can("undo");
  }

  get canRedo(): boolean {
    return this.history.can("redo");
  }

  /** Reads again what has changed on disk: among these paths, or else anywhere. */
  reload(paths?: readonly string[]): Promise<void> {
    return this.runExclusive(() => this.catchUp(paths));
  }

  /** Runs `work` after all earlier calls have ended, so that a query never sees an edit that is half made. */
  runExclusive<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** Returns the changes that the commands would make, and writes nothing. */
  preview(commands: readonly (Command | EditFunction)[], options: PreviewOptions = {}): Promise<EditedFile[]> {
    return this.runExclusive(() => {
      this.transaction.unlocks = options.unlocks;
      return this.runBatch(commands, () => {}, options.allowsErrors);
    });
  }

  /** Runs the commands and saves their changes, as one step for `undo`. */
  apply(commands: readonly (Command | EditFunction)[], { title, onSaved }: ApplyOptions = {}): Promise<EditedFile[]> {
    return this.runExclusive(() =>
      this.runBatch(commands, (changes, mended) => {
        if (changes.length === 0) return;
        const reversal = reversed(this.disk, changes);
        save(this.disk, changes, { title, onWritten: () => onSaved?.(changes) });
        this.history.add({ changes, reversal, mended });
      }),
    );
  }

  undo(): Promise<FileChange[]> {
    return this.runExclusive(() => this.reverse("undo"));
  }

  redo(): Promise<FileChange[]> {
    return this.runExclusive(() => this.reverse("redo"));
  }

  private async reverse(verb: HistoryVerb): Promise<FileChange[]> {
    const changes = await this.history.reverse(
      verb,
      async (step) => {
        await this.catchUp(this.isWatched ? step.reversal.map(({ file }) => file) : undefined);
        return checkReversal(this.unsaved, this.disk, step);
      },
      (checked) => save(this.disk, checked),
    );
    await this.refresh(changes.map(({ file }) => file));
    return changes;
  }

  /** Runs the commands on unsaved files, checks the result, and passes it to `commit`. The transaction ends empty. */
  private async runBatch(
    commands: readonly (Command | EditFunction)[],
    commit: (changes: EditedFile[], mended: Diagnostic[]) => void,
    allowsErrors = false,
  ): Promise<EditedFile[]> {
    const { project, transaction } = this;
    const { seen, listeners } = project.recorder;
    // Commands were chosen for the files as they were last read, so an edited file must not have changed since. Each
    // refresh below replaces what the recorder has seen, so the first observation of each file is kept here.
    const replaced = new Map<string, Observation | undefined>();
    const remember = (path: string, before?: Observation) => void (replaced.has(path) || replaced.set(path, before));
    const lastReadDigest = (file: string) =>
      transaction.ownReads.has(file)
        ? transaction.ownReads.get(file)
        : ((replaced.has(file) ? replaced : seen).get(file)?.digest ?? null);
    listeners.add(remember);
    try {
      await this.catchUp(this.isWatched ? [] : undefined);
      const errorsBefore = errorsOf(project);
      for (const command of batchItems(project, commands))
        await runItem(this.unsaved, command, this.editsDefiningLayer);
      const edited = this.editedFiles();
      const stale = edited.find(({ file, before }) => (before ? digestOf(before) : null) !== lastReadDigest(file));
      if (stale) throw changedSinceRead(stale.file);
      const errorsAfter = errorsOf(project);
      if (!allowsErrors) refuseNewErrors(errorsBefore, errorsAfter);
      const changes = edited.filter(({ before, after }) => !areSameBytes(before, after));
      commit(changes, addedErrors(errorsAfter, errorsBefore));
      return changes;
    } finally {
      listeners.delete(remember);
      const touched = [...transaction.unsaved.keys()];
      transaction.clear();
      await this.refresh(touched);
    }
  }

  private get unsaved(): UnsavedProject {
    return { project: this.project, transaction: this.transaction, refresh: (files) => this.refresh(files) };
  }

  private editedFiles(): EditedFile[] {
    const { transaction } = this;
    const saved = savedBytesReader(transaction.base);
    return Array.from(transaction.unsaved, ([file, after]) => ({
      file,
      after,
      before: saved(file),
      options: optionsOfFile(this.project.setup, file),
      ...transaction.editsOf(file),
    }));
  }

  /** Refreshes once no edit is half made. After an edit of several files, it looks at all of them. */
  private async catchUp(files?: readonly string[]): Promise<void> {
    // The gate writes files when it recovers an edit, which a workspace for an editor must never do.
    await this.refresh(!this.host && (await this.gate.pass()) ? undefined : files);
  }

  private async refresh(files?: readonly string[]): Promise<void> {
    this.project.recorder.refresh(files && new Set(files.flatMap(withFolders)));
    await (this.host?.load(this.project) ?? this.project.load());
  }
}
