// Collects the samples that inference works from: the nodes that all records write for one field. There is no schema
// yet, so this file applies only those of the binder's rules that need none.
import {
  dataNode,
  expandData,
  type GroupNode,
  isAttribute,
  isGroup,
  isNil,
  type Member,
  type Node,
} from "../../formats/document.js";
import { isStyleTag } from "../../formats/xml/markup.js";
import { isImplied, isSection, splitAtDot } from "../bind/dotted-names.js";
import { withMarkupInText } from "../bind/elements.js";
import { withListedUnsets, withOperators } from "../bind/operators.js";
import { asOperator } from "../bind/patch.js";
import { isColumnPrefix } from "../bind/rows.js";
import { Shapes } from "../shape/shape.js";
import { objectsOfColumns } from "./cells.js";
import type { KnownWrappers } from "./wrappers.js";

export interface Sample<N extends Node = Node> {
  readonly node: N;
  readonly record: SampledRecord;
}

/** What is known of the record that a sample is in. */
export interface SampledRecord {
  readonly key: string;
  readonly keyField: string | undefined;
  readonly ignores: ((name: string) => boolean) | undefined;
  /** True if the record can inherit values, for its operators to act on. */
  readonly mayPatch: boolean;
  readonly wrappers: KnownWrappers;
}

/** The members of one name in one object. */
export interface FieldUse {
  readonly members: Member[];
  readonly parent: Sample<GroupNode>;
}

const ANY = new Shapes().any;
const DOTTED = /^([\p{L}_][\p{L}\d_-]*)\.[\p{L}_]/u;

/** Returns the sample for a node inside `parent`. */
export function childSample(parent: Sample, node: Node): Sample {
  return { record: parent.record, node: node.kind === "element" ? plainElement(node) : expandData(node) };
}

/**
 * Simplifies an element: `xsi:nil` becomes null, inline markup becomes text, and `xsi:type` and `xml:lang` become
 * members.
 */
function plainElement(element: GroupNode): Node {
  if (isNil(element) && element.members.length === 0) return dataNode(null, element);
  const plain = element.markup && element.text ? withMarkupInText(element, () => false) : element;
  if (!plain.reserved) return plain;
  const data = plain.reserved.filter(({ standardName }) => standardName === "xsi:type" || standardName === "xml:lang");
  const members = [...data.map((each) => ({ ...each, name: each.standardName })), ...plain.members];
  return { ...plain, members, reserved: undefined };
}

/** Reads an element that holds only markup, such as `<b>`, as text, if other samples have text and none has fields. */
export function withWholeSentences(samples: readonly Sample[]): readonly Sample[] {
  const elements = samples.flatMap(({ node }) => (node.kind === "element" ? node : []));
  const isAllMarkup = (node: Node) => node.kind === "element" && !!node.markup && !node.text;
  if (!elements.some(isAllMarkup) || !elements.some(({ text }) => text)) return samples;
  const hasFields = ({ node }: Sample) =>
    isGroup(node) && !isAllMarkup(node) && node.members.some((each) => !isAttribute(each) || isStyleTag(each.name));
  if (samples.some(hasFields)) return samples;
  return samples.map((sample) =>
    isAllMarkup(sample.node) ? { ...sample, node: withMarkupInText(sample.node as GroupNode, () => false) } : sample,
  );
}

export function isNull({ node }: Sample): boolean {
  return node.kind === "literal" && node.value === null;
}

/** Returns whether the sample is an object. An element with no attributes and no children counts as text. */
export function isObjectSample(sample: Sample): sample is Sample<GroupNode> {
  return isGroup(sample.node) && (sample.node.kind !== "element" || membersOf(sample as Sample<GroupNode>).length > 0);
}

/** Returns whether the sample is an element with text and attributes, and no children. */
export function isAnnotatedText(sample: Sample): boolean {
  return isObjectSample(sample) && !!sample.node.text && membersOf(sample).every(isAttribute);
}

/** Returns whether the member is written as an item of a list: `name[] =`, or `+name =` as in Unreal. */
export function isMarkedItem({ isItem, name, value }: Member): boolean {
  return !!isItem || (value.kind === "text" && /^\+\p{L}/u.test(name));
}

export function isRepeated({ members, parent }: FieldUse): boolean {
  return members.length > 1 && parent.node.rules.repeatsNames && members.filter(({ operator }) => !operator).length > 1;
}

export function membersOf({ node, record: { ignores } }: Sample<GroupNode>): readonly Member[] {
  return ignores ? node.members.filter(({ name }) => !ignores(name)) : node.members;
}

/** Groups the members of all the objects by field name, with one use for each object that has the field. */
export function usesByName(objects: readonly Sample<GroupNode>[]): Map<string, FieldUse[]> {
  const mayBeDotted = objects.flatMap(({ node }) => (node.rules.nestsAtDots ? node.members : []));
  const valueNames = new Set(
    mayBeDotted
      .filter(({ value }) => !isGroup(value) && (value.kind !== "text" || value.text !== ""))
      .map(({ name }) => name.toLowerCase()),
  );
  const fields = new Map<string, FieldUse[]>();
  const spellings = new Map<string, string>();
  const ofColumns = new Set<Member[]>();
  const withOpAsData = namesWithOpAsData(objects);
  for (const parent of objects) {
    const { rules } = parent.node;
    for (const written of rules.operators === "sign" ? withListedUnsets(membersOf(parent), ANY) : membersOf(parent)) {
      const head = rules.nestsAtDots ? DOTTED.exec(written.name)?.[1] : undefined;
      const member = head && !valueNames.has(head.toLowerCase()) ? splitAtDot(written, head.length, rules) : written;
      if (member.place?.isEcho) continue;
      const folded = member.name.toLowerCase();
      const name = rules.ignoresCase && !fields.has(member.name) ? (spellings.get(folded) ?? member.name) : member.name;
      if (!spellings.has(folded)) spellings.set(folded, name);
      const uses = fields.get(name) ?? [];
      fields.set(name, uses);
      if (uses.at(-1)?.parent !== parent) uses.push({ members: [], parent });
      const { members } = uses.at(-1) as FieldUse;
      if (withOpAsData.has(name) || isColumnPrefix(member)) members.push(member);
      else add(members, member);
      if (isColumnPrefix(member)) ofColumns.add(members);
    }
  }
  for (const members of ofColumns) {
    const written = members.splice(0);
    for (const member of written) if (!isColumnPrefix(member)) members.push(member);
    for (const member of objectsOfColumns(written.filter(isColumnPrefix))) members.push(member);
  }
  return fields;
}

/**
 * Returns the names of the children whose `op` attribute is data: it mostly stands where nothing is inherited, or it
 * names something that is no operator. The schema then declares `op`, which makes the binder read it as data.
 */
function namesWithOpAsData(objects: readonly Sample<GroupNode>[]): Set<string> {
  const votes = new Map<string, number>();
  for (const { node, record } of objects) {
    for (const { name, value } of node.kind === "element" ? node.members : []) {
      const op = isGroup(value) ? value.members.find((each) => each.name === "op" && isAttribute(each)) : undefined;
      if (op?.value.kind !== "text") continue;
      const vote = asOperator(op.value.text) ? (record.mayPatch ? -1 : 1) : Number.POSITIVE_INFINITY;
      votes.set(name, (votes.get(name) ?? 0) + vote);
    }
  }
  return new Set([...votes].flatMap(([name, sum]) => (sum > 0 ? name : [])));
}

/** The members of the section that `add` last made for a use. It appends to them, since copying would be quadratic. */
const JOINED = new WeakMap<Member[], readonly Member[]>();

/** Adds a member to a use. `[a.b]` and `a.b = 1` join the `[a]` before them, or the one after if there is none. */
function add(members: Member[], member: Member): void {
  const last = members.at(-1);
  const { value } = member;
  if (last && isSection(last.value) && isSection(value) && (isImplied(value) || isImplied(last.value))) {
    const outer = isImplied(value) ? last.value : value;
    const joined =
      JOINED.get(members) === last.value.members ? (last.value.members as Member[]) : [...last.value.members];
    for (const inner of value.members) joined.push(inner);
    JOINED.set(members, joined);
    members[members.length - 1] = { ...last, value: { ...outer, members: joined } };
  } else {
    members.push(...(withOperators(member, ANY) ?? [member]));
  }
}

/** Returns the values that the uses give. The operators `unset` and `mul` give none. */
export function valuesOf(uses: readonly FieldUse[]): Sample[] {
  return uses.flatMap(({ members, parent }) =>
    members
      .filter(({ operator }) => operator !== "unset" && operator !== "mul")
      .map(({ value }) => childSample(parent, value)),
  );
}

/** Returns the items of a list. Any other sample is returned as the only item. */
export function itemsOf(sample: Sample): Sample[] {
  return sample.node.kind === "list" ? sample.node.items.map((item) => childSample(sample, item)) : [sample];
}

export function namesIn(objects: readonly Sample<GroupNode>[]): Set<string> {
  const names = new Set<string>();
  for (const object of objects) for (const { name } of membersOf(object)) names.add(name);
  return names;
}
