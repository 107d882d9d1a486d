// These functions work out a draft's value from the part that the user has set. What is written adds only the required
// fields that nothing else supplies. What is shown also has the inherited values and the defaults.
import { isMembers, type Members, setMember } from "../runtime/format/data/members.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { childOf, type Path, toPointer } from "../runtime/format/data/paths.js";
import type { Model } from "../runtime/format/model.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import { areEqual } from "./handle.js";
import type { ObjectState } from "./provider.js";
import { childSlotTypes, type SlotType, variantFor, variantsOf } from "./types.js";

/** Returns the model with one asset type, `Draft`, whose values have the given type. */
export function modelFor({ definitions }: Model, slotType: SlotType): Model {
  return {
    types: [{ name: "Draft", entry: definitions.length }],
    definitions: [...definitions, { kind: "entry", name: "Draft", value: { ...slotType, slot: 1 } }],
  };
}

/** Returns the type's default, or else the emptiest value that has every field that it must have. */
export function blankOf(model: Model, slotType: SlotType): unknown {
  return withPlainLists(reflect(modelFor(model, slotType)).Draft?.create());
}

function withPlainLists(value: unknown): unknown {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, withPlainLists);
  if (!isMembers(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, withPlainLists(member)]));
}

/** In the model of the sources, a field is `always` there only if the schema requires it. */
function isRequired(slotType: SlotType): boolean {
  return "always" in slotType && !!slotType.always;
}

function hasOptionalDefault(slotType: SlotType): boolean {
  return !isRequired(slotType) && slotType.attributes?.default !== undefined;
}

/** Returns a copy of a list or an object with each child replaced. A child that becomes undefined is left out. */
function mapChildren(
  model: Model,
  slotType: SlotType,
  value: Members | unknown[],
  map: (step: string | number, childType: SlotType) => unknown,
): unknown {
  const types = new Map(childSlotTypes(model, slotType, value));
  if (Array.isArray(value)) return Array.from(types, ([index, itemType]) => map(index, itemType));
  const copy: Members = {};
  for (const [name, memberType] of types) {
    const member = map(name, memberType);
    if (member !== undefined) setMember(copy, String(name), member);
  }
  return copy;
}

/** Takes out, at any depth, the fields that only repeat their defaults. */
export function withoutDefaults(model: Model, slotType: SlotType, value: unknown): unknown {
  if (!isMembers(value) && !Array.isArray(value)) return value;
  return mapChildren(model, slotType, value, (step, childType) => {
    const child = childOf(value, step);
    const mayBeDefault = typeof step === "string" && child !== undefined && hasOptionalDefault(childType);
    return mayBeDefault && areEqual(child, blankOf(model, childType))
      ? undefined
      : withoutDefaults(model, childType, child);
  });
}

/** Adds a blank for each required field that is neither in `own` nor inherited. A list's items inherit nothing. */
export function withRequired(model: Model, slotType: SlotType, own: unknown, inherited?: unknown): unknown {
  if (Array.isArray(own))
    return mapChildren(model, slotType, own, (index, itemType) => withRequired(model, itemType, childOf(own, index)));
  if (!isMembers(own)) return own;
  const merged = { ...(isMembers(inherited) ? inherited : {}), ...own };
  const lacksVariant = variantsOf(model, slotType).length > 0 && !variantFor(model, slotType, merged);
  const blank = lacksVariant ? blankOf(model, slotType) : undefined;
  const given = isMembers(blank) ? { ...blank, ...own } : own;
  return mapChildren(model, slotType, { ...merged, ...given }, (name, memberType) => {
    const [member, theirs] = [childOf(given, name), childOf(inherited, name)];
    if (member === undefined && theirs === undefined)
      return isRequired(memberType) ? blankOf(model, memberType) : undefined;
    if (!isMembers(theirs)) return withRequired(model, memberType, member);
    // A template may give only a part of an object. An object that adds nothing to the inherited one is left out.
    const rest = withRequired(model, memberType, member === undefined ? {} : member, theirs);
    return areEqual(rest, {}) ? undefined : rest;
  });
}

/** Returns the value that the asset would have, with the origin of each part that is not written. */
export function shownState(model: Model, slotType: SlotType, written: unknown, inherited: unknown): ObjectState {
  const origins: Record<string, Origin> = {};
  // `filled` has the enclosing fields that got their defaults, since a default that holds itself would never end.
  const show = (type: SlotType, own: unknown, theirs: unknown, path: Path, filled: SlotType[], outer?: Origin) => {
    const mayFill = path.length > 0 && hasOptionalDefault(type) && !filled.includes(type);
    const isDefault = own === undefined && theirs === undefined && mayFill;
    const value = own !== undefined ? own : isDefault ? blankOf(model, type) : theirs;
    if (value === undefined) return value;
    const origin: Origin | undefined = own !== undefined ? outer : { kind: isDefault ? "default" : "inherited" };
    if (origin) origins[toPointer(path)] = origin;
    if (!isMembers(value) && !Array.isArray(value)) return value;
    const base = isMembers(value) && isMembers(theirs) ? theirs : undefined;
    const inner = isDefault ? [...filled, type] : filled;
    return mapChildren(model, type, base ? { ...base, ...value } : value, (step, childType): unknown =>
      show(childType, childOf(value, step), childOf(base, step), [...path, step], inner, origin),
    );
  };
  return { value: show(slotType, written, inherited, [], []), origins };
}
