// Formats values as text for fields and cells, and parses what the user types. Ambiguous text is refused instead of
// guessed at.
import { isMembers } from "../../runtime/format/data/members.js";
import type { Handle, PropertyType } from "../../tree/handle.js";
import { childSlotTypes, propertyTypeOf, variantsOf } from "../../tree/types.js";
import { choicesOf, isInteger, widgetSpecOf } from "./widgets.js";

/** The result of parsing. A `value` of undefined means that the field was emptied. */
export type ParsedInput = { readonly value: unknown } | { readonly error: string };

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?$/i;
const BOOLEANS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);
/** Matches an item that can stand in a comma-separated list without quotes. */
const PLAIN_ITEM = /^[^\s,[{"]([^,\r\n]*[^\s,])?$/;

export function formatValue(value: unknown): string {
  if (value === undefined || typeof value !== "object" || value === null)
    return String(value === undefined ? "" : value);
  const items = isMembers(value) ? [] : Array.from(value as unknown[]);
  const isPlain = (item: unknown) => typeof item !== "object" && PLAIN_ITEM.test(String(item));
  return items.length > 0 && items.every(isPlain) ? items.join(", ") : formatJson(value);
}

/** Formats a value as JSON on one line. Unlike `JSON.stringify`, it takes bigints. */
export function formatJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(", ")}]`;
  if (!isMembers(value)) return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, member]) => `${JSON.stringify(name)}: ${formatJson(member)}`)
    .join(", ")}}`;
}

/** Parses text as a value for the handle's field. */
export function parseInput(text: string, handle: Handle): ParsedInput {
  const spec = widgetSpecOf(handle);
  const { type } = spec;
  const trimmed = text.trim();
  const takesManyTypes = handle.type.kind === "any" || handle.type.kind === "union";
  if (type.kind === "string") return { value: text };
  if (trimmed === "") return { value: undefined };
  if (trimmed === "null" && (takesManyTypes || handle.slotType.nullSlot !== undefined)) return { value: null };
  if (spec.widget === "menu") return parseChoice(trimmed, choicesOf(spec));
  if (/^[[{]/.test(trimmed)) return parseJson(trimmed);
  if (type.kind === "list") return parseList(trimmed, handle);
  if (type.kind === "object" || type.kind === "map") return { error: 'this is an object, written as {"name": value}' };
  const parsed = parseAs(trimmed, type);
  const takesText =
    handle.type.kind === "any"
      ? type.kind === "any"
      : variantsOf(handle.model, handle.slotType).some(({ json }) => json === "string");
  return "error" in parsed && takesText ? { value: text } : parsed;
}

export function parseAs(text: string, type: PropertyType): ParsedInput {
  if (type.kind === "string") return { value: text };
  if (type.kind === "enum") return parseChoice(text, type.members);
  if (type.kind === "number") return parseNumber(text, isInteger(type));
  if (type.kind === "boolean") {
    const value = BOOLEANS.get(text.toLowerCase());
    return value === undefined ? { error: `"${text}" is neither true nor false` } : { value };
  }
  // With no type to go by, text is taken as JSON only if that value formats back to the same text.
  const json = parseJson(text);
  return "value" in json && formatJson(json.value) === text ? json : { value: text };
}

function parseNumber(text: string, mustBeWhole: boolean): ParsedInput {
  if (!NUMBER.test(text))
    return { error: `"${text}" is not a number${/\d,\d/.test(text) ? "; write a point, and no commas" : ""}` };
  const [, digits] = /^([+-]?\d+)(\.0*)?$/.exec(text) ?? [];
  if (mustBeWhole && digits && !Number.isSafeInteger(Number(digits))) return { value: BigInt(digits) };
  const value = text.endsWith("%") ? Number((Number(text.slice(0, -1)) / 100).toPrecision(15)) : Number(text);
  if (!Number.isFinite(value)) return { error: `${text} is too large` };
  if (mustBeWhole && Math.abs(value) > Number.MAX_SAFE_INTEGER) return { error: `write ${text} with all its digits` };
  return mustBeWhole && (text.endsWith("%") || !Number.isInteger(value))
    ? { error: `${text} is not a whole number` }
    : { value };
}

function parseChoice(text: string, choices: readonly unknown[]): ParsedInput {
  const ignoringCase = choices.filter((choice) => String(choice).toLowerCase() === text.toLowerCase());
  const value =
    choices.find((choice) => String(choice) === text) ?? (ignoringCase.length === 1 ? ignoringCase[0] : undefined);
  return value === undefined ? { error: `"${text}" is not one of ${choices.slice(0, 12).join(", ")}` } : { value };
}

function parseList(text: string, { model, slotType, value: old }: Handle): ParsedInput {
  const texts = text.split(",").map((item) => item.trim());
  const itemTypes = childSlotTypes(model, slotType, texts);
  const wasText = Array.isArray(old) && old.length > 0 && old.every((item) => typeof item === "string");
  const items = texts.map((item, i) => {
    const type = propertyTypeOf(model, itemTypes[i]?.[1] ?? { type: "value" });
    return parseAs(item, wasText && ["any", "union"].includes(type.kind) ? { kind: "string" } : type);
  });
  return items.find((item) => "error" in item) ?? { value: items.map((item) => (item as { value: unknown }).value) };
}

function parseJson(text: string): ParsedInput {
  const keepBigIntegers = (_: string, value: unknown, { source = "" }: { source?: string } = {}) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  try {
    return { value: JSON.parse(text, keepBigIntegers) };
  } catch {
    return { error: "this is not whole JSON" };
  }
}
