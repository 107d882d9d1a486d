// Finds the items of a list in formats that have no syntax for lists. INI and XML write one as a repeated name, as text
// with separators, or as a wrapper element, and only the shape tells these from a single value.
import { error } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { type GroupNode, isAttribute, isNil, type Member, type Node, type TextNode } from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import { INVALID } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { beforeHash, findComment, MAX_LIST_DEPTH } from "./comments.js";
import { isImplied, isSection } from "./dotted-names.js";
import { fieldNameOf, isSentence } from "./elements.js";
import { Fields } from "./fields.js";
import { commaInList } from "./local-numbers.js";
import { isColumnPrefix, itemsOfRows } from "./rows.js";
import type { TracedValue } from "./source-map.js";
import { readText } from "./text.js";

export function isOnlyList(shape: Shape): boolean {
  return shape.types.length === 1 && shape.types[0] === "array";
}

/** Returns whether a node should be bound as a list, given a shape that allows a list and perhaps other types too. */
export function readsAsList(node: Node, shape: Shape): boolean {
  const text = node.kind === "element" && node.members.length === 0 ? node.text : node;
  if (text?.kind === "text" && shape.nullable && text.text === "null" && !takesText(shape)) return false;
  if (isOnlyList(shape)) return true;
  if (!text) return !shape.has("string") && !shape.has("boolean");
  if (text.kind !== "text") {
    if (text.kind === "element" && text.text && isSentence(text, shape)) return false;
    if (!shape.object) return true;
    return text.kind === "element" && isWrapper(text, shape) && !hasField(shape, text.members[0]?.name ?? "");
  }
  if (shape.has("string") && !shape.members) return !!shape.separator && splitText(text, shape.separator).length > 1;
  const value = readText(text, shape);
  return value === INVALID || value === undefined || (typeof value === "string" && !shape.hasMember(value));
}

/** Returns whether a list's only element stands for the whole list, and not for one item. */
export function isWrapper(element: GroupNode, shape: Shape): boolean {
  const first = element.members[0];
  const item = shape.item(0);
  if (item.object && element.reserved?.some((each) => fieldNameOf(each, element, item) !== undefined)) return false;
  if (!first) return !element.text;
  if (element.text || element.members.some(isAttribute)) return false;
  const isTagged = item.object && Fields.of(item.object).tag;
  return element.members.every(({ name }) => (isTagged || name === first.name) && !hasField(item, name));
}

export function hasField({ object }: Shape, name: string): boolean {
  return !!object && (object.isMap || Fields.of(object).declares(name));
}

/** Returns the items that the members of one name give together. */
export function itemsOfMembers(members: readonly Member[], shape: Shape): TracedValue[] {
  const prefixes = members.filter(isColumnPrefix);
  const items: TracedValue[] = [];
  for (const member of members) {
    if (member === prefixes[0]) for (const item of itemsOfRows(prefixes, shape)) items.push(item);
    if (prefixes.length > 0 && isColumnPrefix(member)) continue;
    const node = member.value;
    const last = items.at(-1);
    if (node.kind === "text" && !member.isItem) {
      const isRow = node.text === "" && members.length > 1 && holdsLists(shape);
      const isOneOfMany = members.length > 1 || member.place?.parts[0] !== undefined;
      for (const item of isRow ? [node] : splitItems(node, shape, isOneOfMany)) {
        items.push({ node: item, members: [member], splitFrom: item === node ? undefined : node });
      }
    } else if (isSplitElement(node, shape)) {
      for (const item of itemsOfElement(node, shape)) items.push({ ...item, members: [member] });
    } else if (isImplied(node) && last && isSection(last.node)) {
      // `[drop.extra]` belongs to the `[drop]` before it.
      const joined = { ...last.node, members: [...last.node.members, ...node.members] };
      items[items.length - 1] = { node: joined, members: [...last.members, member] };
    } else {
      items.push({ node, members: [member] });
    }
  }
  return items;
}

/** Returns whether the node is an element whose text is split into items by `x-split`. */
export function isSplitElement(node: Node, shape: Shape): node is GroupNode & { kind: "element" } {
  return node.kind === "element" && node.members.length === 0 && !!shape.separator && !isNil(node);
}

/** Returns the items of an element that is a whole list. */
export function itemsOfElement({ members, text }: GroupNode, shape: Shape): TracedValue[] {
  return text ? itemsOfText(text, shape) : members.map((member) => ({ node: member.value, members: [member] }));
}

export function itemsOfText(text: TextNode, shape: Shape): TracedValue[] {
  return splitItems(text, shape).map((node) => ({ node, members: [], splitFrom: node === text ? undefined : text }));
}

function splitItems(node: TextNode, shape: Shape, isOneOfMany = false): readonly TextNode[] {
  if (node.fault || node.stored === "date") return [node];
  if (node.text === "" && !node.quoted) return [];
  const bare = withoutComment(node, shape);
  const isWhole = !shape.separator && (node.quoted || node.syntax === "content" || holdsLists(shape));
  if (isWhole) return [bare];
  const separator = shape.separator ?? ",";
  const comma = separator === "," ? commaInList(node, shape.item(0), isOneOfMany) : "separator";
  if (comma === "unclear") return [{ ...node, fault: () => unclearComma(node) }];
  return untilComment(splitText(bare, comma === "in number" ? ", " : separator), node, shape);
}

function unclearComma(node: TextNode) {
  const option = `"table": { "decimal": "${node.numbers?.decimal}" }`;
  const hint = `for two, put a space after the comma; for one, give the source ${option}`;
  return error("wrong-type", node, `${quote(node.text)} could be one number or two`, hint);
}

/**
 * Drops the items after a comment that directly follows a number or a boolean. `5,4;5,2` may be meant as two lists, so
 * it is left whole, and binding then refuses it.
 */
function untilComment(items: readonly TextNode[], line: TextNode, shape: Shape): readonly TextNode[] {
  if (!findComment(line.text, line.commentMarkers, shape)) return items;
  for (const [index, item] of items.entries()) {
    const comment = takesText(shape.item(index)) ? undefined : findComment(item.text, line.commentMarkers, shape);
    if (!comment) continue;
    if (comment.looksLikeValue || item.quoted) break;
    const last = { ...item, text: item.text.slice(0, comment.start), end: item.start + comment.start };
    return items.slice(0, index).concat(last.text === "" ? [] : last);
  }
  return items;
}

function holdsLists(shape: Shape): boolean {
  return isOnlyList(shape.item(0)) && shape.list?.items.length === 0;
}

function withoutComment(node: TextNode, shape: Shape): TextNode {
  const text = beforeHash(node);
  if (text === node.text || takesText(shape)) return node;
  return { ...node, text, end: node.start + text.length, split: undefined };
}

/** Returns whether the last value on a line could be a string, in which a `#` would be text and not a comment. */
function takesText(shape: Shape, depth = 0): boolean {
  if (!shape.list) return shape.types.length === 0 || shape.has("string");
  const last = shape.list.rest?.isAny === false ? shape.list.rest : (shape.list.items.at(-1) ?? shape.item(0));
  return shape.has("string") || depth > MAX_LIST_DEPTH || takesText(last, depth + 1);
}
