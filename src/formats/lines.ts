// The layout of a text: its line ends, its indentation, and the comments that belong to what is on a line.
import type { Range } from "../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../diagnostics/text-edit.js";

export class Lines {
  readonly lineEnd: string;
  /** One level of indentation. */
  readonly step: string;

  /** `remark` matches a whole comment at the start of a text. */
  constructor(
    readonly text: string,
    private readonly remark: RegExp,
  ) {
    this.lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.step = /^(\t| +)(?=\S)/m.exec(text)?.[0] ?? "  ";
  }

  startOf(at: number): number {
    let start = at;
    while (start > 0 && !isBreak(this.text[start - 1])) start -= 1;
    return start;
  }

  endOf(at: number): number {
    let end = at;
    while (end < this.text.length && !isBreak(this.text[end])) end += 1;
    return end;
  }

  /** The end of the line before the one that starts here. */
  before(start: number): number {
    return Math.max(0, start - (this.text.startsWith("\r\n", start - 2) && start > 1 ? 2 : 1));
  }

  indentAt(at: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.startOf(at), at))?.[0] ?? "";
  }

  isFirstOnLine(at: number): boolean {
    return this.text.slice(this.startOf(at), at).trim() === "";
  }

  /** Nothing follows but a comment. */
  isLastOnLine(at: number): boolean {
    return this.text.slice(at, this.endOf(at)).trim().replace(this.remark, "").trim() === "";
  }

  isAlone({ start, end }: Range): boolean {
    return this.isFirstOnLine(start) && this.isLastOnLine(end);
  }

  /** The start of the comment lines right above the line, or else its own. */
  startWithRemarks(at: number): number {
    let start = this.startOf(at);
    while (start > 0) {
      const above = this.startOf(this.before(start));
      if (this.text.slice(above, start).trim() === "" || !this.isLastOnLine(above)) break;
      start = above;
    }
    return start;
  }

  /** A stretch; and if it has its lines to itself, the comments above it and the one after `last`. */
  withRemarks(stretch: Range, last = stretch.end): Range[] {
    if (!this.isAlone({ start: stretch.start, end: last })) return [stretch];
    const above = { start: this.startWithRemarks(stretch.start), end: this.startOf(stretch.start) };
    return [stretch, above, { start: last, end: this.endOf(last) }];
  }

  /** New lines, which are separated by `\n`, after the line. */
  addAfter(at: number, lines: string, indent = this.indentAt(at)): TextEdit {
    return insertion(this.endOf(at), this.indented(`\n${lines}`, indent));
  }

  /** New lines before the line and its comments. */
  addBefore(at: number, lines: string): TextEdit {
    const indent = this.indentAt(at);
    return insertion(this.startWithRemarks(at), indent + this.indented(lines, indent) + this.lineEnd);
  }

  indented(lines: string, indent: string): string {
    return lines.replace(/\n(?=(.?))/gs, (_, next: string) => this.lineEnd + (next === "\n" ? "" : indent));
  }

  /** Takes the line end before the lines, as `addAfter` gave one there. */
  removeLines({ start, end }: Range): TextEdit {
    const [first, last] = [this.startOf(start), this.endOf(end)];
    if (first > 0) return splice(this.before(first), last);
    return splice(0, Math.min(this.text.length, last + (this.text.startsWith("\r\n", last) ? 2 : 1)));
  }

  /** Removals that touch, as one. */
  joined(removals: readonly TextEdit[]): TextEdit[] {
    const joined: TextEdit[] = [];
    for (const edit of removals.toSorted((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (!last || last.end < edit.start || last.text + edit.text !== "") joined.push(edit);
      else
        joined[joined.length - 1] =
          last.start === 0 && last.end > edit.start
            ? this.removeLines({ start: 0, end: edit.end })
            : splice(last.start, Math.max(last.end, edit.end));
    }
    return joined;
  }
}

function isBreak(letter: string | undefined): boolean {
  return letter === "\n" || letter === "\r";
}

/** What separates two items of a list in one text, as that list has it, or else `otherwise`. */
export function gapOf(text: string, items: readonly Range[], otherwise: string): string {
  const [first, second] = items;
  const gap = first && second && text.slice(first.end, second.start);
  return gap || otherwise;
}

/** Takes an item out of the text that it was split from, with one separator. */
export function removeSplit(item: Range, all: readonly Range[]): TextEdit {
  const index = all.findIndex(({ start }) => start === item.start);
  const [previous, next] = [all[index - 1], all[index + 1]];
  return previous ? splice(previous.end, item.end) : splice(item.start, next?.start ?? item.end);
}
