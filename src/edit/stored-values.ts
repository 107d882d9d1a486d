// Turns a command's value into what a file will read back. In INI and XML, a script's variable that the schema gives no
// type is read as text, and only the script says what that text means. In a table, an empty value can only be left out.

import type { Format } from "../formats/format.js";
import { isSame } from "../repo/equality.js";
import type { Source } from "../repo/setup.js";
import { isMembers, mapLeaves } from "../runtime/format/data/members.js";
import { type Path, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape, shapeAt } from "../schema/shape/walk.js";
import { withValue } from "./paths.js";

/** Returns `value` as it is stored at `path` in the record `whole`, whose shape is `root`. */
export function storedValue(format: Format, root: Shape, whole: unknown, path: Path, value: unknown): unknown {
  if (format.rules.isTyped) return value;
  const shapeAtDepth = (depth: number) => shapeAt(root, whole, path.slice(0, depth));
  const isInVariable = path.some((step, depth) => isUntypedVariable(shapeAtDepth(depth), step));
  return isInVariable ? asText(value) : withVariablesAsText(shapeAtDepth(path.length), value);
}

/**
 * Returns a record's value without those fields at or below `path` that the format cannot hold, and that the schema's
 * defaults give anyway. `resolve` adds what the record would inherit in their place.
 */
export function withoutUnwritableDefaults(
  format: Format,
  { options, type: { schema } }: Source,
  whole: unknown,
  path: Path,
  resolve: (own: unknown) => unknown = (own) => own,
): unknown {
  const finished = (own: unknown) => schema?.check(resolve(own), true).value ?? own;
  let rest = whole;
  const prune = (at: Path) => {
    const value = valueAt(rest, at);
    if (value instanceof Patch || !format.whyUnwritable?.(value, options)) return;
    const without = typeof at.at(-1) === "string" && withValue(rest, at, undefined);
    if (without && isSame(finished(without), finished(whole))) rest = without;
    else if (Array.isArray(value)) for (const index of value.keys()) prune([...at, index]);
    else if (isMembers(value)) for (const name of Object.keys(value)) prune([...at, name]);
  };
  prune(path);
  return rest;
}

function withVariablesAsText(shape: Shape, value: unknown): unknown {
  const stored = (member: unknown, step: Path[number]) =>
    isUntypedVariable(shape, step) ? asText(member) : withVariablesAsText(innerShape(shape, value, step), member);
  if (Array.isArray(value)) return value.map(stored);
  if (!isMembers(value) || value instanceof Patch) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, stored(member, name)]));
}

function isUntypedVariable(owner: Shape, step: Path[number]): boolean {
  return !!owner.keyword("x-variables-of") && innerShape(owner, {}, step).types.length === 0;
}

function asText(value: unknown): unknown {
  return mapLeaves(value, (leaf) => String(leaf ?? ""));
}
