// Reads a section's header: its name, and the parents that may follow it, as in `[B]:[A]` or `[b]:a, c`.
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { Member, TextNode } from "../document.js";
import { withLineFeeds } from "./multiline.js";
import { isBlank, skipBlanks, trimBlanks } from "./values.js";

export interface Header extends SourceRange {
  readonly name: string;
  /** One member for each parent. The list is new, so the section can add its entries to it. */
  readonly parents: Member[];
}

export class HeaderReader {
  private readonly markers: readonly string[];

  constructor(
    private readonly source: SourceText,
    declaredMarkers: readonly string[],
  ) {
    this.markers = [";", "#", ...declaredMarkers];
  }

  /** Returns undefined if the line, which starts with the bracket at `open`, is no header. */
  read(open: number, lineEnd: number): Header | undefined {
    const { source } = this;
    const { text } = source;
    const matching = this.matchingBracket(open, lineEnd);
    const colon = skipBlanks(text, (matching ?? lineEnd) + 1, lineEnd);
    const hasParents = matching !== undefined && text[colon] === ":";
    const close = hasParents ? matching : this.finalBracket(open, lineEnd);
    const parents = hasParents ? this.parents(colon + 1, lineEnd) : [];
    if (close === undefined || !parents) return undefined;
    const inside = text.slice(open + 1, close);
    const name = inside.trim();
    const start = open + 1 + inside.indexOf(name);
    if (name === "" || /^[^[]*\]/.test(name)) return undefined;
    return { source, start, end: start + name.length, name: withLineFeeds(name), parents };
  }

  private matchingBracket(open: number, lineEnd: number): number | undefined {
    const { text } = this.source;
    for (let at = open, depth = 0; at < lineEnd; at += 1) {
      if (text[at] === "[") depth += 1;
      else if (text[at] === "]" && --depth === 0) return at;
    }
    return undefined;
  }

  /** Finds the first `]` that ends the line: `[a] ; see [b]` is named `a`, and `[a [old]]` keeps its brackets. */
  private finalBracket(open: number, lineEnd: number): number | undefined {
    const { text } = this.source;
    for (let at = open; at < lineEnd; at += 1)
      if (text[at] === "]" && this.endsLine(skipBlanks(text, at + 1, lineEnd), lineEnd)) return at;
    return undefined;
  }

  /** Returns undefined unless the rest of the line is one or more parents. */
  private parents(from: number, lineEnd: number): Member[] | undefined {
    const { source } = this;
    const { text } = source;
    const parents: Member[] = [];
    let at = skipBlanks(text, from, lineEnd);
    do {
      const isBracketed = text[at] === "[";
      const stop = isBracketed ? this.matchingBracket(at, lineEnd) : this.bareNameEnd(at, lineEnd);
      if (stop === undefined) return undefined;
      const start = isBracketed ? skipBlanks(text, at + 1, stop) : at;
      const end = trimBlanks(text, start, stop);
      if (start === end) return undefined;
      const key = text.slice(start, end);
      const value: TextNode = { kind: "text", source, start, end, text: key, syntax: "item", split: (node) => [node] };
      parents.push({ source, start, end, name: "$extends", value, isHeaderParent: true });

      at = skipBlanks(text, isBracketed ? stop + 1 : stop, lineEnd);
      if (text[at] === "," || (isBracketed && text[at] === ":")) at = skipBlanks(text, at + 1, lineEnd);
      else if (!this.endsLine(at, lineEnd)) return undefined;
    } while (!this.endsLine(at, lineEnd));
    return parents;
  }

  private bareNameEnd(start: number, lineEnd: number): number {
    const { text } = this.source;
    for (let at = start; at < lineEnd; at += 1) {
      if (",;=[]".includes(text[at] as string)) return at;
      // Any other marker inside a word is part of the name, as in `mk#2`.
      if (isBlank(text.charCodeAt(at - 1)) && this.endsLine(at, lineEnd)) return at;
    }
    return lineEnd;
  }

  private endsLine(at: number, lineEnd: number): boolean {
    return at >= lineEnd || this.markers.some((marker) => isMarkerAt(this.source.text, at, marker));
  }
}

/** A marker that is a word, such as `rem`, must stand alone, or it would make a comment of `remaining = 5`. */
export function isMarkerAt(text: string, at: number, marker: string): boolean {
  const end = at + marker.length;
  return text.startsWith(marker, at) && !/^\w\w/.test(text.slice(end - 1, end + 1));
}
