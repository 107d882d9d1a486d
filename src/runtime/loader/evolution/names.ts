// These functions find which current field, or enum member, an earlier one has become. Names alone cannot say, because
// a name may be given up and later used for something else. So each has an id, and a list of its former ids.
import type { VersionedName } from "../../format/model.js";

/** Maps each item of `earlier` that still exists to its item in `later`. The surest ways to pair them go first. */
export function successors<Old extends VersionedName, New extends VersionedName>(
  earlier: readonly Old[],
  later: readonly New[],
): Map<Old, New> {
  const found = new Map<Old, New>();
  const taken = new Set<New>();
  const pair = (idsOfOld: (old: Old) => readonly string[], idsOfNew: (now: New) => readonly string[]) => {
    const free = new Map(later.flatMap((now) => (taken.has(now) ? [] : idsOfNew(now).map((id) => [id, now] as const))));
    for (const old of earlier) {
      const now = found.has(old)
        ? undefined
        : idsOfOld(old)
            .map((id) => free.get(id))
            .find((each) => each && !taken.has(each));
      if (!now) continue;
      found.set(old, now);
      taken.add(now);
    }
  };
  const currentId = ({ id, name }: VersionedName) => [id ?? name];
  const formerIds = ({ was = [] }: VersionedName) => was.toReversed();
  const originalId = ({ was = [] }: VersionedName) => was.slice(0, 1);
  // Two version-control branches may have renamed one item differently, or given one name to two items. So an equal id
  // does not count if the old item's original id now belongs to another item.
  const [byId, origins] = [new Map(later.map((now) => [now.id ?? now.name, now])), new Set(later.flatMap(originalId))];
  const hasOtherOrigin = (old: Old) =>
    originalId(old).some((id) => origins.has(id) && !byId.get(old.id ?? old.name)?.was?.includes(id));
  pair((old) => (hasOtherOrigin(old) ? [] : currentId(old)), currentId);
  pair(originalId, originalId);
  pair(currentId, formerIds);
  // When a game goes back a version, `earlier` is in fact the newer list, and it has the record of the rename.
  pair(formerIds, currentId);
  // A bake.lock that was regenerated has lost the ids of reused names, so names are the last resort.
  pair(
    ({ name }) => [name],
    ({ name, id }) => (id === undefined ? [name] : []),
  );
  return found;
}

/** The cached results of `successors`, by the earlier list, then the later list, then the earlier name. */
const pairings = new WeakMap<readonly VersionedName[], WeakMap<readonly VersionedName[], Map<string, VersionedName>>>();

/** Returns the item of `later` that an earlier name has become. A name that `earlier` lacks is looked up as it is. */
export function successorOf<T extends VersionedName>(
  name: string,
  earlier: readonly VersionedName[] | undefined,
  later: readonly T[],
): T | undefined {
  if (!earlier?.some((each) => each.name === name))
    return later.find((each) => each.name === name) ?? later.find(({ id }) => id === name);
  const byLater = pairings.get(earlier) ?? new WeakMap();
  const byName = byLater.get(later) ?? new Map(Array.from(successors(earlier, later), ([old, now]) => [old.name, now]));
  pairings.set(earlier, byLater.set(later, byName));
  return byName.get(name) as T | undefined;
}

/** Returns the item of `later` that an earlier item was merged into. Call it for an item that has no successor. */
export function mergedInto<T extends VersionedName>(
  name: string,
  earlier: readonly VersionedName[] | undefined,
  later: readonly T[],
): T | undefined {
  const old = earlier?.find((each) => each.name === name);
  return old && later.find(({ was }) => was?.includes(old.id ?? name));
}
