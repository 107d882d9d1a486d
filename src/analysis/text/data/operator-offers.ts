// Lists the operators that a record can use on a field, in no format's syntax.
import type { Operator } from "../../../formats/document.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import type { Path } from "../../../runtime/format/data/paths.js";
import type { Shape } from "../../../schema/shape/shape.js";
import type { BoundText } from "./bound-text.js";
import type { DataOffer } from "./offers.js";

const OPERATOR_HELP: Readonly<Record<Operator, string>> = {
  add: "Adds to the inherited number, or appends to the inherited list.",
  mul: "Multiplies the inherited number.",
  remove: "Removes items from the inherited list.",
  unset: "Drops the inherited value.",
  replace: "Replaces the inherited value whole, and does not merge with it.",
};

/** Returns the operators that can act on a field. The shape decides only where the inherited value is not known. */
export function operatorOffers(
  bound: BoundText,
  shape: Shape,
  path: Path | undefined,
): (DataOffer & { value: Operator })[] {
  const inherited = path && bound.inheritedAt(path);
  if (inherited === undefined && !bound.ancestry.isOpen) return [];
  const is = (test: (value: unknown) => boolean, byShape: unknown) =>
    inherited === undefined ? byShape : test(inherited);
  const isNumber = is((value) => typeof value === "number" || typeof value === "bigint", shape.number);
  const isList = is(Array.isArray, shape.list);
  const fits = {
    add: isNumber || isList,
    mul: isNumber,
    remove: isList,
    unset: true,
    replace: isList || is(isMembers, shape.object),
  };
  return (Object.keys(fits) as Operator[]).flatMap((value) =>
    fits[value] ? { value, kind: "keyword", help: OPERATOR_HELP[value] } : [],
  );
}
