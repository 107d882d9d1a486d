// Defines `Editor`, through which a format turns a change of a value into small text edits. What text means depends on
// a schema, which this folder does not know. So an editor returns several candidates for each change, the least
// intrusive first, and the caller takes the first that reads back as it should.
import type { Range } from "../diagnostics/source-text.js";
import { splice, type TextEdit } from "../diagnostics/text-edit.js";
import type { Member, Node, Operator, WrittenValue } from "./document.js";
import { removeSplitItem } from "./lines.js";

/** One way to write a change. Its edits are applied together. */
export type EditCandidate = readonly TextEdit[];
/** The alternatives for one change, best first. The list is empty if the editor cannot write the change. */
export type EditCandidates = EditCandidate[];

export type Scalar = null | boolean | number | bigint | string;

/**
 * A value to be written, with its fields named as in sources. `unset` is the operator that drops an inherited field.
 */
export type NewValue = NewScalar | NewList | NewOperators | NewObject | { readonly kind: "unset" };

export interface NewObject {
  readonly kind: "object";
  readonly fields: readonly NewField[];
}

/** The value of a field that changes the inherited one. */
export interface NewOperators {
  readonly kind: "operators";
  readonly steps: readonly { readonly operator: Exclude<Operator, "unset">; readonly value: NewValue }[];
}

export interface NewScalar {
  readonly kind: "scalar";
  readonly value: Scalar;
  /** The spelling of a number or a boolean, if existing values show how to spell it. */
  readonly text?: string | undefined;
}

export interface NewList extends ListStyle {
  readonly kind: "list";
  readonly items: readonly NewValue[];
}

export interface ListStyle {
  /** The schema's `x-split`. */
  readonly separator?: string | undefined;
  readonly layout?: ListLayout | undefined;
  /** The text between two joined items: the separator, and any spaces around it. */
  readonly gap?: string | undefined;
}

export interface ListLayout {
  /**
   * `joined` items share one text or line. A `repeated` item has a key, an element or a line of JSON to itself.
   * `bracketed` is INI's `name[] =`, and `wrapped` items are the children of one XML element. `numbered` items are
   * the entries of an INI section, as in `0=eel`.
   */
  readonly form: "joined" | "repeated" | "bracketed" | "wrapped" | "numbered";
  /** The name of a numbered list's first item, such as `0` or `01`. */
  readonly firstNumber?: string | undefined;
  readonly itemTag?: string;
  /** True if the wrapper and its items are on one line. */
  readonly isInline?: boolean;
}

/** A field in XML is an attribute or an element. An object in INI is a section or a set of dotted names. */
export type FieldForm = "attribute" | "element" | "section" | "dotted";

export interface NewField {
  readonly name: string;
  /** The other names that sources may have for the field, such as its former ones. */
  readonly otherNames?: readonly string[] | undefined;
  /** True if the schema does not list the name, as for a map's key. It then matches only in its own letter case. */
  readonly isUndeclared?: boolean;
  readonly value: NewValue;
  /** True if the value is one item of the list that has this name, and not the whole list. */
  readonly isItem?: boolean;
  /** The keys, if the field is the directive that names parents. A format may have another place for those. */
  readonly parents?: readonly string[];
  /** The form that the field has in existing records. `xml`, which is the schema's `x-xml`, overrides it. */
  readonly form?: FieldForm | undefined;
  readonly xml?: "attribute" | "element" | "text" | "tag" | "children" | undefined;
}

/** The written values that lead to a value: its record first, and the value itself last. */
export type ValueChain = readonly WrittenValue[];

/** A list as it stands in a file. */
export interface WrittenItems {
  readonly chain: ValueChain;
  readonly items: readonly WrittenValue[];
}

export interface WrittenList extends WrittenItems {
  /** The style to follow where the items do not show their own. */
  readonly list: ListStyle;
}

export interface Editor {
  /** Why the editor gave no candidates for a change, if it refused one that it understood. */
  readonly refusal?: string | undefined;
  /**
   * In a file with aliases, this editor changes no value but the one that it is given. The editor here changes a value
   * where it is typed, and so for every alias of it.
   */
  readonly atOriginals?: Editor | undefined;
  /**
   * Returns the text edits for one candidate, or for several that were joined, or undefined if they conflict. An editor
   * has this if changes can share an edit, as those that need one new column do. Only it can read its candidates.
   */
  finish?(edits: EditCandidate): EditCandidate | undefined;
  /**
   * Replaces the scalar `before` with `value`. `spelling` is the text for a number or a boolean, if not the plain one.
   */
  setScalar(target: WrittenValue, value: Scalar, before: unknown, spelling?: string): EditCandidates;
  rename(member: Member, name: string): EditCandidates;
  /** Adds a field to the object at the end of the chain. */
  addField(chain: ValueChain, field: NewField): EditCandidates;
  /** Replaces the whole field at the end of the chain, whatever kind of value it has now. */
  rewriteField(chain: ValueChain, field: NewField): EditCandidates;
  /**
   * Removes a field, a record, or an item that has a member or brackets to itself. `isEverywhere` says that the field
   * is being removed from every record, so that a name which they share can go too.
   */
  remove(target: WrittenValue, isEverywhere?: boolean): EditCandidates;
  /** Inserts an item into a list that already has at least one. */
  insertItem(list: WrittenList, index: number, item: NewValue): EditCandidates;
  /**
   * Returns the ranges that move with an item when its list is reordered: the item first, and then its comments. If the
   * moved items have different numbers of ranges, only the first range of each moves.
   */
  movableRangesOf?(item: WrittenValue): readonly Range[];
  /** An editor has these two if an item is not a stretch of text that can be cut out or moved. */
  removeItem?(list: WrittenItems, index: number): EditCandidates;
  reorderItems?(list: WrittenItems, order: readonly number[]): EditCandidates;
  /** Adds a record after the record `after`. Without `record`, the new record is a copy of `after`. */
  addRecord(after: WrittenValue, name: string | undefined, record?: NewValue): EditCandidates;
  /**
   * Gives a record these parents in its header, and removes `directives`, the members that name its parents now. There
   * are no candidates unless the record or its file names parents in that way.
   */
  setHeaderParents?(record: WrittenValue, directives: readonly Member[], parents: readonly string[]): EditCandidates;
  /** Returns candidate texts for a new file that is one record. `like` is the root of a similar file to imitate. */
  wholeFile(record: NewValue, like: Node | undefined): string[];
}

/** Puts the items' texts in a new order, and leaves the separators between them where they are. */
export function reorder(editor: Editor, text: string, list: WrittenItems, order: readonly number[]): EditCandidates {
  if (editor.reorderItems) return editor.reorderItems(list, order);
  const parts = list.items.map((item) => editor.movableRangesOf?.(item) ?? []);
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

/** Removes an item, and with it a separator if the item shares a text with others. */
export function removeItem(editor: Editor, list: WrittenItems, index: number): EditCandidates {
  const item = list.items[index];
  if (!item) return [];
  if (editor.removeItem) return editor.removeItem(list, index);
  const inText = list.items.flatMap(({ splitFrom, node }) => (splitFrom && splitFrom === item.splitFrom ? node : []));
  return inText.length > 1 ? [[removeSplitItem(item.node, inText)]] : editor.remove(item);
}

/** Returns the operand of `remove`, or an item of it, as text has it: an object's one field names the item. */
export function byName(value: NewValue): NewValue {
  const named = (item: NewValue) =>
    (item.kind === "object" && item.fields.length === 1 && item.fields[0]?.value) || item;
  return value.kind === "list" ? { ...value, items: value.items.map(named) } : named(value);
}

/** Returns operators as the object that stands for them in JSON, such as `{"$add": 5}`. */
export function asPlainObject(value: Extract<NewValue, { kind: "operators" | "unset" }>): NewObject {
  const steps = value.kind === "unset" ? [{ operator: "unset", value: TRUE }] : value.steps;
  return { kind: "object", fields: steps.map(({ operator, value }) => ({ name: `$${operator}`, value })) };
}

const TRUE: NewScalar = { kind: "scalar", value: true };

export function scalarText(value: Scalar): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

export function newScalarText({ value, text }: NewScalar): string {
  return text ?? scalarText(value);
}

/** Returns the text to put between the items of a list that is written as one text. */
export function usualGap({ gap, separator = "," }: ListStyle): string {
  return gap ?? (separator === "," ? ", " : separator);
}

const BOOLEAN_WORDS = [
  ["false", "true"],
  ["no", "yes"],
  ["off", "on"],
  ["0", "1"],
];

/** Returns the text of a scalar. A boolean gets the words and the letter case of `old`, as `No` for `Yes`. */
export function scalarTextLike(value: Scalar, old: string): string {
  const words = typeof value === "boolean" && BOOLEAN_WORDS.find((pair) => pair.includes(old.toLowerCase()));
  const word = words ? (words[Number(value)] as string) : undefined;
  if (word === undefined || old === old.toLowerCase()) return word ?? scalarText(value);
  return old === old.toUpperCase() ? word.toUpperCase() : word.replace(/^./, (first) => first.toUpperCase());
}
