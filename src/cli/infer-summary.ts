// Words what `bake infer` has to say beside the schemas, so that the end of its output fits on a screen.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { count } from "../diagnostics/phrases.js";
import { formatPosition } from "../diagnostics/print.js";
import { DOUBT_KINDS, type DoubtKind, type FieldDoubt } from "../schema/infer/doubts.js";
import { countsOf } from "../schema/infer/kinds.js";

const HEADINGS: Readonly<Record<DoubtKind, string>> = {
  outlier: "A few values change a field's type",
  merge: "A child's list is added to its parent's",
  dropped: "An order or a numbering is not kept",
  reading: "Text could be read in another way",
  empty: "An element is always empty",
  reference: "A field is nearly a reference",
};

/** The lines that the summary has for doubts, apart from its headings. */
const SUMMARY_LINES = 12;
const MAX_DIAGNOSTICS = 10;

/**
 * Returns the lines of the summary. The outliers that it has no room for are in `overflow`, since a `$comment` gives
 * the position of only one value.
 */
export function summaryOf(doubts: readonly FieldDoubt[]): { summary: string[]; overflow: string[] } {
  const groups = DOUBT_KINDS.map((kind) => doubts.filter((doubt) => doubt.kind === kind));
  const shown = new Set<FieldDoubt>();
  let room = SUMMARY_LINES;
  // The kinds take turns, so that each gets an example.
  for (let turn = 0; turn < SUMMARY_LINES; turn += 1) {
    for (const doubt of groups.flatMap((group) => group[turn] ?? [])) {
      if (turn > 0 && doubt.positions.length > room) continue;
      shown.add(doubt);
      room -= doubt.positions.length;
    }
  }
  const summary = groups.flatMap((group) => {
    const own = group.filter((doubt) => shown.has(doubt));
    const amount = own.length < group.length ? ` (${own.length} of ${count(group.length, "field")})` : "";
    return own[0] ? [`${HEADINGS[own[0].kind]}${amount}:`, ...own.flatMap(linesOf).map((line) => `  ${line}`)] : [];
  });
  const hidden = doubts.length - shown.size;
  const ending =
    hidden > 0 ? `For the other ${hidden}, search the schemas for "$comment".` : `Each is a "$comment" in its schema.`;
  return {
    summary: doubts.length === 0 ? [] : ["", ...summary, `${count(doubts.length, "doubt")} to look over. ${ending}`],
    overflow: doubts.filter((doubt) => doubt.kind === "outlier" && !shown.has(doubt)).flatMap(linesOf),
  };
}

function linesOf({ field, message, positions }: FieldDoubt): string[] {
  return positions.map((position, i) => `${formatPosition(position)}: ${field}: ${i === 0 ? message : "Also here."}`);
}

/** Returns all the diagnostics if they are few, and otherwise the first of each code, errors before warnings. */
export function examplesOf(diagnostics: readonly Diagnostic[]): readonly Diagnostic[] {
  if (diagnostics.length <= MAX_DIAGNOSTICS) return diagnostics;
  const byCode = new Map<string, Diagnostic>();
  for (const each of [...diagnostics.filter(isError), ...diagnostics])
    if (!byCode.has(each.code)) byCode.set(each.code, each);
  return [...byCode.values()].slice(0, MAX_DIAGNOSTICS);
}

export function faultsLine(diagnostics: readonly Diagnostic[]): string {
  const start = `The sources have ${count(diagnostics.length, "fault")} of their own`;
  if (diagnostics.length <= MAX_DIAGNOSTICS) return `${start}, shown above.`;
  const codes = [...countsOf(diagnostics.map(({ code }) => code))].sort((a, b) => b[1] - a[1]);
  return `${start} (${codes.map(([code, times]) => `${times} ${code}`).join(", ")}). \`bake build\` shows them.`;
}
