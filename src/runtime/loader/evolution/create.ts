// A new value of a type.

import { isMembers } from "../../format/data/members.js";
import { isIntegerType } from "../../format/numbers.js";
import { convert, type Of, unlessMisfit } from "./convert.js";
import type { TypeInfo } from "./reflection.js";

/** `open` are the objects that it is inside, which a union must not choose again. */
export function unsetValue(type: TypeInfo, open: readonly unknown[] = []): unknown {
  // A default that its schema rejects is not applied at bake time either.
  const { default: given, enum: listed } = type.annotations;
  const usual = [given, Array.isArray(listed) ? listed[0] : undefined]
    .map((value) => (value === undefined ? undefined : unlessMisfit(() => convert(value, undefined, type))))
    .find((value) => value !== undefined);
  if (usual !== undefined) return usual;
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
      return type.items.slice(0, type.least).map((item) => unsetValue(item, open));
    case "number":
      return type.width.endsWith("64") ? BigInt(nearestToZero(type)) : nearestToZero(type);
    case "union": {
      const holds = (inner: TypeInfo) =>
        inner.kind === "object" &&
        inner.fields.some((field) => field.isAlways && "members" in field.type && field.type.members === type.members);
      const { type: chosen, tags } =
        type.members.find((member) => !holds(member.type)) ?? (type.members[0] as Of<"union">["members"][number]);
      const value = unsetValue(chosen, open);
      return tags && isMembers(value) ? { ...value, [type.tag as string]: tags[0] } : value;
    }
    case "object": {
      if (open.includes(type.fields)) return null;
      const always = type.fields.filter(({ isAlways }) => isAlways);
      return Object.fromEntries(always.map((field) => [field.name, unsetValue(field.type, [...open, type.fields])]));
    }
  }
}

function nearestToZero({ annotations, width }: Of<"number">): number {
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
