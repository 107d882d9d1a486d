// Which editor a value gets, by its type and its schema's attributes.

import { jsonTypeOf } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { Attributes } from "../../runtime/format/model.js";
import type { Handle, PropertyType } from "../../tree/handle.js";
import { isTuple, propertyTypeOf, variantFor } from "../../tree/types.js";

export type Widget =
  | "checkbox"
  | "menu"
  | "slider"
  | "number"
  | "text"
  | "lines"
  | "colour"
  | "reference"
  | "file"
  | "vector"
  | "method"
  | "list"
  | "object"
  | "any";

/** A wider range is no use on a slider. */
const WIDEST_SLIDER = 10_000;
const KINDS = { boolean: "boolean", string: "string", array: "list", object: "map", null: "any" } as const;

export interface Look {
  readonly widget: Widget;
  /** For a union or an untyped place, that of the value which is there. */
  readonly type: PropertyType;
  readonly attributes: Attributes;
}

export function hintOf(attributes: Attributes, name: string): unknown {
  return childOf(attributes["x-ui"], name);
}

export function lookOf(handle: Handle): Look {
  const { model, place, value } = handle;
  const variant = variantFor(model, place, value);
  const attributes = { ...variant?.attributes, ...handle.attributes };
  const json = handle.type.kind === "any" ? jsonTypeOf(value) : undefined;
  const type: PropertyType = variant
    ? propertyTypeOf(model, variant)
    : json === "number"
      ? { kind: "number", width: typeof value === "bigint" ? "int64" : "number" }
      : json
        ? { kind: KINDS[json] }
        : handle.type;
  return { type, attributes, widget: widgetOf(handle, type, attributes) };
}

function widgetOf(handle: Handle, type: PropertyType, attributes: Attributes): Widget {
  const hint = hintOf(attributes, "widget");
  if (attributes["x-method"] === true) return "method";
  if (attributes["x-ref"] !== undefined && ["string", "number"].includes(type.kind)) return "reference";
  if (type.kind === "enum" || Array.isArray(attributes.enum)) return "menu";
  switch (type.kind) {
    case "boolean":
      return "checkbox";
    case "number":
      return hint !== "number" && rangeOf(attributes, hint === "slider") ? "slider" : "number";
    case "string":
      if (attributes["x-file"] !== undefined) return "file";
      if ([hint, attributes.format].some((each) => each === "colour" || each === "color")) return "colour";
      return hint === "lines" || (typeof handle.value === "string" && /[\r\n]/.test(handle.value)) ? "lines" : "text";
    case "any":
      return "any";
    case "union":
      return type.tag === undefined && !handle.isMixed ? "any" : "object";
    default:
      return isVector(handle, type, attributes) ? "vector" : type.kind === "list" ? "list" : "object";
  }
}

export function rangeOf(attributes: Attributes, isWanted = true): [number, number] | undefined {
  const [low, high] = [
    attributes.minimum ?? attributes.exclusiveMinimum,
    attributes.maximum ?? attributes.exclusiveMaximum,
  ];
  if (typeof low !== "number" || typeof high !== "number" || high <= low) return undefined;
  return isWanted || high - low <= WIDEST_SLIDER ? [low, high] : undefined;
}

function isVector({ children, model, place }: Handle, { kind }: PropertyType, attributes: Attributes): boolean {
  if (children.length < 2 || children.length > 4) return false;
  if (!children.every((child) => child.type.kind === "number" || typeof child.value === "number")) return false;
  if (["vector", "position"].includes(hintOf(attributes, "widget") as string)) return true;
  if (kind === "list")
    return isTuple(model, place) || (attributes.minItems !== undefined && attributes.minItems === attributes.maxItems);
  return "xyzw".startsWith(children.map(({ name }) => name.toLowerCase()).join(""));
}

export function choicesOf({ type, attributes }: Look): readonly unknown[] {
  return type.kind === "enum" ? type.members : Array.isArray(attributes.enum) ? attributes.enum : [];
}

export function isWhole(type: PropertyType): boolean {
  return type.kind === "number" && !["number", "float"].includes(type.width);
}

/** Why it cannot be changed, if it cannot. */
export function lockOf({ isReadOnly, origin, attributes }: Handle): string | undefined {
  if (attributes.readOnly === true) return "The schema marks this read-only";
  if (!isReadOnly) return undefined;
  if (!origin?.isReadOnly) return "This is read-only";
  return `${origin.plugin ?? "A plugin"} makes this value as the file is read, so it can only be edited in the text`;
}
