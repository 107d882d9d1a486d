// Chooses the widget for a value, from its type and its schema's attributes. editors.tsx has the component of each
// widget.

import { jsonTypeOf } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import type { Attributes } from "../../runtime/format/model.js";
import { type Handle, handleAt, type PropertyType } from "../../tree/handle.js";
import { isTuple, propertyTypeOf, variantFor } from "../../tree/types.js";

export type BuiltInWidget =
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

/** The widest range that gets a slider without asking for one. A wider slider is too coarse to use. */
const WIDEST_SLIDER = 10_000;
const KINDS = { boolean: "boolean", string: "string", array: "list", object: "map", null: "any" } as const;

/** The widget that a value gets, with the type and the attributes that it was chosen by. */
export interface WidgetSpec {
  readonly widget: BuiltInWidget;
  /** The value's type. For a union or an untyped field, this is the type of the current value. */
  readonly type: PropertyType;
  readonly attributes: Attributes;
}

/** Returns a member of the schema's `x-ui`. */
export function hintOf(attributes: Attributes, name: string): unknown {
  return childOf(attributes["x-ui"], name);
}

export function widgetSpecOf(handle: Handle): WidgetSpec {
  const { model, slotType, value } = handle;
  const variant = variantFor(model, slotType, value);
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

function widgetOf(handle: Handle, type: PropertyType, attributes: Attributes): BuiltInWidget {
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

/** Returns the schema's minimum and maximum, if it has both. A very wide range is returned only with `allowsWide`. */
export function rangeOf(attributes: Attributes, allowsWide = true): [number, number] | undefined {
  const [low, high] = [
    attributes.minimum ?? attributes.exclusiveMinimum,
    attributes.maximum ?? attributes.exclusiveMaximum,
  ];
  if (typeof low !== "number" || typeof high !== "number" || high <= low) return undefined;
  return allowsWide || high - low <= WIDEST_SLIDER ? [low, high] : undefined;
}

function isVector({ children, model, slotType }: Handle, { kind }: PropertyType, attributes: Attributes): boolean {
  if (children.length < 2 || children.length > 4) return false;
  if (!children.every((child) => child.type.kind === "number" || typeof child.value === "number")) return false;
  if (["vector", "position"].includes(hintOf(attributes, "widget") as string)) return true;
  if (kind === "list")
    return (
      isTuple(model, slotType) || (attributes.minItems !== undefined && attributes.minItems === attributes.maxItems)
    );
  return "xyzw".startsWith(children.map(({ name }) => name.toLowerCase()).join(""));
}

export function choicesOf({ type, attributes }: WidgetSpec): readonly unknown[] {
  return type.kind === "enum" ? type.members : Array.isArray(attributes.enum) ? attributes.enum : [];
}

export function isInteger(type: PropertyType): boolean {
  return type.kind === "number" && !["number", "float"].includes(type.width);
}

/** Returns the reason why a value cannot be edited, or undefined if it can. */
export function readOnlyReasonOf({ isReadOnly, origin, attributes }: Handle): string | undefined {
  if (attributes.readOnly === true) return "The schema marks this read-only";
  if (!isReadOnly) return undefined;
  if (!origin?.isReadOnly) return "This is read-only";
  return `${origin.plugin ?? "A plugin"} makes this value as the file is read, so it can only be edited in the text`;
}

/** Like `readOnlyReasonOf`, for a value that is shown without the rows around it, any of which the schema may lock. */
export function readOnlyReasonAt(asset: Handle, path: Path): string | undefined {
  const along = [...path.keys(), path.length].map((depth) => handleAt(asset, path.slice(0, depth)));
  const deciding = along.find((handle) => handle?.attributes.readOnly === true) ?? along.at(-1);
  return deciding && readOnlyReasonOf(deciding);
}
