// An `OpenFile` is one source file that is being edited. A format's editor offers several candidates (lists of text
// edits) for a change, and cannot know which of them the schema reads as intended. So each is written, read back and
// checked.

import type { AssetEntry } from "../analysis/find.js";
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source-text.js";
import { applyEdits } from "../diagnostics/text-edit.js";
import { Recorder } from "../files/recorder.js";
import type { WrittenValue } from "../formats/document.js";
import { isDerived } from "../formats/document.js";
import type { EditCandidate, Editor } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { readSource, type SourceFile, type SourceRecord } from "../repo/sources/read-source.js";
import { sourceOfFile } from "../repo/sources/source-of-file.js";
import { SourceMap } from "../schema/bind/source-map.js";
import { addedErrors, EditError } from "./edit-error.js";
import { addedRanges, dropDefaults } from "./file-defaults.js";
import type { Transaction } from "./transaction.js";

/** Says whether the records that were read back from an edited file are the intended ones. */
export type RecordsCheck = (records: readonly SourceRecord[]) => boolean;

interface ReadBack extends SourceFile {
  /** Checks one record, as it is or without the defaults that the file gave to its new text. */
  passes(index: number, accepts: (record: SourceRecord | undefined) => boolean): boolean;
}

/** An instance describes the file as it was when opened. After a change, open the file again. */
export class OpenFile {
  readonly sourceMap = new SourceMap();
  /** The source as it applies to this file. */
  readonly source: Source;
  readonly read: SourceFile;
  readonly format: Format;
  readonly text: string;
  readonly editor: Editor;

  constructor(
    private readonly transaction: Transaction,
    source: Source,
    readonly file: string,
  ) {
    this.source = sourceOfFile(source, file);
    if (source.options.external && !transaction.unlocks?.(file)) throw externalFileError(file);
    this.read = readSource(source, file, new Recorder(transaction), this.sourceMap);
    const { format, text, root, diagnostics } = this.read;
    if (!root) throw new EditError(`${file} cannot be read`, diagnostics);
    if (!format || !text) throw new EditError(`${file} is read by an importer, so only its own editor can change it`);
    this.format = format;
    this.text = text.text;
    this.editor = format.editorOf(text.text, root, source.options);
  }

  get encoding(): string | undefined {
    return this.source.options.encoding;
  }

  get records(): readonly SourceRecord[] {
    return this.read.records;
  }

  /** Refuses a value that a transform or an XML entity made, since it has no text of its own to edit. */
  refuseDerived({ node, members }: WrittenValue): void {
    if (!isDerived({ node, members })) return;
    const { transform } = this.source;
    const why = transform ? `${transform.file} changes this value as it is read` : "this value comes from an entity";
    throw new EditError(`${why}, so it can only be edited by hand`);
  }

  /**
   * Applies the first of the candidates whose result passes `accepts`. If none does, the error names `what`, and says
   * so if the format cannot hold `value` at all, or if `misreading` knows what became of it.
   */
  change(
    candidates: Iterable<EditCandidate>,
    accepts: RecordsCheck,
    what: string,
    value?: unknown,
    misreading?: () => string | undefined,
  ): void {
    const whyNot = () =>
      this.editor.refusal ?? this.format.whyUnwritable?.(value, this.source.options) ?? misreading?.();
    writeFirst(this.transaction, this, this.attempts(candidates), accepts, what, whyNot);
  }

  /** Applies edits and reads the file back, for the caller to check. Returns undefined if they cannot be applied. */
  tryEdits(candidate: EditCandidate): ReadBack | undefined {
    const edits = this.finished(candidate);
    if (!edits) return undefined;
    try {
      this.transaction.edit(this, edits);
    } catch (cause) {
      if (cause instanceof EditError) return undefined;
      throw cause;
    }
    const added = this.format.mayDeclareDefaults?.(this.text) ? addedRanges(edits) : [];
    const sourceMap = added.length > 0 ? new SourceMap() : undefined;
    const read = readSource(this.source, this.file, new Recorder(this.transaction), sourceMap);
    const passes = (index: number, accepts: (record: SourceRecord | undefined) => boolean) => {
      const record = read.records[index];
      if (accepts(record)) return true;
      if (sourceMap) dropDefaults(record?.value, sourceMap, added);
      return !!sourceMap && accepts(record);
    };
    return { ...read, passes };
  }

  private finished(candidate: EditCandidate): EditCandidate | undefined {
    return this.editor.finish ? this.editor.finish(candidate) : candidate;
  }

  private *attempts(candidates: Iterable<EditCandidate>): Generator<Attempt> {
    const tried = new Set<string>();
    const mayHaveDefaults = this.format.mayDeclareDefaults?.(this.text);
    for (const candidate of candidates) {
      const edits = this.finished(candidate);
      const text = edits && applyEdits(this.text, edits);
      if (!edits || text === undefined || tried.has(text)) continue;
      tried.add(text);
      yield { write: () => this.transaction.edit(this, edits), added: mayHaveDefaults ? addedRanges(edits) : [] };
    }
  }
}

export function externalFileError(file: string): EditError {
  const hint = "extend, replace or patch the asset in a source of your own";
  return new EditError(`this would change ${file}, which is in an external source; ${hint}`);
}

interface Attempt {
  write(): void;
  /** The ranges of new text, in which the file's own defaults may fill in fields that the edit did not ask for. */
  readonly added?: readonly Range[];
}

/** Runs each attempt to write the file, and keeps the first that adds no error and whose records pass `accepts`. */
export function writeFirst(
  transaction: Transaction,
  { source, file, read }: Pick<OpenFile, "source" | "file"> & { readonly read?: SourceFile },
  attempts: Iterable<Attempt>,
  accepts: RecordsCheck,
  what: string,
  whyNot?: () => string | undefined,
): void {
  const before = read?.diagnostics.filter(isError) ?? [];
  const rollBack = transaction.savepoint(file);
  let firstError: Diagnostic | undefined;
  for (const { write, added = [] } of attempts) {
    write();
    const sourceMap = added.length > 0 ? new SourceMap() : undefined;
    const { records, diagnostics } = readSource(source, file, new Recorder(transaction), sourceMap);
    const [error] = addedErrors(before, diagnostics.filter(isError));
    if (!error && accepts(records)) return;
    if (!error && sourceMap) {
      for (const { value } of records) dropDefaults(value, sourceMap, added);
      if (accepts(records)) return;
    }
    firstError ??= error;
    rollBack();
  }
  throw new EditError(`${what} cannot be written in ${file}: ${whyNot?.() ?? reasonOf(firstError)}`);
}

function reasonOf(error: Diagnostic | undefined): string {
  if (error?.code === "syntax")
    return `the format does not allow it there, and the file would no longer parse (${error.message})`;
  return error?.message ?? "it would be read back as something else";
}

export function openFileOf(project: Project, transaction: Transaction, { type, entry }: AssetEntry): OpenFile {
  const source = project.setup.types.get(type)?.sources[entry.owner.source] as Source;
  return new OpenFile(transaction, source, entry.owner.file);
}
