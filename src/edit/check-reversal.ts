// Tries an undo or a redo on unsaved files, and refuses one that would break the project.
import { addressOf, findRecord } from "../analysis/find.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "../files/disk.js";
import { areSameBytes } from "../files/journal/states.js";
import { refuseNewErrors, refuseUsed } from "./checks.js";
import { addedErrors, EditError } from "./edit-error.js";
import { type HistoryStep, recordsIn } from "./history.js";
import { reversed } from "./save.js";
import { savedBytesReader } from "./saved-bytes.js";
import { errorsOf, type UnsavedProject } from "./unsaved-project.js";

/** Returns the opposite of the step. The project must be up to date with the disk. */
export async function checkReversal(
  { project, transaction, refresh }: UnsavedProject,
  disk: Disk,
  step: HistoryStep,
): Promise<HistoryStep> {
  const changes = step.reversal;
  const files = changes.map(({ file }) => file);
  const saved = savedBytesReader(disk);
  const changed = changes.find(({ file, before }) => !areSameBytes(saved(file), before));
  if (changed) throw new EditError(`${changed.file} has changed since then`);
  const [errorsBefore, recordsBefore] = [errorsOf(project), recordsIn(project, files)];
  let errorsAfter: Diagnostic[];
  let gone: string[];
  try {
    for (const { file, after } of changes) transaction.unsaved.set(file, after);
    await refresh(files);
    errorsAfter = errorsOf(project);
    gone = recordsBefore.filter(({ type, entry }) => !project.catalogs.get(type)?.get(entry.key)).map(addressOf);
  } finally {
    transaction.clear();
    await refresh(files);
  }
  // Errors alone would miss a use by a template, or by a file that cannot be read.
  const lost = gone.map((id) => findRecord(project, id));
  refuseUsed(project, lost, { files: new Set(files) });
  refuseNewErrors([...errorsBefore, ...step.mended], errorsAfter);
  return { changes, reversal: reversed(disk, changes), mended: addedErrors(errorsAfter, errorsBefore) };
}
