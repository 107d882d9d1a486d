// Converts between document nodes and the plain nodes that plugins see. A node that a plugin left alone comes back as
// it was read, with its quotes and its range. A changed node is marked `isDerived`, so that no tool edits source text
// that no longer matches the value.
import type { SourceRange } from "../../diagnostics/source-text.js";
import {
  asStandardName,
  expandData,
  type GroupNode,
  isAttribute,
  isGroup,
  type Member,
  type Node,
  type ReservedAttribute,
  type TextNode,
} from "../../formats/document.js";
import { MAX_NESTING } from "../../formats/limits.js";
import { asOperator } from "../../schema/bind/patch.js";
import type { PluginRange, SourceNode } from "./api.js";
import { ORIGINAL } from "./original.js";

const NODE_MEMBERS = new Set([
  "name",
  "text",
  "value",
  "children",
  "items",
  "isAttribute",
  "operator",
  "isLenient",
  "at",
]);

export type GroupStyle = Pick<GroupNode, "kind" | "rules">;

interface NodeWithOriginal extends SourceNode {
  readonly [ORIGINAL]?: { readonly node: Node; readonly member: Member | undefined; readonly at: PluginRange };
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** The members are assigned one by one, since spreading them would take several times as long. */
export function toSourceNode(written: Node, member?: Member): SourceNode {
  const node = expandData(written);
  const isElement = node.kind === "element";
  const result: Writable<NodeWithOriginal> = {};
  result.name = member?.name ?? (isElement ? node.tag : undefined);
  if (node.kind === "literal") result.value = node.value;
  else if (node.kind === "text") result.text = node.text;
  else if (node.kind === "list") result.items = node.items.map((item) => toSourceNode(item));
  else {
    const text = node.text ?? node.blank;
    if (text) result.text = text.text;
    result.children = allMembersOf(node).map(toSourceChild);
  }
  if (member && isAttribute(member)) result.isAttribute = true;
  if (member?.operator) result.operator = member.operator;
  const range = isElement ? (node.text ?? node) : node;
  const at = { file: node.source.file, start: range.start, end: range.end };
  result.at = at;
  result[ORIGINAL] = { node, member, at };
  return result;
}

function toSourceChild(member: Member): SourceNode {
  return toSourceNode(member.value, member);
}

/** To a plugin, reserved attributes are attributes like any other. */
function allMembersOf({ members, reserved }: GroupNode): readonly Member[] {
  if (!reserved) return members;
  const attributes = [...members.filter(isAttribute), ...reserved].sort((a, b) => a.start - b.start);
  return [...attributes, ...members.filter((member) => !isAttribute(member))];
}

function standardNameOf({ name = "", isAttribute, [ORIGINAL]: original }: NodeWithOriginal) {
  const was: (Member & Partial<ReservedAttribute>) | undefined = original?.member as ReservedAttribute | undefined;
  return isAttribute ? (was?.name === name ? was.standardName : asStandardName(name)) : undefined;
}

/** Tells whether the node is an element with only text, as it was read. Most nodes of a record are. */
function isUnchangedLeaf({ name, text, children }: SourceNode, was: GroupNode): boolean {
  const isLeaf = was.kind === "element" && was.members.length === 0 && !was.reserved;
  return isLeaf && children?.length === 0 && name === was.tag && !!text && text === was.text?.text;
}

/** Tells whether a plugin left the node as it was read, down to its leaves. */
function isUnchanged(node: Node, was: Node | undefined): boolean {
  if (node.isDerived || !was || node.start !== was.start) return false;
  if (!isGroup(node) || !isGroup(was)) return true;
  const isSame = (member: Member, i: number) => !member.isDerived && isUnchanged(member.value, was.members[i]?.value);
  return node.text === was.text && node.members.length === was.members.length && node.members.every(isSame);
}

/** Turns a plugin's nodes into document nodes. The methods throw a `TypeError` for anything that is not a node. */
export class NodeReader {
  constructor(private readonly rangeAt: (at: PluginRange) => SourceRange) {}

  /**
   * Converts one node. `outer` is the range for a node that has none, and a group that the plugin made takes its kind
   * and its rules from `like`, the nearest group above it.
   */
  node(given: NodeWithOriginal, outer: SourceRange, like: GroupStyle, depth = 0): Node {
    if (typeof given !== "object" || given === null || Array.isArray(given)) {
      throw new TypeError(`it gave ${Array.isArray(given) ? "a list" : typeof given} in place of a node`);
    }
    if (depth > MAX_NESTING) throw new TypeError(`it gave nodes nested more than ${MAX_NESTING} deep`);
    for (const key in given) {
      if (!NODE_MEMBERS.has(key) && Object.hasOwn(given, key) && key !== "")
        throw new TypeError(`it gave a node with "${key}"; a node's fields go in "children"`);
    }
    const original = given[ORIGINAL];
    const was = original?.at === given.at ? original?.node : undefined;
    const range = was ?? (given.at ? this.rangeAt(given.at) : outer);
    const { source, start, end } = range;
    const { items, children, value, text } = given;
    if (items) {
      const inner = items.map((item) => this.node(item, range, like, depth + 1));
      const [isDerived, copyId] = [was?.kind !== "list", was?.copyId];
      return { kind: "list", source, start, end, items: inner, isDerived, copyId, aliasAt: was?.aliasAt };
    }
    if (value !== undefined) {
      if (typeof value === "object" && value !== null) throw new TypeError('it gave an object as a "value"');
      return was?.kind === "literal" && was.value === value
        ? was
        : { kind: "literal", source, start, end, value, isDerived: true };
    }
    const isElement = like.kind === "element" && !given.isAttribute;
    if (!children && !isElement) return textNode(text ?? "", was, range, given.isAttribute ? "attribute" : "item");

    const group = was && isGroup(was) ? was : undefined;
    if (group && isUnchangedLeaf(given, group)) return group;
    const own = group ?? like;
    const members: Member[] = [];
    let reserved: ReservedAttribute[] | undefined;
    for (const child of children ?? []) {
      const member = this.member(child, range, own, depth + 1);
      const standardName = member.value.kind === "text" ? standardNameOf(child) : undefined;
      if (standardName) reserved = [...(reserved ?? []), { ...member, value: member.value as TextNode, standardName }];
      else members.push(member);
    }
    const blank = text === group?.blank?.text ? group?.blank : undefined;
    const ownText = text && !blank ? textNode(text, group?.text, group?.text ?? range, "content") : undefined;
    const isDerived = !group || !!group.isDerived || (!!group.text && !ownText);
    const tag = own.kind === "element" ? given.name : undefined;
    const node: GroupNode = {
      kind: own.kind,
      rules: own.rules,
      source,
      start,
      end,
      members,
      tag,
      text: ownText,
      blank,
      reserved,
      keyName: group?.keyName,
      isDerived,
      copyId: group?.copyId,
      aliasAt: group?.aliasAt,
    };
    return group?.markup && isUnchanged({ ...node, isDerived: false }, group)
      ? { ...node, markup: group.markup }
      : node;
  }

  member(given: NodeWithOriginal, outer: SourceRange, like: GroupStyle, depth = 0): Member {
    const value = this.node(given, outer, like, depth);
    const { name, operator, isLenient } = given;
    if (typeof name !== "string") throw new TypeError('it gave a child without a "name"');
    if (operator && !asOperator(operator)) throw new TypeError(`it gave the unknown operator "${operator}"`);
    const was = given[ORIGINAL]?.member;
    const isSame =
      was?.value === value && was.name === name && was.operator === operator && was.isLenient === isLenient;
    if (isSame && value.kind === "element") return was;
    const { source, start, end } = was ?? value;
    const isDerived = !was || was.isDerived || was.name !== name || was.operator !== operator;
    const isItem = was?.isItem;
    const defaultedIn = was?.defaultedIn;
    const isHeaderParent = was?.isHeaderParent && was.name === name;
    const member = {
      source,
      start,
      end,
      repeatedAt: was?.repeatedAt,
      name,
      value,
      operator,
      isItem,
      isHeaderParent,
      isLenient,
      isDerived,
      defaultedIn,
      place: was?.place,
    };
    if (!was?.isTag && !was?.hides && was?.copyId === undefined) return member;
    return { ...member, isTag: was.isTag, hides: was.hides, copyId: was.copyId, aliasAt: was.aliasAt };
  }
}

function textNode(text: string, was: Node | undefined, range: SourceRange, syntax: TextNode["syntax"]): TextNode {
  if (typeof text !== "string") throw new TypeError('it gave a "text" that is no string');
  if (was?.kind === "text" && was.text === text) return was;
  return { kind: "text", source: range.source, start: range.start, end: range.end, text, syntax, isDerived: true };
}
