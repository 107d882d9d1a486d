// Splices that put text into a script and take it out, in the layout that is there, and leave its comments.

import type { Range } from "../../diagnostics/source-text.js";
import { descriptionOf, indexAt, type ScriptFile, type Word } from "../syntax/tree.js";

/** Its text takes the place of its range. */
export type Splice = Word;

export class ScriptLayout {
  readonly text: string;
  readonly lineEnd: string;
  /** One level of indentation. */
  readonly step: string;

  constructor(readonly file: ScriptFile) {
    this.text = file.source.text;
    this.lineEnd = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    this.step = /^(\t| {1,4}(?! ))(?=[\p{L}/])/mu.exec(this.text)?.[0] ?? "  ";
  }

  textOf({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  lineOf(offset: number) {
    return this.file.source.lineAt(offset);
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.textOf(this.lineOf(offset)))?.[0] ?? "";
  }

  startsLine(offset: number): boolean {
    return this.text.slice(this.lineOf(offset).start, offset).trim() === "";
  }

  /** With the semicolon that follows it. */
  whole({ start, end }: Range): Range {
    const next = this.file.tokens[indexAt(this.file.tokens, end)];
    return { start, end: next?.text === ";" && !this.hasComment({ start: end, end: next.start }) ? next.end : end };
  }

  hasComment({ start, end }: Range): boolean {
    return indexAt(this.file.comments, start) !== indexAt(this.file.comments, end);
  }

  /** Only comments follow on its line, and end there. */
  endsLine(offset: number): boolean {
    const { tokens, comments } = this.file;
    const { end } = this.lineOf(offset);
    const last = comments[indexAt(comments, end) - 1];
    return (tokens[indexAt(tokens, offset)]?.start ?? end) >= end && (!last || last.end <= end);
  }

  /** The comments that stand on lines of their own, straight above the line of `offset`. */
  commentsAbove(offset: number): Word[] {
    const { comments } = this.file;
    const above: Word[] = [];
    let below = this.lineOf(offset).start;
    for (let i = indexAt(comments, below) - 1; i >= 0; i -= 1) {
      const comment = comments[i] as Word;
      if (!this.startsLine(comment.start) || !/^[ \t]*(\r\n?|\n)$/.test(this.text.slice(comment.end, below))) break;
      above.unshift(comment);
      below = this.lineOf(comment.start).start;
    }
    return above;
  }

  /** Whole lines, from the comments above it to the end of its last. Undefined if it shares a line with other code. */
  linesOf(node: Range): Range | undefined {
    const { end } = this.whole(node);
    if (!this.startsLine(node.start) || !this.endsLine(end)) return undefined;
    return {
      start: this.lineOf(this.commentsAbove(node.start)[0]?.start ?? node.start).start,
      end: this.lineOf(end).end,
    };
  }

  /** `lines` go among the items of the braces, before the one at `index`. `gap` is a line to put between. */
  insert(braces: Range, items: readonly Range[], index: number, lines: readonly string[], hasGap = false): Splice[] {
    const { lineEnd } = this;
    const [before, after] = [items[index - 1], items[index]];
    const gap = hasGap ? lineEnd : "";
    const indented = (indent: string) => lines.map((line) => line && indent + line).join(lineEnd);
    const [above, below] = [before && this.linesOf(before), after && this.linesOf(after)];
    if (before && above) return [at(above.end, gap + lineEnd + indented(this.indentAt(before.start)))];
    if (after && below) return [at(below.start, indented(this.indentAt(after.start)) + lineEnd + gap)];

    // The braces are opened out, with each item on a line of its own.
    const outer = this.indentAt(braces.start);
    const indent = outer + this.step;
    const close = braces.end - 1;
    const spaceBefore = (offset: number) => ({ start: this.text.slice(0, offset).trimEnd().length, end: offset });
    const breakAt = (offset: number, own: string): Splice[] =>
      this.startsLine(offset) ? [] : [{ ...spaceBefore(offset), text: lineEnd + own }];
    const place =
      after && this.startsLine(after.start)
        ? (this.commentsAbove(after.start)[0] ?? after).start
        : (after?.start ?? close);
    return [
      at(spaceBefore(place).start, lineEnd + indented(indent)),
      ...items.flatMap(({ start }) => breakAt(start, indent)),
      ...breakAt(close, outer),
    ];
  }

  /** With its line, if nothing else is on that. */
  remove(node: Range): Splice {
    const { start, end } = this.whole(node);
    const [first, last] = [this.lineOf(start), this.lineOf(end)];
    const isLast = this.text.slice(end, last.end).trim() === "";
    if (this.startsLine(start) && isLast) return this.removeLines({ start: first.start, end: last.end });
    if (this.startsLine(start))
      return { start, end: last.end - this.text.slice(end, last.end).trimStart().length, text: "" };
    return {
      start: this.text.slice(0, start).trimEnd().length,
      end,
      text: /^\s/.test(this.text[end] ?? " ") ? "" : " ",
    };
  }

  /** With a blank line that would be left doubled, or at an edge. */
  removeLines({ start, end }: Range): Splice {
    const { text } = this;
    const [, own = "", blank = ""] = /^(\r\n?|\n)?([ \t]*(?:\r\n?|\n))?/.exec(text.slice(end, end + 200)) ?? [];
    const previous = start > 0 ? this.lineOf(start - 1) : undefined;
    const above = previous ? this.textOf(previous).trim() : "";
    const to = end + own.length;
    if (blank && (above === "" || above.endsWith("{"))) return { start, end: to + blank.length, text: "" };
    const isAtEnd = /^[ \t]*(\}|$)/.test(text.slice(to, to + 200));
    return { start: previous && above === "" && isAtEnd ? previous.start : start, end: to, text: "" };
  }

  /** From the comments above it, even where other code follows on its last line. */
  withComments({ start, end }: Range): Range {
    return { start: (this.startsLine(start) ? this.commentsAbove(start)[0]?.start : undefined) ?? start, end };
  }

  removeDeclaration(node: Range): Splice {
    const lines = this.linesOf(node);
    return lines ? this.removeLines(lines) : this.remove(this.withComments(node));
  }

  /** Puts `///` lines in place of those above the node. */
  describe(node: Range, description: string): Splice {
    const count = descriptionOf(this.file, node) === "" ? 0 : descriptionOf(this.file, node).split("\n").length;
    const start = count === 0 ? node.start : (this.commentsAbove(node.start).at(-count)?.start ?? node.start);
    const margin = this.lineEnd + this.indentAt(node.start);
    const lines = description.trim() === "" ? [] : description.trim().split(/\r\n?|[\n\u2028\u2029]/);
    const text = lines.map((line) => `/// ${line.trim()}`.trimEnd() + margin).join("");
    return { start, end: node.start, text: text && !this.startsLine(node.start) ? margin + text : text };
  }
}

export function at(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
