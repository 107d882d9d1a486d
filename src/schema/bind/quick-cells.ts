// Reads the commonest cells of a table without the binder: plain numbers, strings, and words that need no search.
import type { TextNode } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { readBoolean } from "./text.js";

/** Returns what the binder would, or undefined to leave the cell to it. */
export type QuickReader = (cell: TextNode) => unknown;

/** Fifteen digits are always exact. */
const PLAIN_NUMBER = /^-?\d{1,15}(?:\.\d+)?$/;
/** A list that has no brackets, and no empty item or odd white space to deal with. */
const PLAIN_ITEMS = /^[^\s,([{]+(?:(?:, ?| )[^\s,([{]+)*$/;

export function quickReaderOf(shape: Shape): QuickReader | undefined {
  const read = textReaderOf(shape);
  return read && ((cell) => (cell.fault || cell.stored === "date" ? undefined : read(cell)));
}

function textReaderOf(shape: Shape): QuickReader | undefined {
  if (isAnyString(shape)) return ({ text }) => text;
  if (shape.types.length !== 1) return undefined;
  if (shape.members) return ({ text }) => (shape.hasMember(text) ? text : undefined);
  if (shape.has("boolean")) return ({ text }) => readBoolean(text);
  if (shape.number)
    return ({ text, numbers }) =>
      PLAIN_NUMBER.test(text) && (numbers?.decimal !== "," || !text.includes(".")) ? Number(text) : undefined;
  if (shape.list?.items.length !== 0 || shape.separator || !isAnyString(shape.item(0))) return undefined;
  return ({ text }) => (text !== "null" && PLAIN_ITEMS.test(text) ? text.split(/, ?/) : undefined);
}

function isAnyString(shape: Shape): boolean {
  return shape.types.length === 1 && shape.has("string") && !shape.members;
}
