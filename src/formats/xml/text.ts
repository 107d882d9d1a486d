// Joins and decodes the text between an element's tags, which comments, CDATA and child elements cut into segments.
import { error } from "../../diagnostics/diagnostic.js";
import type { Range, SourceText } from "../../diagnostics/source-text.js";
import type { TextNode } from "../document.js";
import { ParseError } from "../parse-error.js";
import { skipSpace, skipSpaceBack } from "../white-space.js";
import type { Entities } from "./entities.js";
import { escapeHint, normalizeLineEnds } from "./syntax.js";

/** A run of text, a CDATA section or, in a sentence with markup, a tag. */
export interface TextSegment extends Range {
  readonly kind: "text" | "cdata" | "tag";
}

const SIMPLE_TEXT = /(?![ \t\n])[^<&\]\r]+(?<![ \t\n])(?=<\/)/y;

/** Returns the text from `start` to an end tag, if it has nothing to trim, decode or join. Most elements' text is so. */
export function simpleTextAt(source: SourceText, start: number): TextNode | undefined {
  SIMPLE_TEXT.lastIndex = start;
  if (!SIMPLE_TEXT.test(source.text)) return undefined;
  const end = SIMPLE_TEXT.lastIndex;
  return { kind: "text", source, start, end, text: source.text.slice(start, end), syntax: "content", quoted: false };
}

export function isBlankSegment(text: string, { kind, start, end }: TextSegment): boolean {
  return kind === "text" && skipSpace(text, start, end) === end;
}

/** Drops the segments at both ends that are only white space. */
export function withoutBlankEnds(text: string, segments: readonly TextSegment[]): readonly TextSegment[] {
  if (segments.length === 1) return isBlankSegment(text, segments[0] as TextSegment) ? [] : segments;
  const hasText = (segment: TextSegment) => !isBlankSegment(text, segment);
  return segments.slice(Math.max(0, segments.findIndex(hasText)), segments.findLastIndex(hasText) + 1);
}

/**
 * Returns the segments as one text, or undefined if nothing is left. The text is trimmed before it is decoded, so that
 * CDATA and character references keep their white space.
 */
export function joinSegments(
  source: SourceText,
  entities: Entities,
  all: readonly TextSegment[],
  preservesSpace: boolean,
): TextNode | undefined {
  const segments = preservesSpace ? all : withoutBlankEnds(source.text, all);
  const first = segments[0];
  const last = segments[segments.length - 1];
  if (!first || !last) return undefined;
  const start = preservesSpace ? first.start : skipSpace(source.text, first.start);
  const end = preservesSpace ? last.end : skipSpaceBack(source.text, last.start, last.end);
  let text = "";
  for (let i = 0; i < segments.length; i += 1) {
    const segment = segments[i] as TextSegment;
    text += decodeSegment(source, entities, segment.kind, Math.max(segment.start, start), Math.min(segment.end, end));
  }
  return { kind: "text", source, start, end, text, syntax: "content", quoted: first.kind === "cdata" };
}

function decodeSegment(
  source: SourceText,
  entities: Entities,
  kind: TextSegment["kind"],
  start: number,
  end: number,
): string {
  const raw = source.text.slice(start, end);
  if (kind === "cdata") return normalizeLineEnds(raw.slice("<![CDATA[".length, -"]]>".length));
  if (kind === "tag") {
    const decodeValue = (quoted: string, at: number) => {
      const quote = quoted[0] as string;
      const value = entities.decode(source, start + at + 1, start + at + quoted.length - 1, true);
      return quote + value.replaceAll(quote, quote === '"' ? "&quot;" : "&apos;") + quote;
    };
    return normalizeLineEnds(raw.replace(/"[^"]*"|'[^']*'/g, decodeValue));
  }
  const stray = raw.indexOf("]]>");
  if (stray >= 0) {
    const range = source.range(start + stray, start + stray + "]]>".length);
    throw new ParseError(error("syntax", range, "]]> closes no CDATA section", escapeHint("]]>", "]]&gt;")));
  }
  return entities.decode(source, start, end, false);
}
