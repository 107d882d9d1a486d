// This file compares two values of an asset, and lists the innermost values that differ.
import { diffArrays } from "diff";
import { comparisonText, isSame } from "../../repo/equality.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { toPlainData } from "../origins.js";

/** Undefined stands for an absent value. The path is the one in `after`, or in `before` if the value was removed. */
export interface ValueDifference {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
}

/** Past this many edits, two lists are compared item by item. */
const MAX_EDIT_DISTANCE = 200;

export function differences(before: unknown, after: unknown, path: Path = []): ValueDifference[] {
  // A value that could not be read is not known to have changed.
  if (before === INVALID || after === INVALID) return [];
  if (isMembers(before) && isMembers(after)) {
    const names = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...names].flatMap((name) => differences(childOf(before, name), childOf(after, name), [...path, name]));
  }
  if (Array.isArray(before) && Array.isArray(after)) return inLists(before, after, path);
  return isSame(before, after) ? [] : [{ path, before: toPlainData(before), after: toPlainData(after) }];
}

/** Aligns two lists first, so that an inserted or removed item does not make every later item a change. */
function inLists(before: readonly unknown[], after: readonly unknown[], path: Path): ValueDifference[] {
  const texts = (list: readonly unknown[]) => list.map((item) => comparisonText(toPlainData(item)));
  const runs = diffArrays(texts(before), texts(after), { maxEditLength: MAX_EDIT_DISTANCE }) ?? [];
  const result: ValueDifference[] = [];
  let [from, to, removedCount, addedCount] = [0, 0, 0, 0];
  // A run of removed items and the run of added items beside it are compared pair by pair.
  const flush = () => {
    for (let i = 0; i < Math.max(removedCount, addedCount); i += 1)
      result.push(
        ...differences(i < removedCount ? before[from + i] : undefined, i < addedCount ? after[to + i] : undefined, [
          ...path,
          i < addedCount ? to + i : from + i,
        ]),
      );
    [from, to, removedCount, addedCount] = [from + removedCount, to + addedCount, 0, 0];
  };
  for (const { added, removed, count } of runs) {
    if (removed) removedCount += count;
    else if (added) addedCount += count;
    else {
      flush();
      [from, to] = [from + count, to + count];
    }
  }
  [removedCount, addedCount] = [before.length - from, after.length - to];
  flush();
  return result;
}
