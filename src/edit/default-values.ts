// An edit inside an object or a list that only a schema's default gives has to write that whole value. This file finds
// the least of it that has to be written, so that the defaults of its fields do not end up in the source.
import { isSame } from "../repo/equality.js";
import { type Path, valueAt } from "../runtime/format/data/paths.js";
import type { Schema } from "../schema/schemas.js";
import { withValue } from "./paths.js";

/**
 * Returns `own` with the default that `path` leads into, less the fields that the schema would fill in again.
 * `finished` is `own` with all of its defaults.
 */
export function withDefaultAlong(schema: Schema, own: unknown, finished: unknown, path: Path): unknown {
  const depth = path.findIndex((_, i) => valueAt(own, path.slice(0, i + 1)) === undefined);
  const root = path.slice(0, depth + 1);
  const wanted = valueAt(finished, root);
  if (depth < 0 || typeof wanted !== "object" || wanted === null) return finished;
  let least = withValue(own, root, wanted);
  const prune = (outer: unknown, at: Path) => {
    if (typeof outer !== "object" || outer === null) return;
    for (const [name, member] of Object.entries(outer)) {
      const inner = [...at, Array.isArray(outer) ? Number(name) : name];
      const mustStay = Array.isArray(outer) || inner.every((step, i) => step === path[i]);
      const without = mustStay ? undefined : withValue(least, inner, undefined);
      if (without && isSame(valueAt(schema.check(without, true).value, root), wanted)) least = without;
      else prune(member, inner);
    }
  };
  prune(wanted, root);
  return least;
}
