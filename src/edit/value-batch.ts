// To edit a value, its whole file is read before and after. This file lets many records of one file share those two
// readings: each round takes the next text edit of every record, writes them together, and checks them together.
import { findRecord } from "../analysis/find.js";
import { isError } from "../diagnostics/diagnostic.js";
import { applyEdits } from "../diagnostics/text-edit.js";
import type { EditCandidate } from "../formats/edit.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import type { ValueCommand } from "../tree/commands.js";
import { addedErrors, EditError } from "./edit-error.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import { PlannedChange } from "./open-record.js";
import type { Transaction } from "./transaction.js";
import { type EditedLayer, editedLayerOf, editValue } from "./value-commands.js";

/** A command, and the layer that it changes if that is not the asset's last. */
export type LayerCommand = readonly [command: ValueCommand, layer: RecordEntry | undefined];

/** Returns the error to throw for a command that was refused. */
type Explain = (command: ValueCommand, cause: EditError) => EditError;

/** The commands of one record, of which the first `done` have been run. */
interface RecordQueue {
  readonly layer: EditedLayer;
  readonly commands: ValueCommand[];
  done: number;
}

/** A record's next change, with the candidate that is being tried for it. */
interface Trial {
  readonly queue: RecordQueue;
  readonly change: PlannedChange;
  readonly candidates: Iterator<EditCandidate>;
  edits: EditCandidate | undefined;
}

/** Each record's commands run in order, and all see the record's parents as they are before any command has run. */
export function editValues(
  project: Project,
  transaction: Transaction,
  commands: readonly LayerCommand[],
  explain: Explain = (_, cause) => cause,
  isAsWritten = false,
): void {
  const explained = <T>(command: ValueCommand, work: () => T): T => {
    try {
      return work();
    } catch (cause) {
      throw cause instanceof EditError ? explain(command, cause) : cause;
    }
  };
  const byFile = new Map<object, Map<RecordEntry, RecordQueue>>();
  for (const [command, given] of commands) {
    const layer = explained(command, () => editedLayerOf(project, findRecord(project, command.id), given));
    const queues = byFile.get(layer.entry.owner) ?? new Map<RecordEntry, RecordQueue>();
    const queue = queues.get(layer.entry) ?? { layer: { ...layer, isAsWritten }, commands: [], done: 0 };
    queue.commands.push(command);
    byFile.set(layer.entry.owner, queues.set(layer.entry, queue));
  }
  const run = ({ layer, commands, done }: RecordQueue, shared?: OpenFile) => {
    const command = commands[done] as ValueCommand;
    explained(command, () => editValue(project, transaction, command, layer, shared));
  };

  for (const queues of byFile.values()) {
    // A round that fails is tried with fewer records. A lone record is edited directly, which says what is wrong.
    for (let pending = [...queues.values()], size = pending.length; pending.length > 0; ) {
      const first = pending[0] as RecordQueue;
      const round = pending.slice(0, size);
      if (round.length === 1) {
        run(first);
        first.done += 1;
        size = 2;
      } else {
        const file = explained(first.commands[first.done] as ValueCommand, () =>
          openFileOf(project, transaction, first.layer),
        );
        const trials = round.flatMap((queue) => nextTrial(queue, () => run(queue, file)) ?? []);
        size = writeTogether(transaction, file, trials) ? size * 2 : round.length >> 1;
      }
      pending = pending.filter(({ commands, done }) => done < commands.length);
    }
  }
}

/** Runs a record's commands until one needs to change the text. */
function nextTrial(queue: RecordQueue, plan: () => void): Trial | undefined {
  for (; queue.done < queue.commands.length; queue.done += 1) {
    try {
      plan();
    } catch (change) {
      if (!(change instanceof PlannedChange)) throw change;
      const candidates = change.candidates[Symbol.iterator]();
      return { queue, change, candidates, edits: nextCandidate(candidates) };
    }
  }
  return undefined;
}

/** Returns the next candidate whose own edits do not overlap. */
function nextCandidate(candidates: Iterator<EditCandidate>): EditCandidate | undefined {
  for (let next = candidates.next(); !next.done; next = candidates.next())
    if (applyEdits("", next.value) !== undefined) return next.value;
  return undefined;
}

/** Writes all the changes or none, and returns which. A record that reads back wrong goes on to its next candidate. */
function writeTogether(transaction: Transaction, file: OpenFile, trials: readonly Trial[]): boolean {
  if (trials.length === 0) return true;
  const rollBack = transaction.savepoint(file.file);
  const edited = new Set(trials.map(({ queue }) => queue.layer.entry.index));
  const others = (records: readonly SourceRecord[]) => records.filter((_, i) => !edited.has(i));
  while (trials.every(({ edits }) => edits)) {
    const read = file.tryEdits(trials.flatMap(({ edits }) => edits ?? []));
    if (read?.records.length !== file.records.length) break;
    const wrong = trials.filter(({ queue, change }) => !read.passes(queue.layer.entry.index, change.accepts));
    if (wrong.length === 0) {
      const errors = addedErrors(file.read.diagnostics.filter(isError), read.diagnostics.filter(isError));
      if (errors.length > 0 || !areSameRecords(others(read.records), others(file.records))) break;
      for (const { queue, change } of trials) if (!change.isPartial) queue.done += 1;
      return true;
    }
    rollBack();
    for (const trial of wrong) trial.edits = nextCandidate(trial.candidates);
  }
  rollBack();
  return false;
}
