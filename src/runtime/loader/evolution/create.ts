// `createValue` makes a new value of a type. Games reach it as `TypeInfo.create`.

import { isMembers } from "../../format/data/members.js";
import { isIntegerType } from "../../format/numbers.js";
import { convert, unlessMismatch } from "./convert.js";
import type { TypeInfo, TypeInfoOf } from "./type-info.js";

/**
 * `enclosing` has the field lists of the objects being created around this value. An object that must contain itself
 * gets null there, which ends the recursion.
 */
export function createValue(type: TypeInfo, enclosing: readonly unknown[] = []): unknown {
  // A default that does not fit its own type is skipped, as it is at bake time.
  const { default: given, enum: listed } = type.annotations;
  const preferred = [given, Array.isArray(listed) ? listed[0] : undefined]
    .map((value) => (value === undefined ? undefined : unlessMismatch(() => convert(value, undefined, type))))
    .find((value) => value !== undefined);
  if (preferred !== undefined) return preferred;
  switch (type.kind) {
    case "any":
      return null;
    case "boolean":
      return false;
    case "string":
      return "";
    case "enum":
      return type.members[0]?.name;
    case "list":
      return convert([], undefined, type);
    case "tuple":
      return type.items.slice(0, type.least).map((item) => createValue(item, enclosing));
    case "number":
      return type.width.endsWith("64") ? BigInt(nearestToZero(type)) : nearestToZero(type);
    case "union": {
      const containsThisUnion = (inner: TypeInfo) =>
        inner.kind === "object" &&
        inner.fields.some((field) => field.isAlways && "members" in field.type && field.type.members === type.members);
      const { type: chosen, tags } =
        type.members.find((member) => !containsThisUnion(member.type)) ??
        (type.members[0] as TypeInfoOf<"union">["members"][number]);
      const value = createValue(chosen, enclosing);
      return tags && isMembers(value) ? { ...value, [type.tag as string]: tags[0] } : value;
    }
    case "object": {
      if (enclosing.includes(type.fields)) return null;
      const always = type.fields.filter(({ isAlways }) => isAlways);
      return Object.fromEntries(
        always.map((field) => [field.name, createValue(field.type, [...enclosing, type.fields])]),
      );
    }
  }
}

/** Returns a number near zero that is within the schema's range and obeys its `multipleOf`. */
function nearestToZero({ annotations, width }: TypeInfoOf<"number">): number {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = annotations;
  const bounds = (...each: unknown[]) => each.filter((bound) => typeof bound === "number");
  const low = Math.max(...bounds(minimum, exclusiveMinimum));
  const high = Math.min(...bounds(maximum, exclusiveMaximum));
  const nearest = Math.min(Math.max(0, low), high);
  const step = Number(multipleOf ?? 1);
  const stepped = [0, 1, -1].map((by) => (Math.trunc(nearest / step) + by) * step);
  const choices = multipleOf || isIntegerType(width) ? stepped : [nearest, ...stepped, (low + high) / 2];
  const fits = (each: number) => each >= low && each <= high && each !== exclusiveMinimum && each !== exclusiveMaximum;
  return choices.find(fits) ?? Math.trunc(nearest);
}
