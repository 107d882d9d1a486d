// Runs commands on many records in rounds. Each round takes the next text edit of every record of one file, and writes
// them together, so that the file is not read again for each.
import { findRecord } from "../analysis/find.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import type { SetParentsCommand, ValueCommand } from "../tree/commands.js";
import { type ExplainRefusal, explained } from "./edit-error.js";
import { writeTogether } from "./joint-edits.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import { OpenRecord, PlannedChange } from "./open-record.js";
import { setParents } from "./parents.js";
import type { PathValue } from "./paths.js";
import { replaceScalars } from "./scalar-runs.js";
import type { Transaction } from "./transaction.js";
import { type EditedLayer, editedLayerOf, editValue } from "./value-commands.js";

/** A command, and the layer that it changes if that is not the asset's last. */
export type LayerCommand<C = ValueCommand> = readonly [command: C, layer: RecordEntry | undefined];

/** The commands of one record, of which the first `done` have been run. */
interface RecordQueue<C> {
  readonly layer: EditedLayer;
  readonly commands: C[];
  done: number;
}

/** Each record's commands run in order, and all see the record's parents as they are before any command has run. */
export function editValues<C extends ValueCommand | SetParentsCommand>(
  project: Project,
  transaction: Transaction,
  commands: readonly LayerCommand<C>[],
  explain?: ExplainRefusal<C>,
  isAsWritten = false,
): void {
  const byFile = new Map<object, Map<RecordEntry, RecordQueue<C>>>();
  for (const [command, given] of commands) {
    const layer = explained(command, explain, () => editedLayerOf(project, findRecord(project, command.id), given));
    if (!layer) continue;
    const queues = byFile.get(layer.entry.owner) ?? new Map<RecordEntry, RecordQueue<C>>();
    const queue = queues.get(layer.entry) ?? { layer: { ...layer, isAsWritten }, commands: [], done: 0 };
    queue.commands.push(command);
    byFile.set(layer.entry.owner, queues.set(layer.entry, queue));
  }
  const run = ({ layer, commands, done }: RecordQueue<C>, shared?: OpenFile) => {
    const command = commands[done] as C;
    explained(command, explain, () =>
      command.op === "setParents"
        ? setParents(project, transaction, command, shared)
        : editValue(project, transaction, command, layer, shared),
    );
  };

  for (const queues of byFile.values()) {
    // A round that fails is tried with fewer records. A lone record is edited directly, which says what is wrong.
    for (let pending = [...queues.values()], size = pending.length; pending.length > 0; ) {
      const first = pending[0] as RecordQueue<C>;
      const round = pending.slice(0, size);
      if (pending.length === 1) {
        finishAlone(project, transaction, first, () => run(first));
      } else if (round.length === 1) {
        run(first);
        first.done += 1;
        size = 2;
      } else {
        const open = () => openFileOf(project, transaction, first.layer);
        const file = explained(first.commands[first.done] as C, explain, open);
        if (!file) break;
        const changes = round.flatMap((queue) => nextChange(queue, () => run(queue, file)) ?? []);
        const isWritten = writeTogether(transaction, file, changes);
        if (isWritten) for (const { queue, isPartial } of changes) queue.done += Number(!isPartial);
        size = isWritten ? size * 2 : round.length >> 1;
      }
      pending = pending.filter(({ commands, done }) => done < commands.length);
    }
  }
}

/** Runs the remaining commands of the last record that has any. `runNext` runs just one. */
function finishAlone(
  project: Project,
  transaction: Transaction,
  queue: RecordQueue<ValueCommand | SetParentsCommand>,
  runNext: () => void,
): void {
  const { layer, commands } = queue;
  const open = () => new OpenRecord(openFileOf(project, transaction, layer), layer.entry.index, layer.parents);
  // Looking for a run reads the file, so after each search that finds none, twice as many commands go one by one.
  for (let singles = 1; queue.done < commands.length; ) {
    const sets = leadingSets(commands.slice(queue.done));
    const written = sets.length > 1 ? replaceScalars(open, sets) : 0;
    queue.done += written;
    if (written > 0) singles = 1;
    else {
      for (const end = Math.min(queue.done + singles, commands.length); queue.done < end; queue.done += 1) runNext();
      singles *= 2;
    }
  }
}

function leadingSets(commands: readonly (ValueCommand | SetParentsCommand)[]): PathValue[] {
  const sets: PathValue[] = [];
  for (const command of commands) {
    if (command.op !== "set") break;
    sets.push(command);
  }
  return sets;
}

/** Runs a record's commands until one needs to change the text. */
function nextChange<C>(queue: RecordQueue<C>, plan: () => void) {
  for (; queue.done < queue.commands.length; queue.done += 1) {
    try {
      plan();
    } catch (change) {
      if (!(change instanceof PlannedChange)) throw change;
      const { candidates, accepts, isPartial } = change;
      return { queue, index: queue.layer.entry.index, candidates, accepts, isPartial };
    }
  }
  return undefined;
}
