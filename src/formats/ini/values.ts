// Reads what follows the `=` on an INI line: the value, its quotes, its comment and, when the binder asks, its items.
import { unsafe } from "ini";
import type { SourceText } from "../../diagnostics/source-text.js";
import { matchBrackets } from "../brackets.js";
import type { TextNode } from "../document.js";
import type { ReadOptions } from "../read-options.js";
import { splitPlainly } from "../split-text.js";
import { skipSpace, skipSpaceBack } from "../white-space.js";
import { commentInQuotes, commentInSingleQuotes, possibleComment, quoteInComment, unclosedQuote } from "./ambiguity.js";
import { closingQuote, type Extent, findExtent, unescapeQuoted, withLineFeeds, withoutComments } from "./multiline.js";

/** Matches Unicode's spaces too. Blanks are skipped around names, quotes and comments, where they cannot be a value. */
export function isBlank(unit: number): boolean {
  return unit === 0x20 || unit === 0x09 || (unit > 0x7f && /\s/.test(String.fromCharCode(unit))) || unit === 0x0c;
}

export function skipBlanks(text: string, from: number, to: number): number {
  let at = from;
  while (at < to && isBlank(text.charCodeAt(at))) at += 1;
  return at;
}

export function trimBlanks(text: string, from: number, to: number): number {
  let at = to;
  while (at > from && isBlank(text.charCodeAt(at - 1))) at -= 1;
  return at;
}

/** French puts a no-break space before a semicolon, so by default a semicolon after one starts no comment. */
const NO_BREAK_SPACES = [0xa0, 0x202f];

/** Matches a value that cannot hold a comment or quotes, unless the source declares its own comment markers. */
const ONE_WORD = /[^\s";#]+/y;
/** Matches a list of bare words, such as a row of a tile map, which needs no search for comments, quotes or brackets. */
const SIMPLE_LIST = /[\w.+, -]+/y;

export class IniValues {
  private readonly markers: readonly string[];
  private readonly markerStarts: readonly number[];
  /** Finds the next character that may end an unquoted value: a line end, or the first of a marker. */
  private readonly stops: RegExp;
  private readonly declaresMarkers: boolean;
  private readonly escapes: boolean;
  private readonly isMultiline: boolean;

  constructor(
    private readonly source: SourceText,
    options: ReadOptions,
  ) {
    this.declaresMarkers = !!options.ini?.inlineComments;
    this.markers = options.ini?.inlineComments ?? [";"];
    this.markerStarts = this.markers.map((marker) => marker.charCodeAt(0));
    const escaped = this.markerStarts.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`);
    this.stops = new RegExp(`[\\r\\n${escaped.join("")}]`, "g");
    this.escapes = options.ini?.escapes ?? false;
    this.isMultiline = options.ini?.multiline ?? false;
  }

  /** Reads the value between `from`, which is just after the `=`, and the end of the line. */
  value(from: number, lineEnd: number): TextNode {
    const { text } = this.source;
    const start = skipSpace(text, from, lineEnd);
    if (this.escapes) return this.escaped(start, skipSpaceBack(text, start, lineEnd));
    ONE_WORD.lastIndex = start;
    const isWord = ONE_WORD.test(text) && ONE_WORD.lastIndex === lineEnd && !this.declaresMarkers;
    if (isWord) return this.unquoted(start, lineEnd, text.slice(start, lineEnd), "entry", undefined);
    return this.quoted(start, lineEnd, undefined) ?? this.plain(start, this.plainEnd(start, lineEnd), "entry");
  }

  /** Follows the quote or bracket that opens the value at `start`, if one does. */
  extentOf(start: number, limit: number): Extent | undefined {
    const { text } = this.source;
    const startsLine = (at: number) => text[at - 1] === "\n" || text[at - 1] === "\r";
    const startsComment = (at: number) =>
      startsLine(at) ? text[at] === ";" || this.isMarker(at) : this.startsComment(at);
    return findExtent(text, start, limit, startsComment);
  }

  /** Returns whether only blanks and a comment follow `end` on its line. In `"a";"b"`, the `;` may separate items. */
  endsValue(end: number, lineEnd: number): boolean {
    const next = skipBlanks(this.source.text, end, lineEnd);
    return next === lineEnd || (next > end && this.isMarker(next));
  }

  /** Reads a value that ends with the quote or bracket that opens it. `lineEnd` is the end of its first line. */
  enclosed(start: number, extent: Extent, lineEnd: number): TextNode {
    const { source } = this;
    const { end } = extent;
    const ordinary = this.value(start, lineEnd);
    const quoted = source.text[start] === '"';
    const isSame = quoted ? ordinary.quoted && ordinary.end === end : ordinary.end >= end;
    if (end <= lineEnd && isSame) return ordinary;
    const node = { kind: "text", source, start, end, syntax: "entry", quoted } as const;
    if (!quoted) return { ...node, text: withoutComments(source.text, start, extent) };
    const raw = source.text.slice(start, end);
    // The `ini` package parses quoted text as JSON, which allows no line break or tab, and returns it if that fails.
    const json = withLineFeeds(raw).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
    const parsed = this.escapes ? unsafe(json) : json;
    return { ...node, text: parsed === json ? unescapeQuoted(raw.slice(1, -1)) : parsed };
  }

  /**
   * Splits a value into items. The line is read again, since a quoted item may hold a comment marker at which the value
   * as a whole was cut.
   */
  private readonly split = (node: TextNode, separator: string): TextNode[] => {
    if (node.quoted) return splitPlainly(node, separator);
    const { text } = this.source;
    let lineEnd = node.end;
    while (lineEnd < text.length && text[lineEnd] !== "\n" && text[lineEnd] !== "\r") lineEnd += 1;
    SIMPLE_LIST.lastIndex = node.start;
    const isSimple = separator === "," && SIMPLE_LIST.test(text) && SIMPLE_LIST.lastIndex === lineEnd;
    if (isSimple && !this.declaresMarkers) return this.simpleItems(node.start, lineEnd);
    const closings = separator === "," ? matchBrackets(text.slice(node.start, lineEnd)) : undefined;
    const itemEnd = (start: number) => {
      let bracketedUntil = -1;
      for (let at = start; at < lineEnd; at += 1) {
        if (this.startsComment(at)) return at;
        if (at <= bracketedUntil) continue;
        if (separator === " " ? isBlank(text.charCodeAt(at)) : text.startsWith(separator, at)) return at;
        bracketedUntil = node.start + (closings?.get(at - node.start) ?? -1);
      }
      return lineEnd;
    };
    const skipGap = separator === " " ? skipBlanks : skipSpace;
    const items: TextNode[] = [];
    for (let start = skipGap(text, node.start, lineEnd); start < lineEnd && !this.startsComment(start); ) {
      const quoted = this.quoted(start, lineEnd, separator);
      const stop = quoted?.end ?? itemEnd(start);
      items.push(quoted ?? this.plain(start, stop, "item"));
      start = skipBlanks(text, stop, lineEnd);
      if (separator === " ") continue;
      const mark = text.startsWith(separator, stop) ? stop : start;
      if (this.startsComment(mark) || !text.startsWith(separator, mark)) break;
      start = skipSpace(text, mark + separator.length, lineEnd);
    }
    return items;
  };

  private simpleItems(from: number, lineEnd: number): TextNode[] {
    const { text } = this.source;
    const items: TextNode[] = [];
    for (let start = skipSpace(text, from, lineEnd); start < lineEnd; ) {
      let stop = start;
      while (stop < lineEnd && text[stop] !== ",") stop += 1;
      const end = skipSpaceBack(text, start, stop);
      items.push(this.unquoted(start, end, text.slice(start, end), "item", undefined));
      start = skipSpace(text, stop + 1, lineEnd);
    }
    return items;
  }

  /**
   * Reads quoted text. Returns undefined unless the quotes enclose the whole value or, with a separator, a whole item.
   */
  private quoted(from: number, lineEnd: number, separator: string | undefined): TextNode | undefined {
    const { source } = this;
    const start = skipBlanks(source.text, from, lineEnd);
    const end = this.quotedEnd(start, lineEnd, separator);
    if (end === undefined) return undefined;
    const inside = source.text.slice(start + 1, end - 1);
    const text = this.isMultiline ? unescapeQuoted(inside) : inside.replaceAll('""', '"');
    if (separator !== undefined) return { kind: "text", source, start, end, text, syntax: "item", quoted: true };
    const ambiguity = quoteInComment(source, end, lineEnd);
    return { kind: "text", source, start, end, text, syntax: "entry", quoted: true, split: this.split, ambiguity };
  }

  /** Reads unquoted text up to `stop`. The white space before a comment belongs to the comment. */
  private plain(start: number, stop: number, syntax: "entry" | "item"): TextNode {
    const { source } = this;
    const hasComment = this.startsComment(stop);
    const end = (hasComment ? trimBlanks : skipSpaceBack)(source.text, start, stop);
    const text = source.text.slice(start, end);
    const ambiguity =
      (this.declaresMarkers ? undefined : possibleComment(source, start, text)) ??
      unclosedQuote(source, start, text, false) ??
      (hasComment ? (commentInQuotes(source, text, stop) ?? commentInSingleQuotes(source, text, stop)) : undefined);
    return this.unquoted(start, end, text, syntax, ambiguity);
  }

  private unquoted(
    start: number,
    end: number,
    text: string,
    syntax: "entry" | "item",
    ambiguity: TextNode["ambiguity"],
  ): TextNode {
    const isWhole = syntax === "entry";
    return {
      kind: "text",
      source: this.source,
      start,
      end,
      text,
      syntax,
      quoted: false,
      split: isWhole ? this.split : undefined,
      commentMarkers: isWhole ? this.markers : undefined,
      ambiguity,
    };
  }

  /** Returns the offset after the quote that closes the one at `start`, if the two enclose a whole value or item. */
  private quotedEnd(start: number, lineEnd: number, separator: string | undefined): number | undefined {
    const { text } = this.source;
    if (text[start] !== '"') return undefined;
    for (let at = this.isMultiline ? closingQuote(text, start, lineEnd) : start + 1; at < lineEnd; at += 1) {
      if (text[at] !== '"') continue;
      if (text[at + 1] === '"') {
        at += 1;
        continue;
      }
      const next = skipBlanks(text, at + 1, lineEnd);
      const separated = separator !== undefined && this.separates(separator, at + 1, next);
      return next === lineEnd || separated || (next > at + 1 && this.isMarker(next)) ? at + 1 : undefined;
    }
    return undefined;
  }

  private separates(separator: string, end: number, next: number): boolean {
    const { text } = this.source;
    return separator === " " ? next > end : text.startsWith(separator, end) || text.startsWith(separator, next);
  }

  /** Returns where an unquoted value stops: at a comment or at the end of the line. */
  private plainEnd(start: number, lineEnd: number): number {
    const { stops, source } = this;
    stops.lastIndex = start;
    while (stops.test(source.text) && stops.lastIndex <= lineEnd)
      if (this.startsComment(stops.lastIndex - 1)) return stops.lastIndex - 1;
    return lineEnd;
  }

  private startsComment(at: number): boolean {
    const before = this.source.text.charCodeAt(at - 1);
    return isBlank(before) && this.isMarker(at) && (this.declaresMarkers || !NO_BREAK_SPACES.includes(before));
  }

  private isMarker(at: number): boolean {
    const { text } = this.source;
    return this.markerStarts.includes(text.charCodeAt(at)) && this.markers.some((each) => text.startsWith(each, at));
  }

  /** Reads a value as the `ini` package does, for a source with the `escapes` option. */
  private escaped(start: number, lineEnd: number): TextNode {
    const { source } = this;
    const line = source.text.slice(start, lineEnd);
    const quoted = /^(["']).*\1$/.test(line);
    const raw = quoted ? line : (/^(?:\\.?|[^;#\\])*/.exec(line)?.[0].trimEnd() ?? "");
    const read: unknown = unsafe(raw);
    // The package parses the inside of single quotes as JSON. Here the schema decides the type, so the text is kept.
    const text = typeof read === "string" ? read : raw.slice(1, -1);
    const ambiguity = quoted && text !== raw ? undefined : unclosedQuote(source, start, raw, true);
    return { kind: "text", source, start, end: start + raw.length, text, syntax: "entry", quoted, ambiguity };
  }
}
