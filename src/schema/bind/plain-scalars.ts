// Reads a plain scalar: a value without quotes, in a format whose other values have their types from the syntax. The
// field's shape says what it is. Where the shape allows several types or any, the format's own reading decides.
import type { LiteralNode, TextNode } from "../../formats/document.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { INVALID } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { readBoolean, readNumber } from "./text.js";

/** `007` is a name more often than a number, and YAML's versions disagree on which number `010` is. */
const HAS_LEADING_ZERO = /^[+-]?0\d/;

/** Returns the literal's value: undefined if it is empty, and `INVALID` if it should be a number or a boolean. */
export function readLiteral({ plain: text, value }: Pick<LiteralNode, "plain" | "value">, shape: Shape): unknown {
  if (text === undefined || shape.isOpen || shape.types.length === 0) return value;
  if (value === null && shape.nullable) return null;
  if (shape.members && shape.hasMember(text)) return text;
  const takesText = shape.has("string") && !shape.members;
  if (takesText) return fitsBesideText(value, text, shape) ? value : text;
  if (text === "") return shape.list ? [] : undefined;
  const { number } = shape;
  if (number && (typeof value === "number" || typeof value === "bigint")) return value;
  const read =
    (number && readNumber(text, !isIntegerType(number))) ?? (shape.has("boolean") ? readBoolean(text) : undefined);
  if (read !== undefined) return read;
  if (shape.members) return text;
  return typeof value === "string" && (number || shape.has("boolean")) ? INVALID : value;
}

/** Tells whether a field that allows any string takes the format's number or boolean, and loses nothing. */
function fitsBesideText(value: LiteralNode["value"], text: string, shape: Shape): boolean {
  if (typeof value === "boolean") return shape.has("boolean");
  if (!shape.number || value === null || typeof value === "string" || HAS_LEADING_ZERO.test(text)) return false;
  if (typeof value === "bigint") return shape.number.endsWith("64");
  return isIntegerType(shape.number) ? /^[^.]*$/.test(text) && Number.isSafeInteger(value) : Number.isFinite(value);
}

/** Tells whether the literal is a list's items with the schema's `x-split` between them. */
export function isSplit({ plain, value }: LiteralNode, shape: Shape): boolean {
  return !!plain && value !== null && !!shape.separator && !!shape.list;
}

export function asTextNode({ source, start, end, plain = "", copyId, aliasAt }: LiteralNode): TextNode {
  return { kind: "text", source, start, end, text: plain, syntax: "item", copyId, aliasAt };
}
