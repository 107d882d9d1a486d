// Defines `TypedPart`, by which a format tells a text editor what is being typed at an offset of unfinished text.
//
// The format puts `CARET` at the offset, adds what the text lacks there, such as a closing quote, and reads the result
// with its own reader. The caller binds that document as a build would, and so learns what the place means. A caret in
// a comment never reaches the document.
import type { Range } from "../diagnostics/source-text.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import type { Node, Operator } from "./document.js";
import type { Scalar } from "./edit.js";

/** These letters are part of a name or a text in every format, and no game's files have them. */
export const CARET = "xqcaretqx";

export type TypedPart = NameTyping | ValueTyping;

interface TypingOf<Role, Offered> {
  readonly role: Role;
  /** The name or the value in the unfinished text, without its quotes. */
  readonly range: Range;
  /** The finished text's document. Its ranges do not hold for the unfinished text. */
  readonly document: Node | undefined;
  /**
   * Returns the edit that writes this in place of `part`, or undefined if it cannot stand here. `part` lies in `range`,
   * and may be one step of a dotted name or one item of a text.
   */
  write(offered: Offered, part: Range): TypedEdit | undefined;
}

export interface NameTyping extends TypingOf<"name", OfferedName> {
  /** True if the name heads a column. It then belongs to every record, and the document's one record is made up. */
  readonly isColumn?: boolean;
}

export interface ValueTyping extends TypingOf<"value", OfferedValue> {
  /** True if one item of a text can have quotes of its own, and so can hold the separator. */
  readonly quotesItems?: boolean;
}

export interface OfferedName {
  readonly name: string;
  /** A list counts as what its items are. */
  readonly holds: "value" | "object" | "either";
  /** The one form that the name may have in an element. */
  readonly form?: "attribute" | "element" | undefined;
  /** True if the object has this name already. */
  readonly isRepeat?: boolean | undefined;
  /** The operator to write after the name, for a format whose operators are signs. */
  readonly operator?: Operator | undefined;
}

export interface OfferedValue {
  readonly value: Scalar;
  /** What separates the items, if the value is one item of a text. */
  readonly separator?: string | undefined;
  /** True if the value goes on from text before it, as a file's name does from its folder. */
  readonly continues?: boolean | undefined;
  /** True if more is to be typed after the value, so that an open quote stays open. */
  readonly isUnfinished?: boolean | undefined;
}

export interface TypedEdit extends TextEdit {
  /** Where in the edit's text the typing goes on, if not at its end. */
  readonly caretAt?: number | undefined;
}

export const OPERATOR_SIGNS: Readonly<Partial<Record<Operator, string>>> = { add: "+=", mul: "*=", remove: "-=" };

/** Returns the text with `CARET` at the offset, and with `lacking` at `end`, which is not before the offset. */
export function withCaret(text: string, offset: number, end = offset, lacking = ""): string {
  return text.slice(0, offset) + CARET + text.slice(offset, end) + lacking + text.slice(end);
}

/** Returns the text that a sticky pattern matches at an offset, which is empty if it does not match. */
export function textAt(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? "";
}

/** Returns where the word at an offset ends. A text that has lost its closing quote is taken to end there. */
export function endOfWord(text: string, at: number): number {
  return at + textAt(/[^\s"'<>,;:[\]{}/]*/y, text, at).length;
}

export function startOfLine(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start -= 1;
  return start;
}

export function restOfLine(text: string, at: number): string {
  return textAt(/[^\r\n]*/y, text, at);
}

/** Tells whether a text has an odd number of this quote. */
export function leavesOpen(text: string, quote: string): boolean {
  return text.split(quote).length % 2 === 0;
}

/** Returns the closing quote to write after a value, which is empty unless the value ends an unclosed text. */
export function closerAfter({ isUnfinished }: OfferedValue, part: Range, whole: Range, lackingQuote: string): string {
  return part.end === whole.end && !isUnfinished ? lackingQuote : "";
}
