// What kind of plain value a field holds. Text is taken for something else only where nothing is lost by it.
import { toDecimal } from "../../formats/decimal.js";
import { splitText, type TextNode } from "../../formats/document.js";
import { holdsNumber } from "../../runtime/numbers.js";
import { beforeComment, readNumber } from "../bind/text.js";
import { isLongNumber } from "../validate/long-numbers.js";
import type { Form } from "./form.js";

const BOOLEAN = /^(true|false|yes|no|on|off)$/i;
/** `007` and `12E4` are names more often than numbers. */
const CODE = /^[+-]?(0\d|\d+e\d+$)/i;
const VERSION_NAME = /version|revision|release|(^|[_.-])(ver|rev|api|v)$/i;
const PROSE_NAME = /name|title|text|desc|label|caption|message|comment|flavou?r|quote|hint|tooltip/i;
const WORD = /^\p{L}[\p{L}\d_ -]{0,31}$/u;
const NARROW_FORMATS = ["uint8", "int8", "uint16", "int16", "uint32", "int32"] as const;
const MOST_MEMBERS = 12;

export function bare(node: TextNode): string {
  return beforeComment(node).trim();
}

/** Empty values are left out by the caller. */
export function readAsNumbers(texts: readonly TextNode[], name: string): (number | bigint)[] | undefined {
  const numbers: (number | bigint)[] = [];
  const written = texts.map(bare);
  for (const [i, text] of written.entries()) {
    const number = texts[i]?.quoted || CODE.test(text) ? undefined : readNumber(text, true);
    if (number === undefined || !keepsDigits(text, number)) return undefined;
    // `2.0` is a designer's way to say that the field takes fractions.
    numbers.push(/[.%]/.test(text) ? 0.5 : number);
  }
  const percentages = written.filter((text) => text.endsWith("%")).length;
  const mixesScales = percentages > 0 && written.some((text) => Math.abs(Number(text)) > 1);
  return mixesScales || areVersions(written, name) || !formOfNumbers(numbers) ? undefined : numbers;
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

/** Undefined if no one type holds them all. */
export function formOfNumbers(numbers: readonly (number | bigint)[], narrow = false): Form | undefined {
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
  return texts.every((node) => !node.quoted && BOOLEAN.test(bare(node)));
}

/** A few words, each used many times over. */
export function enumOf(strings: readonly string[], name: string): string[] | undefined {
  const members = [...new Set(strings)];
  const isFew =
    members.length > 1 && members.length <= MOST_MEMBERS && strings.length >= Math.max(8, 3 * members.length);
  const areWords = isFew && members.every((member) => WORD.test(member) && member === member.trim());
  return areWords && !PROSE_NAME.test(name) ? members.sort() : undefined;
}

/** What separates the items, if these texts are lists and not prose. An element's text is split only into numbers. */
export function separatorOf(texts: readonly TextNode[], name: string): "," | " " | undefined {
  const areNumbers = (items: readonly TextNode[]) => !!readAsNumbers(items, name);
  if (texts.some(({ text, quoted }) => !quoted && text.includes(","))) {
    // `1,000` may be one number.
    if (texts.some(({ text }) => /^\d{1,3}(,\d{3})*,0\d\d$/.test(text))) return undefined;
    const lists = texts.map((node) => itemsOfText(node, ","));
    if (areNumbers(lists.flat())) return ",";
    const isToken = ({ text, quoted }: TextNode) => quoted || /^[^\s"]*[^\s.!?:"]$/.test(text);
    const hasContent = texts.some(({ syntax }) => syntax === "content");
    const isSentence = ({ text }: TextNode) => /^\p{Lu}\p{Ll}*, \p{Ll}/u.test(text);
    return !hasContent && !PROSE_NAME.test(name) && !texts.some(isSentence) && lists.flat().every(isToken)
      ? ","
      : undefined;
  }
  const isSpaced = texts.some(({ text }) => /^\S+\s+[^\s#]/.test(text));
  // `12 000` may be one number too, and `readAsNumbers` refuses its `000`.
  return isSpaced && !PROSE_NAME.test(name) && areNumbers(texts.flatMap((node) => splitText(node, " ")))
    ? " "
    : undefined;
}

function uncommented(node: TextNode): Partial<TextNode> {
  return /^[\d\s,.+-]+\s#/.test(node.text) ? { text: bare(node), split: undefined } : {};
}

export function itemsOfText(node: TextNode, separator: string): TextNode[] {
  return node.quoted && separator === "," ? [node] : splitText({ ...node, ...uncommented(node) }, separator);
}
