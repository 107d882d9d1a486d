// Helps the formats' editors to add and remove whole lines. New lines get the file's line ends and indentation, and a
// comment stays with the line that it is above or beside.

import type { Range } from "../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../diagnostics/text-edit.js";
import { lastStartingBy } from "./sorted-search.js";

export class Lines {
  readonly lineEnd: string;
  /** One level of indentation. */
  readonly step: string;
  /** The offsets of the line breaks. Scanning for them each time would be slow in a file that is one long line. */
  private breaks: number[] | undefined;

  /** `comment` matches a whole comment at the start of a string. */
  constructor(
    readonly text: string,
    private readonly comment: RegExp,
  ) {
    this.lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.step = /^(\t| +)(?=\S)/m.exec(text)?.[0] ?? "  ";
  }

  startOf(at: number): number {
    return (this.breakNear(at, 0) ?? -1) + 1;
  }

  endOf(at: number): number {
    return this.breakNear(at, 1) ?? Math.max(at, this.text.length);
  }

  /** Returns the offset of the last line break before `at`, or with a `step` of 1 that of the next one. */
  private breakNear(at: number, step: number): number | undefined {
    this.breaks ??= Array.from(this.text.matchAll(/[\r\n]/g), ({ index }) => index);
    return this.breaks[lastStartingBy(this.breaks, at - 1, (offset) => offset) + step];
  }

  /** Returns the end of the previous line, given the start of a line. */
  endOfPrevious(start: number): number {
    return Math.max(0, start - (this.text.startsWith("\r\n", start - 2) && start > 1 ? 2 : 1));
  }

  indentAt(at: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.startOf(at), at))?.[0] ?? "";
  }

  isFirstOnLine(at: number): boolean {
    return this.text.slice(this.startOf(at), at).trim() === "";
  }

  /** Returns whether only white space or a comment follows `at` on its line. */
  isLastOnLine(at: number): boolean {
    return this.text.slice(at, this.endOf(at)).trim().replace(this.comment, "").trim() === "";
  }

  isAlone({ start, end }: Range): boolean {
    return this.isFirstOnLine(start) && this.isLastOnLine(end);
  }

  /** Returns the start of the comment lines directly above the line of `at`, or that line's start if there are none. */
  startWithComments(at: number): number {
    let start = this.startOf(at);
    while (start > 0) {
      const above = this.startOf(this.endOfPrevious(start));
      if (this.text.slice(above, start).trim() === "" || !this.isLastOnLine(above)) break;
      start = above;
    }
    return start;
  }

  /**
   * Returns the range. If it has its lines to itself, two more follow: the comments above, and the one after `last`.
   */
  withComments(range: Range, last = range.end): Range[] {
    if (!this.isAlone({ start: range.start, end: last })) return [range];
    const above = { start: this.startWithComments(range.start), end: this.startOf(range.start) };
    return [range, above, { start: last, end: this.endOf(last) }];
  }

  /** Inserts `lines`, which are separated by `\n`, after the line of `at`. */
  addAfter(at: number, lines: string, indent = this.indentAt(at)): TextEdit {
    return insertion(this.endOf(at), this.indented(`\n${lines}`, indent));
  }

  /** Inserts `lines` before the line of `at` and the comments above that line. */
  addBefore(at: number, lines: string): TextEdit {
    const indent = this.indentAt(at);
    return insertion(this.startWithComments(at), indent + this.indented(lines, indent) + this.lineEnd);
  }

  /** Gives `lines` the file's line ends, and indents each line after the first unless it is empty. */
  indented(lines: string, indent: string): string {
    return lines.replace(/\n(?=(.?))/gs, (_, next: string) => this.lineEnd + (next === "\n" ? "" : indent));
  }

  /** Removes the lines of a range with the line end before them, so that this exactly undoes `addAfter`. */
  removeLines({ start, end }: Range): TextEdit {
    const [first, last] = [this.startOf(start), this.endOf(end)];
    if (first > 0) return splice(this.endOfPrevious(first), last);
    return splice(0, Math.min(this.text.length, last + (this.text.startsWith("\r\n", last) ? 2 : 1)));
  }

  /** Merges removals that touch or overlap, since `applyEdits` refuses edits that overlap. */
  mergeRemovals(removals: readonly TextEdit[]): TextEdit[] {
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

/** Returns the text between the first two items of a list, or `otherwise` if the list has no such text. */
export function gapOf(text: string, items: readonly Range[], otherwise: string): string {
  const [first, second] = items;
  const gap = first && second && text.slice(first.end, second.start);
  return gap || otherwise;
}

/** Removes an item, and one separator, from the text that the item was split from. */
export function removeSplitItem(item: Range, all: readonly Range[]): TextEdit {
  const index = all.findIndex(({ start }) => start === item.start);
  const [previous, next] = [all[index - 1], all[index + 1]];
  return previous ? splice(previous.end, item.end) : splice(item.start, next?.start ?? item.end);
}
