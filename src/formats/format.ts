// Defines `Format`, which is all that the rest of the program knows of a source format. Each folder beside this file
// implements the interface in its own `format.ts`.
import type { Report } from "../diagnostics/diagnostic.js";
import type { SourceText } from "../diagnostics/source-text.js";
import type { BindingRules } from "./binding-rules.js";
import type { Node, ReadOptions } from "./document.js";
import type { Editor } from "./edit.js";

export interface Format {
  /** The format's name in bake.json, which is also its file extension. */
  readonly name: string;
  /** The format's name in messages. */
  readonly label: string;
  /** The options under which more text can be read, in the order in which `bake init` tries them. */
  readonly relaxations: readonly Relaxation[];
  readonly rules: BindingRules;
  /** Says which fields the format can write in several forms, so that an edit must look at other records to choose. */
  readonly hasFormsFor?: "objects" | "values";

  /** Tells by a glance whether a text is meant to be in this format, for files whose extension does not say. */
  recognises(text: string): boolean;
  /** Reports what is wrong with the text, and returns as much of the document as could be read. */
  read(source: SourceText, report: Report, options: ReadOptions): Node | undefined;
  /** Returns what can be recovered from a text for which `read` returned nothing. A build never calls this. */
  readDamaged?(source: SourceText): Node | undefined;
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
