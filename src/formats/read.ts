// Reads a source's text as a document: strictly for a build, or as far as possible for an editor.
import { type Diagnostic, error, isError, type Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import type { Node } from "./document.js";
import type { Format } from "./format.js";
import type { ReadOptions } from "./read-options.js";

export interface PartialDocument {
  /** The part of the document that could be read. It is undefined only if the format recognises nothing in the text. */
  readonly root: Node | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Returns no document if the text has an error, since a value that is baked from a guess is a silent misread. */
export function readDocument(
  source: SourceText,
  format: Format,
  report: Report,
  options: ReadOptions = {},
): Node | undefined {
  const { root, diagnostics } = read(source, format, options);
  for (const diagnostic of diagnostics) report(diagnostic);
  return diagnostics.some(isError) ? undefined : root;
}

/** Returns the diagnostics that `readDocument` reports, with the parts of the text that can still be read. */
export function readPartialDocument(source: SourceText, format: Format, options: ReadOptions = {}): PartialDocument {
  const { root, diagnostics } = read(source, format, options);
  return { root: root ?? format.readDamaged?.(source), diagnostics };
}

function read(source: SourceText, format: Format, options: ReadOptions): PartialDocument {
  const reported: Diagnostic[] = [];
  const root = format.read(source, (diagnostic) => reported.push(diagnostic), options);
  // A merge conflict is the cause of whatever else the reader found.
  const conflicts = findConflicts(source, reported.some(isError));
  return { root, diagnostics: conflicts.length > 0 ? conflicts : reported };
}

/**
 * Returns an error for each merge conflict. A lone marker counts only in a file that `failed` to read, since a row of
 * `=` can be ordinary text.
 */
export function findConflicts(source: SourceText, failed: boolean): Diagnostic[] {
  const { text } = source;
  if (!failed && !text.includes("<<<<<<<")) return [];
  let markers = failed || /^>{7}( |$)/m.test(text) ? [...text.matchAll(/^<{7}( .*)?$/gm)] : [];
  if (failed && markers.length === 0) markers = [...text.matchAll(/^([>|]{7}( .*)?|={7})$/gm)].slice(0, 1);
  return markers.map((marker) =>
    error(
      "merge-conflict",
      source.range(marker.index, marker.index + marker[0].length),
      "this is a merge conflict marker",
      "keep the side that you want, and delete the marker lines",
    ),
  );
}
