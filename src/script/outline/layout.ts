// Makes the splices that insert and remove script text. They follow the file's own indentation and line ends, and keep
// its comments, so that an edit changes no more than it must.
import type { Range } from "../../diagnostics/source-text.js";
import { descriptionOf, indexAt, type Lexeme, type ScriptFile } from "../syntax/tree.js";

/** An edit of a text: `text` replaces the range. */
export type Splice = Lexeme;

export class ScriptLayout {
  readonly text: string;
  readonly lineEnd: string;
  /** One level of indentation, as the file writes it. */
  readonly indentUnit: string;

  constructor(readonly file: ScriptFile) {
    this.text = file.source.text;
    this.lineEnd = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    this.indentUnit = /^(\t| {1,4}(?! ))(?=[\p{L}/])/mu.exec(this.text)?.[0] ?? "  ";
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

  /** Returns the range together with the semicolon that follows it, if there is one. */
  withSemicolon({ start, end }: Range): Range {
    const next = this.file.tokens[indexAt(this.file.tokens, end)];
    return { start, end: next?.text === ";" && !this.hasComment({ start: end, end: next.start }) ? next.end : end };
  }

  hasComment({ start, end }: Range): boolean {
    return indexAt(this.file.comments, start) !== indexAt(this.file.comments, end);
  }

  /** Tells whether the rest of the line has only spaces, and comments that end on that line. */
  endsLine(offset: number): boolean {
    const { tokens, comments } = this.file;
    const { end } = this.lineOf(offset);
    const last = comments[indexAt(comments, end) - 1];
    return (tokens[indexAt(tokens, offset)]?.start ?? end) >= end && (!last || last.end <= end);
  }

  /** Returns the comments that are on lines of their own, directly above the line of `offset`. */
  commentsAbove(offset: number): Lexeme[] {
    const { comments } = this.file;
    const above: Lexeme[] = [];
    let below = this.lineOf(offset).start;
    for (let i = indexAt(comments, below) - 1; i >= 0; i -= 1) {
      const comment = comments[i] as Lexeme;
      if (!this.startsLine(comment.start) || !/^[ \t]*(\r\n?|\n)$/.test(this.text.slice(comment.end, below))) break;
      above.unshift(comment);
      below = this.lineOf(comment.start).start;
    }
    return above;
  }

  /** Returns a node's whole lines, with the comments above it, or undefined if it shares a line with other code. */
  linesOf(node: Range): Range | undefined {
    const { end } = this.withSemicolon(node);
    if (!this.startsLine(node.start) || !this.endsLine(end)) return undefined;
    return {
      start: this.lineOf(this.commentsAbove(node.start)[0]?.start ?? node.start).start,
      end: this.lineOf(end).end,
    };
  }

  /** Inserts `lines` among the items in the braces, before the item at `index`. `hasGap` asks for a blank line too. */
  insert(braces: Range, items: readonly Range[], index: number, lines: readonly string[], hasGap = false): Splice[] {
    const { lineEnd } = this;
    const [before, after] = [items[index - 1], items[index]];
    const gap = hasGap ? lineEnd : "";
    const indented = (indent: string) => lines.map((line) => line && indent + line).join(lineEnd);
    const [above, below] = [before && this.linesOf(before), after && this.linesOf(after)];
    if (before && above) return [insertAt(above.end, gap + lineEnd + indented(this.indentAt(before.start)))];
    if (after && below) return [insertAt(below.start, indented(this.indentAt(after.start)) + lineEnd + gap)];

    // No neighbour has lines of its own, so the block is reformatted with each item on its own line.
    const outer = this.indentAt(braces.start);
    const indent = outer + this.indentUnit;
    const close = braces.end - 1;
    const spaceBefore = (offset: number) => ({ start: this.text.slice(0, offset).trimEnd().length, end: offset });
    const breakAt = (offset: number, own: string): Splice[] =>
      this.startsLine(offset) ? [] : [{ ...spaceBefore(offset), text: lineEnd + own }];
    const offset =
      after && this.startsLine(after.start)
        ? (this.commentsAbove(after.start)[0] ?? after).start
        : (after?.start ?? close);
    return [
      insertAt(spaceBefore(offset).start, lineEnd + indented(indent)),
      ...items.flatMap(({ start }) => breakAt(start, indent)),
      ...breakAt(close, outer),
    ];
  }

  /** Removes a node, and also its line if nothing else is on that line. */
  remove(node: Range): Splice {
    const { start, end } = this.withSemicolon(node);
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

  /**
   * Removes whole lines, and also a blank line that would be left doubled, or at the edge of a block or of the file.
   */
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

  /**
   * Returns the range with the comments above it. Unlike `linesOf`, this works where other code shares the last line.
   */
  withComments({ start, end }: Range): Range {
    return { start: (this.startsLine(start) ? this.commentsAbove(start)[0]?.start : undefined) ?? start, end };
  }

  /** Removes a node together with the comments above it. */
  removeDeclaration(node: Range): Splice {
    const lines = this.linesOf(node);
    return lines ? this.removeLines(lines) : this.remove(this.withComments(node));
  }

  /** Replaces the `///` lines above a node with the description. */
  describe(node: Range, description: string): Splice {
    const count = descriptionOf(this.file, node) === "" ? 0 : descriptionOf(this.file, node).split("\n").length;
    const start = count === 0 ? node.start : (this.commentsAbove(node.start).at(-count)?.start ?? node.start);
    const margin = this.lineEnd + this.indentAt(node.start);
    const lines = description.trim() === "" ? [] : description.trim().split(/\r\n?|[\n\u2028\u2029]/);
    const text = lines.map((line) => `/// ${line.trim()}`.trimEnd() + margin).join("");
    return { start, end: node.start, text: text && !this.startsLine(node.start) ? margin + text : text };
  }
}

/** Returns the splice that inserts text at an offset. */
export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
