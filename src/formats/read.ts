// The three readers, behind one function.
import { type Diagnostic, error, isError, type Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import type { DocumentReader, Node, ReadOptions } from "./document.js";
import { readIni } from "./ini/read.js";
import { readJson } from "./json/read.js";
import { readXml } from "./xml/read.js";

export type Format = "ini" | "xml" | "json";

const READERS: Readonly<Record<Format, DocumentReader>> = { ini: readIni, xml: readXml, json: readJson };

export function formatOf(file: string): Format | undefined {
  const extension = file.slice(file.lastIndexOf(".") + 1).toLowerCase();
  return Object.hasOwn(READERS, extension) ? (extension as Format) : undefined;
}

export function readDocument(
  source: SourceText,
  format: Format,
  report: Report,
  options: ReadOptions = {},
): Node | undefined {
  const found: Diagnostic[] = [];
  const root = READERS[format](source, (diagnostic) => found.push(diagnostic), options);
  const conflicts = findConflicts(source, found.some(isError));
  for (const diagnostic of conflicts.length > 0 ? conflicts : found) report(diagnostic);
  return conflicts.length > 0 ? undefined : root;
}

/** A lone marker counts only in a file that failed to read, since a row of `=` can be honest text. */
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
