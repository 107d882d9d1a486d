// Guesses what untyped text holds: numbers, booleans, an enum's members or a list. Text is taken for something other
// than a string only if nothing is lost by that.
import { quote } from "../../diagnostics/phrases.js";
import { splitAtCommas } from "../../formats/brackets.js";
import { toDecimal } from "../../formats/decimal.js";
import type { TextNode } from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import { holdsNumber } from "../../runtime/format/numbers.js";
import { beforeComment, beforeHash, findComment } from "../bind/comments.js";
import { readNumber } from "../bind/text.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { isOneNumber, localNumber } from "./cells.js";
import type { Doubt } from "./doubts.js";
import type { InferredSchema } from "./inferred-schema.js";

const BOOLEAN = /^(true|false|yes|no|on|off)$/i;
/** `007` and `12E4` are names more often than numbers. */
const LOOKS_LIKE_ID = /^[+-]?(0\d|\d+e\d+$)/i;
/** In a field with such a name, `1.10` is a version and not the number 1.1. */
const VERSION_NAME = /version|revision|release|(^|[_.-])(ver|rev|api|v)$/i;
/** A field with such a name holds prose, so it is no enum and no list of words. */
const PROSE_NAME = /name|title|text|desc|label|caption|message|comment|flavou?r|quote|hint|tooltip/i;
const WORD = /^\p{L}[\p{L}\d_ -]{0,31}$/u;
const NARROW_FORMATS = ["uint8", "int8", "uint16", "int16", "uint32", "int32"] as const;
const MAX_ENUM_MEMBERS = 12;

export function bareText(node: TextNode): string {
  return localNumber(node, beforeComment(node).trim());
}

/**
 * Decides whether what follows a number or a boolean and a bare `;` is a comment, as in `800;was 700`, or more data, as
 * in `5;4;2`. If the texts do not settle that, `doubt` says so.
 */
export function judgeComments(texts: readonly TextNode[]): { areComments: boolean; doubt?: Doubt } {
  const commented = texts.flatMap((node) => {
    const text = beforeHash(node);
    const comment = findComment(text, node.commentMarkers);
    return comment && text.length > comment.start + 1 ? { node, text, ...comment } : [];
  });
  if (commented.length === 0 || !texts.every(isNumberOrBoolean)) return { areComments: true };
  const dataLike = commented.filter(({ looksLikeValue }) => looksLikeValue);
  const { node, text } = dataLike[0] ?? (commented[0] as (typeof commented)[number]);
  const example = quote(text);
  const doubt = (message: string): Doubt => ({ kind: "reading", message, ranges: [node] });
  if (dataLike.length > texts.length / 2 || dataLike.some(({ text }) => /^[^;\s]+(;[^;\s]+){2}/.test(text))) {
    return { areComments: false, doubt: doubt(`Read as text, since ${example} may be a list. If so, use "x-split".`) };
  }
  const isSettled = dataLike.length === 0 && commented.length <= Math.max(1, texts.length / 2);
  return {
    areComments: true,
    doubt: isSettled ? undefined : doubt(`In ${example}, the semicolon is read as starting a comment.`),
  };
}

function isNumberOrBoolean(node: TextNode): boolean {
  return !node.quoted && (BOOLEAN.test(bareText(node)) || readNumber(bareText(node), true) !== undefined);
}

/** Returns whether the text has a comma outside brackets and comments. */
export function hasCommas(node: TextNode): boolean {
  if (node.quoted || isOneNumber(node)) return false;
  return quotesMarker(node) || (node.text.includes(",") && splitAtCommas(withoutComment(node).text).length > 1);
}

/** Detects `"a ; b", "c"`, which can only be a list, since as one text it would end at the comment marker. */
function quotesMarker(node: TextNode): boolean {
  return !!node.ambiguity && splitText(node, ",").some((item) => item.quoted && item.end > node.end);
}

/**
 * Returns the texts as numbers, or undefined if that would lose something. The numbers serve only to choose a type. The
 * caller leaves out empty texts.
 */
export function readAsNumbers(texts: readonly TextNode[], name: string): (number | bigint)[] | undefined {
  const numbers: (number | bigint)[] = [];
  const written = texts.map(bareText);
  for (const [i, text] of written.entries()) {
    const number = texts[i]?.quoted || LOOKS_LIKE_ID.test(text) ? undefined : readNumber(text, true);
    if (number === undefined || !keepsDigits(text, number)) return undefined;
    // `2.0` is a designer's way to say that the field takes fractions, so a fraction stands in for it.
    numbers.push(/[.%]/.test(text) ? 0.5 : number);
  }
  const percentages = written.filter((text) => text.endsWith("%")).length;
  const mixesScales = percentages > 0 && written.some((text) => Math.abs(Number(text)) > 1);
  return mixesScales || areVersions(written, name) || !schemaOfNumbers(numbers) ? undefined : numbers;
}

function keepsDigits(text: string, number: number | bigint): boolean {
  if (typeof number === "bigint" || text.length < 16) return Number.isFinite(Number(number));
  return /x/i.test(text) || String(toDecimal(text.replace("%", "")).digits).replace(/0+$/, "").length <= 17;
}

function areVersions(texts: readonly string[], name: string): boolean {
  if (VERSION_NAME.test(name)) return texts.some((text) => text.includes("."));
  const distinct = new Set(texts);
  const followsNine = (text: string) =>
    /^[1-9]\d*\.10$/.test(text) && ["9", "1"].some((minor) => distinct.has(text.replace(/10$/, minor)));
  return texts.every((text) => /^\d+\.\d+$/.test(text)) && texts.some(followsNine);
}

/** Returns the schema of a type that holds all the numbers, or undefined if there is none. */
export function schemaOfNumbers(numbers: readonly (number | bigint)[], narrow = false): InferredSchema | undefined {
  const holdsAll = (format: Parameters<typeof holdsNumber>[0]) => numbers.every((n) => holdsNumber(format, n));
  if (holdsAll("integer")) {
    const format = narrow ? NARROW_FORMATS.find(holdsAll) : undefined;
    return format ? { type: "integer", format } : { type: "integer" };
  }
  const wide = numbers.some(isLongNumber) ? (["int64", "uint64"] as const).find(holdsAll) : undefined;
  if (wide) return { type: "integer", format: wide };
  return numbers.every((n) => typeof n === "number") ? { type: "number" } : undefined;
}

export function areBooleans(texts: readonly TextNode[]): boolean {
  return texts.every((node) => !node.quoted && BOOLEAN.test(bareText(node)));
}

/** Returns the members of an enum if the strings are a few words, each used many times over. */
export function enumOf(strings: readonly string[], name: string): string[] | undefined {
  const members = [...new Set(strings)];
  const isFew =
    members.length > 1 && members.length <= MAX_ENUM_MEMBERS && strings.length >= Math.max(8, 3 * members.length);
  const areWords = isFew && members.every((member) => WORD.test(member) && member === member.trim());
  return areWords && !PROSE_NAME.test(name) ? members.sort() : undefined;
}

/** Returns the separator if the texts are lists and not prose. An element's text is split only into numbers. */
export function separatorOf(texts: readonly TextNode[], name: string): "," | " " | undefined {
  const areNumbers = (items: readonly TextNode[]) => !!readAsNumbers(items, name);
  if (texts.some(quotesMarker)) return ",";
  if (texts.some(hasCommas)) {
    // `1,000` may be one number.
    if (texts.some(({ text }) => /^\d{1,3}(,\d{3})*,0\d\d$/.test(text))) return undefined;
    const lists = texts.map((node) => itemsOfText(node, ","));
    if (areNumbers(lists.flat())) return ",";
    // A `|` shows a syntax of the game's own, in which the commas may belong to one part.
    const isToken = ({ text, quoted }: TextNode) =>
      quoted || /^[^\s"|]*[^\s.!?:"|]$/.test(text.replace(/(?<=^\w*[([{]).*(?=[)\]}]$)/, ""));
    const hasContent = texts.some(({ syntax }) => syntax === "content");
    const isSentence = ({ text }: TextNode) => /^\p{Lu}\p{Ll}*, \p{Ll}/u.test(text);
    // A field such as a property's `value` holds a number here and words there, and is no list of either.
    const isMixed =
      lists.some(areNumbers) && lists.some((items) => items.length > 1 && !items.some((item) => areNumbers([item])));
    return !hasContent && !isMixed && !PROSE_NAME.test(name) && !texts.some(isSentence) && lists.flat().every(isToken)
      ? ","
      : undefined;
  }
  const isSpaced = texts.some((node) => /^\S+\s+[^\s#]/.test(withoutComment(node).text));
  // `12 000` may be one number too, and `readAsNumbers` refuses its `000`.
  return isSpaced && !PROSE_NAME.test(name) && areNumbers(texts.flatMap((node) => itemsOfText(node, " ")))
    ? " "
    : undefined;
}

/** Returns the node without a comment that follows numbers or a boolean. */
function withoutComment(node: TextNode): TextNode {
  const text = beforeComment(node);
  if (text === node.text) return node;
  const mayBeMoreItems = findComment(beforeHash(node), node.commentMarkers)?.looksLikeValue;
  const isComment = isNumberOrBoolean(node) || (/^[\d\s,.+-]+$/.test(text) && !mayBeMoreItems);
  return isComment ? { ...node, text, split: undefined } : node;
}

export function itemsOfText(node: TextNode, separator: string): TextNode[] {
  if (node.stored === "date") return [node];
  // A decimal comma has no space after it, so `1,5, 2,5` is two numbers.
  if (separator === "," && node.numbers?.decimal === "," && /^[\d,.+-]+(, [\d,.+-]+)+$/.test(node.text))
    return splitText(node, ", ");
  return node.quoted && separator === "," ? [node] : splitText(withoutComment(node), separator);
}
