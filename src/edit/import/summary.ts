// Tells what an import has done, cell by cell, by comparing each row's asset before and after it.
import { showAsset, type TabularType } from "../../analysis/export/assets.js";
import { toSafeJson } from "../../analysis/export/cell-values.js";
import { shownIn } from "../../analysis/export/columns.js";
import { findCatalog } from "../../analysis/find.js";
import { count, shortened } from "../../diagnostics/phrases.js";
import { isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { NamedColumn } from "./columns.js";
import type { RowPlan } from "./plan.js";
import type { ImportedTable } from "./row.js";

const MAX_EXAMPLES = 5;

export interface CellChange {
  readonly key: string;
  readonly column: string;
  /** The values are JSON, cut short if long. An absent value is the empty text. */
  readonly before: string;
  readonly after: string;
}

export interface ImportSummary {
  readonly changed: CellChange[];
  readonly newKeys: string[];
  /** The cells that were left as they were, and whose values change with those of a parent. */
  readonly following: CellChange[];
  /** The cells that were emptied, though the asset did not write their values. */
  readonly kept: CellChange[];
  /** The number of unchanged rows of a workbook whose assets have changed since it was exported. */
  readonly rowsBehind: number;
}

export function summarize(
  project: Project,
  type: TabularType,
  { columns }: ImportedTable,
  plans: readonly RowPlan[],
): ImportSummary {
  const rowsBehind = plans.filter(({ isBehind }) => isBehind).length;
  const summary: ImportSummary = { changed: [], newKeys: [], following: [], kept: [], rowsBehind };
  const catalog = findCatalog(project, type.name);
  const hasEdits = plans.some(({ row }) => row.edited.size > 0);
  for (const { key, row, before, value } of plans) {
    if (!before) summary.newKeys.push(key);
    if (!before || (row.edited.size === 0 && !(hasEdits && before.parents.length > 0))) continue;
    const entry = catalog.get(key);
    const after = entry && showAsset(project, type, entry);
    const add = (list: CellChange[], { header }: NamedColumn, old: unknown, now: unknown) =>
      list.push({ key, column: header, before: textOf(old), after: textOf(now) });
    if (columns.parents && !isSame(before.parents, after?.parents))
      add(summary.changed, columns.parents, before.parents, after?.parents);
    for (const column of columns.values) {
      const [old, wanted, now] = [before.value, value, after?.value].map((each) =>
        shownIn(column, valueAt(each, column.path)),
      );
      if (!isSame(old, now)) add(isSame(old, wanted) ? summary.following : summary.changed, column, old, now);
      else if (wanted === undefined && now !== undefined && row.edited.has(column)) add(summary.kept, column, old, now);
    }
  }
  return summary;
}

function textOf(value: unknown): string {
  return value === undefined ? "" : shortened(toSafeJson(value));
}

/** Returns the summary in a few lines. A table that is no workbook remembers nothing, and must not be imported again. */
export function describeImport(
  { changed, newKeys, following, kept, rowsBehind }: ImportSummary,
  isWorkbook: boolean,
): string[] {
  const assets = new Set(changed.map(({ key }) => key)).size;
  const done = [
    changed.length > 0 && `${count(changed.length, "changed value")} in ${count(assets, "asset")}`,
    newKeys.length > 0 && count(newKeys.length, "new asset"),
  ].filter(Boolean);
  const listed = (heading: string, cells: readonly CellChange[]) => {
    const lines = cells.slice(0, MAX_EXAMPLES).map(({ key, column, before, after }) => {
      return `  ${key} ${column}: ${before === after ? after : `${before || "empty"} to ${after || "empty"}`}`;
    });
    const more = cells.length > MAX_EXAMPLES ? [`  and ${cells.length - MAX_EXAMPLES} more`] : [];
    return cells.length > 0 ? [`${count(cells.length, "cell")} ${heading}:`, ...lines, ...more] : [];
  };
  return [
    ...(done.length > 0 ? [done.join(", and ")] : []),
    ...listed("left alone, and changing by inheritance", following),
    ...(following.length > 0 && !isWorkbook
      ? ["export again before the next import, which would write the old values into those assets"]
      : []),
    ...listed("emptied, and still inherited or a default", kept),
    ...(rowsBehind > 0 ? [`what has changed in ${count(rowsBehind, "asset")} since the export is kept`] : []),
  ];
}
