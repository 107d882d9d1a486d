// Takes the directives `$extends` and `$abstract` off a record, under whatever names its format or its source gives
// them. The field that a source names as `alias` is a directive too.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  asTyped,
  dataNode,
  expandData,
  type GroupNode,
  isAttribute,
  isGroup,
  isNil,
  type Member,
  type Node,
  repeatedName,
} from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import { type Members, setMember } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { beforeComment } from "../../schema/bind/comments.js";
import { declares } from "../../schema/bind/operators.js";
import { readBoolean } from "../../schema/bind/text.js";
import type { Source } from "../setup.js";

/** A key, with the node that it is written in. */
export interface KeyText {
  readonly key: string;
  readonly node: Node;
}

export interface AliasText extends KeyText {
  readonly member: Member;
}

export interface Directives {
  /** The record without its directives. */
  readonly node: Node;
  readonly parents: readonly KeyText[];
  readonly isAbstract: boolean;
  /** The template's key, if the field that the source names as `abstract` holds a key and not a boolean. */
  readonly templateKey?: KeyText | undefined;
  readonly alias?: AliasText | undefined;
}

const NONE: readonly KeyText[] = [];

export function takeDirectives(record: Node, source: Source, report: Report): Directives {
  if (record.kind !== "data") return takeFromNodes(record, source, report);
  // The common case of a single parent is handled without making nodes, since plain data binds much faster.
  const { options, type } = source;
  const data = record.value as Members;
  const name = options.extends ?? "$extends";
  const parent = childOf(data, name);
  const hasAlias = options.alias !== undefined && Object.hasOwn(data, options.alias);
  const isMarked = hasAlias || Object.hasOwn(data, options.abstract ?? "$abstract");
  if (parent === undefined && !isMarked) return { node: record, parents: NONE, isAbstract: false };
  if (isMarked || typeof parent !== "string" || declares(type.shape, name))
    return takeFromNodes(record, source, report);
  const rest: Members = {};
  for (const field in data) if (field !== name) setMember(rest, field, data[field]);
  return { node: dataNode(rest, record), parents: [{ key: parent.normalize("NFC"), node: record }], isAbstract: false };
}

function takeFromNodes(record: Node, source: Source, report: Report): Directives {
  const node = expandData(record);
  if (!isGroup(node)) return { node: record, parents: NONE, isAbstract: false };
  const { options } = source;
  const parentMembers = node.members.filter(isHeaderParent).concat(findDirective(node, "extends", source, report));
  const abstracts = findDirective(node, "abstract", source, report);
  const aliases = options.alias === undefined ? [] : findDirective(node, "alias", source, report);
  if (parentMembers.length + abstracts.length + aliases.length === 0)
    return { node: record, parents: NONE, isAbstract: false };
  const taken = parentMembers.concat(abstracts, aliases);
  const rest = { ...node, members: node.members.filter((member) => !taken.includes(member)) };
  const alias = aliases[0] && readAlias(aliases[0], report);
  const parents: KeyText[] = [];
  for (const member of parentMembers) if (!isNil(member.value)) readParents(member, parents, report);
  // A record that merges a template is no template itself, just as one that extends it is not.
  const own = abstracts.find(({ aliasAt }) => aliasAt === node.aliasAt || options.abstract !== undefined);
  const mark = own && readAbstract(own, options.abstract !== undefined, report);
  return { node: rest, alias, parents, isAbstract: mark?.isAbstract ?? false, templateKey: mark?.templateKey };
}

function isHeaderParent(member: Member): boolean {
  return !!member.isHeaderParent;
}

/** Returns the members that write a directive, and reports a repeat where the directive allows none. */
function findDirective(
  node: GroupNode,
  directive: "extends" | "abstract" | "alias",
  { options, type }: Source,
  report: Report,
): Member[] {
  const { members, rules } = node;
  const named = options[directive];
  const name = named ?? rules.directivePrefix + directive;
  const found: Member[] = [];
  for (let i = 0; i < members.length; i += 1) {
    const member = members[i] as Member;
    if (member.name.length !== name.length || member.isHeaderParent) continue;
    const isMatch = rules.ignoresCase
      ? member.name.toLowerCase() === name.toLowerCase()
      : member.name === name && (named !== undefined || node.kind !== "element" || isAttribute(member));
    if (isMatch) found.push(member);
  }
  if (found.length === 0 || (named === undefined && declares(type.shape, name))) return [];
  const mayRepeat = directive === "extends" && rules.repeatsNames;
  for (const { value } of found) if (value.kind === "text" && value.fault) report(value.fault());
  if (found[1] && !mayRepeat) report(repeatedName(found[1], found[0] as Member));
  return found;
}

function contentOf({ value }: Member): Node {
  return value.kind === "element" ? (value.text ?? value) : expandData(value);
}

function keyIn(node: Node): KeyText | undefined {
  const value = node.kind === "literal" ? asTyped(node) : node.kind === "text" ? node.text : undefined;
  const key = asKey(value);
  return key === undefined ? undefined : { key, node };
}

/** Returns the key that a string or a whole number stands for, and undefined for any other value. */
export function asKey(value: unknown): string | undefined {
  if (typeof value === "string") return value.normalize("NFC");
  return Number.isInteger(value) || typeof value === "bigint" ? String(value) : undefined;
}

/** Adds the keys that a member names to `parents`. */
function readParents(member: Member, parents: KeyText[], report: Report): void {
  const node = contentOf(member);
  if (member.operator) report(error("bad-operator", member, `${quote(member.name)} takes no operator`));
  if (node.kind === "literal" && node.plain !== undefined && node.value === null) return;
  if (node.kind === "text" && node.fault) return;
  const isList = node.kind === "text" && !node.quoted;
  const items = node.kind === "list" ? node.items : isList ? splitText(node, ",") : [node];
  for (const item of items) {
    const parent = keyIn(item);
    if (parent) parents.push(parent);
    else report(error("wrong-type", item, `${quote(member.name)} must be a key, or a list of keys`));
  }
}

function readAlias(member: Member, report: Report): AliasText | undefined {
  const node = contentOf(member);
  if (member.operator) report(error("bad-operator", member, `${quote(member.name)} takes no operator`));
  // An empty value is absent, as it is in other fields.
  const isEmpty = node.kind === "element" ? node.members.length === 0 : node.kind === "literal" && node.value === null;
  if (isEmpty || isNil(member.value)) return undefined;
  const alias = keyIn(node);
  if (!alias) report(error("wrong-type", node, `${quote(member.name)} must be text or a whole number`));
  return alias?.key ? { ...alias, member } : undefined;
}

function readAbstract(
  member: Member,
  mayBeKey: boolean,
  report: Report,
): Pick<Directives, "isAbstract" | "templateKey"> {
  const node = contentOf(member);
  if (node.kind === "literal" && node.plain === "") return { isAbstract: false };
  const literal = node.kind === "literal" && (readBoolean(node.plain ?? "") ?? node.value);
  if (node.kind === "text" && node.fault) return { isAbstract: true };
  const flag = node.kind === "text" ? readBoolean(beforeComment(node).trim()) : literal;
  if (node.kind === "element" && node.members.length === 0) return { isAbstract: !isNil(node) };
  if (typeof flag === "boolean" && (node.kind === "text" || node.kind === "literal")) return { isAbstract: flag };
  const templateKey = mayBeKey ? keyIn(node) : undefined;
  // An empty value is absent, as it is in other fields.
  if (templateKey?.key === "") return { isAbstract: false };
  if (!templateKey) report(error("wrong-type", node, `${quote(member.name)} must be true or false`));
  return { isAbstract: true, templateKey };
}
