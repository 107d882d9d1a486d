// A project that tools can change. Commands are tried on unsaved copies of the files, the project is checked as it
// would then be, and only after that is anything written.

import { findRecord, splitWholeAddress } from "../analysis/find.js";
import { usesOf } from "../analysis/uses.js";
import { isError } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import { digestOf } from "../files/digest.js";
import type { Disk } from "../files/disk.js";
import { withFolders } from "../files/overlay.js";
import { type Observation, Recorder } from "../files/recorder.js";
import { Project } from "../repo/project.js";
import type { ProjectSnapshot } from "../repo/snapshot.js";
import type { Command, EditCommand } from "../tree/commands.js";
import { rename } from "./keys.js";
import { create, duplicate, remove } from "./records.js";
import { redirect } from "./redirects.js";
import { addedErrors, CausesErrors, Refused } from "./refused.js";
import { areSameBytes, changedSinceRead, type FileChange, reversed, save } from "./save.js";
import { type FileEdits, Transaction } from "./transaction.js";
import { editValue, refuseUnexpected, writerOf } from "./value-commands.js";

/** A change to the unsaved files that no command can say. */
export type Rewrite = (project: Project, transaction: Transaction) => void | Promise<void>;

/** What a batch of commands does to one file: as text edits, and as the bytes before and after them. */
export interface EditedFile extends FileChange, FileEdits {}

/** Its methods take turns, and throw `Refused` with nothing changed. */
export class Workspace {
  readonly project: Project;
  /** A watcher tells it what changes, so an edit need not look at every file first. */
  isFollowed = false;
  /** A value of a patched asset is changed in the layer that has it, and not in the last. */
  editsInPlace = false;
  private readonly transaction: Transaction;
  private readonly done: FileChange[][] = [];
  private readonly undone: FileChange[][] = [];
  /** The step that was last refused, since someone else has changed its files. */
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
    return this.done.length > 0;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  /** Catches up with the disk, or with these paths. */
  reload(paths?: readonly string[]): Promise<void> {
    return this.inTurn(() => this.refresh(paths));
  }

  /** For a question, which must not see an edit that is half made. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** The changes that the commands would make. */
  preview(commands: readonly (Command | Rewrite)[]): Promise<EditedFile[]> {
    return this.inTurn(() => this.try(commands, () => {}));
  }

  apply(commands: readonly (Command | Rewrite)[]): Promise<EditedFile[]> {
    return this.inTurn(() =>
      this.try(commands, (changes) => {
        if (changes.length === 0) return;
        save(this.disk, changes);
        this.done.push(changes);
        this.undone.length = 0;
      }),
    );
  }

  undo(): Promise<FileChange[]> {
    return this.inTurn(() => this.reverse(this.done, this.undone, "undo"));
  }

  redo(): Promise<FileChange[]> {
    return this.inTurn(() => this.reverse(this.undone, this.done, "redo"));
  }

  private async reverse(from: FileChange[][], to: FileChange[][], verb: string): Promise<FileChange[]> {
    const last = from.at(-1);
    if (!last) throw new Refused(`there is nothing to ${verb}`);
    const changes = reversed(last);
    const changed = changes.find(({ file, before }) => !areSameBytes(this.saved(file), before));
    if (changed && this.blocked === last) {
      from.pop();
      return this.reverse(from, to, verb);
    }
    this.blocked = changed && last;
    if (changed) throw new Refused(`${changed.file} has changed since that edit; ${verb} again to pass over it`);
    save(this.disk, changes);
    from.pop();
    to.push(changes);
    await this.refresh(changes.map(({ file }) => file));
    return changes;
  }

  private async try(
    commands: readonly (Command | Rewrite)[],
    finish: (changes: FileChange[]) => void,
  ): Promise<EditedFile[]> {
    const { project, transaction } = this;
    const { seen, listeners } = project.recorder;
    // Commands are meant for the files as they were last shown, but are checked against all the others as they are.
    const replaced = new Map<string, Observation | undefined>();
    const remember = (path: string, before?: Observation) => void (replaced.has(path) || replaced.set(path, before));
    const shown = (file: string) => (replaced.has(file) ? replaced : seen).get(file)?.digest ?? null;
    listeners.add(remember);
    try {
      await this.refresh(this.isFollowed ? [] : undefined);
      const errors = project.diagnostics().filter(isError);
      for (const command of commands) {
        if (typeof command !== "function" && command.op === "expect") {
          refuseUnexpected(project, command);
          continue;
        }
        const earlier = new Map(transaction.unsaved);
        const usesBefore = typeof command !== "function" && command.op === "rename" && this.usesOf(command.id);
        if (typeof command === "function") await command(project, transaction);
        else this.run(command);
        await this.refresh(
          [...transaction.unsaved].flatMap(([file, bytes]) =>
            earlier.has(file) && earlier.get(file) === bytes ? [] : file,
          ),
        );
        if (typeof command !== "function") this.refuseLost(command);
        if (usesBefore) this.refuseUnlinked(command as EditCommand & { key: string }, usesBefore);
      }
      const changes = Array.from(transaction.unsaved, ([file, after]) => ({
        file,
        after,
        before: this.saved(file),
        ...transaction.editsOf(file),
      }));
      const stale = changes.find(({ file, before }) => (before ? digestOf(before) : null) !== shown(file));
      if (stale) throw changedSinceRead(stale.file);
      // A pair is open from when its first half is added until its second is.
      const added = addedErrors(errors, project.diagnostics().filter(isError)).filter(
        ({ code }) => code !== "left-open",
      );
      if (added.length > 0) throw new CausesErrors(added);
      const real = changes.filter(({ before, after }) => !areSameBytes(before, after));
      finish(real);
      return real;
    } finally {
      listeners.delete(remember);
      const touched = [...transaction.unsaved.keys()];
      transaction.clear();
      await this.refresh(touched);
    }
  }

  /** By its folder's listing, since some systems would open a file of another letter case. */
  private saved(file: string): Uint8Array | undefined {
    const [, folder = ""] = withFolders(file);
    return this.disk.list(folder)?.includes(file.slice(file.lastIndexOf("/") + 1))
      ? this.disk.read(file)?.bytes
      : undefined;
  }

  private run(command: EditCommand): void {
    const { project, transaction } = this;
    const textFiles = project.setup.kinds.get(splitWholeAddress(command.id).type)?.textFiles;
    if (textFiles && command.op !== "rename" && command.op !== "delete")
      throw new Refused(`${textFiles.noun} can be renamed or removed, and is otherwise edited as text`);
    if (command.op === "call") throw new Refused("only a running game's objects have methods");
    if (command.op === "create") create(project, transaction, command);
    else if (command.op === "delete") remove(project, transaction, findRecord(project, command.id));
    else if ("key" in command)
      (command.op === "rename" ? rename : duplicate)(
        project,
        transaction,
        findRecord(project, command.id),
        command.key.normalize("NFC"),
      );
    else editValue(project, transaction, command, this.editsInPlace ? writerOf(project, command) : undefined);
    if (command.op !== "rename") return;
    const { type, entry } = findRecord(project, command.id);
    const key = command.key.normalize("NFC");
    if (key !== entry.key)
      redirect(project, transaction, type, entry.key, key, !!command.leavesRedirect && !entry.isAbstract);
  }

  private usesOf(id: string): number {
    return usesOf(this.project, findRecord(this.project, id)).length;
  }

  /** A schema may list a word such as "none" beside a reference, and a reference with that text names no asset. */
  private refuseUnlinked({ id, key }: { id: string; key: string }, usesBefore: number): void {
    if (this.usesOf(`${splitWholeAddress(id).type}:${key}`) >= usesBefore) return;
    throw new Refused(`a field that names ${id} would take ${quote(key)} as a plain value, and not as its key`);
  }

  private refuseLost(command: EditCommand): void {
    const { type, key } = splitWholeAddress(command.id);
    const made = "key" in command ? command.key.normalize("NFC") : key;
    if (command.op === "delete" || this.project.catalogs.get(type)?.get(made)) return;
    throw new Refused(
      `no source of ${type} in bake.json would take ${[...this.transaction.unsaved].findLast(([, bytes]) => bytes)?.[0]}`,
    );
  }

  private async refresh(files?: readonly string[]): Promise<void> {
    this.project.recorder.refresh(files && new Set(files.flatMap(withFolders)));
    await this.project.load();
  }
}
