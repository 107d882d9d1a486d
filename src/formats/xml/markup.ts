// Reads an element's content as a sentence with markup, such as `Press <b>fire</b> to begin`. XML does not tell such a
// sentence from an element with fields, so the reader offers both readings, and the schema chooses.
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { GroupNode, Markup, TextNode } from "../document.js";
import type { Entities } from "./entities.js";
import { matchAt } from "./syntax.js";
import { joinSegments, type TextSegment } from "./text.js";

/** These tags style text in HTML, Android, Unity and XLIFF, so they count as markup even with no text beside them. */
const STYLE_TAGS = new Set("a b big br del em font i mark s small span strike strong sub sup tt u xliff:g".split(" "));

const TOKEN = /<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>|<(?:[^"'>]|"[^"]*"|'[^']*')*>|[^<]+/sy;
const TEXT_FOLLOWS = /[ \t]*[^\s<]/y;
const WORD_AND_SPACE_PRECEDE = /(?<=[^\s>][ \t]+)/y;
const STARTS_LINE = /(?<=[\r\n][ \t]*)/y;

export function isStyleTag(tag: string | undefined): boolean {
  return STYLE_TAGS.has(tag as string);
}

/** `content` is the range between an element's tags, and `ownText` is the text that is outside its children. */
export function markupOf(
  content: SourceRange,
  children: readonly GroupNode[],
  ownText: TextNode | undefined,
  entities: Entities,
  preservesSpace: boolean,
): Markup {
  const inline = children.filter((child) => isStyleTag(child.tag) || (ownText && isInRunningText(child, ownText)));
  return {
    inlineTags: new Set(inline.map(({ tag }) => tag as string)),
    text(isField) {
      const fields = children.filter(({ tag }) => isField(tag as string));
      // The reader has counted these entities already.
      entities.resetCount();
      return joinSegments(content.source, entities, segmentsOf(content, fields), preservesSpace) as TextNode;
    },
  };
}

/** Returns whether a child shares its line with words, as markup does. A field follows the text or has its own line. */
function isInRunningText({ source: { text }, start, end }: GroupNode, ownText: TextNode): boolean {
  if (matchAt(TEXT_FOLLOWS, text, end) || matchAt(WORD_AND_SPACE_PRECEDE, text, start)) return true;
  return ownText.start < start && start < ownText.end && !matchAt(STARTS_LINE, text, start);
}

/** Cuts a range into text, CDATA and tags, without its comments and the `skipped` elements. */
export function segmentsOf({ source, start, end }: SourceRange, skipped: readonly GroupNode[]): TextSegment[] {
  const skips = new Map(skipped.map((child) => [child.start, child.end]));
  const segments: TextSegment[] = [];
  for (let at = start; at < end; ) {
    const token = (matchAt(TOKEN, source.text, at) as RegExpExecArray)[0];
    const kind = token[0] !== "<" ? "text" : token.startsWith("<![") ? "cdata" : "tag";
    if (!skips.has(at) && !/^<(!-|\?)/.test(token)) segments.push({ kind, start: at, end: at + token.length });
    at = skips.get(at) ?? at + token.length;
  }
  return segments;
}
