// Which of today's fields, or members, an earlier one has become.
import type { Named } from "../../format/model.js";

/** For each of `earlier` that is still there. */
export function successors<Old extends Named, New extends Named>(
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
  const own = ({ id, name }: Named) => [id ?? name];
  const former = ({ was = [] }: Named) => was.toReversed();
  const first = ({ was = [] }: Named) => was.slice(0, 1);
  // Two branches may have renamed it differently, or given one name to two.
  const [byId, origins] = [new Map(later.map((now) => [now.id ?? now.name, now])), new Set(later.flatMap(first))];
  const hasLeft = (old: Old) =>
    first(old).some((id) => origins.has(id) && !byId.get(old.id ?? old.name)?.was?.includes(id));
  pair((old) => (hasLeft(old) ? [] : own(old)), own);
  pair(first, first);
  pair(own, former);
  // The "earlier" may be the newer, when a game goes back a version.
  pair(former, own);
  // A lock that was made anew has forgotten which names were used twice.
  pair(
    ({ name }) => [name],
    ({ name, id }) => (id === undefined ? [name] : []),
  );
  return found;
}

const pairings = new WeakMap<readonly Named[], WeakMap<readonly Named[], Map<string, Named>>>();

/** What an earlier name has become. A name that was not declared stands for itself. */
export function successorOf<T extends Named>(
  name: string,
  earlier: readonly Named[] | undefined,
  later: readonly T[],
): T | undefined {
  if (!earlier?.some((each) => each.name === name))
    return later.find((each) => each.name === name) ?? later.find(({ id }) => id === name);
  const byLater = pairings.get(earlier) ?? new WeakMap();
  const byName = byLater.get(later) ?? new Map(Array.from(successors(earlier, later), ([old, now]) => [old.name, now]));
  pairings.set(earlier, byLater.set(later, byName));
  return byName.get(name) as T | undefined;
}

/** For one that has no successor of its own: the other, which was there already, that has taken its place. */
export function mergedInto<T extends Named>(
  name: string,
  earlier: readonly Named[] | undefined,
  later: readonly T[],
): T | undefined {
  const old = earlier?.find((each) => each.name === name);
  return old && later.find(({ was }) => was?.includes(old.id ?? name));
}
