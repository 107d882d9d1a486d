// Finds the fewest options under which a file can be read, by trying those that its format offers.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Node } from "../../formats/document.js";
import type { Format, Relaxation } from "../../formats/format.js";
import { readDocument } from "../../formats/read.js";
import type { ReadOptions } from "../../formats/read-options.js";

/** An option that a file needs, with the first error that the file has without it. */
export interface NeededOption {
  readonly relaxation: Relaxation;
  readonly cause: Diagnostic;
}

export type FileReading =
  | { readonly document: Node; readonly needs: readonly NeededOption[]; readonly skipped: readonly Diagnostic[] }
  | { readonly document?: undefined; readonly error: Diagnostic };

/** A file in which more than this fraction of the lines mean nothing is in some other syntax. */
const MAX_SKIPPED_SHARE = 0.02;
const ALWAYS_SKIPPABLE_LINES = 3;

/** Returns the word that starts a line such as `INCLUDE base.txt`, which is likely a directive of the game's own. */
export function directiveIn({ excerpt }: Diagnostic): string | undefined {
  return /^\s*([A-Z_]{3,}|[@!$%]\p{L}+)(?=\s|$)/u.exec(excerpt?.text ?? "")?.[1];
}

export function readWithFewestOptions(text: SourceText, format: Format): FileReading {
  let { document, errors } = attempt(text, format, []);
  const needs: NeededOption[] = [];
  let skipped: Diagnostic[] = [];
  for (const relaxation of format.relaxations) {
    if (document) break;
    if (relaxation.skipsText && errors.filter((each) => !directiveIn(each)).length > mostSkippableLines(text)) continue;
    const next = attempt(text, format, [...needs.map((each) => each.relaxation), relaxation]);
    const remaining = new Set(next.errors.map(({ line }) => line));
    const cause = errors.find(({ line }) => !remaining.has(line));
    if (!cause || next.errors.length > errors.length) continue;
    needs.push({ relaxation, cause });
    if (relaxation.skipsText) skipped = errors;
    ({ document, errors } = next);
  }
  return document ? { document, needs, skipped } : { error: errors[0] as Diagnostic };
}

export function canRead(text: SourceText, format: Format, relaxations: readonly Relaxation[]): boolean {
  return !!attempt(text, format, relaxations).document;
}

function attempt(text: SourceText, format: Format, relaxations: readonly Relaxation[]) {
  const options = { [format.name]: Object.fromEntries(relaxations.map(({ option, value }) => [option, value])) };
  const diagnostics: Diagnostic[] = [];
  const document = readDocument(text, format, (each) => diagnostics.push(each), options as ReadOptions);
  return { document, errors: diagnostics.filter(isError) };
}

function mostSkippableLines({ text }: SourceText): number {
  return Math.max(ALWAYS_SKIPPABLE_LINES, MAX_SKIPPED_SHARE * (text.match(/\S[^\r\n]*/g)?.length ?? 0));
}
