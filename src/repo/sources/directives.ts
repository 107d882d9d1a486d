// Takes the directives `$extends` and `$abstract` off a record, under whatever names its format or its source gives
// them. The field that a source names as `alias` is a directive too.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  dataNode,
  expandData,
  isAttribute,
  isGroup,
  isNil,
  type Member,
  type Node,
  repeatedName,
  splitText,
} from "../../formats/document.js";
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
  readonly templateKey?: KeyText;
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

function takeFromNodes(record: Node, { options, type }: Source, report: Report): Directives {
  const node = expandData(record);
  if (!isGroup(node)) return { node: record, parents: NONE, isAbstract: false };
  const find = (directive: "extends" | "abstract" | "alias") => {
    const named = options[directive];
    const name = named ?? node.rules.directivePrefix + directive;
    const found = node.members.filter((member) => {
      if (member.isHeaderParent) return false;
      if (node.rules.ignoresCase)
        return member.name.length === name.length && member.name.toLowerCase() === name.toLowerCase();
      return member.name === name && (named !== undefined || node.kind !== "element" || isAttribute(member));
    });
    if (found.length === 0 || (named === undefined && declares(type.shape, name))) return [];
    const mayRepeat = directive === "extends" && node.rules.repeatsNames;
    if (found[1] && !mayRepeat) report(repeatedName(found[1], found[0] as Member));
    return found;
  };
  const parents = [...node.members.filter((member) => member.isHeaderParent), ...find("extends")];
  const abstracts = find("abstract");
  const aliases = options.alias === undefined ? [] : find("alias");
  const taken = [...parents, ...abstracts, ...aliases];
  if (taken.length === 0) return { node: record, parents: NONE, isAbstract: false };
  return {
    node: { ...node, members: node.members.filter((member) => !taken.includes(member)) },
    alias: aliases[0] && readAlias(aliases[0], report),
    parents: parents.flatMap((member) => (isNil(member.value) ? [] : readParents(member, report))),
    ...(abstracts[0] ? readAbstract(abstracts[0], options.abstract !== undefined, report) : { isAbstract: false }),
  };
}

function contentOf({ value }: Member): Node {
  return value.kind === "element" ? (value.text ?? value) : expandData(value);
}

function keyIn(node: Node): KeyText | undefined {
  const value = node.kind === "literal" ? node.value : node.kind === "text" ? node.text : undefined;
  const key = asKey(value);
  return key === undefined ? undefined : { key, node };
}

/** Returns the key that a string or a whole number stands for, and undefined for any other value. */
export function asKey(value: unknown): string | undefined {
  if (typeof value === "string") return value.normalize("NFC");
  return Number.isInteger(value) || typeof value === "bigint" ? String(value) : undefined;
}

function readParents(member: Member, report: Report): KeyText[] {
  const node = contentOf(member);
  if (member.operator) report(error("bad-operator", member, `${quote(member.name)} takes no operator`));
  const isList = node.kind === "text" && !node.quoted;
  const items = node.kind === "list" ? node.items : isList ? splitText(node, ",") : [node];
  return items.flatMap((item) => {
    const parent = keyIn(item);
    if (!parent) report(error("wrong-type", item, `${quote(member.name)} must be a key, or a list of keys`));
    return parent ?? [];
  });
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
  const flag = node.kind === "text" ? readBoolean(beforeComment(node).trim()) : node.kind === "literal" && node.value;
  if (node.kind === "element" && node.members.length === 0) return { isAbstract: !isNil(node) };
  if (typeof flag === "boolean" && (node.kind === "text" || node.kind === "literal")) return { isAbstract: flag };
  const templateKey = mayBeKey ? keyIn(node) : undefined;
  // An empty value is absent, as it is in other fields.
  if (templateKey?.key === "") return { isAbstract: false };
  if (!templateKey) report(error("wrong-type", node, `${quote(member.name)} must be true or false`));
  return { isAbstract: true, templateKey };
}
