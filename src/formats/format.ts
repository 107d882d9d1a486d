// Defines `Format`, which is all that the rest of the program knows of a source format. Each folder beside this file
// implements the interface in its own `format.ts`.
import type { Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import type { BindingRules } from "./binding-rules.js";
import type { Node } from "./document.js";
import type { Editor } from "./edit.js";
import type { ReadOptions } from "./read-options.js";
import type { Spreadsheet } from "./spreadsheet.js";
import type { Grid } from "./table/grid.js";
import type { TypedPart } from "./typing.js";

export interface Format {
  /** The format's name in bake.json, which is also its file extension. */
  readonly name: string;
  readonly otherExtensions?: readonly string[];
  /** The extensions of related files that the format cannot read, and how to convert such a file. */
  readonly lookalikes?: { readonly extensions: readonly string[]; readonly hint: string };
  /** The format's name in messages. */
  readonly label: string;
  /** The options under which more text can be read, in the order in which `bake init` tries them. */
  readonly relaxations: readonly Relaxation[];
  readonly rules: BindingRules;
  /**
   * True if each file is a list of records, whatever its source's `records` says, and each record has a field for its
   * key: the one that its node's `keyName` names.
   */
  readonly isTable?: boolean;
  /** True if a file holds several tables, each with a name. */
  readonly hasSheets?: boolean;
  /** Says which fields the format can write in several forms, so that an edit must look at other records to choose. */
  readonly hasFormsFor?: "objects" | "values";

  /**
   * Gives a file that is not text a text, on which ranges, edits and diffs then work. The text may leave out what these
   * options do not read. Returns undefined after reporting an error. Without this, `encoding.ts` decodes the file.
   */
  decode?(file: string, bytes: Uint8Array, report: Report, options: FileOptions): SourceText | undefined;
  /** Returns the bytes of an edited file, in a format that has `decode`. Throws a `RangeError` that says why not. */
  encode?(change: FileTextChange): Uint8Array;
  /** Returns the names of the files that other programs keep beside a file of this name, while they have it open. */
  lockFilesOf?(name: string): string[];

  /** Tells by a glance whether a text is meant to be in this format, for files whose extension does not say. */
  recognises(text: string): boolean;
  /** Reports what is wrong with the text, and returns as much of the document as could be read. */
  read(source: SourceText, report: Report, options: ReadOptions): Node | undefined;
  /** Reads a table as rows and cells, with no regard to its header. Reports what is wrong with the text. */
  readGrid?(source: SourceText, report: Report, options: ReadOptions): Grid | undefined;
  /** Returns what can be recovered from a text for which `read` returned nothing. A build never calls this. */
  readDamaged?(source: SourceText): Node | undefined;
  /**
   * Returns what may be being typed at an offset, in text that may be unfinished or broken. A format that no text
   * editor shows has no such member.
   */
  typingsAt?(source: SourceText, offset: number, options: ReadOptions): TypedPart[];
  /**
   * Returns the text as plain data with no ranges, if the format has a faster reader and the text suits that reader.
   */
  readPlain?(text: string): PlainDocument | undefined;
  /** `root` is the document that was read from `text`, and is undefined for a new file. */
  editorOf(text: string, root: Node | undefined, options: ReadOptions): Editor;
  /**
   * Returns whether the text may declare defaults, so that a new object reads back with more fields than were written.
   */
  mayDeclareDefaults?(text: string): boolean;
  /** Returns the reason if the format has no way at all to write this value. */
  whyUnwritable?(value: unknown, options: ReadOptions): string | undefined;
  /** A format has this if a type can be exported to it. The code is loaded on demand, since no build needs it. */
  loadSpreadsheet?(): Promise<Spreadsheet>;
}

/** What decides how a file is decoded. A source's options will do. */
export interface FileOptions extends ReadOptions {
  readonly format?: string | undefined;
  /** True if the text must have all of the file, and not only the parts that one source reads. */
  readonly isWhole?: boolean;
}

export interface FileTextChange {
  /** The file's bytes before the change, which are undefined for a new file. */
  readonly bytes: Uint8Array | undefined;
  /** The text that was decoded from the file, and that text after the edit. */
  readonly before: string;
  readonly after: string;
  /** The options of every source that reads the file. */
  readonly sources: readonly ReadOptions[];
}

/** An option that stands under the format's name in a source, as `multiline` does under `ini`. */
export interface Relaxation {
  readonly option: string;
  readonly value: unknown;
  /** What a file that needs the option does, as a sentence with no full stop. */
  readonly reason: string;
  /** True if the option passes over text, and does not give it a meaning. */
  readonly skipsText?: boolean;
}

export interface PlainDocument {
  readonly value: unknown;
  /** If this is false, no name starts with `$`, and the binder can skip its search for operators. */
  readonly mayHaveDirectives: boolean;
  /** Returns the same text as a document with ranges, whose nodes are made when they are first used. */
  locate(source: SourceText): Node;
}
