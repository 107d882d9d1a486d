// Reads one source file into its records. A record is an asset or a template as it is written, before inheritance.

import { posix } from "node:path";
import {
  type Diagnostic,
  error,
  isError,
  type RangeOrFile,
  type Report,
  warning,
} from "../../diagnostics/diagnostic.js";
import { reasonOf } from "../../diagnostics/failure.js";
import { LfsPointerFailure, lfsPointerError } from "../../diagnostics/lfs-pointer.js";
import { either } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { FileTooLarge } from "../../files/file-system.js";
import { LFS_POINTER_DIGEST, type Recorder } from "../../files/recorder.js";
import { dataNode, type Node, type WrittenValue } from "../../formats/document.js";
import { decodeFile } from "../../formats/file-text.js";
import type { FileOptions, Format } from "../../formats/format.js";
import { readDocument } from "../../formats/read.js";
import { conversionHintFor, FORMATS } from "../../formats/registry.js";
import type { FormerNameUse } from "../../schema/bind/binder.js";
import { SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import type { Shape } from "../../schema/shape/shape.js";
import { SourcePlugins } from "../plugins/source-plugins.js";
import type { Source } from "../setup.js";
import type { AliasText, KeyText } from "./directives.js";
import type { SelectedRecord } from "./listed.js";
import { PlainSelection } from "./plain-selection.js";
import { RecordReader } from "./record-reader.js";
import { selectRecords } from "./select.js";
import { formatOfFile, importerOf, sourceOfFile } from "./source-of-file.js";

export interface SourceRecord {
  readonly key: string;
  /** Where the key is written: a field's value, a name, or the file's own name. */
  readonly keyRange: RangeOrFile;
  /** The field that holds the key, which children do not inherit. */
  readonly keyField: string | undefined;
  readonly alias: AliasText | undefined;
  readonly traced: TracedValue;
  /** With `listedIn`, the index's entries that name the record. A record with none is a template. */
  readonly listings?: readonly WrittenValue[];
  readonly parents: readonly KeyText[];
  readonly isAbstract: boolean;
  readonly value: unknown;
  readonly hasPatches: boolean;
  readonly hasPatchesInLists: boolean;
  readonly hasLongNumbers: boolean;
  /** The shape of the record's type, if some list in it has `x-merge`. */
  readonly mergeShape: Shape | undefined;
  /** The former names that the record still uses, which `bake migrate` replaces. */
  readonly formerNameUses: readonly FormerNameUse[];
}

export interface SourceFile {
  /** `text` and `format` are undefined for a file that an importer read. */
  readonly text: SourceText | undefined;
  readonly format: Format | undefined;
  readonly root: Node | undefined;
  readonly records: readonly SourceRecord[];
  readonly diagnostics: readonly Diagnostic[];
  /** True if some record could not be read far enough to know its key. */
  readonly hidesKeys: boolean;
  /** For a file that was read as plain data, this returns the record at an index of `records` as nodes with ranges. */
  readonly locate?: ((index: number) => SelectedRecord) | undefined;
}

/**
 * Reads and binds a file's records. Without a `sourceMap` the format's fast reader may be used, and the records
 * then have no true positions. The diagnostics always have.
 */
export function readSource(declared: Source, file: string, recorder: Recorder, sourceMap?: SourceMap): SourceFile {
  const source = sourceOfFile(declared, file);
  const importer = importerOf(source, file);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const { transform } = source;
  const format = formatOfFile(source, file);
  if (!format && !importer) report(unknownFormat(file));
  // The file counts as read even if its importer never asks for it.
  if (importer && recorder.digest(file) === LFS_POINTER_DIGEST) {
    report(lfsPointerError(file));
    return { text: undefined, format, root: undefined, records: [], diagnostics, hidesKeys: true };
  }
  const text = format && readText(file, recorder, report, source.options);
  const plugins = importer || transform ? new SourcePlugins(source, file, text, recorder, report) : undefined;
  const plain = text && !sourceMap && !transform ? format.readPlain?.(text.text) : undefined;
  const parsed =
    text && (plain ? dataNode(plain.value, text.range(0)) : readDocument(text, format, report, source.options));
  const root = importer ? plugins?.import(importer) : parsed;
  if (!root) return { text, format, root, records: [], diagnostics, hidesKeys: true };

  const isPlain = plain?.mayHaveDirectives === false;
  const reader = new RecordReader(source, file, isPlain, report, sourceMap);
  const selection = plain && text && format && new PlainSelection(plain, text, format, source, report);
  const selected = selection ? selection.records : selectRecords(root, source, report);
  const records: SourceRecord[] = [];
  const indexes: number[] = [];
  let exactReader: RecordReader | undefined;
  for (let index = 0; index < selected.length; index += 1) {
    const written = selected[index] as SelectedRecord;
    const traced = transform ? plugins?.transform(transform, written) : written;
    if (!traced) continue;
    const reported = diagnostics.length;
    let record = reader.read(traced);
    // Plain data has no ranges, and a bad key's range needs a source map, so such a record is read again to report.
    if (diagnostics.length > reported && (selection || !record) && !sourceMap) {
      diagnostics.length = reported;
      exactReader ??= new RecordReader(source, file, false, report, new SourceMap());
      record = exactReader.read(selection ? selection.locate(index) : traced);
    }
    if (!record) continue;
    records.push(withListings(record, written.listings));
    indexes.push(index);
  }
  const locate = selection && ((index: number) => selection.locate(indexes[index] as number));
  const hidesKeys = records.length < selected.length || (selected.length === 0 && diagnostics.some(isError));
  return { text, format, root, records, diagnostics, hidesKeys, locate };
}

/** Binds one record of a file again, so that `sourceMap` learns where its values are written. */
export function bindWithPositions(
  source: Source,
  path: string,
  file: SourceFile,
  index: number,
  sourceMap: SourceMap,
): SourceRecord | undefined {
  const { traced, listings } = file.records[index] as SourceRecord;
  const reader = new RecordReader(sourceOfFile(source, path), path, false, () => {}, sourceMap);
  const record = reader.read(file.locate?.(index) ?? traced);
  return record && withListings(record, listings);
}

function unknownFormat(file: string): Diagnostic {
  const conversion = conversionHintFor(file);
  if (conversion)
    return error("unknown-format", file, `bake cannot read ${posix.extname(file).toLowerCase()} files`, conversion);
  const hint = 'give its source a "format", name an importer for it, or leave it out of the glob';
  const extensions = either(FORMATS.map(({ name }) => `.${name}`));
  return error("unknown-format", file, `this file's extension is not ${extensions}`, hint);
}

function withListings(record: SourceRecord, listings: SourceRecord["listings"]): SourceRecord {
  return listings ? { ...record, listings, isAbstract: record.isAbstract || listings.length === 0 } : record;
}

export function readText(
  file: string,
  recorder: Recorder,
  report: Report,
  options?: FileOptions,
): SourceText | undefined {
  try {
    const bytes = recorder.read(file);
    if (bytes) return decodeFile(file, bytes, report, options);
    report(error("unreadable", file, "this file cannot be read: it does not exist, or is a broken link"));
  } catch (cause) {
    const code = cause instanceof FileTooLarge ? "too-large" : "unreadable";
    if (cause instanceof LfsPointerFailure) report(lfsPointerError(file));
    else report(error(code, file, `this file cannot be read: ${reasonOf(cause)}`));
  }
  return undefined;
}

export function fileIncludes(
  file: string,
  recorder: Recorder,
  anyOf: Iterable<string>,
  { options, fold = (text) => text }: { options?: FileOptions | undefined; fold?: (text: string) => string } = {},
): boolean {
  const source = readText(file, recorder, () => {}, options);
  const whole = source && fold(source.text);
  return whole !== undefined && [...anyOf].some((text) => whole.includes(fold(text)));
}

export function noFilesWarning(range: RangeOrFile): Diagnostic {
  return warning("no-records", range, "this source matches no file", "its paths start at bake.json");
}
