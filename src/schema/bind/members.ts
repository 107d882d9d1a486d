// Groups the members of an object, a section or an element by the field that each belongs to, so that the binder can
// bind each field from all of its members at once.
import { type Diagnostic, error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  dataNode,
  type GroupNode,
  isAttribute,
  isNil,
  type Member,
  type Node,
  repeatedName,
  type TextNode,
} from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { variantOf } from "../shape/tags.js";
import { nestDottedName } from "./dotted-names.js";
import { joinedText, takesAnyText, withMarkupInText } from "./elements.js";
import { type FieldMatch, Fields } from "./fields.js";
import { withListedUnsets, withOperators } from "./operators.js";
import { readText, renamedMember } from "./text.js";

/** A field, and the members that are written for it in one object. */
export interface FieldMembers extends FieldMatch {
  readonly members: Member[];
  hasOperators: boolean;
  /** True if a lone element is always one item of the list, and never a wrapper around the items. */
  readonly neverWraps?: boolean;
}

const XML_ROLES: Readonly<Record<string, string>> = {
  attribute: "as an attribute",
  element: "as a child element",
  text: "as the element's text",
  tag: "as the element's name",
  children: "as child elements with names of their own",
};

export function groupByField(
  node: GroupNode,
  shape: Shape,
  report: Report,
  onFormerName: (member: Member, name: string) => void,
  lastWins = false,
): Iterable<FieldMembers> {
  const fields = shape.object && Fields.of(shape.object);
  const byName = new Map<string, FieldMembers>();
  const add = (member: Member, target: FieldMatch | undefined) => {
    const name = target?.name ?? member.name;
    if (target?.currentName !== undefined) onFormerName(member, target.currentName);
    let group = byName.get(name);
    if (!group) {
      const stated = (target ?? fields?.undeclared(name))?.shape;
      // With `x-variables-of`, a script gives the types later and may declare a list, so the name is allowed to repeat.
      const inner =
        !stated || (stated.types.length === 0 && shape.keyword("x-variables-of")) ? shape.shapes.any : stated;
      const neverWraps = node.kind === "element" && !!target && isNeverWrapped(target, fields);
      group = { name, shape: inner, members: [], hasOperators: false, neverWraps };
      byName.set(name, group);
    }
    const { kind } = member.value;
    const operations = kind === "text" || kind === "literal" ? undefined : withOperators(member, group.shape);
    const [first] = group.members;
    if (first && (operations || group.hasOperators) && discardsEarlierCopy(node, member, operations)) {
      report({ ...repeatedName(member, first), severity: lastWins ? "warning" : "error" });
      if (!lastWins) return;
      group.members.length = 0;
      group.hasOperators = false;
    }
    if (operations) group.members.push(...operations);
    else group.members.push(member);
    if (operations || member.operator) group.hasOperators = true;
  };

  if (node.kind === "object") {
    const { rules } = node;
    const fieldOf = (name: string) => (rules.ignoresCase ? fields?.inAnyCase(name) : fields?.exactly(name));
    for (const written of rules.operators === "sign" ? withListedUnsets(node.members, shape) : node.members) {
      if (written.isHeaderParent) {
        report(misplacedParent(written));
        continue;
      }
      const target = fieldOf(written.name);
      const mayNest = !target && rules.nestsAtDots && written.name.includes(".");
      const nested = mayNest ? nestDottedName(written, fields, rules) : undefined;
      add(nested ?? written, nested ? fieldOf(nested.name) : target);
    }
  } else {
    const takesMarkup = node.markup && fields?.text && !fields.children && takesAnyText(fields.text.shape);
    const element = takesMarkup ? withMarkupInText(node, (tag) => fields.declares(tag)) : node;
    if (fields?.tag) add(asMember(fields.tag.name, tagOf(element)), fields.tag);
    for (const member of element.members) {
      const target = fields?.inXml(member) ?? (isAttribute(member) ? undefined : fields?.children);
      const role = target ? undefined : fields?.xmlRoleOf(member.name);
      if (role) report(error("unknown-field", member, `${quote(member.name)} must be written ${XML_ROLES[role]}`));
      else add(member, target);
    }
    const own = fields?.text && ownValueOf(element, fields.text.shape);
    if (own) add(asMember(fields?.text?.name as string, own), fields?.text);
    else if (element.text) report(strayText(element));
    const joined = own?.kind === "text" ? joinedText(element, own) : undefined;
    if (joined) report(joined);
  }
  return byName.values();
}

/**
 * Tells whether a repeated name in JSON sets its field anew. A copy that only adds, multiplies or removes builds on the
 * earlier one, and so loses nothing.
 */
function discardsEarlierCopy(node: GroupNode, member: Member, operations = [member]): boolean {
  if (node.kind !== "object" || node.rules.operators !== "object" || member.operator) return false;
  return operations.some(({ operator }) => !operator || operator === "replace" || operator === "unset");
}

export function misplacedParent(parent: Member): Diagnostic {
  const hint = 'if each section is a record, give the source "records": "/*"; if not, write the fields out here';
  return error("bad-operator", parent, "only a record can have a parent, and this section is no record", hint);
}

/** Returns the node for the field that takes an element's own text. */
function ownValueOf(element: GroupNode, shape: Shape): Node | undefined {
  if (isNil(element) && !element.text) return shape.nullable ? dataNode(null, element) : undefined;
  return element.text ?? (takesAnyText(shape) ? element.blank : undefined);
}

function isNeverWrapped(target: FieldMatch, fields: Fields | undefined): boolean {
  return target === fields?.children || fields?.object.fields.get(target.name)?.xml === "element";
}

function strayText({ text, tag }: GroupNode) {
  const hint = 'remove it, or give the schema a field with "x-xml": "text"';
  return error("stray-text", text as TextNode, `no field takes the text in <${tag}>`, hint);
}

function tagOf({ source, start, tag = "" }: GroupNode): TextNode {
  return { kind: "text", source, start: start + 1, end: start + 1 + tag.length, text: tag, syntax: "content" };
}

function asMember(name: string, value: Node): Member {
  return { source: value.source, start: value.start, end: value.end, name, value };
}

/** Returns the literal or the text that is written for the field `name`, without binding the object. */
export function writtenScalar(node: GroupNode, shape: Shape, name: string): Node | undefined {
  const fields = shape.object && Fields.of(shape.object);
  if (node.kind === "element" && fields?.tag?.name === name) return tagOf(node);
  if (node.kind === "element" && fields?.text?.name === name) return node.text;
  const namesField = (written: string) => {
    if (!node.rules.ignoresCase) return written === name || fields?.exactly(written)?.name === name;
    return (fields?.inAnyCase(written)?.name ?? written).toLowerCase() === name.toLowerCase();
  };
  const reserved = node.reserved?.find((attribute) => namesField(attribute.name) || namesField(attribute.standardName));
  const value = (node.members.findLast((member) => namesField(member.name)) ?? reserved)?.value;
  if (value && isNil(value)) return dataNode(null, value);
  return value?.kind === "element" ? value.text : value;
}

/**
 * Returns the variant of a tagged union that an object's tag names, so that the fields are read by that variant's
 * types.
 */
export function narrowByTag(node: GroupNode, shape: Shape): Shape {
  const { taggedUnion, object } = shape;
  if (!taggedUnion || !object) return shape;
  const written = writtenScalar(node, shape, taggedUnion.tag);
  const ofTag = object.member(taggedUnion.tag);
  const tag =
    written?.kind === "text" ? readText(written, ofTag) : written?.kind === "literal" ? written.value : undefined;
  return variantOf(taggedUnion, renamedMember(tag, ofTag, written?.kind === "text") ?? tag) ?? shape;
}
