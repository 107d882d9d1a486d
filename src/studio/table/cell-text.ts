// Converts between a cell's text and its asset: the value to copy from a cell, and the commands that put text into one.
import { splitAddress } from "../../runtime/format/data/address.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { Command } from "../../tree/commands.js";
import { areEqual, type Handle, handleAt } from "../../tree/handle.js";
import { formatJson, formatValue, type ParsedInput, parseAs, parseInput } from "../grid/text.js";
import { readOnlyReasonOf } from "../grid/widgets.js";
import { type FieldColumn, KEY_COLUMN } from "./columns.js";

export function valueToCopy(asset: Handle, { name, path }: FieldColumn): unknown {
  if (name === KEY_COLUMN.name) return splitAddress(asset.name).key;
  const value = valueAt(asset.value, path);
  return needsQuotes(value, handleAt(asset, path)) ? formatJson(value) : value;
}

/**
 * Returns the commands that put `text` into a cell, or a string with the reason why it cannot be put there. A cell that
 * would stay as it is gets no command, so that an inherited value stays inherited.
 */
export function commandsFor(
  asset: Handle,
  { path }: FieldColumn,
  text: string,
  isClearing = false,
): Command[] | string {
  const handle = handleAt(asset, path);
  if (asset.value === undefined) return text === "" && !isClearing ? [] : "the asset has errors";
  if (isSameText(formatValue(handle?.value), text) && !isClearing) return [];
  const holder = handle ?? handleAt(asset, path.slice(0, -1));
  if (!holder) return text === "" ? [] : "the asset has no such place";
  const parsed = parseCell(text, handle);
  if ("error" in parsed) return parsed.error;
  if (areEqual(parsed.value, handle?.value)) return [];
  if (parsed.value === undefined && handle?.origin?.kind !== "own") return [];
  const edit = parsed.value === undefined ? ({ op: "revert" } as const) : ({ op: "set", value: parsed.value } as const);
  return (handle && readOnlyReasonOf(handle)) ?? [{ ...edit, id: asset.name, path }];
}

function parseCell(text: string, handle: Handle | undefined): ParsedInput {
  if (text === "") return { value: undefined };
  const literal = parseAs(text, { kind: "any" });
  const value = "value" in literal ? literal.value : undefined;
  const isLiteral = value === null ? takesMoreThanText(handle) : needsQuotes(value, handle);
  return isLiteral || !handle ? literal : parseInput(text, handle);
}

function takesMoreThanText(handle: Handle | undefined): boolean {
  return !handle || ["any", "union"].includes(handle.type.kind) || handle.slotType.nullSlot !== undefined;
}

/** Tells whether a string, such as "12" or "null", would be taken for another type if it were pasted without quotes. */
function needsQuotes(value: unknown, handle: Handle | undefined): boolean {
  if (typeof value !== "string" || !takesMoreThanText(handle)) return false;
  return handle?.type.kind === "string" ? value === "null" : !areEqual(parseAs(value, { kind: "any" }), { value });
}

/** Text fields and clipboards rewrite line breaks, so their kind does not count as a change. */
function isSameText(a: string, b: string): boolean {
  return a.replace(/\r\n?/g, "\n") === b.replace(/\r\n?/g, "\n");
}
