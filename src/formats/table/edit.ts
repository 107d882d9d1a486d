// Turns changes of values into changes of a grid, so that one editor serves CSV, TSV and XLSX. Its candidates are plans
// and not yet text edits: `finish` makes those, from all the plans that are applied together.
import type { Range } from "../../diagnostics/source-text.js";
import type { TextEdit } from "../../diagnostics/text-edit.js";
import type { Member, WrittenValue } from "../document.js";
import {
  type EditCandidate,
  type EditCandidates,
  type Editor,
  type NewField,
  type NewValue,
  type Scalar,
  scalarTextLike,
  type ValueChain,
  type WrittenItems,
  type WrittenList,
} from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import { lastStartingBy } from "../sorted-search.js";
import { ListWriter } from "./edit-lists.js";
import { planDrop, planRename } from "./edit-names.js";
import { CellPlan, gridChangesOf, partEdit } from "./edit-plan.js";
import { newTableRows, planCopy, rowBeforeFirstRecord, whySkipsMove } from "./edit-records.js";
import { EditedTable } from "./edit-table.js";
import { CellWriter, STYLES } from "./edit-writer.js";
import type { GridWriting, Row } from "./grid.js";
import type { TableDocument } from "./read.js";

/** A plan in the guise of an edit, so that callers can join candidates. Its range is empty, and only tells it apart. */
interface PlannedEdit extends TextEdit {
  readonly plan: CellPlan;
}

export class TableEditor implements Editor {
  refusal: string | undefined;
  private readonly tables: readonly EditedTable[];

  /** `document` is undefined for a new file. */
  constructor(
    private readonly format: GridWriting,
    private readonly document: TableDocument | undefined,
    private readonly options: ReadOptions,
  ) {
    this.tables = document?.tables.map((table) => new EditedTable(table, !!format.storesTypes)) ?? [];
  }

  finish(edits: EditCandidate): EditCandidate | undefined {
    const plans = edits.map((edit) => (edit as PlannedEdit).plan);
    const finished = this.tables.map((table) => {
      const own = plans.filter((plan) => plan.table === table);
      const changes = gridChangesOf(table, own);
      this.refusal ??= changes && whySkipsMove(changes, this.options);
      return changes?.length === 0 ? [] : changes && this.document?.grid.editsFor(table.layout.sheet, changes);
    });
    return finished.every((each) => each !== undefined) ? finished.flat() : undefined;
  }

  setScalar({ node }: WrittenValue, value: Scalar, _before: unknown, spelling?: string): EditCandidates {
    const [found] = this.tableAt(node)?.cellsOf({ node, members: [] }) ?? [];
    if (!found) return [];
    const { cell, column, row } = found;
    const text = typeof value === "boolean" ? (spelling ?? scalarTextLike(value, found.node.text)) : spelling;
    const scalar = { kind: "scalar", value, text } as const;
    return this.inEachStyle({ start: cell.start + (found.node.inText ?? 0) }, (writer) => {
      const isWhole = found.node.text === cell.text;
      if (isWhole) writer.put({ row, below: 0, column }, writer.scalars.cell(scalar, column.index));
      else writer.plan.setPart(found, partEdit(found, writer.scalars.text(scalar)));
    });
  }

  rename(member: Member, name: string): EditCandidates {
    const table = this.tableAt(member.value);
    const plan = table && new CellPlan(table);
    const start = plan && planRename(plan, member, name);
    return plan && start !== undefined ? [asCandidate(plan, start)] : [];
  }

  addField(chain: ValueChain, field: NewField): EditCandidates {
    return this.inEachStyle(lastOf(chain).node, (writer) => writer.field(writer.areaOf(chain), field));
  }

  rewriteField(chain: ValueChain, field: NewField): EditCandidates {
    const written = lastOf(chain);
    const name = written.members[0]?.name ?? field.name;
    return this.inEachStyle(written.node, (writer) => {
      writer.clear(writer.table.cellsOf(written));
      if (field.isItem) writer.value(field.value, writer.areaOf(chain));
      else
        writer.field(writer.areaOf(chain.slice(0, -1)), { ...field, otherNames: [name, ...(field.otherNames ?? [])] });
    });
  }

  remove(target: WrittenValue, isEverywhere = false): EditCandidates {
    const { node, members } = target;
    return this.inEachStyle(node, (writer) => {
      const { table, plan } = writer;
      const isRecord = members.length === 0 && node.kind === "object";
      const cells = isRecord ? [] : table.cellsOf(target);
      if (isRecord) plan.removedRows.push(...table.rowsAt(node.start));
      writer.clear(cells);
      if (isEverywhere) for (const member of members) planDrop(plan, member);
    });
  }

  insertItem(list: WrittenList, index: number, item: NewValue): EditCandidates {
    return this.changeList(list, (writer) => writer.insert(index, item, list.list));
  }

  removeItem(list: WrittenItems, index: number): EditCandidates {
    return this.changeList(list, (writer) => writer.remove(index));
  }

  reorderItems(list: WrittenItems, order: readonly number[]): EditCandidates {
    return this.changeList(list, (writer) => writer.reorder(order));
  }

  /** `after` may be the whole document, if that has no record yet. */
  addRecord({ node }: WrittenValue, _name: string | undefined, record?: NewValue): EditCandidates {
    const isFirst = node.kind === "list";
    return this.inEachStyle(isFirst ? { start: node.end } : node, (writer) => {
      const { table, plan } = writer;
      const rows = isFirst ? [rowBeforeFirstRecord(table)] : table.rowsAt(node.start);
      if (record) writer.value(record, writer.recordArea([rows.at(-1) as Row], 1));
      else planCopy(plan, rows);
    });
  }

  /** The new file has the columns of this editor's file, if it has one. */
  wholeFile(record: NewValue): string[] {
    const { format, options } = this;
    return STYLES.flatMap((style) => {
      const rows = newTableRows(record, this.tables[0], style, !!format.storesTypes, options);
      return rows ? format.textOfRows(rows, this.document?.grid, options) : [];
    });
  }

  private changeList(list: WrittenItems, change: (writer: ListWriter) => void): EditCandidates {
    return this.inEachStyle(lastOf(list.chain).node, (writer) => {
      const items = ListWriter.of(writer, list);
      if (items) change(items);
      else writer.plan.isPossible = false;
    });
  }

  /** Returns the distinct plans that `write` makes for the table that holds an offset. */
  private inEachStyle(at: Pick<Range, "start">, write: (writer: CellWriter) => void): EditCandidates {
    const table = this.tableAt(at);
    const plans = new Map<string, CellPlan>();
    for (const style of table ? STYLES : []) {
      const writer = new CellWriter(table as EditedTable, style);
      write(writer);
      if (writer.plan.isPossible) plans.set(writer.plan.fingerprint(), writer.plan);
    }
    return Array.from(plans.values(), (plan) => asCandidate(plan, at.start));
  }

  private tableAt({ start }: Pick<Range, "start">): EditedTable | undefined {
    return this.tables[lastStartingBy(this.tables, start, ({ layout }) => layout.header.start)];
  }
}

function asCandidate(plan: CellPlan, start: number): PlannedEdit[] {
  return [{ start, end: start, text: "", plan }];
}

function lastOf(chain: ValueChain): WrittenValue {
  return chain.at(-1) as WrittenValue;
}
