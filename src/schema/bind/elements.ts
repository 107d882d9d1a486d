// Helps the binder with what an XML element has beyond its members: reserved attributes, and markup in its text.
import { type Diagnostic, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  type GroupNode,
  isAttribute,
  type Member,
  type Node,
  type ReservedAttribute,
  type TextNode,
} from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";

/** Returns the name under which the shape takes a reserved attribute as a field, or undefined if it does not. */
export function fieldNameOf(attribute: ReservedAttribute, element: GroupNode, shape: Shape): string | undefined {
  const { name, standardName } = attribute;
  const fields = shape.object && Fields.of(shape.object);
  const declared = [name, standardName].find((each) => fields?.declares(each));
  if (declared !== undefined || (standardName !== "xsi:type" && standardName !== "xml:lang")) return declared;
  const takesAnyName = fields
    ? fields.object.isMap && takesAnyText(fields.object.member(name))
    : shape.isAny && !element.text;
  return takesAnyName ? name : undefined;
}

/** Returns the warning for an `xsi:type` attribute that no field takes. */
export function unusedXsiType(attribute: ReservedAttribute): Diagnostic {
  const message = `no field takes ${attribute.name}, so ${quote(attribute.value.text)} is not baked`;
  const hint = 'give the schema a field with "x-name": "xsi:type", or add "xsi:type" to the source\'s "ignore"';
  return warning("unknown-field", attribute, message, hint);
}

export function takesAnyText(shape: Shape): boolean {
  return shape.types.length === 0 || (shape.has("string") && !shape.members);
}

/** Returns whether the shape takes the element's whole content, markup included, as one string. */
export function isSentence({ markup, text, members }: GroupNode, shape: Shape): boolean {
  if (!markup || members.length === 0 || members.some(isAttribute) || !takesAnyText(shape)) return false;
  if (shape.types.length === 0) return !!text && markup.inlineTags.size > 0;
  if (!text && shape.list && looksLikeItems(members, 2)) return false;
  if (!shape.object) return true;
  const fields = Fields.of(shape.object);
  return text ? !fields.text : !shape.object.isMap && !members.some(({ name }) => fields.declares(name));
}

/** These tags style text, but files also use them for the items of a list, as in `<ids><i>1</i></ids>`. */
const ITEM_TAGS = ["a", "i", "s", "u"];

/**
 * Returns whether children that could be markup are more likely a list's items. All must have one name, and either that
 * is in `ITEM_TAGS` or there are `enough` of them.
 */
function looksLikeItems(children: readonly Member[], enough: number): boolean {
  const name = children[0]?.name ?? "";
  return children.every((child) => child.name === name) && (ITEM_TAGS.includes(name) || children.length >= enough);
}

/** Returns the warning for `<hint><b>Fire</b></hint>`, where a list of strings takes the `<b>` for an item. */
export function markupTakenAsItems(wrapper: GroupNode, list: Shape): Diagnostic | undefined {
  const { markup, members, source, start, end, tag } = wrapper;
  const first = members[0];
  if (!markup || !first || !takesAnyText(list.item(0)) || looksLikeItems(members, Number.POSITIVE_INFINITY))
    return undefined;
  // Items have lines of their own or touch each other, while marked-up words have a space between them.
  if (/[\r\n]|<\/[^<>]*><[^/]/.test(source.text.slice(start, end))) return undefined;
  const message = `<${tag}> is read as a list of <${first.name}> items, so these tags are not kept as markup`;
  const hint = 'for markup, give the field "x-xml": "element"; for a list, put each item on a line of its own';
  return warning("ambiguous-text", first, message, hint);
}

/**
 * Returns the warning for text with markup in a list with `x-split`. Such text is not split, since that could separate
 * a start tag from its end tag.
 */
export function unsplitMarkup(node: Node, { separator }: Shape): Diagnostic | undefined {
  if (!separator || node.kind !== "element" || !node.markup || !node.text?.text.includes(separator)) return undefined;
  const message = `the text of <${node.tag}> has markup, so it is one item, and is not split at ${quote(separator)}`;
  return warning(
    "ambiguous-text",
    node.text,
    message,
    `write one <${node.tag}> for each item, or take "x-split" off the field`,
  );
}

/** Returns the element with its inline children moved into its text, except those for which `isField` is true. */
export function withMarkupInText(element: GroupNode, isField: (tag: string) => boolean): GroupNode {
  const { markup, members } = element;
  const children = members.filter((member) => !isAttribute(member));
  const moved = new Set(children.map(({ name }) => name).filter((tag) => markup?.inlineTags.has(tag) && !isField(tag)));
  if (!markup || moved.size === 0) return element;
  return {
    ...element,
    members: members.filter((member) => isAttribute(member) || !moved.has(member.name)),
    text: markup.text((tag) => !moved.has(tag)),
    markup: undefined,
  };
}

/** Returns the warning for text that goes on after a child element, or undefined if no child interrupts the text. */
export function joinedText({ members, tag }: GroupNode, text: TextNode): Diagnostic | undefined {
  const child = text.isDerived ? undefined : members.find(({ start }) => text.start < start && start < text.end);
  if (!child) return undefined;
  const message = `the text of <${tag}> is joined across <${child.name}>, and where that stood is not kept`;
  const hint = "to keep it as markup, take its field out of the schema; else put the text in one piece";
  return warning("ambiguous-text", child, message, hint);
}
