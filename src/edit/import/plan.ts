// Works out what each row of an imported table asks for, before anything is edited. A workbook's row is compared with
// its snapshot, and a row of any other table with the asset as it is now.
import { type RowValues, type ShownAsset, showAsset, type TabularType } from "../../analysis/export/assets.js";
import { UnreadableCell, unquoted } from "../../analysis/export/cell-values.js";
import { KeyCells } from "../../analysis/export/key-cells.js";
import type { ExportSnapshot } from "../../analysis/export/snapshot.js";
import { findCatalog } from "../../analysis/find.js";
import { note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { looksRetyped, retypedForm } from "../../formats/retyping.js";
import { rangeAtPath } from "../../repo/assets.js";
import type { Catalog } from "../../repo/catalog.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import { isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import { childOf, describePath } from "../../runtime/format/data/paths.js";
import { nameForParent } from "../aliases.js";
import { AssetEdit } from "./commands.js";
import { conflictError, goneAsset } from "./conflicts.js";
import { mergeRow } from "./merge.js";
import { ImportedRow, type ImportedTable } from "./row.js";

export interface RowPlan extends RowValues {
  readonly id: string;
  readonly key: string;
  readonly row: ImportedRow;
  /** The asset before the import, which is undefined for a new one. The plan's own values are the wanted ones. */
  readonly before: ShownAsset | undefined;
  /** True if the sources have changed a value since the export, and the row still shows the old one. */
  readonly isBehind: boolean;
}

const NOTHING: RowValues = { value: undefined, parents: [] };

export class RowPlanner {
  private readonly catalog: Catalog;
  private readonly keyCells: KeyCells;

  constructor(
    private readonly project: Project,
    private readonly type: TabularType,
    private readonly table: ImportedTable,
    private readonly snapshot: ExportSnapshot | undefined,
  ) {
    this.catalog = findCatalog(project, type.name);
    this.keyCells = new KeyCells(type.shape.shapes);
  }

  planAll(): RowPlan[] {
    const rows = this.rowsByKey();
    const missing = this.catalog.assetKeys().filter((key) => !this.table.isWorkbook && !rows.has(key));
    const missingByForm = new Map(missing.map((key) => [retypedForm(key), key]));
    return [...rows].flatMap(([key, row]) => {
      const entry = this.catalog.get(key);
      return (entry ? this.planChange(entry, row) : this.planNew(key, row, missingByForm.get(retypedForm(key)))) ?? [];
    });
  }

  private idOf(key: string): string {
    return `${this.type.name}:${key}`;
  }

  private rowsByKey(): Map<string, ImportedRow> {
    const { rows, columns } = this.table;
    const found = new Map<string, ImportedRow>();
    const byName = new Map<string, ImportedRow>();
    for (const each of rows.filter(({ number }) => number > columns.header.number)) {
      const row = new ImportedRow(this.table, each);
      const text = row.isBlank ? undefined : row.textOf(columns.key);
      if (text === undefined) continue;
      const key = this.keyCells.readKey(text);
      if (key === undefined) {
        row.refuse("missing-key", row.rangeOf(), "this row has values, and no key");
        continue;
      }
      const name = this.catalog.get(key) ? key : this.catalog.names.fold(key);
      const first = byName.get(name);
      if (first) {
        const hint = note(first.rangeOf(), "it is here");
        row.refuse("duplicate-key", row.rangeOf(), `${quote(key)} has a row already`, hint);
        continue;
      }
      byName.set(name, row);
      found.set(key, row);
    }
    return found;
  }

  private read(row: ImportedRow, base: RowValues): RowValues {
    const value = row.valueOver(base.value);
    const column = this.table.columns.parents;
    const text = column && row.textOf(column);
    const parents = text === undefined ? base.parents : this.keyCells.readParents(text);
    if (!column || isSame(parents, base.parents)) return { value, parents: base.parents };
    row.edited.add(column);
    if (!(parents instanceof UnreadableCell)) return { value, parents };
    row.refuse("wrong-type", row.rangeOf(column), `${quote(column.header)} ${parents.message}`, parents.hint);
    return { value, parents: base.parents };
  }

  private planChange(entry: RecordEntry, row: ImportedRow): RowPlan | undefined {
    const { project, type, snapshot } = this;
    const { key } = entry;
    const id = this.idOf(key);
    const keyRange = () => project.assets.keyRangeOf(type.name, entry);
    const before = entry.isAbstract ? undefined : showAsset(project, type, entry);
    if (!before) {
      const why = entry.isAbstract ? "is a template, which a table cannot change" : "has errors that hide its values";
      return row.refuse("cannot-edit", row.rangeOf(), `${id} ${why}`, note(keyRange(), "it is written here"));
    }
    const base = snapshot ? (snapshot.get(key) ?? NOTHING) : before;
    const shown = this.read(row, base);
    const { tree, parents: parentsColumn } = this.table.columns;
    const { value, conflicts } = mergeRow(tree, { base: base.value, row: shown.value, asset: before.value });
    for (const conflict of conflicts) {
      const { rowPath, assetPath } = conflict;
      // After an earlier import of this row, the asset may differ from it by only what it inherits or gets by default.
      const { commands } = new AssetEdit(project, type, id, before, tree).change(assetPath, conflict.row);
      const located = commands.length > 0 && project.assets.withPositions(type.name, entry);
      if (!located) continue;
      const subject = `${describePath(rowPath) || "the value"} of ${id}`;
      row.reportError(conflictError(row.locate(rowPath), subject, conflict, rangeAtPath(located, assetPath)));
    }
    // A parent that has an alias is written by that, whichever name the row gives.
    const written = (name: string) => (before.parents.includes(name) ? name : nameForParent(project, type.name, name));
    const parents = shown.parents === base.parents ? before.parents : shown.parents.map(written);
    if (!isSame(before.parents, base.parents) && !isSame(before.parents, parents)) {
      const versions = { base: base.parents, row: parents, asset: before.parents };
      row.reportError(conflictError(row.rangeOf(parentsColumn), `the list of parents of ${id}`, versions, keyRange()));
    }
    const isBehind = base !== before && base !== NOTHING && row.edited.size === 0 && !isSame(value, shown.value);
    return { id, key, row, before, value, parents, isBehind };
  }

  /** Plans a row whose key no asset has. `similar` is the key of an asset that has no row, and may have been meant. */
  private planNew(key: string, row: ImportedRow, similar: string | undefined): RowPlan | undefined {
    const { project, type, table, snapshot } = this;
    const id = this.idOf(key);
    const hiding = [...this.catalog.filesHidingKeys].find(({ file }) =>
      project.assets.links.mayMention(type.name, file, key),
    );
    if (hiding) return row.refuse("cannot-edit", row.rangeOf(), `${id} may be in ${hiding.file}, which has errors`);
    const exported = snapshot?.get(key);
    const shown = this.read(row, exported ?? NOTHING);
    const newKey = childOf(project.setup.file.redirects[type.name], key) as string | undefined;
    if (exported || newKey !== undefined) {
      table.report(goneAsset(row.rangeOf(), id, newKey, !exported || row.edited.size > 0));
      return undefined;
    }
    const isQuoted = unquoted(row.textOf(table.columns.key)?.trim() ?? "") !== undefined;
    if (similar !== undefined && !isQuoted && looksRetyped(similar, key)) {
      const message = `${quote(key)} looks like what a spreadsheet makes of the key ${quote(similar)}`;
      row.refuse("ambiguous-text", row.rangeOf(), message, "write the key that you mean in double quotes");
    }
    return { ...shown, id, key, row, before: undefined, isBehind: false };
  }
}
