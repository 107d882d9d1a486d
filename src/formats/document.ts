// The located document that every reader gives. It records what was written, and leaves the meaning to the schema.
import { type Diagnostic, error, note } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import { type BindingRules, DATA_RULES } from "./binding-rules.js";
import { splitAtCommas } from "./brackets.js";
import { trimSpace } from "./white-space.js";

export type Node = LiteralNode | TextNode | ListNode | GroupNode | DataNode;

interface Written extends SourceRange {
  /** A plugin or an XML entity made the node, so the text at its span does not say the same. */
  readonly isDerived?: boolean;
}

/** A value whose type the syntax gives, as in JSON. An integer that a number would change is a bigint. */
export interface LiteralNode extends Written {
  readonly kind: "literal";
  readonly value: null | boolean | number | bigint | string;
}

/** Text that waits for a schema to say what it is. */
export interface TextNode extends Written {
  readonly kind: "text";
  readonly text: string;
  /** `entry` is the value of a `name = value` line, `content` is an element's own text, and `item` is a piece of a split list. */
  readonly syntax: "entry" | "attribute" | "content" | "item";
  /** The text was in double quotes or CDATA, which the span includes. */
  readonly quoted?: boolean;
  /** Splits the text into a list, where the format has rules of its own for that. */
  readonly split?: (node: TextNode, separator: string) => TextNode[];
  /** What starts a comment if it follows a number or a boolean, and is text otherwise. */
  readonly commentMarkers?: readonly string[] | undefined;
  /** The warning to give if the text is taken as a string, since its writer may have meant something else. */
  readonly ambiguity?: (() => Diagnostic) | undefined;
}

export interface ListNode extends Written {
  readonly kind: "list";
  readonly items: readonly Node[];
}

/**
 * A node with named members, in written order and with repeats included. A JSON object, an INI file and an INI section
 * are objects. An element also has a name, attributes and text of its own.
 */
export interface GroupNode extends Written {
  readonly kind: "object" | "element";
  readonly rules: BindingRules;
  readonly members: readonly Member[];
  /** An element's name. */
  readonly tag?: string;
  /** An element's own text, if it has any. What stands on both sides of a child element is joined. */
  readonly text?: TextNode | undefined;
  /** The content of an element that holds only white space, under `xml:space="preserve"`. Only a string takes it. */
  readonly blank?: TextNode | undefined;
  /** Set if an element's children could be markup in a text. */
  readonly markup?: Markup | undefined;
  /** The attributes to which XML itself gives a meaning. They are not among the members. */
  readonly reserved?: readonly ReservedAttribute[] | undefined;
}

/** An element's content, read as one text with tags in it. */
export interface Markup {
  /** The tags that stand in running text, as in `Press <b>fire</b> to begin`, and not apart from it as fields do. */
  readonly inlineTags: ReadonlySet<string>;
  /** The content with its tags, less the children that are fields. */
  text(isField: (tag: string) => boolean): TextNode;
}

export interface ReservedAttribute extends Member {
  /** The name with its usual prefix, whichever the file has. */
  readonly standardName: "xsi:nil" | "xsi:type" | "xml:space" | "xml:lang";
  readonly value: TextNode;
}

/** An object or a list that is already plain data. What it holds has no places of its own. */
export interface DataNode extends Written {
  readonly kind: "data";
  readonly value: object;
}

export type Operator = "add" | "mul" | "remove" | "unset" | "replace";

/** The span is that of the name. */
export interface Member extends Written {
  readonly name: string;
  readonly value: Node;
  readonly operator?: Operator | undefined;
  /** Written `name[] =`. */
  readonly isItem?: boolean;
  /** Its operator may find nothing to act on. Only plugins write this. */
  readonly isLenient?: boolean;
  /** An attribute that is written in the DOCTYPE, as a default, has the offset of the element that lacks it. */
  readonly defaultedIn?: number;
}

/** Where one value is written. */
export interface WrittenValue {
  readonly node: Node;
  /** The members that give the value: several for a repeated name, and none for most items. */
  readonly members: readonly Member[];
  /** The text that this item was split from. */
  readonly splitFrom?: TextNode;
}

export interface ReadOptions {
  readonly ini?: { readonly inlineComments?: readonly string[]; readonly escapes?: boolean };
}

export function isGroup(node: Node): node is GroupNode {
  return node.kind === "object" || node.kind === "element";
}

/** Returns the binding rules of an object or an element. Other nodes have none. */
export function rulesOf(node: Node): BindingRules | undefined {
  return isGroup(node) ? node.rules : undefined;
}

/** Whether the node is text, or holds text, that waits for a schema to give it a type. */
export function isUntyped(node: Node): boolean {
  return node.kind === "text" || rulesOf(node)?.isTyped === false;
}

export function repeatedName(member: Member, first: Member): Diagnostic {
  return error("repeated-field", member, `${quote(member.name)} is given twice`, note(first, "it is first given here"));
}

export function dataNode(value: unknown, { source, start, end }: SourceRange): Node {
  if (typeof value === "object" && value !== null) return { kind: "data", source, start, end, value };
  return { kind: "literal", source, start, end, value: value as LiteralNode["value"] };
}

/** The node, with its first level as nodes if it is plain data. */
export function opened(node: Node): Exclude<Node, DataNode> {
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

export function reservedAttribute(node: Node, name: ReservedAttribute["standardName"]): ReservedAttribute | undefined {
  return node.kind === "element" ? node.reserved?.find(({ standardName }) => standardName === name) : undefined;
}

/** Whether the node is an element with `xsi:nil="true"`. */
export function isNil(node: Node): boolean {
  const flag = reservedAttribute(node, "xsi:nil")?.value.text.trim();
  return flag === "true" || flag === "1";
}

/** The items of a list written as text. `" "` separates at any white space. */
export function splitText(node: TextNode, separator: string): TextNode[] {
  return (node.split ?? splitPlainly)(node, separator);
}

export function splitPlainly(node: TextNode, separator: string): TextNode[] {
  const { source, text, isDerived } = node;
  // Entities and quotes shift the text against the source, and then an item takes the place of the whole.
  const offset = source.text.slice(node.start, node.end).indexOf(text);
  const pieces = separator === "," ? splitAtCommas(text) : text.split(separator === " " ? /[ \t\r\n]/ : separator);
  const items: TextNode[] = [];
  let at = node.start + offset;
  for (const [i, piece] of pieces.entries()) {
    const item = trimSpace(piece);
    if (item !== "" || (separator !== " " && i < pieces.length - 1)) {
      const start = offset < 0 ? node.start : at + piece.indexOf(item);
      const end = offset < 0 ? node.end : start + item.length;
      items.push({ kind: "text", source, start, end, text: item, syntax: "item", ...(isDerived && { isDerived }) });
    }
    at += piece.length + separator.length;
  }
  return items;
}

export function isDerived({ node, members }: WrittenValue): boolean {
  return (
    !!node.isDerived ||
    members.some((member) => member.isDerived) ||
    (node.kind === "element" && !!node.text?.isDerived)
  );
}
