// Reads the header of an imported table. Columns are known by their names alone, so they may be moved, left out or
// added. Those of values are arranged in a tree that has the form of the assets.
import type { TabularType } from "../../analysis/export/assets.js";
import type { ValueColumn } from "../../analysis/export/columns.js";
import { COMMENT_MARK, KEY_HEADER, keyHeaderOf, PARENTS_HEADER, parseHeader } from "../../analysis/export/headers.js";
import { splitPartHeader } from "../../analysis/export/long-cells.js";
import { error, note, type Report } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { SavedTable } from "../../formats/spreadsheet.js";
import type { Cell, Row } from "../../formats/table/grid.js";
import type { Path } from "../../runtime/format/data/paths.js";

export interface NamedColumn {
  readonly header: string;
  readonly range: SourceRange;
  /** The column's place in a row, followed by those of the columns in which its long cells go on. */
  readonly indexes: number[];
}

export type ImportedColumn = NamedColumn & ValueColumn;

/** A value of the assets, with the column that holds it, or the nodes of its members or items, or both. */
export interface ColumnNode {
  column?: ImportedColumn;
  readonly inner: Map<string | number, ColumnNode>;
}

export interface ImportedColumns {
  readonly header: Row;
  readonly key: NamedColumn;
  readonly parents: NamedColumn | undefined;
  readonly values: readonly ImportedColumn[];
  readonly tree: ColumnNode;
}

/** Returns undefined if there is no column of keys. Any other bad column is reported, and left out. */
export function readColumns(
  type: TabularType,
  keyField: string | undefined,
  file: string,
  table: SavedTable,
  report: Report,
): ImportedColumns | undefined {
  const isKeyField = (text: string) => {
    const { path } = parseHeader(type.shape, text);
    return text === keyField || (path?.length === 1 && path[0] === keyField);
  };
  const isKey = (text: string) => text.toLowerCase() === KEY_HEADER || (keyField !== undefined && isKeyField(text));
  const header = table.rows.find(({ cells }) => cells.some((cell) => cell && isKey(cell.text.trim())));
  if (!header) {
    const name = keyHeaderOf(type.shape, keyField);
    const hint = `start from what \`bake export ${type.name}\` writes`;
    report(error("missing-key", file, `this table has no column ${quote(name)}, for the keys of its assets`, hint));
    return undefined;
  }
  const named = namedColumns(header, report);
  reportUnnamed(table, header, report);
  const key =
    named.find((each) => each.header.toLowerCase() === KEY_HEADER) ?? named.find((each) => isKey(each.header));
  const parents = named.find((each) => each.header.toLowerCase() === PARENTS_HEADER);
  const tree: ColumnNode = { inner: new Map() };
  const values = named.flatMap((each): ImportedColumn[] => {
    if (each === key || each === parents) return [];
    const parsed = parseHeader(type.shape, each.header);
    if (!parsed.path) {
      const hint =
        didYouMean(parsed.wrong, parsed.right) ?? `for a column of notes, start its name with ${COMMENT_MARK}`;
      report(error("unknown-field", each.range, `${type.name} has no field ${quote(each.header)}`, hint));
      return [];
    }
    const column = { ...each, ...parsed };
    const other = addToTree(tree, column);
    if (other) report(repeated(each, other));
    return other ? [] : [column];
  });
  return key && { header, key, parents, values, tree };
}

function namedColumns({ cells }: Row, report: Report): NamedColumn[] {
  const headings = cells.flatMap((cell, index) => {
    const text = cell?.text.trim() ?? "";
    return text === "" || text.startsWith(COMMENT_MARK) ? [] : { ...splitPartHeader(text), range: cell as Cell, index };
  });
  const columns = new Map<string, NamedColumn>();
  for (const { header, part, range, index } of headings.sort((a, b) => a.part - b.part)) {
    const first = columns.get(header);
    if (!first && part === 0) columns.set(header, { header, range, indexes: [index] });
    else if (first?.indexes.length === part) first.indexes.push(index);
    else if (first && first.indexes.length > part) report(repeated({ header, range }, first));
    else report(error("unknown-field", range, `this column goes on with a part of ${quote(header)} that is missing`));
  }
  return [...columns.values()];
}

/** Reports the first cell of each column that has values and no name. */
function reportUnnamed({ rows }: SavedTable, header: Row, report: Report): void {
  const known = new Set(header.cells.flatMap((cell, index) => (cell?.text.trim() ? index : [])));
  const hint = `name it, or for a column of notes start its name with ${COMMENT_MARK}`;
  for (const { cells } of rows.filter(({ number }) => number > header.number))
    cells.forEach((cell, index) => {
      if (known.has(index) || !cell?.text.trim()) return;
      known.add(index);
      report(error("unknown-field", cell, "this cell is in a column with no name", hint));
    });
}

function repeated({ header, range }: Omit<NamedColumn, "indexes">, other: NamedColumn) {
  const message = `the column ${quote(header)} holds values that another holds too`;
  return error("repeated-field", range, message, note(other.range, `that is ${quote(other.header)}`));
}

/** Adds a column, unless it overlaps an earlier one, which is then returned. */
function addToTree(tree: ColumnNode, column: ImportedColumn): ImportedColumn | undefined {
  let node = tree;
  for (const step of column.path) {
    const [sibling = step] = node.inner.keys();
    if (node.column?.isOuter === false || typeof sibling !== typeof step) return columnsBelow(node)[0];
    const inner = node.inner.get(step) ?? { inner: new Map() };
    node.inner.set(step, inner);
    node = inner;
  }
  if (node.column || (node.inner.size > 0 && !column.isOuter)) return columnsBelow(node)[0];
  node.column = column;
  return undefined;
}

export function columnsBelow({ column, inner }: ColumnNode): ImportedColumn[] {
  return [...(column ? [column] : []), ...[...inner.values()].flatMap(columnsBelow)];
}

export function nodeAt(tree: ColumnNode | undefined, path: Path): ColumnNode | undefined {
  return path.reduce((node, step) => node?.inner.get(step), tree);
}

/** Tells whether a value is a list whose items have columns. */
export function isSpreadList({ inner }: ColumnNode): boolean {
  return typeof inner.keys().next().value === "number";
}
