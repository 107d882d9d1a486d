// What differs between two values of an asset.
import { diffArrays } from "diff";
import { childOf, isMembers, type Path } from "../../runtime/values.js";
import { Fields } from "../../schema/bind/fields.js";
import { renamedMember } from "../../schema/bind/text.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { comparable, isSame } from "../edit/compare.js";

/** Undefined stands for what is absent. The path is that in `after`, unless it is absent there. */
export interface Difference {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
}

/** Past this many edits, two lists are compared item by item. */
const LONGEST_SEARCH = 200;

export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (isMembers(before) && isMembers(after)) {
    const names = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...names].flatMap((name) => differences(childOf(before, name), childOf(after, name), [...path, name]));
  }
  if (Array.isArray(before) && Array.isArray(after)) return inLists(before, after, path);
  return isSame(before, after) ? [] : [{ path, before, after }];
}

/** An item that was put in, or taken out, does not make a change of each one after it. */
function inLists(before: readonly unknown[], after: readonly unknown[], path: Path): Difference[] {
  const texts = (list: readonly unknown[]) => list.map((item) => comparable(item));
  const runs = diffArrays(texts(before), texts(after), { maxEditLength: LONGEST_SEARCH }) ?? [];
  const found: Difference[] = [];
  let [from, to, gone, come] = [0, 0, 0, 0];
  const flush = () => {
    for (let i = 0; i < Math.max(gone, come); i += 1)
      found.push(
        ...differences(i < gone ? before[from + i] : undefined, i < come ? after[to + i] : undefined, [
          ...path,
          i < come ? to + i : from + i,
        ]),
      );
    [from, to, gone, come] = [from + gone, to + come, 0, 0];
  };
  for (const { added, removed, count } of runs) {
    if (removed) gone += count;
    else if (added) come += count;
    else {
      flush();
      [from, to] = [from + count, to + count];
    }
  }
  [gone, come] = [before.length - from, after.length - to];
  flush();
  return found;
}

/** So that a rename which the schema declares is no change of every asset. */
export function underNewNames(value: unknown, shape: Shape): unknown {
  if (Array.isArray(value)) return value.map((item, i) => underNewNames(item, shape.item(i)));
  if (!isMembers(value)) return renamedMember(value, shape, false) ?? value;
  const members = Object.entries(value).map(([old, member]) => {
    const field = shape.object && Fields.of(shape.object).exactly(old);
    const name = field?.nowWritten === undefined ? old : field.name;
    return [name, underNewNames(member, innerShape(shape, {}, name))];
  });
  return Object.fromEntries(members);
}
