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
import { type FieldMatch, Fields, type KnownField } from "./fields.js";
import { withListedUnsets, withOperators } from "./operators.js";
import { readLiteral } from "./plain-scalars.js";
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

/** Returns the fields in the order in which each is first written. */
export function groupByField(
  node: GroupNode,
  shape: Shape,
  report: Report,
  onFormerName: (member: Member, name: string) => void,
  lastWins = false,
): readonly FieldMembers[] {
  const grouper = new FieldGrouper(node, shape, report, onFormerName, lastWins);
  if (node.kind === "object") grouper.addMembersOfObject();
  else grouper.addMembersOfElement();
  return grouper.groups;
}

class FieldGrouper {
  readonly groups: FieldMembers[] = [];
  /** The groups by name. Most objects have only declared fields, which need no such map. */
  private byName: Map<string, FieldMembers> | undefined;
  private readonly fields: Fields | undefined;

  constructor(
    private readonly node: GroupNode,
    private readonly shape: Shape,
    private readonly report: Report,
    private readonly onFormerName: (member: Member, name: string) => void,
    private readonly lastWins: boolean,
  ) {
    const { object } = shape;
    this.fields = object && Fields.of(object);
  }

  addMembersOfObject(): void {
    const { node, fields } = this;
    const { rules } = node;
    const members = rules.operators === "sign" ? withListedUnsets(node.members, this.shape) : node.members;
    for (let i = 0; i < members.length; i += 1) {
      const written = members[i] as Member;
      if (written.isHeaderParent) {
        this.report(misplacedParent(written));
        continue;
      }
      const target = this.fieldOf(written.name);
      const mayNest = !target && rules.nestsAtDots && written.name.includes(".");
      const nested = mayNest ? nestDottedName(written, fields, rules) : undefined;
      this.add(nested ?? written, nested ? this.fieldOf(nested.name) : target);
    }
  }

  addMembersOfElement(): void {
    const { node, fields, report } = this;
    const takesMarkup = node.markup && fields?.text && !fields.children && takesAnyText(fields.text.shape);
    const element = takesMarkup ? withMarkupInText(node, (tag) => fields.declares(tag)) : node;
    if (fields?.tag) this.add(asMember(fields.tag.name, tagOf(element)), fields.tag);
    const { members } = element;
    for (let i = 0; i < members.length; i += 1) {
      const member = members[i] as Member;
      const target = fields?.inXml(member) ?? (isAttribute(member) ? undefined : fields?.children);
      const role = target ? undefined : fields?.xmlRoleOf(member.name);
      if (role) report(error("unknown-field", member, `${quote(member.name)} must be written ${XML_ROLES[role]}`));
      else this.add(member, target);
    }
    const own = fields?.text && ownValueOf(element, fields.text.shape);
    if (own) this.add(asMember(fields?.text?.name as string, own), fields?.text);
    else if (element.text) report(strayText(element));
    const joined = own?.kind === "text" ? joinedText(element, own) : undefined;
    if (joined) report(joined);
  }

  private fieldOf(name: string): KnownField | undefined {
    return this.node.rules.ignoresCase ? this.fields?.inAnyCase(name) : this.fields?.exactly(name);
  }

  private add(member: Member, target: KnownField | undefined): void {
    const name = target?.name ?? member.name;
    if (target?.currentName !== undefined) this.onFormerName(member, target.currentName);
    const group = this.groupOf(name, target);
    const shape = group?.shape ?? this.shapeOf(name, target);
    const { kind } = member.value;
    const operations = kind === "text" || kind === "literal" ? undefined : withOperators(member, shape);
    const hasOperators = !!operations || !!member.operator;
    if (!group) {
      const neverWraps = this.node.kind === "element" && !!target && isNeverWrapped(target, this.fields);
      const created = { name, shape, members: operations ?? [member], hasOperators, neverWraps };
      this.byName?.set(name, created);
      if (target) target.lastGroup.position = this.groups.length;
      this.groups.push(created);
      return;
    }
    if ((operations || group.hasOperators) && discardsEarlierCopy(this.node, member, operations)) {
      this.report({
        ...repeatedName(member, group.members[0] as Member),
        severity: this.lastWins ? "warning" : "error",
      });
      if (!this.lastWins) return;
      group.members.length = 0;
      group.hasOperators = false;
    }
    if (operations) group.members.push(...operations);
    else group.members.push(member);
    group.hasOperators ||= hasOperators;
  }

  private groupOf(name: string, target: KnownField | undefined): FieldMembers | undefined {
    const { groups } = this;
    if (target && !this.byName) {
      // A position that an earlier object left is past the end, or holds another field.
      const { position } = target.lastGroup;
      const group = position < groups.length ? groups[position] : undefined;
      return group?.name === name ? group : undefined;
    }
    this.byName ??= new Map(groups.map((group) => [group.name, group]));
    return this.byName.get(name);
  }

  private shapeOf(name: string, target: FieldMatch | undefined): Shape {
    const { shape } = this;
    const stated = target?.shape ?? this.fields?.object.member(name);
    // With `x-variables-of`, a script gives the types later and may declare a list, so the name is allowed to repeat.
    return !stated || (stated.types.length === 0 && shape.keyword("x-variables-of")) ? shape.shapes.any : stated;
  }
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
  return target === fields?.children || target.xml === "element";
}

function strayText({ text, tag }: GroupNode) {
  const hint = 'remove it, or give the schema a field with "x-xml": "text"';
  return error("stray-text", text as TextNode, `no field takes the text in <${tag}>`, hint);
}

function tagOf({ source, start, end, tag = "" }: GroupNode): TextNode {
  const { text } = source;
  // An element that a plugin made may have any range, so its end tag is looked for and not assumed.
  const closing = text[end - 1] === ">" && text[end - 2] !== "/" ? text.lastIndexOf("</", end - 1) : -1;
  const repeatedAt = closing > start && text.startsWith(tag, closing + 2) ? closing + 2 : undefined;
  const from = start + 1;
  return { kind: "text", source, start: from, end: from + tag.length, repeatedAt, text: tag, syntax: "content" };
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
  const value = (node.members.findLast((member) => namesField(member.name) && !member.place?.row) ?? reserved)?.value;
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
    written?.kind === "text"
      ? readText(written, ofTag)
      : written?.kind === "literal"
        ? readLiteral(written, ofTag)
        : undefined;
  return variantOf(taggedUnion, renamedMember(tag, ofTag, written?.kind === "text") ?? tag) ?? shape;
}
