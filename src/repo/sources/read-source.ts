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
import { either, quote } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { FileTooLarge } from "../../files/file-system.js";
import { type Glob, pathBelow } from "../../files/glob.js";
import { LFS_POINTER_DIGEST, type Recorder } from "../../files/recorder.js";
import { dataNode, keyNameOf, type Member, type Node, type WrittenValue } from "../../formats/document.js";
import { decodeFile } from "../../formats/file-text.js";
import type { FileOptions, Format } from "../../formats/format.js";
import { readDocument } from "../../formats/read.js";
import { conversionHintFor, FORMATS } from "../../formats/registry.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { Binder, type FormerNameUse } from "../../schema/bind/binder.js";
import { Fields } from "../../schema/bind/fields.js";
import { rangeOfValue, SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import type { Shape } from "../../schema/shape/shape.js";
import { SourcePlugins } from "../plugins/source-plugins.js";
import { keyOfAlias } from "../record-names.js";
import type { Source } from "../setup.js";
import { type AliasText, asKey, type KeyText, takeDirectives } from "./directives.js";
import type { SelectedRecord } from "./listed.js";
import { PlainSelection } from "./plain-selection.js";
import { type BoundRecord, RowBinder } from "./row-binder.js";
import { selectRecords } from "./select.js";
import { formatOfFile, importerOf, isOneAsset, sourceOfFile } from "./source-of-file.js";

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

/** Returns the key that a file's path gives, if the file is one asset and no field holds its key. */
export function keyOfFile(source: Source, file: string): string | undefined {
  if (source.hasKeyField || !isOneAsset(source, file)) return undefined;
  return keyOfPath(source.glob, file);
}

export function keyOfPath(glob: Glob, file: string): string {
  const path = pathBelow(glob.baseOf(file), file);
  const dot = path.lastIndexOf(".");
  return (dot > path.lastIndexOf("/") + 1 ? path.slice(0, dot) : path).normalize("NFC");
}

/** Returns the field that holds a record's key. `node` is the record, or the document that it is to be added to. */
export function keyFieldOf(
  { options, type: { shape } }: Source,
  node: Node | undefined,
): { readonly name: string; readonly shape?: Shape } | undefined {
  const column = keyNameOf(node);
  const name = column ?? options.key;
  if (name === undefined) return undefined;
  const fields = shape.object && Fields.of(shape.object);
  return (column === undefined ? fields?.exactly(name) : fields?.inAnyCase(name)) ?? { name };
}

function keyColumnOf(record: Node): Member | undefined {
  return record.kind === "object" ? record.members.find(({ name }) => name === record.keyName) : undefined;
}

export class RecordReader {
  /** True once the source's missing `key` option has been reported, so that a file gives that error only once. */
  private lacksKeyOption = false;
  private readonly rows: RowBinder;

  constructor(
    private readonly source: Source,
    private readonly file: string,
    private readonly isPlain: boolean,
    private readonly report: Report,
    private readonly sourceMap: SourceMap | undefined,
  ) {
    this.rows = new RowBinder(source);
  }

  read(traced: TracedValue): SourceRecord | undefined {
    const { source, report } = this;
    const { schema } = source.type;
    const bound = (this.sourceMap ? undefined : this.rows.bind(traced.node)) ?? this.bind(traced.node);
    const { parents, isAbstract, templateKey, alias } = bound.directives;
    let { binder, value } = bound;
    if (value === undefined) {
      report(error("wrong-type", rangeOfValue(traced, true), "this asset is empty, and its type needs a value"));
      value = INVALID;
    }
    const keyField = keyFieldOf(source, traced.node)?.name;
    const isKeyless = !!alias && !templateKey && this.lacksKey(traced, value, keyField);
    const given = isKeyless ? { key: keyOfAlias(alias.key), node: alias.node } : templateKey;
    const found = given ? { key: given.key, range: given.node } : this.keyOf(traced, value, keyField);
    if (!found) return undefined;
    if (templateKey) this.warnOfLostKey(templateKey, traced, value, keyField);
    const { hasPatches, hasPatchesInLists, hasLongNumbers, formerNameUses } = binder;
    return {
      key: found.key,
      keyRange: found.range,
      keyField,
      alias,
      traced: traced,
      parents,
      isAbstract: isAbstract || isKeyless,
      value,
      hasPatches,
      hasPatchesInLists,
      hasLongNumbers,
      mergeShape: schema?.mergeShape,
      formerNameUses,
    };
  }

  private bind(record: Node): BoundRecord {
    const { source, report } = this;
    const directives = takeDirectives(record, source, report);
    // Without its schema, a record can be bound only well enough to find its key.
    const binder = new Binder(source.binding, source.type.schema ? report : () => {}, this.sourceMap, this.isPlain);
    return { directives, binder, value: binder.value(directives.node, source.type.shape) };
  }

  /**
   * Warns if a template also has a key of its own, which gives no asset. A file's name does not count as a key here,
   * since every template has to be in some file.
   */
  private warnOfLostKey(template: KeyText, traced: TracedValue, value: unknown, field: string | undefined): void {
    const name = traced.node.kind === "element" ? undefined : traced.members[0]?.name;
    const key = asKey(field === undefined ? name : childOf(value, field));
    if (!key || (field === undefined && key === template.key)) return;
    const { abstract: mark, key: named = field } = this.source.options;
    const message = `${quote(mark)} makes this record the template ${quote(template.key)}, so no asset ${quote(key)} is baked`;
    const hint =
      field === undefined
        ? `call the record ${quote(template.key)}; for an asset too, add a record ${quote(key)} that extends it`
        : `for an asset, move ${quote(named)} to a record of its own that extends this one; for a template alone, remove ${quote(named)}`;
    this.report(warning("template-key", template.node, message, hint));
  }

  /** Tells whether the record writes no key, and has no name or file's name that could be one. */
  private lacksKey({ node, members }: TracedValue, value: unknown, field: string | undefined): boolean {
    if (field !== undefined) return value !== INVALID && (childOf(value, field) ?? "") === "";
    return this.source.steps.length > 0 && (members.length === 0 || node.kind === "element");
  }

  private keyOf(
    traced: TracedValue,
    value: unknown,
    field: string | undefined,
  ): { key: string; range: RangeOrFile } | undefined {
    const member = traced.members[0];
    if (field !== undefined) {
      const written = childOf(value, field);
      const key = asKey(written);
      const tracedKey = this.sourceMap?.get(value, field);
      const range = tracedKey ? rangeOfValue(tracedKey) : rangeOfValue(traced, true);
      if (key !== undefined) return { key, range };
      if (written === INVALID || value === INVALID) return undefined;
      const reason = written === undefined ? "is missing" : "must be text or a whole number";
      // A cell that is filled and gives no key is in a column that nests or is ignored, as all of its cells are.
      const column = written === undefined ? keyColumnOf(traced.node) : undefined;
      if (column)
        this.report(error("missing-key", column, "this column is to hold the key, and is no field of the record"));
      else this.report(error("missing-key", range, `${quote(field)} holds this record's key, and ${reason}`));
    } else if (this.source.steps.length === 0) {
      return { key: keyOfFile(this.source, this.file) as string, range: this.file };
    } else if (member && traced.node.kind !== "element") {
      return { key: member.name.normalize("NFC"), range: member };
    } else if (!this.lacksKeyOption) {
      this.lacksKeyOption = true;
      const hint = 'in bake.json, give the source a "key": the field that tells its records apart';
      this.report(error("missing-key", rangeOfValue(traced, true), "this record has no name to be its key", hint));
    }
    return undefined;
  }
}
