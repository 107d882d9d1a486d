// Renames or drops a field in all the records of a table. Its name is written once, in the header, so each record gives
// the same plan, and every column that starts with the name is part of it, even one that is empty.
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { isGroup, type Member, type Node } from "../document.js";
import { type ColumnPath, isSameStep } from "./edit-columns.js";
import type { CellPlan } from "./edit-plan.js";
import type { EditedTable, FoundCell } from "./edit-table.js";
import { UNSET } from "./edit-writer.js";

/** Where a member's name is written: at `depth` in the dotted `path`. */
interface WrittenName {
  /** The first cell of the member's value. */
  readonly found: FoundCell;
  readonly path: readonly string[];
  readonly depth: number;
  /** The columns whose names have it. There are none if the name is in a `$unset` cell. */
  readonly columns: readonly ColumnPath[];
}

/** Adds the new name to the plan, and returns an offset that tells this name from all others in the file. */
export function planRename(plan: CellPlan, member: Member, name: string): number | undefined {
  const written = findName(plan.table, member);
  if (!written) return undefined;
  const { found, path, depth, columns } = written;
  const edit = (text: string, steps: readonly string[], from: number): TextEdit => {
    const after = steps.slice(0, depth).reduce((at, step) => text.indexOf(step, at) + step.length, from);
    const start = text.indexOf(steps[depth] as string, after);
    return splice(start, start + member.name.length, name);
  };
  for (const column of columns)
    plan.setPart({ row: plan.table.layout.header, column }, edit(column.cell.text, column.path, 0));
  if (columns.length > 0) return found.column.cell.start + depth;
  const inCell = edit(found.cell.text, path, found.node.inText ?? 0);
  plan.setPart(found, inCell);
  return found.cell.start + inCell.start;
}

export function planDrop(plan: CellPlan, member: Member): void {
  for (const { index } of findName(plan.table, member)?.columns ?? []) plan.droppedColumns.push(index);
}

function findName(table: EditedTable, member: Member): WrittenName | undefined {
  const [found] = table.cellsOf({ node: member.value, members: [member] });
  if (!found) return undefined;
  const { node, column, cell } = found;
  const steps = member.name.split(".");
  const isListed = isSameStep(column.path.at(-1), UNSET) && member.start >= cell.start;
  const path = isListed ? node.text.split(".") : column.path;
  const depthsIn = (all: readonly string[]) =>
    [...all.keys()].filter((at) => steps.every((step, i) => isSameStep(step, all[at + i])));
  // A name may come again further in, as in `next.next`.
  const depth = depthsIn(path).at(-1 - depthsIn(stepsInside(member.value)).length);
  if (depth === undefined) return undefined;
  // The keys of a map are told apart by their letter case.
  return {
    found,
    path,
    depth,
    columns: isListed ? [] : table.root.along(path.slice(0, depth)).along(steps, true).columns,
  };
}

/** Returns the names that lead from a value to its first cell. */
function stepsInside(node: Node | undefined): string[] {
  if (node?.kind === "list") return stepsInside(node.items.at(-1));
  const member = node && isGroup(node) ? node.members[0] : undefined;
  return member ? [...member.name.split("."), ...stepsInside(member.value)] : [];
}
