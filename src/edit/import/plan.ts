// Works out what each row of an imported table asks for, before anything is edited. A workbook's row is compared with
// its snapshot, and a row of any other table with the asset as it is now.
import { type RowValues, type ShownAsset, showAsset, type TabularType } from "../../analysis/export/assets.js";
import { toSafeJson, UnreadableCell, unquoted } from "../../analysis/export/cell-values.js";
import { KeyCells } from "../../analysis/export/key-cells.js";
import type { ExportSnapshot } from "../../analysis/export/snapshot.js";
import { findCatalog } from "../../analysis/find.js";
import { note, type RangeOrFile, warning } from "../../diagnostics/diagnostic.js";
import { quote, shortened } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { looksRetyped, retypedForm } from "../../formats/retyping.js";
import { rangeAtPath } from "../../repo/assets.js";
import type { Catalog } from "../../repo/catalog.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import { isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import { describePath } from "../../runtime/format/data/paths.js";
import { AssetEdit } from "./commands.js";
import { mergeRow, type ValueVersions } from "./merge.js";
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
      if (entry) return this.planChange(entry, row) ?? [];
      const exported = this.snapshot?.get(key);
      if (exported) this.reportGone(key, row, exported);
      else this.refuseRetypedKey(key, row, missingByForm.get(retypedForm(key)));
      return exported
        ? []
        : { ...this.read(row, NOTHING), id: this.idOf(key), key, row, before: undefined, isBehind: false };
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
      if (first)
        row.refuse(
          "duplicate-key",
          row.rangeOf(),
          `${quote(key)} has a row already`,
          note(first.rangeOf(), "it is here"),
        );
      else byName.set(name, found.set(key, row).get(key) as ImportedRow);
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
    const before = entry.isAbstract ? undefined : showAsset(project, type, entry);
    if (!before) {
      const why = entry.isAbstract ? "is a template, which a table cannot change" : "has errors that hide its values";
      return row.refuse(
        "cannot-edit",
        row.rangeOf(),
        `${id} ${why}`,
        note(this.keyRangeOf(entry), "it is written here"),
      );
    }
    const base = snapshot ? (snapshot.get(key) ?? NOTHING) : before;
    const shown = this.read(row, base);
    const { tree, parents: parentsColumn } = this.table.columns;
    const { value, conflicts } = mergeRow(tree, { base: base.value, row: shown.value, asset: before.value });
    for (const conflict of conflicts) {
      const { rowPath, assetPath } = conflict;
      // After an earlier import of this row, the asset may differ from it by only what it inherits or gets by default.
      if (new AssetEdit(project, type, id, before, tree).change(assetPath, conflict.row).commands.length === 0)
        continue;
      const located = project.assets.withPositions(type.name, entry);
      const place = located ? rangeAtPath(located, assetPath) : this.keyRangeOf(entry);
      this.refuseConflict(
        row,
        row.locate(rowPath),
        `${describePath(rowPath) || "the value"} of ${id}`,
        conflict,
        place,
      );
    }
    const parents = shown.parents === base.parents ? before.parents : shown.parents;
    if (!isSame(before.parents, base.parents) && !isSame(before.parents, parents)) {
      const versions = { base: base.parents, row: parents, asset: before.parents };
      this.refuseConflict(
        row,
        row.rangeOf(parentsColumn),
        `the list of parents of ${id}`,
        versions,
        this.keyRangeOf(entry),
      );
    }
    const isBehind = base !== before && base !== NOTHING && !isSame(value, shown.value) && row.edited.size === 0;
    return { id, key, row, before, value, parents, isBehind };
  }

  private refuseConflict(
    row: ImportedRow,
    range: SourceRange,
    subject: string,
    versions: ValueVersions,
    place: RangeOrFile,
  ) {
    const [base, here, there] = [versions.base, versions.row, versions.asset].map((value) =>
      value === undefined ? "empty" : shortened(toSafeJson(value)),
    );
    const hint =
      "give the cell one of the sources' two values to leave them alone, or export again and change it there";
    row.refuse(
      "conflict",
      range,
      `${subject} is ${here} here, but has become ${there} in the sources`,
      note(place, `it was ${base} when it was exported`),
      hint,
    );
  }

  /** An asset that has gone since the export is not made again. That is an error only if changes would be lost. */
  private reportGone(key: string, row: ImportedRow, exported: RowValues): void {
    this.read(row, exported);
    const redirects = this.project.setup.file.redirects[this.type.name] ?? {};
    const fate = Object.hasOwn(redirects, key) ? `renamed to ${quote(redirects[key])}` : "renamed or deleted";
    const message = `${this.idOf(key)} has been ${fate} since it was exported`;
    if (row.edited.size === 0)
      this.table.report(warning("conflict", row.rangeOf(), `${message}, so its row is skipped`));
    else
      row.refuse(
        "conflict",
        row.rangeOf(),
        `${message}, and its row has changes`,
        "delete the row, or export again and make the changes there",
      );
  }

  /** Refuses a new key that is what a spreadsheet makes of the key of an asset which has no row, as 7 is of 007. */
  private refuseRetypedKey(key: string, row: ImportedRow, original: string | undefined): void {
    const isQuoted = unquoted(row.textOf(this.table.columns.key)?.trim() ?? "") !== undefined;
    if (original === undefined || isQuoted || !looksRetyped(original, key)) return;
    const message = `${quote(key)} looks like what a spreadsheet makes of the key ${quote(original)}`;
    row.refuse("ambiguous-text", row.rangeOf(), message, "write the key that you mean in double quotes");
  }

  private keyRangeOf(entry: RecordEntry): RangeOrFile {
    return this.project.assets.keyRangeOf(this.type.name, entry);
  }
}
