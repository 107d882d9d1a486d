// Makes the table that `bake export` writes: a row for each asset of a type, with its values after inheritance.
import { Failure } from "../../diagnostics/failure.js";
import { count, either } from "../../diagnostics/phrases.js";
import { FORMATS, formatOf } from "../../formats/registry.js";
import {
  type ExportedCell,
  type ExportedColumn,
  MAX_COLUMNS,
  MAX_ROWS,
  type Spreadsheet,
} from "../../formats/spreadsheet.js";
import { inSourceOrder, type RecordEntry } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import { type Path, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import { findCatalog, recordsOf } from "../find.js";
import { trace } from "../origins.js";
import { findTabularType, keyFieldOf, type ShownAsset, showAsset, type TabularType } from "./assets.js";
import { cellOf } from "./cell-values.js";
import { describeColumn, KEY_HELP, PARENTS_HELP } from "./column-help.js";
import { chooseColumns, shownIn } from "./columns.js";
import { headerOf, keyHeaderOf, PARENTS_HEADER } from "./headers.js";
import { KeyCells } from "./key-cells.js";
import { cutText, headerOfPart, PART_LENGTH } from "./long-cells.js";
import { writeSnapshot } from "./snapshot.js";

export interface ExportResult {
  readonly bytes: Uint8Array;
  readonly rows: number;
  /** The keys of the assets that got no row since errors hide their values, and the files whose errors hide keys. */
  readonly leftOut: readonly string[];
}

interface ExportedAsset extends ShownAsset {
  readonly entry: RecordEntry;
}

/** A column with its cell in each row. */
interface FilledColumn extends ExportedColumn {
  readonly cells: readonly (ExportedCell | undefined)[];
}

/** Returns the format that a file's name asks for. Throws a `Failure` if that is none that spreadsheets open. */
export function spreadsheetOf(file: string): Promise<Spreadsheet> {
  const loading = formatOf(file)?.loadSpreadsheet?.();
  if (loading) return loading;
  const extensions = FORMATS.filter((format) => format.loadSpreadsheet).map(({ name }) => `.${name}`);
  throw new Failure(`the name of a spreadsheet ends in ${either(extensions)}, and ${file} does not`);
}

export function exportType(project: Project, name: string, spreadsheet: Spreadsheet): ExportResult {
  const type = findTabularType(project, name);
  const entries = recordsOf(project, name).flatMap(({ entry }) => (entry.isAbstract ? [] : entry));
  const assets: ExportedAsset[] = [];
  const leftOut = Array.from(findCatalog(project, name).filesHidingKeys, ({ file }) => file);
  for (const entry of entries.sort(inSourceOrder)) {
    const shown = showAsset(project, type, entry);
    if (shown) assets.push({ ...shown, entry });
    else leftOut.push(entry.key);
  }
  const columns = fillColumns(project, type, assets, spreadsheet.isWorkbook).flatMap(withLongCellsCut);
  if (assets.length >= MAX_ROWS || columns.length > MAX_COLUMNS) {
    const size = `${count(assets.length + 1, "row")} and ${count(columns.length, "column")}`;
    throw new Failure(`${name} needs ${size}, which is more than a spreadsheet can open`);
  }
  const rows = assets.map((_, row) => columns.map(({ cells }) => cells[row]));
  const remembered = spreadsheet.isWorkbook ? assets : [];
  const snapshot = writeSnapshot(name, new Map(remembered.map((asset) => [asset.entry.key, asset])));
  return { bytes: spreadsheet.write({ name, columns, rows, snapshot }), rows: rows.length, leftOut };
}

function fillColumns(
  project: Project,
  type: TabularType,
  assets: readonly ExportedAsset[],
  isWorkbook: boolean,
): FilledColumn[] {
  const keyField = keyFieldOf(project, type);
  const keyCells = new KeyCells(type.shape.shapes);
  const keys: FilledColumn = {
    header: keyHeaderOf(type.shape, keyField),
    help: KEY_HELP,
    isText: true,
    cells: assets.map(({ entry }) => keyCells.ofKey(entry.key, isWorkbook)),
  };
  const parentNames = [...findCatalog(project, type.name).nameList(true)].sort(compareUtf8);
  const parents: FilledColumn = {
    header: PARENTS_HEADER,
    help: PARENTS_HELP,
    isText: true,
    menu: { choices: parentNames.flatMap((name) => keyCells.ofParents([name], true) ?? []), isClosed: false },
    cells: assets.map((asset) => keyCells.ofParents(asset.parents, isWorkbook)),
  };
  const columns = chooseColumns(
    type.shape,
    assets.map(({ value }) => value),
    keyField,
  );
  const rows = assets.map((asset) => {
    const originAt = isWorkbook ? originFinder(project, type, asset) : undefined;
    return columns.map((column): ExportedCell | undefined => {
      const cell = cellOf(shownIn(column, valueAt(asset.value, column.path)), column.shape, isWorkbook);
      const origin = cell && originAt?.(column.path);
      return origin ? { ...(cell as ExportedCell), origin } : cell;
    });
  });
  const values = columns.map((column, i) => ({
    header: headerOf(type.shape, column.path, column.isOuter),
    ...(isWorkbook ? describeColumn(project, column) : { isText: false }),
    cells: rows.map((row) => row[i]),
  }));
  return [keys, ...(parents.cells.some(Boolean) ? [parents] : []), ...values];
}

/** Returns a function that tells where a value comes from, unless the asset writes it. */
function originFinder(project: Project, { name }: TabularType, { entry, resolved }: ExportedAsset) {
  // Tracing reads a record again with positions, which one that has no parents does not need.
  const origins = entry.parents.length > 0 ? trace(project, { type: name, entry })?.origins : undefined;
  return (path: Path): ExportedCell["origin"] => {
    if (valueAt(resolved, path) === undefined) return "default";
    return origins?.[toPointer(path)]?.kind === "inherited" ? "inherited" : undefined;
  };
}

/** Returns the column, followed by as many more as its longest cell needs. */
function withLongCellsCut(column: FilledColumn): FilledColumn[] {
  if (!column.cells.some((cell) => cell && cell.text.length > PART_LENGTH)) return [column];
  const parts = column.cells.map((cell) => (cell ? cutText(cell.text).map((text) => ({ ...cell, text })) : []));
  const length = parts.reduce((most, each) => Math.max(most, each.length), 0);
  return Array.from({ length }, (_, part) => ({
    ...(part === 0 ? column : { isText: true, help: "This goes on with a text that is too long for one cell." }),
    header: headerOfPart(column.header, part),
    cells: parts.map((each) => each[part]),
  }));
}
