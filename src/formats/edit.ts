// Changes to a document, as small splices of its text.
//
// What text means depends on a schema, which this folder does not know. So an editor offers every way that it has to
// write a change, the least intrusive first, and the caller takes the first that reads back as it should.
import { splice, type TextEdit } from "../diagnostics/text-edit.js";
import type { Member, Node, WrittenValue } from "./document.js";

export type Way = readonly TextEdit[];
export type Ways = Way[];

export type Scalar = null | boolean | number | bigint | string;

/** A value to write, under the names that sources use. `unset` is the operator that drops an inherited field. */
export type Draft =
  | ScalarDraft
  | ListDraft
  | { readonly kind: "object"; readonly fields: readonly DraftField[] }
  | { readonly kind: "unset" };

export interface ScalarDraft {
  readonly kind: "scalar";
  readonly value: Scalar;
  /** The spelling of a number or a boolean, where examples give one. */
  readonly text?: string | undefined;
}

export interface ListDraft extends ListStyle {
  readonly kind: "list";
  readonly items: readonly Draft[];
}

export interface ListStyle {
  /** The schema's `x-split`. */
  readonly separator?: string | undefined;
  readonly layout?: ListLayout | undefined;
  /** What goes between two joined items: the separator, and any spaces around it. */
  readonly gap?: string | undefined;
}

export interface ListLayout {
  /**
   * `joined` items share one text or line. A `repeated` item has a key, an element or a line of JSON to itself.
   * `bracketed` is INI's `name[] =`, and `wrapped` items are the children of one XML element.
   */
  readonly form: "joined" | "repeated" | "bracketed" | "wrapped";
  readonly itemTag?: string;
  /** The wrapper and its items are on one line. */
  readonly isInline?: boolean;
}

/** The ways to write a field in XML, and an object in INI. */
export type FieldForm = "attribute" | "element" | "section" | "dotted";

export interface DraftField {
  readonly name: string;
  readonly value: Draft;
  /** It is one item of the list that has this name. */
  readonly isItem?: boolean;
  /** The form that examples give it. The schema's `xml` comes first. */
  readonly form?: FieldForm | undefined;
  readonly xml?: "attribute" | "element" | "text" | "tag" | "children" | undefined;
}

/** The way to a value, from its record down. */
export type Trail = readonly WrittenValue[];

export interface ListTrail {
  readonly trail: Trail;
  readonly items: readonly WrittenValue[];
  /** The style to follow where the items do not show their own. */
  readonly list: ListStyle;
}

export interface Editor {
  /** `before` is the value that is there. `spelling` is the text for a number or a boolean, if not the plain one. */
  setScalar(spot: WrittenValue, value: Scalar, before: unknown, spelling?: string): Ways;
  rename(member: Member, name: string): Ways;
  /** To the object at the trail's end. */
  addField(trail: Trail, field: DraftField): Ways;
  /** Writes the field at the trail's end anew, whatever it is. */
  rewriteField(trail: Trail, field: DraftField): Ways;
  /** A field, a record, or an item that has a member or brackets to itself. */
  remove(spot: WrittenValue): Ways;
  /** Into a list that has items. */
  insertItem(list: ListTrail, index: number, item: Draft): Ways;
  /** The stretches of text that move with an item: the same number for each, or else only the first. */
  partsOf(item: WrittenValue): readonly { readonly start: number; readonly end: number }[];
  /** A record after another one. Without a draft it is a copy of that one. */
  addRecord(after: WrittenValue, name: string | undefined, record?: Draft): Ways;
  /** The text of a file that is one record. `like` is the root of another such file. */
  wholeFile(record: Draft, like: Node | undefined): string[];
}

/** Puts the items' texts in a new order, and leaves what is between them where it is. */
export function reorder(editor: Editor, text: string, items: readonly WrittenValue[], order: readonly number[]): Ways {
  const parts = items.map((item) => editor.partsOf(item));
  const moved = [...order.entries()].filter(([to, from]) => to !== from);
  const counts = new Set(moved.map(([to]) => parts[to]?.length));
  const edits = moved.flatMap(([to, from]) =>
    (parts[to] ?? []).slice(0, counts.size > 1 ? 1 : undefined).map(({ start, end }, i) => {
      const part = parts[from]?.[i];
      return splice(start, end, text.slice(part?.start, part?.end));
    }),
  );
  return [edits];
}

export function scalarText(value: Scalar): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

export function draftText({ value, text }: ScalarDraft): string {
  return text ?? scalarText(value);
}

/** What goes between a list's items in one text. */
export function usualGap({ gap, separator = "," }: ListStyle): string {
  return gap ?? (separator === "," ? ", " : separator);
}

const BOOLEAN_WORDS = [
  ["false", "true"],
  ["no", "yes"],
  ["off", "on"],
  ["0", "1"],
];

/** A boolean in the words and letter case of the one that it replaces. */
export function scalarTextLike(value: Scalar, old: string): string {
  const words = typeof value === "boolean" && BOOLEAN_WORDS.find((pair) => pair.includes(old.toLowerCase()));
  const word = words ? (words[Number(value)] as string) : undefined;
  if (word === undefined || old === old.toLowerCase()) return word ?? scalarText(value);
  return old === old.toUpperCase() ? word.toUpperCase() : word.replace(/^./, (first) => first.toUpperCase());
}
