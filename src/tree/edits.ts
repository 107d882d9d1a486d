// These functions apply edit commands to plain values, which have no sources and inherit nothing.
import { isMembers, setMember } from "../runtime/format/data/members.js";
import { childOf, describePath, type Path, valueAt } from "../runtime/format/data/paths.js";
import type { ValueCommand } from "./commands.js";

/** A new value for one path. A value of undefined removes the member. */
export interface Assignment {
  readonly path: Path;
  readonly value: unknown;
}

/** Expresses any edit as one assignment. Throws a `RangeError` if an edit of a list finds no such list or item. */
export function assignmentOf(whole: unknown, command: ValueCommand): Assignment {
  const { path } = command;
  const owner = valueAt(whole, path.slice(0, -1));
  // Setting the index "-", as in a JSON pointer, or the index just past the end, appends an item.
  if (command.op === "set" && Array.isArray(owner) && ["-", String(owner.length)].includes(String(path.at(-1))))
    return { path: path.slice(0, -1), value: [...owner, command.value] };
  if (command.op === "set" || command.op === "call") return { path, value: command.value };
  if (command.op === "unset" || command.op === "revert") {
    if (!Array.isArray(valueAt(whole, path.slice(0, -1)))) return { path, value: undefined };
    return assignmentOf(whole, { id: command.id, op: "remove", path: path.slice(0, -1), index: Number(path.at(-1)) });
  }
  const list = valueAt(whole, path) ?? [];
  if (!Array.isArray(list)) throw new RangeError(`${describePath(path)} is no list`);
  const checked = (index: number, count = list.length) => {
    if (Number.isInteger(index) && index >= 0 && index < count) return index;
    throw new RangeError(`${describePath(path)} has no item ${index}`);
  };
  if (command.op === "insert")
    return { path, value: list.toSpliced(checked(command.index, list.length + 1), 0, command.value) };
  const rest = list.toSpliced(checked(command.index), 1);
  return { path, value: command.op === "move" ? rest.toSpliced(checked(command.to), 0, list[command.index]) : rest };
}

/** Returns a copy of `whole` with the assignment made. Objects that are missing along the path are created. */
export function withAssignment(whole: unknown, { path, value }: Assignment): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const inner = withAssignment(childOf(whole, step), { path: rest, value });
  if (Array.isArray(whole)) {
    if (childOf(whole, step) === undefined) throw new RangeError(`the list has no item ${step}`);
    return whole.with(Number(step), inner);
  }
  const copy = isMembers(whole) ? { ...whole } : {};
  if (inner === undefined) Reflect.deleteProperty(copy, step);
  else setMember(copy, String(step), inner);
  return copy;
}
