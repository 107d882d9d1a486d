// Defines the document: the tree that every format's reader returns, in which each node knows its range in the file. A
// document records what was written, and leaves the meaning to the schema.
import { type Diagnostic, error, note } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import { type BindingRules, DATA_RULES } from "./binding-rules.js";

export type Node = LiteralNode | TextNode | ListNode | GroupNode | DataNode;

interface NodeRange extends SourceRange {
  /** True if a plugin or an XML entity made the node, so that the text in its range is not the node's own. */
  readonly isDerived?: boolean;
  /**
   * Set if an alias repeats this node from elsewhere in the file. A copy has the ranges of its original, so only this
   * number tells it from that and from other copies. A member has the number of its value.
   */
  readonly copyId?: number | undefined;
}

/** A value whose type the syntax gives, as in JSON. An integer that a number cannot hold exactly is a bigint. */
export interface LiteralNode extends NodeRange {
  readonly kind: "literal";
  readonly value: null | boolean | number | bigint | string;
  /** The text of a plain scalar, such as YAML's `007`. The binder reads it by the schema, and `value` is a fallback. */
  readonly plain?: string | undefined;
}

/** Text that has no type until the binder reads it with a schema. */
export interface TextNode extends NodeRange {
  readonly kind: "text";
  readonly text: string;
  /**
   * `entry` is the value of a `name = value` line, `content` is an element's own text, and `item` is one part of a text
   * that was split into a list. `cell` is a cell of a table.
   */
  readonly syntax: "entry" | "attribute" | "content" | "item" | "cell";
  /** True if the text was in double quotes or CDATA. The node's range includes those delimiters. */
  readonly quoted?: boolean;
  /** For an item, this is where it starts in the text that was split, which escapes can make differ from the source. */
  readonly inText?: number;
  /** Splits the text into a list, where the format has rules of its own for that. */
  readonly split?: (node: TextNode, separator: string) => TextNode[];
  /** The markers that start a comment if they follow a number or a boolean, and are part of the text otherwise. */
  readonly commentMarkers?: readonly string[] | undefined;
  /** Makes the warning to report if the text is bound as a string, since its author may have meant something else. */
  readonly ambiguity?: (() => Diagnostic) | undefined;
  /** Makes the error to report if the text is read at all, since it stands for no value, as `#DIV/0!` does. */
  readonly fault?: (() => Diagnostic) | undefined;
  /**
   * The type that a workbook stores for the text. A number's text has a point, and is `007` or `15%` if the cell shows
   * that. A boolean's is `TRUE` or `FALSE`. A date's is in ISO 8601, with no zone: `2024-03-01`, `2024-03-01T10:30:00`,
   * or for a time `10:30:00`, whose hours may pass 24.
   */
  readonly stored?: "number" | "boolean" | "date" | undefined;
  /** How a number is written here, if a spreadsheet may have written it. */
  readonly numbers?: NumberStyle | undefined;
}

export interface NumberStyle {
  readonly decimal: "." | ",";
  /** True if an option gives the decimal mark, which is otherwise a guess. */
  readonly isStated: boolean;
  /**
   * Says whether other numbers clearly have a decimal point, as `1.5` does: `some` in the table do, or some in this
   * column do and `only` such numbers are in the table.
   */
  pointsSeen(): "none" | "some" | "only";
}

export interface ListNode extends NodeRange {
  readonly kind: "list";
  readonly items: readonly Node[];
  /** Whether the items are in brackets or on lines of their own, if the format has a syntax for each. */
  readonly layout?: "joined" | "repeated";
  /** True if this is a whole file, and the items are its documents. */
  readonly holdsDocuments?: boolean;
  /** For the records of a table, this is the `keyName` that a record gets if it is added at the end. */
  readonly keyName?: string | undefined;
}

/**
 * A node with named members, in written order and with repeats included. A JSON object, an INI file and an INI section
 * are objects. An element also has a name, attributes and text of its own.
 */
export interface GroupNode extends NodeRange {
  readonly kind: "object" | "element";
  readonly rules: BindingRules;
  readonly members: readonly Member[];
  /** An element's name. */
  readonly tag?: string;
  /** An element's own text, if it has any. Text on both sides of a child element is joined. */
  readonly text?: TextNode | undefined;
  /**
   * The content of an element that holds only white space, under `xml:space="preserve"`. Only a string field gets it.
   */
  readonly blank?: TextNode | undefined;
  /** The second reading of an element whose children could be markup in a text, and not fields. */
  readonly markup?: Markup | undefined;
  /** The attributes to which XML itself gives a meaning, such as `xsi:nil`. `members` does not include them. */
  readonly reserved?: readonly ReservedAttribute[] | undefined;
  /** For a record of a table, this is the name of the column that holds its key. */
  readonly keyName?: string | undefined;
  /** For a record of a table, this has a member for each that a row could give, with the header's text as its value. */
  readonly header?: GroupNode | undefined;
  /** For a record that is one row of a table, this gives its cells faster than `members` does. */
  readonly cells?: RowCells | undefined;
}

/** An index counts the members of the record's `header`. */
export interface RowCells {
  /** Returns undefined for an empty cell. */
  valueAt(index: number): Node | undefined;
  /** Leaves out the members whose cells are empty. */
  membersAt(indexes: readonly number[]): Member[];
}

/** An element's content, read as one text with tags in it. */
export interface Markup {
  /** The tags that stand in running text, as in `Press <b>fire</b> to begin`, and not apart from it as fields do. */
  readonly inlineTags: ReadonlySet<string>;
  /** Returns the content with its tags, without the children that are fields. */
  text(isField: (tag: string) => boolean): TextNode;
}

export interface ReservedAttribute extends Member {
  /** The name with its usual prefix, whichever prefix the file uses. */
  readonly standardName: "xsi:nil" | "xsi:type" | "xml:space" | "xml:lang";
  readonly value: TextNode;
}

/** An object or a list that is already plain data. The values inside it have no ranges of their own. */
export interface DataNode extends NodeRange {
  readonly kind: "data";
  readonly value: object;
}

export type Operator = "add" | "mul" | "remove" | "unset" | "replace";

/** A name and its value in a group. The member's range covers only the name. */
export interface Member extends NodeRange {
  readonly name: string;
  readonly value: Node;
  readonly operator?: Operator | undefined;
  /** True if the member is written `name[] =`, which makes it one item of a list. */
  readonly isItem?: boolean;
  /** True if the member is a parent that a section's header names, as `A` in `[B]:[A]`. It is never a field. */
  readonly isHeaderParent?: boolean;
  /** True if the member is written as a tag on its object, as `!Heal` is. */
  readonly isTag?: boolean;
  /** The member of the same name that a merge key would give the object, if this one were removed. */
  readonly hides?: Member | undefined;
  /** True if it is no mistake for the operator to find nothing to act on. Only plugins set this. */
  readonly isLenient?: boolean;
  /** For an attribute that comes from a default in the DOCTYPE, this is the offset of the element that omits it. */
  readonly defaultedIn?: number;
  /** Where the member stands, if it is in a table. Its range is then the header of its column. */
  readonly place?: TablePlace | undefined;
}

export interface TablePlace {
  /** The member's row among those of its record, counted from 0. A later row can only add items to lists. */
  readonly row: number;
  /**
   * Says which repetition in the header the column belongs to, counted from 0. The first entry is for the whole name,
   * such as `drops.item`, and the next for the name less one step, `drops`. What is not repeated has no entry.
   */
  readonly parts: readonly (number | undefined)[];
  /** True if the cell is merged with the one above, so that it may complete an item but never starts one. */
  readonly isEcho?: boolean | undefined;
}

/** The node and the members in which one bound value is written. */
export interface WrittenValue {
  readonly node: Node;
  /** The members that give the value: several for a repeated name, and none for most items. */
  readonly members: readonly Member[];
  /** The text that this item was split from. */
  readonly splitFrom?: TextNode;
  /** True if this is an item of a numbered list, as in `08=eel`. The members' name is then its number. */
  readonly isNumbered?: boolean;
  /** The earlier members of the same name, which do not count because the last one wins. */
  readonly overridden?: readonly Member[];
}

export function isGroup(node: Node): node is GroupNode {
  return node.kind === "object" || node.kind === "element";
}

export function isNull(node: Node): boolean {
  return node.kind === "literal" && node.value === null;
}

/** Returns what a literal means where text is wanted, as for a key: a plain scalar is taken as it is typed. */
export function asTyped({ plain, value }: LiteralNode): LiteralNode["value"] {
  return value === null ? value : (plain ?? value);
}

/** Returns the binding rules of an object or an element. Other nodes have none. */
export function rulesOf(node: Node): BindingRules | undefined {
  return isGroup(node) ? node.rules : undefined;
}

/** Returns whether the node is text, or holds text, that needs a schema to give it a type. */
export function isUntyped(node: Node): boolean {
  return node.kind === "text" || rulesOf(node)?.isTyped === false;
}

export function keyNameOf(node: Node | undefined): string | undefined {
  return node?.kind === "object" || node?.kind === "list" ? node.keyName : undefined;
}

export function repeatedName(member: Member, first: Member): Diagnostic {
  return error("repeated-field", member, `${quote(member.name)} is given twice`, note(first, "it is first given here"));
}

export function dataNode(value: unknown, { source, start, end }: SourceRange): Node {
  if (typeof value === "object" && value !== null) return { kind: "data", source, start, end, value };
  return { kind: "literal", source, start, end, value: value as LiteralNode["value"] };
}

/** Turns the first level of a data node into an object or a list of nodes. Any other node is returned as it is. */
export function expandData(node: Node): Exclude<Node, DataNode> {
  if (node.kind !== "data") return node;
  const { source, start, end, value } = node;
  if (Array.isArray(value)) return { kind: "list", source, start, end, items: value.map((v) => dataNode(v, node)) };
  const members: Member[] = [];
  for (const name in value) {
    members.push({ source, start, end, name, value: dataNode((value as Record<string, unknown>)[name], node) });
  }
  return { kind: "object", rules: DATA_RULES, source, start, end, members };
}

export function isAttribute(member: Member): boolean {
  return member.value.kind === "text" && member.value.syntax === "attribute";
}

const STANDARD_NAMES: readonly ReservedAttribute["standardName"][] = ["xsi:nil", "xsi:type", "xml:space", "xml:lang"];

export function asStandardName(name: string): ReservedAttribute["standardName"] | undefined {
  return STANDARD_NAMES.find((each) => each === name);
}

export function reservedAttribute(node: Node, name: ReservedAttribute["standardName"]): ReservedAttribute | undefined {
  return node.kind === "element" ? node.reserved?.find(({ standardName }) => standardName === name) : undefined;
}

/** Returns whether the node is an element with `xsi:nil="true"`. */
export function isNil(node: Node): boolean {
  const flag = reservedAttribute(node, "xsi:nil")?.value.text.trim();
  return flag === "true" || flag === "1";
}

export function isDerived({ node, members }: WrittenValue): boolean {
  return (
    !!node.isDerived ||
    members.some((member) => member.isDerived) ||
    (node.kind === "element" && !!node.text?.isDerived)
  );
}
