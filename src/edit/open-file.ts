// One source file, open for editing among the unsaved changes.

import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source-text.js";
import { applyEdits } from "../diagnostics/text-edit.js";
import { Recorder } from "../files/recorder.js";
import type { WrittenValue } from "../formats/document.js";
import { isDerived } from "../formats/document.js";
import type { Editor, Way } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import type { Source } from "../repo/setup.js";
import { readSource, type SourceFile, type SourceRecord } from "../repo/sources/read-source.js";
import { SourceMap } from "../schema/bind/source-map.js";
import { addedRanges, dropDefaults } from "./file-defaults.js";
import { addedErrors, Refused } from "./refused.js";
import type { Transaction } from "./transaction.js";

export type Acceptance = (records: readonly SourceRecord[]) => boolean;

/** It stands for the file as it was when opened. */
export class OpenFile {
  readonly sourceMap = new SourceMap();
  readonly read: SourceFile;
  readonly format: Format;
  readonly text: string;
  readonly editor: Editor;

  constructor(
    private readonly transaction: Transaction,
    readonly source: Source,
    readonly file: string,
  ) {
    this.read = readSource(source, file, new Recorder(transaction), this.sourceMap);
    const { format, text, root, diagnostics } = this.read;
    if (!root) throw new Refused(`${file} cannot be read`, diagnostics);
    if (!format || !text) throw new Refused(`${file} is read by an importer, so only its own editor can change it`);
    this.format = format;
    this.text = text.text;
    this.editor = format.editorOf(text.text, root, source.options);
  }

  get records(): readonly SourceRecord[] {
    return this.read.records;
  }

  refuseDerived({ node, members }: WrittenValue): void {
    if (!isDerived({ node, members })) return;
    const { transform } = this.source;
    const why = transform ? `${transform.file} changes this value as it is read` : "this value comes from an entity";
    throw new Refused(`${why}, so it can only be edited by hand`);
  }

  /**
   * Makes the first of the ways after which the file reads as `accepts` wants. If none does, the refusal names `what`,
   * and says so if the format cannot hold `value` at all.
   */
  change(ways: Iterable<Way>, accepts: Acceptance, what: string, value?: unknown): void {
    const whyNot = this.format.whyUnwritable?.(value, this.source.options);
    writeFirst(this.transaction, this, this.attempts(ways), accepts, what, whyNot);
  }

  private *attempts(ways: Iterable<Way>): Generator<Attempt> {
    const tried = new Set<string>();
    const mayHaveDefaults = this.format.mayDeclareDefaults?.(this.text);
    for (const edits of ways) {
      const text = applyEdits(this.text, edits);
      if (text === undefined || tried.has(text)) continue;
      tried.add(text);
      yield { write: () => this.transaction.edit(this, edits), added: mayHaveDefaults ? addedRanges(edits) : [] };
    }
  }
}

/** One way to write a file. */
interface Attempt {
  write(): void;
  /** The new text in which the file's own defaults may fill in fields that the edit did not ask for. */
  readonly added?: readonly Range[];
}

/** Runs each attempt to write the file, and keeps the first that adds no error and gives records that `accepts` wants. */
export function writeFirst(
  transaction: Transaction,
  { source, file, read }: Pick<OpenFile, "source" | "file"> & { readonly read?: SourceFile },
  attempts: Iterable<Attempt>,
  accepts: Acceptance,
  what: string,
  whyNot?: string,
): void {
  const before = read?.diagnostics.filter(isError) ?? [];
  const rollBack = transaction.savepoint(file);
  let firstFault: Diagnostic | undefined;
  for (const { write, added = [] } of attempts) {
    write();
    const sourceMap = added.length > 0 ? new SourceMap() : undefined;
    const { records, diagnostics } = readSource(source, file, new Recorder(transaction), sourceMap);
    const [fault] = addedErrors(before, diagnostics.filter(isError));
    if (!fault && accepts(records)) return;
    if (!fault && sourceMap) {
      for (const { value } of records) dropDefaults(value, sourceMap, added);
      if (accepts(records)) return;
    }
    firstFault ??= fault;
    rollBack();
  }
  throw new Refused(`${what} cannot be written in ${file}: ${whyNot ?? reasonOf(firstFault)}`);
}

function reasonOf(fault: Diagnostic | undefined): string {
  if (fault?.code === "syntax")
    return `the format does not allow it there, and the file would no longer parse (${fault.message})`;
  return fault?.message ?? "it would be read back as something else";
}
