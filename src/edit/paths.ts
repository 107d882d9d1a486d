// These functions check the path and the value of a command, and work out what an asset's value should be after it.
// They return copies, and never change their arguments.

import { count, quote } from "../diagnostics/phrases.js";
import { groupBy } from "../runtime/format/data/group-by.js";
import { isMembers, setMember } from "../runtime/format/data/members.js";
import { childOf, type Path, toPointer } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { EditError } from "./edit-error.js";

/** Checks a path against a value, and makes each step into a list a number. `-` is the index after the last item. */
export function typedPath(value: unknown, path: Path): Path {
  let inner = value;
  return path.map((step, depth) => {
    const where = toPointer(path.slice(0, depth)) || "the asset";
    if (inner instanceof Patch) throw new EditError(`${where} is an operator with nothing to act on yet; set it whole`);
    if (inner !== undefined && (typeof inner !== "object" || inner === null))
      throw new EditError(`${where} is ${quote(inner)}, which has no ${quote(step)} in it`);
    const isLast = depth === path.length - 1;
    const list = Array.isArray(inner) ? inner : inner === undefined && step === "-" ? [] : undefined;
    const typed = list ? checkedIndex(step === "-" ? list.length : step, list, where, isLast) : String(step);
    inner = childOf(inner, typed);
    return typed;
  });
}

export function checkedIndex(
  step: string | number,
  list: readonly unknown[],
  where: string,
  mayAppend = false,
): number {
  if (/^(0|[1-9]\d*)$/.test(String(step)) && Number(step) < list.length + Number(mayAppend)) return Number(step);
  throw new EditError(`${where} has ${count(list.length, "item")}, counted from 0, and none is ${step}`);
}

/**
 * Returns a copy of `outer` with `value` at the path, where undefined removes a member. An object or list that is
 * missing along the path is taken from `defaults`, or else starts empty.
 */
export function withValue(outer: unknown, [step, ...rest]: Path, value: unknown, defaults?: unknown): unknown {
  if (step === undefined) return value;
  const base = outer ?? defaults ?? (typeof step === "number" ? [] : {});
  const inner = withValue(childOf(base, step), rest, value, childOf(defaults, step));
  if (Array.isArray(base)) return base.toSpliced(Number(step), 1, inner);
  const copy = isMembers(base) ? { ...base } : {};
  if (inner === undefined) delete copy[step];
  else setMember(copy, String(step), inner);
  return copy;
}

export interface PathValue {
  readonly path: Path;
  readonly value: unknown;
}

/** Returns `outer` with many of its parts replaced. Unlike calls of `withValue`, it copies each container only once. */
export function withValues(outer: unknown, changes: readonly PathValue[], depth = 0): unknown {
  const byStep = groupBy(changes, ({ path }) => path[depth]);
  const whole = byStep.get(undefined)?.[0];
  if (whole) return whole.value;
  const changed = (inner: unknown, step: Path[number]) => {
    const within = byStep.get(step);
    return within ? withValues(inner, within, depth + 1) : inner;
  };
  if (Array.isArray(outer)) return outer.map(changed);
  return Object.fromEntries(Object.entries(outer as object).map(([name, member]) => [name, changed(member, name)]));
}

/** Returns a value as sources can hold it: typed arrays become lists, and what JSON cannot hold is refused. */
export function plainValue(value: unknown): unknown {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, plainValue);
  if (isMembers(value))
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, member]) => (member === undefined ? [] : [[name, plainValue(member)]])),
    );
  const isPlain = value === null || Number.isFinite(value) || ["string", "boolean", "bigint"].includes(typeof value);
  if (!isPlain) throw new EditError(`${String(value)} is no value that a source can hold`);
  return value;
}
