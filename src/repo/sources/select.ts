// Finds the records in a document, by the `records` path of its source and its filters, `where` and `listedIn`.
import type { Report } from "../../diagnostics/diagnostic.js";
import {
  expandData,
  type GroupNode,
  isAttribute,
  isGroup,
  isNull,
  type Member,
  type Node,
  repeatedName,
  rulesOf,
} from "../../formats/document.js";
import { beforeComment } from "../../schema/bind/comments.js";
import { isSection } from "../../schema/bind/dotted-names.js";
import { Fields } from "../../schema/bind/fields.js";
import { withDecimalPoint } from "../../schema/bind/local-numbers.js";
import { misplacedParent, writtenScalar } from "../../schema/bind/members.js";
import { declares } from "../../schema/bind/operators.js";
import { readLiteral } from "../../schema/bind/plain-scalars.js";
import type { TracedValue } from "../../schema/bind/source-map.js";
import { readBoolean, readNumber, readText, renamedMember } from "../../schema/bind/text.js";
import type { Shape } from "../../schema/shape/shape.js";
import type { Source } from "../setup.js";
import { asDocuments } from "./documents.js";
import { listedRecords, type SelectedRecord, unlistedRecords } from "./listed.js";

export function selectRecords(root: Node, source: Source, report: Report): SelectedRecord[] {
  const { steps } = source;
  const { where, key, duplicates, listedIn } = source.options;
  const { shape } = source.type;
  const bare = withoutSchemaMember(root);
  const keepsSchema = bare !== root && steps.length === 0 && declares(shape, "$schema");
  const top = asDocuments(keepsSchema ? root : bare, source, report);
  let records: TracedValue[] = top ? [{ node: top, members: [] }] : [];
  for (let i = 0; i < steps.length; i += 1) {
    const isLast = i === steps.length - 1;
    for (const { node } of records) {
      // A section that the path passes through is no record, so its parents would be lost.
      if (isSection(node))
        for (const member of node.members) if (member.isHeaderParent) report(misplacedParent(member));
    }
    // If the names are the keys, a repeated name is reported later as a duplicate key, and not here.
    const onRepeat = isLast && !key ? undefined : report;
    const inside = ({ node }: TracedValue) => matching(expandData(node), steps[i] as string, isLast, source, onRepeat);
    records = records.length === 1 ? inside(records[0] as TracedValue) : records.flatMap(inside);
  }
  if (duplicates === "last" && key === undefined) records = withRepeatsJoined(records);
  if (typeof listedIn === "string") return listedRecords(root, records, source, passesWhere, report);
  if (listedIn) records = unlistedRecords(root, records, listedIn, source);
  return where ? records.filter((record) => passesWhere(record, source, report)) : records;
}

export function passesWhere(
  { node }: TracedValue,
  { options: { where = {} }, type: { shape } }: Source,
  report?: Report,
): boolean {
  const group = expandData(node);
  return Object.entries(where).every(([name, wanted]) => {
    const target = shape.object && Fields.of(shape.object).exactly(name);
    const field = target?.currentName === undefined ? name : target.name;
    const written = isGroup(group) ? writtenScalar(group, shape, field) : undefined;
    if (written?.kind === "text" && written.fault) report?.(written.fault());
    return written && [wanted].flat().some((value) => holdsValue(value, written, shape.object?.member(field)));
  });
}

/** Makes one record of the sections that share a name, at the place of the first. */
function withRepeatsJoined(records: readonly TracedValue[]): TracedValue[] {
  const groups = new Map<string | TracedValue, TracedValue[]>();
  for (const record of records) {
    const name = rulesOf(record.node)?.reopensObjects ? record.members[0]?.name.normalize("NFC") : undefined;
    if (!groups.get(name ?? record)?.push(record)) groups.set(name ?? record, [record]);
  }
  return Array.from(groups.values(), (group) => {
    const first = group[0] as TracedValue;
    if (group.length === 1) return first;
    const members = group.flatMap(({ node }) => (node as GroupNode).members);
    return { node: { ...(first.node as GroupNode), members }, members: group.flatMap((record) => record.members) };
  });
}

function withoutSchemaMember(root: Node): Node {
  if (root.kind === "data" && "$schema" in root.value) {
    const { $schema: _, ...value } = root.value;
    return { ...root, value };
  }
  return isGroup(root) && root.rules.hasSchemaMember
    ? { ...root, members: root.members.filter(({ name }) => name !== "$schema") }
    : root;
}

function matching(node: Node, step: string, isLast: boolean, source: Source, onRepeat?: Report): TracedValue[] {
  if (node.kind === "list") {
    // A null has no key and no values. RPG Maker writes one at each index that is no record's id.
    const isGap = (item: Node) => isLast && source.options.key !== undefined && isNull(item);
    return node.items
      .filter((item, index) => (step === "*" && !isGap(item)) || step === String(index))
      .map((item) => ({ node: item, members: [] }));
  }
  if (!isGroup(node)) return [];
  const members = node.members.filter(
    (member) => !isAttribute(member) && !member.isHeaderParent && !source.binding.ignores?.(member.name),
  );
  if (node.rules.nestsAtDots && step !== "*") return namedSections(members, step, isLast);
  const found = step === "*" ? members : members.filter(({ name }) => name === step);
  if (onRepeat && !node.rules.repeatsNames) {
    const firsts = new Map<string, Member>();
    for (const member of found) {
      const first = firsts.get(member.name);
      if (first) onRepeat(repeatedName(member, first));
      else firsts.set(member.name, member);
    }
  }
  return found.map((member) => ({ node: member.value, members: [member] }));
}

/**
 * Finds the sections that a step names, where dots nest them. `[item.bite]` is part of the `[item]` before it, and the
 * path `/units/*` finds `[units.orc]`.
 */
function namedSections(members: readonly Member[], step: string, isLast: boolean): TracedValue[] {
  const records: TracedValue[] = [];
  const prefix = `${step.toLowerCase()}.`;
  for (const member of members) {
    const name = `${member.name.toLowerCase()}.`;
    if (name === prefix) records.push({ node: member.value, members: [member] });
    if (name === prefix || !name.startsWith(prefix) || !isSection(member.value)) continue;
    const inner = { ...member, start: member.start + prefix.length, name: member.name.slice(prefix.length) };
    const before = records.at(-1);
    const last = isLast && before && isSection(before.node) ? records.pop() : undefined;
    const section = last ? (last.node as GroupNode) : { ...member.value, members: [] };
    records.push({
      node: { ...section, members: [...section.members, inner] },
      members: [...(last?.members ?? []), member],
    });
  }
  return records;
}

/** Tells whether a node holds the value that a `where` asks for. An enum member also matches under a former name. */
function holdsValue(value: unknown, written: Node, shape: Shape | undefined): boolean {
  const currentName = (name: unknown, inAnyCase = false) => (shape && renamedMember(name, shape, inAnyCase)) ?? name;
  if (written.kind === "literal") {
    const readings = [written.value, written.plain, shape && readLiteral(written, shape)];
    return readings.some((reading) => currentName(reading) === currentName(value));
  }
  if (written.kind !== "text") return false;
  if (typeof value === "string")
    return written.text === value || (!!shape && currentName(readText(written, shape), true) === currentName(value));
  const text = beforeComment(written).trim();
  const number = written.numbers ? withDecimalPoint(text, written.numbers, false) : text;
  // A number that could be read two ways selects its record, so that binding reports it.
  if (number === undefined) return typeof value === "number" && !!shape?.number;
  return typeof value === "number" ? readNumber(number, true) === value : readBoolean(text) === value;
}
