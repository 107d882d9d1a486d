// Values as they are typed, and typed text as a value. Text that is not clearly one thing is refused.
import { isMembers } from "../../runtime/format/data/members.js";
import type { Handle, PropertyType } from "../../tree/handle.js";
import { innerPlaces, propertyTypeOf, variantsOf } from "../../tree/types.js";
import { choicesOf, isWhole, lookOf } from "./widgets.js";

/** A value of undefined is none at all. */
export type ParsedInput = { readonly value: unknown } | { readonly fault: string };

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?$/i;
const BOOLEANS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);
/** It needs no quotes in a list. */
const PLAIN_ITEM = /^[^\s,[{"]([^,\r\n]*[^\s,])?$/;

export function textOf(value: unknown): string {
  if (value === undefined || typeof value !== "object" || value === null)
    return String(value === undefined ? "" : value);
  const items = isMembers(value) ? [] : Array.from(value as unknown[]);
  const isPlain = (item: unknown) => typeof item !== "object" && PLAIN_ITEM.test(String(item));
  return items.length > 0 && items.every(isPlain) ? items.join(", ") : jsonOf(value);
}

export function jsonOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(", ")}]`;
  if (!isMembers(value)) return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, member]) => `${JSON.stringify(name)}: ${jsonOf(member)}`)
    .join(", ")}}`;
}

export function read(text: string, handle: Handle): ParsedInput {
  const look = lookOf(handle);
  const { type } = look;
  const bare = text.trim();
  const isOpen = handle.type.kind === "any" || handle.type.kind === "union";
  if (type.kind === "string") return { value: text };
  if (bare === "") return { value: undefined };
  if (bare === "null" && (isOpen || handle.place.nullSlot !== undefined)) return { value: null };
  if (look.widget === "menu") return readChoice(bare, choicesOf(look));
  if (/^[[{]/.test(bare)) return readJson(bare);
  if (type.kind === "list") return readList(bare, handle);
  if (type.kind === "object" || type.kind === "map") return { fault: 'this is an object, written as {"name": value}' };
  const reading = readAs(bare, type);
  const takesText =
    handle.type.kind === "any"
      ? type.kind === "any"
      : variantsOf(handle.model, handle.place).some(({ json }) => json === "string");
  return "fault" in reading && takesText ? { value: text } : reading;
}

export function readAs(text: string, type: PropertyType): ParsedInput {
  if (type.kind === "string") return { value: text };
  if (type.kind === "enum") return readChoice(text, type.members);
  if (type.kind === "number") return readNumber(text, isWhole(type));
  if (type.kind === "boolean") {
    const value = BOOLEANS.get(text.toLowerCase());
    return value === undefined ? { fault: `"${text}" is neither true nor false` } : { value };
  }
  // With no type to go by, only what prints back as it was typed is more than text.
  const json = readJson(text);
  return "value" in json && jsonOf(json.value) === text ? json : { value: text };
}

function readNumber(text: string, mustBeWhole: boolean): ParsedInput {
  if (!NUMBER.test(text))
    return { fault: `"${text}" is not a number${/\d,\d/.test(text) ? "; write a point, and no commas" : ""}` };
  const [, digits] = /^([+-]?\d+)(\.0*)?$/.exec(text) ?? [];
  if (mustBeWhole && digits && !Number.isSafeInteger(Number(digits))) return { value: BigInt(digits) };
  const value = text.endsWith("%") ? Number((Number(text.slice(0, -1)) / 100).toPrecision(15)) : Number(text);
  if (!Number.isFinite(value)) return { fault: `${text} is too large` };
  if (mustBeWhole && Math.abs(value) > Number.MAX_SAFE_INTEGER) return { fault: `write ${text} with all its digits` };
  return mustBeWhole && (text.endsWith("%") || !Number.isInteger(value))
    ? { fault: `${text} is not a whole number` }
    : { value };
}

function readChoice(text: string, choices: readonly unknown[]): ParsedInput {
  const alike = choices.filter((choice) => String(choice).toLowerCase() === text.toLowerCase());
  const value = choices.find((choice) => String(choice) === text) ?? (alike.length === 1 ? alike[0] : undefined);
  return value === undefined ? { fault: `"${text}" is not one of ${choices.slice(0, 12).join(", ")}` } : { value };
}

function readList(text: string, { model, place, value: old }: Handle): ParsedInput {
  const texts = text.split(",").map((item) => item.trim());
  const places = innerPlaces(model, place, texts);
  const wasText = Array.isArray(old) && old.length > 0 && old.every((item) => typeof item === "string");
  const items = texts.map((item, i) => {
    const type = propertyTypeOf(model, places[i]?.[1] ?? { type: "value" });
    return readAs(item, wasText && ["any", "union"].includes(type.kind) ? { kind: "string" } : type);
  });
  return items.find((item) => "fault" in item) ?? { value: items.map((item) => (item as { value: unknown }).value) };
}

function readJson(text: string): ParsedInput {
  const exactly = (_: string, value: unknown, { source = "" }: { source?: string } = {}) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  try {
    return { value: JSON.parse(text, exactly) };
  } catch {
    return { fault: "this is not whole JSON" };
  }
}
