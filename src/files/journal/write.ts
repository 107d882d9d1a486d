// This file writes the changes of an edit, all or none. A journal is written first, so that the next process can roll
// the edit back if this one is killed.
import { resolve } from "node:path";
import { Failure, reasonOf } from "../../diagnostics/failure.js";
import { EditFolder } from "./edit-folder.js";
import type { JournalStep } from "./format.js";
import { EDITS_FOLDER } from "./owners.js";
import { type FileChange, planSteps } from "./plan.js";
import { rollBack } from "./roll-back.js";
import { bytesOf, holds } from "./states.js";

export interface WriteOptions {
  /** What a later process calls the edit if it has to recover it. */
  readonly title?: string;
  /** Tells the user that the edit is made. Until this has returned, the next process would tell them instead. */
  readonly onWritten?: () => void;
}

export function writeChanges(root: string, changes: readonly FileChange[], options: WriteOptions = {}): void {
  const steps = planSteps(root, changes);
  const folder = new EditFolder(root);
  let [file, done] = [EDITS_FOLDER, 0];
  try {
    folder.begin({ title: options.title ?? "an edit", steps });
    for (const step of steps) {
      file = step.file;
      if (!holds(resolve(root, file), step.kind, step.before)) throw new Error("it has just been changed");
      done += 1;
      folder.put(step, step.after);
    }
    file = EDITS_FOLDER;
    if (steps.length > 1) folder.leaveMark();
    folder.finish();
  } catch (cause) {
    const remarks = takeBack(folder, steps.slice(0, done));
    throw new Failure([`${file} cannot be written: ${reasonOf(cause)}`, ...remarks].join("\n"));
  }
  try {
    options.onWritten?.();
  } finally {
    removeOrAbandon(folder);
  }
}

/** Creates or replaces whole files. */
export function writeTexts(root: string, texts: Iterable<readonly [file: string, text: string]>, title: string): void {
  const changes = Array.from(texts, ([file, text]) => ({
    file,
    before: bytesOf(resolve(root, file)),
    after: Buffer.from(text),
  }));
  writeChanges(root, changes, { title });
}

/** Rolls back after a failed write, and returns what the user must be told. */
function takeBack(folder: EditFolder, steps: readonly JournalStep[]): string[] {
  try {
    const { remarks } = rollBack(folder, steps);
    removeOrAbandon(folder);
    return remarks;
  } catch (cause) {
    folder.abandon();
    return [`the edit cannot be rolled back either: ${reasonOf(cause)}; the next run of bake will try again`];
  }
}

function removeOrAbandon(folder: EditFolder): void {
  try {
    folder.remove();
  } catch {
    folder.abandon();
  }
}
