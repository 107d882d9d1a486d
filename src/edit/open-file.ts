// One source file, open for editing among the unsaved changes.

import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { Overlay } from "../files/overlay.js";
import { Recorder } from "../files/recorder.js";
import type { WrittenValue } from "../formats/document.js";
import { isDerived } from "../formats/document.js";
import { applyEdits, type Editor, type Way } from "../formats/edit.js";
import { editorOf } from "../formats/editors.js";
import { encodeLike } from "../formats/encoding.js";
import type { Format } from "../formats/read.js";
import type { Source } from "../repo/setup.js";
import { readSource, type SourceFile, type SourceRecord } from "../repo/sources/read-source.js";
import { SourceMap } from "../schema/bind/source-map.js";
import { addedErrors, Refused } from "./refused.js";

export type Acceptance = (records: readonly SourceRecord[]) => boolean;

/** It stands for the file as it was when opened. */
export class OpenFile {
  readonly sourceMap = new SourceMap();
  readonly read: SourceFile;
  readonly format: Format;
  readonly text: string;
  readonly editor: Editor;
  readonly bytes: Uint8Array;

  constructor(
    private readonly overlay: Overlay,
    readonly source: Source,
    readonly file: string,
  ) {
    this.read = readSource(source, file, new Recorder(overlay), this.sourceMap);
    const { format, text, root, diagnostics } = this.read;
    if (!root) throw new Refused(`${file} cannot be read`, diagnostics);
    if (!format || !text) throw new Refused(`${file} is read by an importer, so only its own editor can change it`);
    this.format = format;
    this.text = text.text;
    this.editor = editorOf(format, text.text, root, source.options);
    this.bytes = overlay.read(file)?.bytes as Uint8Array;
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

  /** Takes the first way after which the file reads as `accepts` wants. `what` is for the refusal if none does. */
  change(ways: Iterable<Way>, accepts: Acceptance, what: string): void {
    writeFirst(this.overlay, this, this.textsOf(ways), accepts, what);
  }

  private *textsOf(ways: Iterable<Way>): Generator<string> {
    for (const edits of ways) {
      const text = applyEdits(this.text, edits);
      if (text !== undefined) yield text;
    }
  }
}

interface Target extends Pick<OpenFile, "source" | "file" | "bytes"> {
  readonly read?: SourceFile;
}

export function writeFirst(
  overlay: Overlay,
  target: Target,
  texts: Iterable<string>,
  accepts: Acceptance,
  what: string,
): void {
  const { source, file } = target;
  const before = target.read?.diagnostics.filter(isError) ?? [];
  const trial = new Overlay(overlay);
  let firstFault: Diagnostic | undefined;
  const tried = new Set<string>();
  for (const text of texts) {
    if (tried.has(text)) continue;
    tried.add(text);
    const bytes = encode(target, text);
    trial.unsaved.set(file, bytes);
    const { records, diagnostics } = readSource(source, file, new Recorder(trial));
    const [fault] = addedErrors(before, diagnostics.filter(isError));
    firstFault ??= fault;
    if (fault || !accepts(records)) continue;
    overlay.unsaved.set(file, bytes);
    return;
  }
  const breaksLine = target.read?.format === "ini" && what.includes("\\n") && !source.options.ini?.escapes;
  const why = breaksLine ? "an INI value cannot hold a line break" : reasonOf(firstFault);
  throw new Refused(`${what} cannot be written in ${file}: ${why}`);
}

function reasonOf(fault: Diagnostic | undefined): string {
  if (fault?.code === "syntax")
    return `the format does not allow it there, and the file would no longer parse (${fault.message})`;
  return fault?.message ?? "it would be read back as something else";
}

function encode({ bytes, file }: Target, text: string): Uint8Array {
  try {
    return encodeLike(bytes, text);
  } catch (cause) {
    throw cause instanceof RangeError ? new Refused(`${file} cannot be changed: ${cause.message}`) : cause;
  }
}
