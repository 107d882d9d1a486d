// Shortens a report in which many places name one thing that is gone, such as a deleted parent. Only reports are
// shortened: an edit counts the errors before and after it, and the studio marks each place, so both need them all.
import type { DiagnosticCode } from "./codes.js";
import { type Diagnostic, isThroughAlias, onlyPosition } from "./diagnostic.js";
import { count } from "./phrases.js";

/** The message of each of these codes names what is missing, and nothing of the place that names it. */
const OF_MISSING_TARGETS: ReadonlySet<string> = new Set<DiagnosticCode>([
  "unknown-parent",
  "unknown-reference",
  "missing-file",
]);
/** Up to this many places are all reported, since their author may well mend them one by one. */
const MAX_PLACES = 20;

/** Keeps only the first of many diagnostics about one missing target, with a note that counts the others. */
export function foldSharedCauses(all: readonly Diagnostic[]): Diagnostic[] {
  const sorted = withoutRepeatsByAliases(all);
  const byTarget = new Map<string, Diagnostic[]>();
  const groups = sorted.map((diagnostic) => {
    if (!OF_MISSING_TARGETS.has(diagnostic.code)) return [diagnostic];
    const target = targetOf(diagnostic);
    const group = byTarget.get(target) ?? [];
    byTarget.set(target, group);
    group.push(diagnostic);
    return group;
  });
  return sorted.flatMap((diagnostic, i) => {
    const group = groups[i] as Diagnostic[];
    if (group.length <= MAX_PLACES) return diagnostic;
    if (diagnostic !== group[0]) return [];
    const message = `${count(group.length - 1, "other place")} have the same error, starting here`;
    return { ...diagnostic, notes: [...diagnostic.notes, { message, ...onlyPosition(group[1] as Diagnostic) }] };
  });
}

/** Aliases may give one mistyped value to many fields, whose messages differ only in the field's name. */
function withoutRepeatsByAliases(sorted: readonly Diagnostic[]): readonly Diagnostic[] {
  if (!sorted.some(isThroughAlias)) return sorted;
  const mistakeOf = ({ file, line, column, code, message }: Diagnostic) =>
    `${file}:${line}:${column}:${code}:${message.replace(/^(this item of )?".*?" (?=must )/, "")}`;
  const seen = new Set(sorted.filter((each) => !isThroughAlias(each)).map(mistakeOf));
  return sorted.filter((each) => !isThroughAlias(each) || (!seen.has(mistakeOf(each)) && seen.add(mistakeOf(each))));
}

/** A message cuts a long name short, so then the text at the diagnostic's range tells the targets apart. */
function targetOf({ code, message, excerpt }: Diagnostic): string {
  return `${code} ${message} ${message.includes('…"') ? excerpt?.text.slice(excerpt.start, excerpt.end) : ""}`;
}
