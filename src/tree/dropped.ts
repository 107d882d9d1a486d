// A member that an object drops with `unset` has an origin but no value. It still needs a handle, so that a tool can
// show it and bring it back.
import { isMembers } from "../runtime/format/data/members.js";
import { fromPointer, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import type { ObjectState } from "./provider.js";

/** For each state, the names of the dropped members, by the JSON pointer of the value that would hold them. */
const droppedNames = new WeakMap<ObjectState, Map<string, string[]>>();

/** Returns the value at the path, with `undefined` under the name of each member that is dropped from it. */
export function withDroppedMembers(state: ObjectState | undefined, path: Path): unknown {
  const value = valueAt(state?.value, path);
  const names = state && (value === undefined || isMembers(value)) && droppedIn(state).get(toPointer(path));
  return names
    ? { ...Object(value), ...Object.fromEntries(names.map((name) => [name, valueAt(value, [name])])) }
    : value;
}

function droppedIn(state: ObjectState): Map<string, string[]> {
  const known = droppedNames.get(state);
  if (known) return known;
  const names = new Map<string, string[]>();
  for (const [pointer, { operator }] of Object.entries(state.origins)) {
    if (operator !== "unset") continue;
    const path = fromPointer(pointer);
    const owner = toPointer(path.slice(0, -1));
    names.set(owner, [...(names.get(owner) ?? []), String(path.at(-1))]);
  }
  droppedNames.set(state, names);
  return names;
}
