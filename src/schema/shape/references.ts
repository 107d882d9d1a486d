// Describes a shape of which only some values are assets' keys, because the schema's branches disagree on `x-ref`.
import type { BranchReference } from "../../runtime/format/model.js";
import { referencedTypesOf } from "../node.js";
import type { Alternative } from "./alternatives.js";
import type { Shape } from "./shape.js";

/** Returns undefined if the branches agree: all values but null are keys of the same types, or none is a key. */
export function branchReferenceOf(shape: Shape): BranchReference | undefined {
  const targetsOf = ({ nodes }: Alternative) => referencedTypesOf(nodes);
  const alternatives = shape.alternatives.filter(({ types }) => String(types) !== "null");
  if (new Set(alternatives.map((each) => String(targetsOf(each)))).size < 2) return undefined;
  const listed = alternatives.flatMap((each) => (targetsOf(each).length === 0 && each.values) || []);
  return {
    types: [...new Set(alternatives.flatMap(targetsOf))],
    except: [...new Set(listed.filter((value) => typeof value !== "object").map(String))],
  };
}
