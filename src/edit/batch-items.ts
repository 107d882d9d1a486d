// A batch's commands take effect in order. This file joins those that can run together, since after each item of a
// batch the files that it changed are evaluated again.
import { findRecord, splitWholeAddress } from "../analysis/find.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { type Command, type DeleteCommand, isValueCommand, type ValueCommand } from "../tree/commands.js";
import { asParentsCommand } from "./parents.js";
import type { EditFunction } from "./workspace.js";

export type BatchItem =
  | Exclude<Command, DeleteCommand>
  | { readonly op: "deletions"; readonly commands: readonly DeleteCommand[] }
  | { readonly op: "values"; readonly commands: readonly ValueCommand[] }
  | EditFunction;

/** The caller runs each item before it asks for the next, since what can be joined depends on the project. */
export function* batchItems(project: Project, commands: readonly (Command | EditFunction)[]): Generator<BatchItem> {
  for (let at = 0; at < commands.length; ) {
    const take = <T extends Command>(accepts: (command: Command) => command is T): T[] => {
      const taken: T[] = [];
      for (let next = commands[at]; typeof next === "object" && accepts(next); next = commands[++at]) taken.push(next);
      return taken;
    };
    // Assets that use each other can only be deleted together.
    const deletions = take((command) => command.op === "delete");
    if (deletions.length > 0) yield { op: "deletions", commands: deletions };
    const values = take((command): command is ValueCommand => changesField(project, command));
    for (const stage of inStages(project, values)) yield { op: "values", commands: stage };
    if (deletions.length + values.length === 0) yield commands[at++] as BatchItem;
  }
}

function changesField(project: Project, command: Command): boolean {
  if (!isValueCommand(command) || project.setup.kinds.get(splitWholeAddress(command.id).type)?.textFiles) return false;
  return !asParentsCommand(project, command);
}

/**
 * Sorts commands into stages. A command comes a stage after each earlier one whose result it inherits, and in no stage
 * before an earlier one that must not see its result.
 */
function inStages(project: Project, commands: readonly ValueCommand[]): ValueCommand[][] {
  const stages: ValueCommand[][] = [];
  const lastWrite = new Map<RecordEntry, number>();
  const lastRead = new Map<RecordEntry, number>();
  for (const command of commands) {
    const { type, entry } = findRecord(project, command.id);
    const catalog = project.catalogs.get(type);
    const parentsOf = (child: RecordEntry) => catalog?.names.parentsOf(child) ?? [];
    const ancestors = new Set(parentsOf(entry));
    for (const ancestor of ancestors) for (const parent of parentsOf(ancestor)) ancestors.add(parent);
    // The layers of an asset inherit from each other.
    if (catalog?.recordsWithKey(entry.key).length !== 1) ancestors.add(entry);
    let stage = Math.max(lastWrite.get(entry) ?? 0, lastRead.get(entry) ?? 0);
    for (const ancestor of ancestors) stage = Math.max(stage, (lastWrite.get(ancestor) ?? -1) + 1);
    for (const ancestor of ancestors) lastRead.set(ancestor, Math.max(stage, lastRead.get(ancestor) ?? 0));
    lastWrite.set(entry, stage);
    stages[stage] ??= [];
    stages[stage]?.push(command);
  }
  return stages;
}
