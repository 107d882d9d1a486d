// Finds the INI comments that only a field's type reveals. After a number or a boolean, a comment marker needs no space
// before it, and `#` starts a comment too. In a string, the same characters are text.
import type { TextNode } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";

const STARTS_WITH_VALUE = /^\s*(?:[+-]?\.?\d|(?:true|false|yes|no|on|off)\s*(?:[,;]|$))/i;
/** A list's shape may hold itself, so a search through nested lists stops at this depth. */
export const MAX_LIST_DEPTH = 8;

export interface TrailingComment {
  /** The offset of the comment's marker in the text. */
  readonly start: number;
  /**
   * True if what follows the marker looks like another value, as in `5;4`, so the marker may be meant as a separator.
   */
  readonly looksLikeValue: boolean;
}

/** Returns the text of an unquoted INI value up to a `#` that follows white space. */
export function beforeHash({ text, syntax, quoted }: TextNode): string {
  const at = syntax === "entry" && !quoted && text.includes("#") ? text.search(/\s#/) : -1;
  return at < 0 ? text : text.slice(0, at).trimEnd();
}

/** Finds the first comment marker in the text. A marker that `shape` uses to separate items starts no comment. */
export function findComment(
  text: string,
  markers: readonly string[] | undefined,
  shape?: Shape,
): TrailingComment | undefined {
  let first: TrailingComment | undefined;
  for (let i = 0; markers && i < markers.length; i += 1) {
    const marker = markers[i] as string;
    const start = text.indexOf(marker);
    if (start < 0 || (first && first.start < start) || (shape && separatesWith(shape, marker))) continue;
    first = { start, looksLikeValue: STARTS_WITH_VALUE.test(text.slice(start + marker.length)) };
  }
  return first;
}

/** Returns the text without its comment, on the assumption that the value is a number or a boolean. */
export function beforeComment(node: TextNode, shape?: Shape): string {
  const text = beforeHash(node);
  const comment = findComment(text, node.commentMarkers, shape);
  return comment ? text.slice(0, comment.start) : text;
}

function separatesWith(shape: Shape, marker: string, depth = 0): boolean {
  if (!shape.list || depth > MAX_LIST_DEPTH) return false;
  const { items, rest } = shape.list;
  const inner = rest ? [...items, rest] : items;
  return !!shape.separator?.includes(marker) || inner.some((item) => separatesWith(item, marker, depth + 1));
}
