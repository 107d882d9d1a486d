// Selects the records of a document that was read as plain data, which has no ranges, and finds where each is written
// when a diagnostic needs that.
import type { Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { dataNode } from "../../formats/document.js";
import type { Format, PlainDocument } from "../../formats/format.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { Source } from "../setup.js";
import type { SelectedRecord } from "./listed.js";
import { selectRecords } from "./select.js";

export class PlainSelection {
  /** The records as plain data, in written order. */
  readonly records: readonly SelectedRecord[];
  private withRanges: readonly SelectedRecord[] | undefined;

  constructor(
    private readonly document: PlainDocument,
    private readonly text: SourceText,
    format: Format,
    private readonly source: Source,
    report: Report,
  ) {
    let isQuiet = true;
    this.records = selectRecords(dataNode(document.value, text.range(0)), source, () => {
      isQuiet = false;
    });
    if (isQuiet && !mayBeReordered(document.value, source.steps, 0)) return;
    this.withRanges = selectRecords(document.locate(text), source, report);
    this.records = this.withRanges.map((record) => {
      const plain = format.readPlain?.(text.text.slice(record.node.start, record.node.end));
      return plain && source.steps.length > 0 ? { ...record, node: dataNode(plain.value, record.node) } : record;
    });
  }

  /** Returns the record at an index of `records`, as nodes with ranges. */
  locate(index: number): SelectedRecord {
    this.withRanges ??= selectRecords(this.document.locate(this.text), this.source, () => {});
    return this.withRanges[index] as SelectedRecord;
  }
}

/** Tells whether a `*` of the path meets a name such as "10", which an object puts first wherever it was written. */
function mayBeReordered(value: unknown, steps: readonly string[], depth: number): boolean {
  const step = steps[depth];
  if (step === undefined || typeof value !== "object" || value === null) return false;
  if (step !== "*") return mayBeReordered(childOf(value, step), steps, depth + 1);
  if (!Array.isArray(value) && /^\d+$/.test(Object.keys(value)[0] ?? "")) return true;
  return depth + 1 < steps.length && Object.values(value).some((inner) => mayBeReordered(inner, steps, depth + 1));
}
