// Divides lists in which a field such as `type` says what kind of record each item is. The field alone is no evidence,
// since records of one kind often have a `type` too. Items of different types must also have different fields.
import { groupBy } from "../../runtime/format/data/group-by.js";
import { maxBy, shareOf } from "./collect.js";
import { PARENT_NAME } from "./parents.js";
import type { Collection } from "./proposed-type.js";
import { countFields, type FieldCounts, type RecordProfile, similarity, valueIn, valuesIn } from "./records.js";

const TAG_NAMES = /^[$_@]?(type|kind|class)$/i;
/** Types whose fields are at least this similar, apart from those that all have, are one kind of record. */
const SAME_KIND = 0.15;
const MAX_TAG_VALUES = 300;
const LEAST_NAMESPACES = 5;

/** Returns the collections, with each list of several kinds replaced by one collection for each kind. */
export function divideByTags(collections: readonly Collection[]): Collection[] {
  return [...groupBy(collections, tagFieldOf)].flatMap(([field, tagged]) => {
    if (field === undefined) return tagged;
    const tagOf = (record: RecordProfile) => valueIn(record, field) as string;
    const byTag = groupBy(
      tagged.flatMap(({ records }) => records),
      tagOf,
    );
    if (byTag.size > MAX_TAG_VALUES) return tagged;
    const areApart = areNamespaces(byTag, tagged, tagOf);
    const kinds = areApart ? new Map(Array.from(byTag.keys(), (tag) => [tag, [tag]])) : kindsOf(byTag);
    const divide = ({ records }: Collection) => groupBy(records, (record) => kinds.get(tagOf(record)) as string[]);
    const mixed = new Set(
      tagged.map(divide).flatMap((parts) => (parts.size > 1 && areKinds(parts, byTag) ? [...parts.keys()] : [])),
    );
    return tagged.flatMap((collection) => {
      const parts = divide(collection);
      if (!areApart && ![...parts.keys()].some((tags) => mixed.has(tags))) return collection;
      return Array.from(parts, ([tags, records]) => {
        const label = maxBy(tags, (tag) => byTag.get(tag)?.length ?? 0);
        return { ...collection, label, records, where: { [field]: tags.length === 1 ? (tags[0] as string) : tags } };
      });
    });
  });
}

function tagFieldOf({ records, label }: Collection): string | undefined {
  if (label !== undefined || records[0]?.name !== undefined) return undefined;
  const isTag = (name: string) =>
    TAG_NAMES.test(name) && records.every((each) => /\p{L}/u.test(valueIn(each, name) ?? ""));
  return [...(records[0]?.fields.keys() ?? [])].find(isTag);
}

/**
 * Tells whether each tag has keys of its own, as in an engine that loads all its kinds of record from any file. Most
 * files then have one tag, some `id` is used under two tags, and no record's parent has another tag.
 */
function areNamespaces(
  byTag: ReadonlyMap<string, RecordProfile[]>,
  collections: readonly Collection[],
  tagOf: (record: RecordProfile) => string,
): boolean {
  const hasOneTag = ({ records }: Collection) => new Set(records.map(tagOf)).size === 1;
  if (byTag.size < LEAST_NAMESPACES || shareOf(collections, hasOneTag) < 0.8) return false;
  const records = [...byTag.values()].flat();
  const byId = groupBy(records, (record) => valueIn(record, "id"));
  byId.delete(undefined);
  const hasParentElsewhere = (child: RecordProfile) =>
    [...child.fields.keys()]
      .flatMap((field) => (PARENT_NAME.test(field) ? valuesIn(child, field) : []))
      .some((name) => byId.get(name)?.every((parent) => tagOf(parent) !== tagOf(child)));
  return [...byId.values()].some((same) => new Set(same.map(tagOf)).size > 1) && !records.some(hasParentElsewhere);
}

/** Tells whether the parts have so little in common that no schema should describe them together. */
function areKinds(parts: ReadonlyMap<string[], unknown>, byTag: ReadonlyMap<string, RecordProfile[]>): boolean {
  const counts = Array.from(parts.keys(), (tags) => countFields(tags.flatMap((tag) => byTag.get(tag) ?? [])));
  const hasFieldsOfItsOwn = (own: FieldCounts) =>
    [...own.keys()].filter((name) => counts.every((other) => other === own || !other.has(name))).length >= 2;
  return counts.filter(hasFieldsOfItsOwn).length >= 2;
}

/** Returns, for each tag, the list of all the tags of its kind. */
function kindsOf(byTag: ReadonlyMap<string, RecordProfile[]>): Map<string, string[]> {
  const counts = Array.from(byTag, ([tag, records]) => ({
    tag,
    fields: new Map(countFields(records, 1 / records.length)),
  }));
  for (const { fields } of counts) for (const name of fields.keys()) if (isCommonplace(name)) fields.delete(name);
  const kinds = new Map(counts.map(({ tag }) => [tag, [tag]]));
  for (const [i, a] of counts.entries()) {
    for (const b of counts.slice(0, i)) {
      const [own, other] = [kinds.get(a.tag), kinds.get(b.tag)] as [string[], string[]];
      if (own === other || similarity(a.fields, b.fields) < SAME_KIND) continue;
      other.push(...own);
      for (const tag of own) kinds.set(tag, other);
    }
  }
  return kinds;
}

/** Tells whether records of any kind may have the field, so that sharing it shows nothing. */
function isCommonplace(name: string): boolean {
  return (
    TAG_NAMES.test(name) ||
    /^(id|key|name|label|desc(ription)?|abstract|flags|tags)$|parent|extends|copy|^\/\//i.test(name)
  );
}
