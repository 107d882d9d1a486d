// Finds the places in one file where records could be. Only the file's syntax is looked at here. Whether they are
// records is decided later, together with the files like it.
import { type GroupNode, isAttribute, isGroup, isNull, type Member, type Node } from "../../formats/document.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { splitByIndexes } from "./indexes.js";
import type { Collection } from "./proposed-type.js";
import { areAlike, profileOf, textOf } from "./records.js";
import type { ContentFile } from "./survey.js";

export interface FileSplit {
  readonly collections: readonly Collection[];
  /** The members that are in none of the collections. */
  readonly rest: readonly Member[];
}

/** Tells whether a member describes the file, as a version does, so that a game would not miss it. */
export function isMetadata(name: string): boolean {
  return /version|format|comment|schema|^(\/\/|#|_|xmlns)/i.test(name);
}

/** What the game's other files say of a section's name. */
export interface KnownSections {
  /** Tells whether several sections have the name. */
  isCommon(name: string): boolean;
  /** Tells whether some header names it as a parent. */
  isParent(name: string): boolean;
}

export function headerParentsOf({ value }: Member): string[] {
  return isGroup(value) ? value.members.flatMap((each) => (each.isHeaderParent && textOf(each.value)) || []) : [];
}

export function splitFile(file: ContentFile, known: KnownSections): FileSplit | undefined {
  const { document } = file;
  if (document.kind === "list") return splitList(file, document, []);
  if (!isGroup(document)) return undefined;
  if (document.kind === "element") return splitElement(file, document, []);
  const members = document.members.filter(({ name }) => name !== "$schema");
  const groups = members.filter(({ value }) => isGroup(value));
  const names = new Set(groups.map(({ name }) => name));
  const isRepeated = groups.length === 1 ? known.isCommon((groups[0] as Member).name) : names.size <= groups.length / 2;
  const inherits =
    document.rules.reopensObjects &&
    groups.some((each) => known.isParent(each.name) || headerParentsOf(each).length > 0);
  if (document.rules.repeatsNames && groups.length > 0 && isRepeated && !inherits)
    return splitByName(file, members, []);
  const byIndexes = splitByIndexes(file, members);
  const byKey = byIndexes ? undefined : splitMap(file, members, []);
  if (!byKey) return byIndexes ?? splitWrapper(file, members);
  if (inherits) return { ...byKey, collections: byKey.collections.map((each) => ({ ...each, isCertain: true })) };
  return byKey.collections.every(({ records }) => areAlike(records)) ? byKey : (splitWrapper(file, members) ?? byKey);
}

function splitList(file: ContentFile, node: Node, path: readonly string[]): FileSplit | undefined {
  // A list whose indexes are ids has null in its gaps.
  const items = node.kind === "list" ? node.items.filter((item) => !isNull(item)) : [];
  if (items.length === 0 || !items.every(isGroup)) return undefined;
  const records = items.map((item) => profileOf(item));
  return { collections: [{ file, path: [...path, "*"], label: path.at(-1), records }], rest: [] };
}

/** Takes each member as a record, and its name as the key. The source must ignore any member that is no object. */
function splitMap(file: ContentFile, members: readonly Member[], path: readonly string[]): FileSplit | undefined {
  const records = members.filter(({ value }) => isGroup(value)).map(({ name, value }) => profileOf(value, name));
  const rest = members.filter(({ value }) => !isGroup(value));
  const canIgnore = ({ name }: Member) => isMetadata(name) && !records.some(({ node }) => hasName(node, name));
  if (records.length === 0 || !rest.every(canIgnore)) return undefined;
  const ignore = rest.map(({ name }) => name);
  return { collections: [{ file, path: [...path, "*"], label: path.at(-1), records, ignore }], rest };
}

function hasName(node: Node, name: string): boolean {
  if (node.kind === "list") return node.items.some((item) => hasName(item, name));
  return isGroup(node) && node.members.some((member) => member.name === name || hasName(member.value, name));
}

/** Looks one level down, as in `{ "units": [...], "items": { ... } }`. */
function splitWrapper(file: ContentFile, members: readonly Member[]): FileSplit | undefined {
  return joinSplits(members, ({ name, value }) => {
    if (!isGroup(value)) return splitList(file, value, [name]);
    const inner = splitMap(file, value.members, [name]);
    return inner?.collections.every(({ records }) => areAlike(records)) ? inner : undefined;
  });
}

function splitElement(file: ContentFile, element: GroupNode, path: readonly string[]): FileSplit | undefined {
  return element.text ? undefined : splitByName(file, element.members, path);
}

/** Takes the elements or sections of each name as one collection. */
function splitByName(file: ContentFile, members: readonly Member[], path: readonly string[]): FileSplit | undefined {
  const byName = groupBy(members, ({ name }) => name);
  return joinSplits(members, (member) => {
    const { name, value } = member;
    const same = byName.get(name) as Member[];
    if (!isGroup(value) || !same.some(hasFields)) return undefined;
    if (member !== same[0]) return { collections: [], rest: [] };
    if (same.length === 1 && isWrapperElement(value)) return splitElement(file, value, [...path, name]);
    const records = same.map((each) => profileOf(each.value));
    return { collections: [{ file, path: [...path, name], label: name, records }], rest: [] };
  });
}

function hasFields({ value }: Member): boolean {
  return isGroup(value) && value.members.length > 0;
}

function isWrapperElement({ kind, members }: GroupNode): boolean {
  return (
    kind === "element" &&
    members.every((each) => each.name === members[0]?.name && !isAttribute(each) && hasFields(each))
  );
}

function joinSplits(
  members: readonly Member[],
  split: (member: Member) => FileSplit | undefined,
): FileSplit | undefined {
  // A `records` path has no way to say that `*` is a name.
  const parts = members.map(
    (each) => (each.name !== "*" && each.name !== "" && split(each)) || { collections: [], rest: [each] },
  );
  const collections = parts.flatMap((part) => part.collections);
  return collections.length > 0 ? { collections, rest: parts.flatMap(({ rest }) => rest) } : undefined;
}
