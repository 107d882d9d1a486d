// Comments that only a field's type reveals. After a number or a boolean, INI's markers need no space before them, and `#`
// is one too. In a string, the same characters are text.
import type { TextNode } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";

const STARTS_WITH_VALUE = /^\s*(?:[+-]?\.?\d|(?:true|false|yes|no|on|off)\s*(?:[,;]|$))/i;
/** A list may hold lists of its own kind, so the search through them must stop. */
const DEEPEST_LIST = 8;

export interface Comment {
  /** The offset of its marker in the text. */
  readonly start: number;
  /** What follows the marker looks like another value, as in `5;4`, so the marker may be meant as a separator. */
  readonly looksLikeValue: boolean;
}

/** The text before white space and `#`. */
export function beforeHash({ text, syntax, quoted }: TextNode): string {
  const at = syntax === "entry" && !quoted && text.includes("#") ? text.search(/\s#/) : -1;
  return at < 0 ? text : text.slice(0, at).trimEnd();
}

/** The first of the markers in the text. One that `shape` separates items with starts no comment. */
export function findComment(text: string, markers: readonly string[] | undefined, shape?: Shape): Comment | undefined {
  let first: Comment | undefined;
  for (const marker of markers ?? []) {
    const start = text.indexOf(marker);
    if (start < 0 || (first && first.start < start) || (shape && separatesWith(shape, marker))) continue;
    first = { start, looksLikeValue: STARTS_WITH_VALUE.test(text.slice(start + marker.length)) };
  }
  return first;
}

/** The part of the text that is the value, if that is a number or a boolean. */
export function beforeComment(node: TextNode, shape?: Shape): string {
  const text = beforeHash(node);
  return text.slice(0, findComment(text, node.commentMarkers, shape)?.start);
}

function separatesWith(shape: Shape, marker: string, depth = 0): boolean {
  if (!shape.list || depth > DEEPEST_LIST) return false;
  const { items, rest } = shape.list;
  const inner = rest ? [...items, rest] : items;
  return !!shape.separator?.includes(marker) || inner.some((item) => separatesWith(item, marker, depth + 1));
}
