// A transaction holds the unsaved work of one batch of commands. It is a file system, so the project can be checked as
// it would be after saving. It also keeps each file's changes as text edits, which a text editor can apply to its
// buffers.
import type { SourceText } from "../diagnostics/source-text.js";
import { applyEdits, composeEdits, insertion, type TextEdit } from "../diagnostics/text-edit.js";
import type { FileSystem } from "../files/file-system.js";
import { Overlay } from "../files/overlay.js";
import { encodeLike } from "../formats/encoding.js";
import type { Format } from "../formats/format.js";
import type { ReadOptions } from "../formats/read-options.js";
import { EditError } from "./edit-error.js";

/** What a transaction has done to one file. */
export interface FileEdits {
  /** The path that the file has on disk, if the transaction has moved it. */
  readonly movedFrom?: string | undefined;
  /**
   * These edits turn the saved text, or the empty text of a new file, into the unsaved text. A deleted file has none,
   * and neither has a file that is not text.
   */
  readonly edits: readonly TextEdit[];
}

/** A file's text as the transaction has it, with its source's `encoding` option and, if it has one, its format. */
interface FileText extends Pick<SourceText, "file" | "text"> {
  readonly encoding?: string | undefined;
  readonly format?: Format;
}

const NO_EDITS: FileEdits = { edits: [] };

export class Transaction extends Overlay {
  /** Tells whether a file of an external source may change all the same, since its own project asks for that. */
  unlocks: ((file: string) => boolean) | undefined;
  /** The digests of files that a command read for itself, and not through the project. Null stands for no file. */
  readonly ownReads = new Map<string, string | null>();
  private readonly editsByFile = new Map<string, FileEdits>();

  /** `sourcesOf` gives the options of the sources that read a file. */
  constructor(
    base: FileSystem,
    private readonly sourcesOf: (file: string) => readonly ReadOptions[] = () => [],
  ) {
    super(base);
  }

  editsOf(file: string): FileEdits {
    return this.editsByFile.get(file) ?? NO_EDITS;
  }

  /** The file keeps its encoding. */
  edit(before: FileText, edits: readonly TextEdit[]): void {
    const { file, text, format } = before;
    const edited = applyEdits(text, edits);
    if (edited === undefined) throw new EditError(`the layout of ${file} does not allow this; do it in the text`);
    const earlier = this.editsOf(file);
    this.set(file, this.encode(before, edited), {
      ...earlier,
      edits: format?.encode ? [] : composeEdits(earlier.edits, text, edits),
    });
  }

  /** A new file is in its source's `encoding` or else in UTF-8, unless it takes the encoding of the file `like`. */
  create({ file, text, encoding, format }: FileText, like = file): void {
    const bytes = this.encode({ file: like, text: like === file ? "" : text, encoding, format }, text);
    this.set(file, bytes, format?.encode ? NO_EDITS : { edits: [insertion(0, text)] });
  }

  move(from: string, to: string): void {
    const { movedFrom = this.base.read(from) && from, edits } = this.editsOf(from);
    this.set(to, this.read(from)?.bytes, { movedFrom: movedFrom === to ? undefined : movedFrom, edits });
    this.delete(from);
  }

  delete(file: string): void {
    this.set(file, undefined, NO_EDITS);
  }

  /** Returns a function that takes the file back to what it is now. */
  savepoint(file: string): () => void {
    const wasChanged = this.unsaved.has(file);
    const [bytes, edits] = [this.unsaved.get(file), this.editsOf(file)];
    return () => {
      this.set(file, bytes, edits);
      if (!wasChanged) this.unsaved.delete(file);
    };
  }

  clear(): void {
    this.unsaved.clear();
    this.editsByFile.clear();
    this.ownReads.clear();
    this.unlocks = undefined;
  }

  private set(file: string, bytes: Uint8Array | undefined, edits: FileEdits): void {
    this.unsaved.set(file, bytes);
    this.editsByFile.set(file, edits);
  }

  private encode({ file, text: before, encoding, format }: FileText, after: string): Uint8Array {
    const model = this.read(file)?.bytes;
    try {
      const encoded = format?.encode?.({ bytes: model, before, after, sources: this.sourcesOf(file) });
      return encoded ?? encodeLike(model ?? new Uint8Array(), after, encoding);
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw new EditError(`${file} cannot be ${model ? "changed" : "created"}: ${cause.message}`);
    }
  }
}
