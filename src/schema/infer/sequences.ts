// Finds the children of XML elements whose order carries meaning, as the steps of a scene do. Fields would keep the
// order only among children of one name. The sign is a name that comes back after another has stood between.
import { type GroupNode, isAttribute, isGroup, isNil, type Member } from "../../formats/document.js";
import type { Doubt } from "./doubts.js";
import { MAX_FIELDS } from "./maps.js";
import { areFew, outlierDoubt } from "./outliers.js";
import { type FieldUse, isRepeated, membersOf, type Sample } from "./samples.js";

/** One or two interleaved elements, among this many times as many tidy ones, count as untidy and not as meant. */
const UNTIDY = { most: 2, among: 20 };

export interface Sequence {
  /** The names of the children that go into one list. The set is empty if all children stay fields. */
  readonly names: ReadonlySet<string>;
  readonly doubt?: Doubt;
}

export const NO_SEQUENCE: Sequence = { names: new Set() };

/** `fixed` has the names that must stay fields. */
export function sequenceOf(
  objects: readonly Sample<GroupNode>[],
  fields: ReadonlyMap<string, FieldUse[]>,
  fixed: ReadonlySet<string | undefined>,
): Sequence {
  const elements = objects.filter(({ node }) => node.kind === "element");
  if (elements.length === 0 || ![...fields.values()].some((uses) => uses.some(isRepeated))) return NO_SEQUENCE;
  // A child with content that is never repeated looks like a field. It surely is one if most elements have it.
  const single = new Set([...fields].flatMap(([name, uses]) => (uses.every(isSingleWithContent) ? name : [])));
  const isUsual = (name: string) => (fields.get(name)?.length ?? 0) > Math.max(1, objects.length / 2);
  const isField = (name: string) => fixed.has(name) || (single.has(name) && isUsual(name));
  const rows = elements.map((each) =>
    membersOf(each).filter((member) => !isAttribute(member) && !isField(member.name)),
  );
  const mixed = rows.filter((row) => {
    const { size } = new Set(row.map(({ name }) => name));
    return size > 1 && size < row.length;
  });
  const returns = mixed.map(returningMembers).filter((members) => members.length > 0);
  const example = returns[0]?.[0];
  if (!example) return NO_SEQUENCE;

  const returning = new Set(returns.flat().map(({ name }) => name));
  const names = new Set(returning);
  for (const row of rows) {
    const first = row.findIndex(({ name }) => returning.has(name));
    const last = row.findLastIndex(({ name }) => returning.has(name));
    for (const [i, { name }] of row.entries())
      if (first >= 0 && i > first && (i < last || !single.has(name))) names.add(name);
  }
  // An operator acts on a field, a nil element has no name in a list, and text may hold children as markup.
  const needsField = ({ members }: FieldUse) => members.some(({ operator, value }) => operator || isNil(value));
  const isPossible =
    names.size < MAX_FIELDS &&
    objects.every(({ node }) => node.kind === "element" && !node.text) &&
    ![...names].some((name) => fields.get(name)?.some(needsField));
  const isUntidy = returns.length <= UNTIDY.most && mixed.length >= UNTIDY.among * returns.length;
  const fact = `<${example.name}> comes back after other children`;
  if (isPossible && !isUntidy) {
    if (!areFew(returns.length, elements.length)) return { names };
    const ranges = returns.map(([member]) => member as Member);
    return { names, doubt: outlierDoubt(`${fact}, so they are all one list, in order.`, ranges, elements.length) };
  }
  const message = `${fact}, and that order is not kept. To keep it, use "x-xml": "children".`;
  return { ...NO_SEQUENCE, doubt: { kind: "dropped", message, ranges: [example], weight: returns.length } };
}

function isSingleWithContent({ members: [first, second] }: FieldUse): boolean {
  const value = first?.value;
  return !second && !!value && isGroup(value) && (!!value.text || !value.members.every(isAttribute));
}

/** Returns the members whose name was used earlier in the row, but not by the member just before. */
function returningMembers(row: readonly Member[]): Member[] {
  const seen = new Set<string>();
  return row.filter((member, i) => {
    const returns = seen.has(member.name) && row[i - 1]?.name !== member.name;
    seen.add(member.name);
    return returns;
  });
}
