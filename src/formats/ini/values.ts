// The right-hand side of an INI line: its quotes, its comment, and its items.
import { unsafe } from "ini";
import type { SourceText } from "../../diagnostics/source-text.js";
import { type ReadOptions, splitPlainly, type TextNode } from "../document.js";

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

export class IniValues {
  private readonly markers: readonly string[];
  private readonly markerStarts: readonly number[];
  private readonly escapes: boolean;

  constructor(
    private readonly source: SourceText,
    options: ReadOptions,
  ) {
    this.markers = options.ini?.inlineComments ?? [";"];
    this.markerStarts = this.markers.map((marker) => marker.charCodeAt(0));
    this.escapes = options.ini?.escapes ?? false;
  }

  /** The value between `from`, just after the `=`, and the end of its line. */
  value(from: number, lineEnd: number): TextNode {
    const { source } = this;
    const start = skipBlanks(source.text, from, lineEnd);
    if (this.escapes) return this.escaped(start, trimBlanks(source.text, start, lineEnd));
    const closed = this.quotedEnd(start, lineEnd, undefined);
    const end = closed ?? trimBlanks(source.text, start, this.plainEnd(start, lineEnd, undefined));
    const text = this.textOf(start, end, closed !== undefined);
    return { kind: "text", source, start, end, text, syntax: "ini", quoted: closed !== undefined, split: this.split };
  }

  /** Reads the line again, since the quotes of an item keep markers that those of the whole value would not. */
  private readonly split = (node: TextNode, separator: string): TextNode[] => {
    if (node.quoted) return splitPlainly(node, separator);
    const { source } = this;
    const { text } = source;
    let lineEnd = node.end;
    while (lineEnd < text.length && text[lineEnd] !== "\n" && text[lineEnd] !== "\r") lineEnd += 1;
    const items: TextNode[] = [];
    for (let start = node.start; start < lineEnd && !this.startsComment(start); ) {
      const closed = this.quotedEnd(start, lineEnd, separator);
      const stop = closed ?? this.plainEnd(start, lineEnd, separator);
      const end = trimBlanks(text, start, stop);
      const quoted = closed !== undefined;
      items.push({ kind: "text", source, start, end, text: this.textOf(start, end, quoted), syntax: "item", quoted });
      start = skipBlanks(text, stop, lineEnd);
      if (separator === " ") continue;
      const mark = text.startsWith(separator, stop) ? stop : start;
      if (this.startsComment(mark) || !text.startsWith(separator, mark)) break;
      start = skipBlanks(text, mark + separator.length, lineEnd);
    }
    return items;
  };

  private textOf(start: number, end: number, quoted: boolean): string {
    const { text } = this.source;
    return quoted ? text.slice(start + 1, end - 1).replaceAll('""', '"') : text.slice(start, end);
  }

  /** The end of the quotes that open at `start`, if they are around a whole value or item. */
  private quotedEnd(start: number, lineEnd: number, separator: string | undefined): number | undefined {
    const { text } = this.source;
    if (text[start] !== '"') return undefined;
    for (let at = start + 1; at < lineEnd; at += 1) {
      if (text[at] !== '"') continue;
      if (text[at + 1] === '"') {
        at += 1;
        continue;
      }
      const next = skipBlanks(text, at + 1, lineEnd);
      const separated = separator !== undefined && this.separates(separator, at + 1, next);
      return next === lineEnd || separated || this.startsComment(next) ? at + 1 : undefined;
    }
    return undefined;
  }

  private separates(separator: string, end: number, next: number): boolean {
    const { text } = this.source;
    return separator === " " ? next > end : text.startsWith(separator, end) || text.startsWith(separator, next);
  }

  /** Where unquoted text stops: at a comment, a separator or the end of the line. */
  private plainEnd(start: number, lineEnd: number, separator: string | undefined): number {
    for (let at = start; at < lineEnd; at += 1) {
      if (this.startsComment(at)) return at;
      if (separator === undefined) continue;
      const { text } = this.source;
      if (separator === " " ? isBlank(text.charCodeAt(at)) : text.startsWith(separator, at)) return at;
    }
    return lineEnd;
  }

  private startsComment(at: number): boolean {
    const { text } = this.source;
    if (!isBlank(text.charCodeAt(at - 1)) || !this.markerStarts.includes(text.charCodeAt(at))) return false;
    return this.markers.some((marker) => text.startsWith(marker, at));
  }

  /** A value as the `ini` package reads it. */
  private escaped(start: number, lineEnd: number): TextNode {
    const { source } = this;
    const line = source.text.slice(start, lineEnd);
    const quoted = /^(["']).*\1$/.test(line);
    const raw = quoted ? line : (/^(?:\\.?|[^;#\\])*/.exec(line)?.[0].trimEnd() ?? "");
    const read: unknown = unsafe(raw);
    // The package parses what single quotes hold as JSON, and here that is the schema's decision.
    const text = typeof read === "string" ? read : raw.slice(1, -1);
    return { kind: "text", source, start, end: start + raw.length, text, syntax: "ini", quoted };
  }
}
