// Reads untyped text as a number, a boolean, an enum's member or a string, as the field's shape decides, and explains
// text that is none of them.

import { type Diagnostic, error, type Hint } from "../../diagnostics/diagnostic.js";
import { either, quote } from "../../diagnostics/phrases.js";
import { readDecimal, toDecimal } from "../../formats/decimal.js";
import type { TextNode } from "../../formats/document.js";
import type { Names } from "../../runtime/format/data/name-index.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { describeTypes, INVALID } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { beforeComment, findComment } from "./comments.js";
import { decimalHint, withDecimalPoint } from "./local-numbers.js";

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const SHORT_NUMBER = /^-?\d{1,15}(?:\.\d+)?$/;
const HEXADECIMAL = /^([+-]?)(0x[\da-f]+)$/i;
const BOOLEANS = new Map(
  Object.entries({ true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false }),
);

export function readBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text) ?? BOOLEANS.get(text.toLowerCase());
}

export function readNumber(text: string, allowsPercent: boolean): number | bigint | undefined {
  if (DECIMAL.test(text)) return readDecimal(text);
  const [, sign, digits] = HEXADECIMAL.exec(text) ?? [];
  if (digits) return readDecimal(`${sign}${BigInt(digits)}`);
  const share = text.slice(0, -1).trimEnd();
  if (!allowsPercent || !text.endsWith("%") || !DECIMAL.test(share)) return undefined;
  const decimal = toDecimal(share);
  return Number(`${decimal.digits}e${decimal.exponent - 2}`);
}

/** Returns the text's value: undefined if the text is empty, and `INVALID` if it fits none of the shape's types. */
export function readText(node: TextNode, shape: Shape): unknown {
  const { text } = node;
  const { types, members, number } = shape;
  // Most numbers are short and bare, so they need no search for a percentage or a local decimal mark.
  const isShort = number && types.length === 1 && !node.numbers && SHORT_NUMBER.test(text);
  // A source may declare any comment marker, even one that a number could hold.
  if (isShort && !findComment(text, node.commentMarkers)) return Number(text);
  if (types.length === 0) return shape.nullable && !shape.isAny && text === "null" ? null : text;
  if (!members && shape.has("string")) return types.length === 1 || node.quoted ? text : (asTyped(node, shape) ?? text);
  const member = members && (shape.hasMember(text) ? text : onlyMatch(text.trim(), members));
  if (member !== undefined) return member;

  const bare = beforeComment(node, shape).trim();
  if (bare === "" && (!members || text.trim() === "")) return undefined;
  const value = (number && numberIn(node, bare, shape)) ?? (shape.has("boolean") ? readBoolean(bare) : undefined);
  if (value !== undefined) return value;
  if (shape.nullable && bare === "null") return null;
  return members || shape.isOpen ? text : INVALID;
}

function numberIn({ numbers }: TextNode, text: string, shape: Shape): number | bigint | undefined {
  const isInteger = isIntegerType(shape.number);
  // Where a list is allowed too, `100,200,300` is three items.
  const mayBeList = shape.list && numbers?.decimal === ".";
  const plain = numbers && !mayBeList ? withDecimalPoint(text, numbers, isInteger) : text;
  return plain === undefined ? undefined : readNumber(plain, !isInteger);
}

/**
 * Reads text for a field that also allows a string. The text is a number or a boolean only if that prints back as
 * typed, so `007` gives undefined and stays a string.
 */
function asTyped(node: TextNode, shape: Shape): unknown {
  const comment = findComment(node.text, node.commentMarkers, shape);
  const written = comment?.looksLikeValue === false ? node.text.slice(0, comment.start) : node.text;
  // A spreadsheet saves `true` as `TRUE`, and 1.5 with its user's decimal mark.
  const word = node.syntax === "cell" && /^(?:TRUE|FALSE)$/.test(written) ? written.toLowerCase() : written;
  if (shape.has("boolean") && (word === "true" || word === "false")) return word === "true";
  const text = node.numbers?.decimal === "," ? written.replace(",", ".") : written;
  if (node.numbers && withDecimalPoint(written, node.numbers, false) !== text) return undefined;
  const value = shape.number && DECIMAL.test(text) ? readDecimal(text) : undefined;
  if (value === undefined || String(value) !== text) return undefined;
  if (typeof value === "bigint") return shape.number?.endsWith("64") ? value : undefined;
  return Number.isSafeInteger(value) || !isIntegerType(shape.number) ? value : undefined;
}

/** Returns the present name of an enum's member, if the value is one of its former names. */
export function renamedMember(value: unknown, shape: Shape, inAnyCase: boolean): string | undefined {
  const { members, formerMembers } = shape;
  if (typeof value !== "string" || !members || formerMembers.size === 0 || shape.hasMember(value)) return undefined;
  return (
    formerMembers.get(value) ??
    (inAnyCase ? formerMembers.get(onlyMatch(value.trim(), formerMembers) ?? value) : undefined)
  );
}

/** Maps each name in lower case to the name, or to undefined if several names differ only in case. */
const byFoldedName = oncePer((names: Names) => {
  const found = new Map<string, string | undefined>();
  for (const name of "size" in names ? names.keys() : names)
    found.set(name.toLowerCase(), found.has(name.toLowerCase()) ? undefined : name);
  return found;
});

/** Returns the name that equals `wanted` in any letter case, if exactly one does. `names` must not change later. */
export function onlyMatch(wanted: string, names: Names): string | undefined {
  return byFoldedName(names).get(wanted.toLowerCase());
}

export function describeShape(shape: Shape): string {
  const types = shape.types.map((type) => (type === "number" && isIntegerType(shape.number) ? "integer" : type));
  return shape.members && types.length === 1 ? either(shape.members.map(quote)) : describeTypes(types);
}

export function unreadableText(node: TextNode, shape: Shape, subject: string): Diagnostic {
  const text = beforeComment(node, shape).trim();
  const message = `${subject} must be ${describeShape(shape)}, not ${quote(text)}`;
  return error("wrong-type", node, message, hintFor(text, node, shape));
}

function hintFor(text: string, { syntax, numbers }: TextNode, shape: Shape): Hint {
  if (shape.number) {
    const ofDecimal = numbers && decimalHint(text, numbers, shape);
    if (ofDecimal) return ofDecimal;
    if (!numbers && /^[+-]?[\d.]*(,\s*[\d.]+)+%?$/.test(text))
      return "a number has no comma; write a fraction with a point, as 1.5";
    if (text.endsWith("%") && readNumber(text.replace(",", "."), true) !== undefined)
      return "a percentage is a fraction, so it needs a field of type number";
    if (/^[\d.]+;/.test(text) && syntax === "item")
      return 'if the semicolon starts a comment, put a space before it; if it separates items, say so with "x-split"';
    if (text.includes("−")) return { message: "write the minus sign as -", wrong: "−", right: "-" };
  }
  if (shape.has("boolean")) return "yes and no, on and off, and 1 and 0 work too";
  return shape.has("object") && syntax === "entry"
    ? "write its fields in a [section], or as name.field = value"
    : undefined;
}
