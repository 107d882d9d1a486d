// Turns a command's value into what a file will read back. In INI and XML, a script's variable that the schema gives no
// type is read as text, and only the script says what that text means.

import type { Format } from "../formats/format.js";
import { isMembers, mapLeaves } from "../runtime/format/data/members.js";
import type { Path } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape, shapeAt } from "../schema/shape/walk.js";

/** Returns `value` as it is stored at `path` in the record `whole`, whose shape is `root`. */
export function storedValue(format: Format, root: Shape, whole: unknown, path: Path, value: unknown): unknown {
  if (format.rules.isTyped) return value;
  const shapeAtDepth = (depth: number) => shapeAt(root, whole, path.slice(0, depth));
  const isInVariable = path.some((step, depth) => isUntypedVariable(shapeAtDepth(depth), step));
  return isInVariable ? asText(value) : withVariablesAsText(shapeAtDepth(path.length), value);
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
