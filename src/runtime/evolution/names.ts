// Which of today's fields, or members, an earlier one has become.
import type { Named } from "../model.js";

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
  pair(own, own);
  pair(own, former);
  // The "earlier" may be the newer, when a game goes back a version.
  pair(former, own);
  // A lock that was made anew has forgotten which names were used twice.
  pair(
    ({ name }) => [name],
    ({ name }) => [name],
  );
  return found;
}
