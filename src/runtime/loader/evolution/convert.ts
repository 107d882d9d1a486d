// `convert` turns a value of an earlier version of a type into a value of the current version. It matches fields and
// members by their names and former names, and fills in defaults. A value that does not fit is never coerced: it throws
// a `TypeMismatchError`.

import { isMembers, jsonTypeOf, type Members, setMember } from "../../format/data/members.js";
import { childOf } from "../../format/data/paths.js";
import { TypeMismatchError } from "../../format/errors.js";
import { holdsNumber, TYPED_ARRAYS } from "../../format/numbers.js";
import { compileStoredPattern } from "../../format/patterns.js";
import { mergedInto, successorOf } from "./names.js";
import type { FieldInfo, TypeInfo, TypeInfoOf } from "./type-info.js";

/**
 * Returns a copy of `value` as a value of `to`. `from` is the type that the value was written with. Without it, the
 * value is taken to use the current names.
 */
export function convert(value: unknown, from: TypeInfo | undefined, to: TypeInfo): unknown {
  const earlier = variantOf(from, value);
  if (value === null && to.isNullable) return null;
  switch (to.kind) {
    case "any":
      return copyOf(value);
    case "boolean":
    case "string":
      return typeof value === to.kind ? value : throwMismatch(to.kind === "string" ? "text" : "true or false", value);
    case "number": {
      const is64Bit = to.width.endsWith("64");
      // The type model is JSON, so it stores a default as text if a JSON number would lose digits.
      const exact = is64Bit && !from && typeof value === "string" && /^-?\d{16,}$/.test(value) ? BigInt(value) : value;
      const number = typeof exact === "bigint" && Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
      if (!holdsNumber(to.width, number)) return throwMismatch(`a number that fits ${to.width}`, value);
      return is64Bit ? BigInt(number as number) : number;
    }
    case "enum":
      return memberNamed(value, earlier, to) ?? throwMismatch(`a member of ${to.name}`, value);
    case "list":
    case "tuple":
      return convertItems(value, earlier, to);
    case "object":
      return isMembers(value)
        ? convertObject(value, earlier, to)
        : to.isOpen
          ? copyOf(value)
          : throwMismatch("an object", value);
    case "union": {
      const member = laterVariant(value, earlier, to);
      const hasTag = to.tag !== undefined && childOf(value, to.tag) !== undefined;
      if (member) return convert(value, earlier, member);
      return to.isOpen && !hasTag
        ? copyOf(value)
        : throwMismatch(`a member of ${to.name}`, hasTag ? childOf(value, to.tag as string) : value);
    }
  }
}

function throwMismatch(expected: string, value: unknown): never {
  const shown =
    typeof value === "string"
      ? JSON.stringify(value)
      : Object(value) !== value
        ? String(value)
        : isMembers(value)
          ? "an object"
          : "a list";
  throw new TypeMismatchError(`${expected}, not ${shown}`);
}

/** Runs `work`, and adds `step` to the path of any mismatch that it throws. */
function atStep<T>(step: string | number, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof TypeMismatchError ? cause.inside(step) : cause;
  }
}

function copyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!isMembers(value)) return Array.from(value as unknown[], copyOf);
  return Object.fromEntries(entriesOf(value).map(([name, member]) => [name, atStep(name, () => copyOf(member))]));
}

/** Refuses a Map, a Set, a Date and the like, which have no properties of their own and would be saved as `{}`. */
function entriesOf(value: Members): [string, unknown][] {
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "Object") throw new TypeMismatchError(`plain data, not ${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`);
  return Object.entries(value);
}

function isOfKind(value: unknown, { kind }: TypeInfo): boolean {
  return jsonTypeOf(value) === (kind === "enum" ? "string" : kind === "list" || kind === "tuple" ? "array" : kind);
}

/** Returns the member of a union that the value belongs to. Any other type is returned as it is. */
export function variantOf(type: TypeInfo | undefined, value: unknown): TypeInfo | undefined {
  if (type?.kind !== "union") return type;
  const { tag = "", members } = type;
  return members.find(({ type, tags }) =>
    tags ? tags.some((each) => each === childOf(value, tag)) : isOfKind(value, type),
  )?.type;
}

/** Returns the type of the field or item `step` of `value`, whose own type is `outer`. */
export function innerType(outer: TypeInfo | undefined, value: unknown, step: string | number): TypeInfo | undefined {
  const type = variantOf(outer, value);
  return type?.kind === "object"
    ? (type.fields.find(({ name }) => name === step)?.type ?? restOf(type, String(step)))
    : itemAt(type, Number(step));
}

/** Returns the current name of the enum member that `value` named in the earlier type `from`. */
export function memberNamed(value: unknown, from: TypeInfo | undefined, to: TypeInfoOf<"enum">): string | undefined {
  if (typeof value !== "string") return undefined;
  if (from?.kind === "enum")
    return (successorOf(value, from.members, to.members) ?? mergedInto(value, from.members, to.members))?.name;
  return (successorOf(value, undefined, to.members) ?? (from && to.members.find(({ was }) => was?.includes(value))))
    ?.name;
}

/** Returns the member of the current union `to` that a value of the earlier type `from` belongs to. */
export function laterVariant(
  value: unknown,
  from: TypeInfo | undefined,
  to: TypeInfoOf<"union">,
): TypeInfo | undefined {
  return to.members.find(({ type, tags }) =>
    tags ? isVariant(value, from, type, to.tag as string, tags) : isOfKind(value, type),
  )?.type;
}

/** Whether the value's tag is one of `tags`. Both the tag field and its enum member may have been renamed. */
function isVariant(
  value: unknown,
  from: TypeInfo | undefined,
  variant: TypeInfo,
  tag: string,
  tags: readonly unknown[],
): boolean {
  if (!isMembers(value) || variant.kind !== "object") return false;
  const earlier = from?.kind === "object" ? from.fields : undefined;
  const name = Object.keys(value).find((each) => successorOf(each, earlier, variant.fields)?.name === tag) ?? tag;
  const type = variant.fields.find((field) => field.name === tag)?.type;
  const written = childOf(value, name);
  return tags.includes(
    type?.kind === "enum" ? memberNamed(written, earlier?.find((field) => field.name === name)?.type, type) : written,
  );
}

function itemAt(type: TypeInfo | undefined, index: number): TypeInfo | undefined {
  return type?.kind === "list" ? type.item : type?.kind === "tuple" ? (type.items[index] ?? type.rest) : undefined;
}

function convertItems(value: unknown, from: TypeInfo | undefined, to: TypeInfoOf<"list" | "tuple">): unknown {
  if (jsonTypeOf(value) !== "array") return throwMismatch("a list", value);
  const items = Array.from(value as unknown[], (item, i) => {
    const type = itemAt(to, i);
    if (!type) throw new TypeMismatchError(`at most ${i} items`);
    return atStep(i, () => convert(item, itemAt(from, i), type));
  });
  if (to.kind === "tuple" && items.length < to.least) throw new TypeMismatchError(`at least ${to.least} items`);
  if (to.kind !== "list" || !to.isPacked || to.item.kind !== "number") return items;
  return new TYPED_ARRAYS[to.item.width as "number"](items as number[]);
}

function restOf({ rest, restPatterns }: TypeInfoOf<"object">, name: string): TypeInfo | undefined {
  return !restPatterns || restPatterns.some((pattern) => compileStoredPattern(pattern).test(name)) ? rest : undefined;
}

/** Returns the result of `work`, or undefined if it throws a `TypeMismatchError`. */
export function unlessMismatch(work: () => unknown): unknown {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof TypeMismatchError) return undefined;
    throw cause;
  }
}

function convertObject(value: Members, from: TypeInfo | undefined, to: TypeInfoOf<"object">): Members {
  const earlier = from?.kind === "object" ? from : undefined;
  const declared = new Map<FieldInfo, unknown>();
  const others: [string, unknown][] = [];
  for (const [name, member] of entriesOf(value)) {
    if (member === undefined) continue;
    const oldField = earlier?.fields.find((field) => field.name === name);
    const successor = successorOf(name, earlier?.fields, to.fields);
    const field = successor ?? mergedInto(name, earlier?.fields, to.fields);
    // When two fields have been merged, the value of the surviving field wins.
    if (field && !successor && declared.has(field)) continue;
    // A field that the schema has dropped is discarded. With no earlier type, an unknown field is the caller's mistake.
    if (!field && !to.rest && !from) throw new TypeMismatchError(`no such field in ${to.name}`).inside(name);
    if (!field && (!to.rest || (oldField && !to.isMap))) continue;
    const type = field?.type ?? restOf(to, name);
    const typed = () =>
      type ? convert(member, oldField?.type ?? (earlier && restOf(earlier, name)), type) : copyOf(member);
    const converted = field?.isLoose ? (unlessMismatch(typed) ?? copyOf(member)) : atStep(field?.name ?? name, typed);
    if (field) declared.set(field, converted);
    else if (!to.fields.some((each) => each.name === name)) others.push([name, converted]);
  }
  const object: Members = {};
  for (const field of to.fields) {
    const member =
      declared.has(field) || !field.isAlways ? declared.get(field) : atStep(field.name, () => defaultOf(field.type));
    if (member !== undefined) setMember(object, field.name, member);
  }
  for (const [name, member] of others) setMember(object, name, member);
  return object;
}

function defaultOf(type: TypeInfo): unknown {
  const { default: value } = type.annotations;
  if (value === undefined) throw new TypeMismatchError("a value, since the field is required and has no default");
  return convert(value, undefined, type);
}
