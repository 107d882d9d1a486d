// Reads a PO file, and decides which entry counts where one is repeated.
import { type Diagnostic, note, type Report, warning } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Recorder } from "../../files/recorder.js";
import { catchParseError } from "../../formats/parse-error.js";
import { findConflicts } from "../../formats/read.js";
import { readText } from "../../repo/sources/read-source.js";
import { entryKey, type PoEntry, type PoFile } from "./entries.js";
import { PoScanner } from "./scan.js";

/** Returns undefined after reporting an error, as it does if the file does not exist. */
export function readPoFile(file: string, recorder: Recorder, report: Report): PoFile | undefined {
  const text = readText(file, recorder, report);
  return text && readPo(text, report);
}

/** Returns undefined after reporting an error. */
export function readPo(text: SourceText, report: Report): PoFile | undefined {
  const scanner = new PoScanner(text);
  const reportCause = (mistake: Diagnostic) => {
    const conflicts = findConflicts(text, true);
    for (const diagnostic of conflicts.length > 0 ? conflicts : [mistake]) report(diagnostic);
  };
  const entries = catchParseError(reportCause, () => scanner.scan());
  return entries && { text, header: scanner.header, entries, byKey: indexEntries(text, entries, report) };
}

/** Returns the `byKey` of a file with these entries. */
export function indexEntries(text: SourceText, entries: readonly PoEntry[], report: Report): Map<string, PoEntry> {
  const byKey = new Map<string, PoEntry>();
  const disputed = new Set<string>();
  for (const entry of entries) {
    if (entry.isObsolete) continue;
    const key = entryKey(entry.context, entry.source);
    const earlier = byKey.get(key);
    if (!earlier || progressOf(entry) > progressOf(earlier)) byKey.set(key, entry);
    else if (key !== "" && progressOf(entry) === FINISHED && entry.translation !== earlier.translation) {
      const rangeOf = ({ translationStart, end }: PoEntry) => text.range(translationStart, end);
      const message = "this entry is repeated with another translation, so neither is used";
      report(warning("duplicate-key", rangeOf(entry), message, note(rangeOf(earlier), "the other is here")));
      disputed.add(key);
    }
  }
  for (const key of disputed) byKey.set(key, { ...(byKey.get(key) as PoEntry), isFuzzy: true });
  return byKey;
}

const FINISHED = 2;

/** Ranks an entry as empty, fuzzy or finished. */
export function progressOf({ translation, isFuzzy }: PoEntry): number {
  return translation === "" ? 0 : isFuzzy ? 1 : FINISHED;
}
