// Damages plain data, such as bytecode or a saved world, in one random place.
import fc from "fast-check";
import { throughJson } from "./scripts.js";

/**
 * Returns a copy of the value in which one number, text or boolean, chosen by `at`, is replaced by `put` or dropped.
 */
export function mangled(value, at, put) {
  const copy = throughJson(value);
  const leaves = [];
  const walk = (owner) => {
    for (const [name, member] of Object.entries(owner))
      typeof member === "object" && member ? walk(member) : leaves.push([owner, name]);
  };
  walk(copy);
  const [owner, name] = leaves[at % leaves.length];
  owner[name] = owner[name] === put ? "other" : put;
  return copy;
}

/** The last two arguments of `mangled`. */
export const damage = fc.tuple(
  fc.nat(),
  fc.oneof(fc.integer({ min: -2, max: 90 }), fc.constantFrom(undefined, 1e6, "Vec3")),
);
