// Adds and removes the entries of a list or an object in brackets, together with their commas. JSON is written so, and
// so are YAML's flow collections.
import type { Range } from "../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../diagnostics/text-edit.js";
import type { Lines } from "./lines.js";

export class CommaLists {
  /** `afterGap` returns the first offset from `at` that is neither white space nor in a comment. */
  constructor(
    private readonly text: string,
    private readonly lines: Lines,
    private readonly afterGap: (text: string, at: number) => number,
  ) {}

  remove(entries: readonly Range[], index: number): TextEdit[] {
    const { text, lines } = this;
    const [previous, entry] = [entries[index - 1], entries[index] as Range];
    const own = this.commaAfter(entry);
    // The last entry may have no comma of its own, and then the comma before it is removed.
    const comma = own ?? (previous && this.commaAfter(previous));
    const end = own !== undefined && text.slice(entry.end, own).trim() === "" ? own + 1 : entry.end;
    const apart = comma === undefined || comma === end - 1 ? [] : [splice(comma, comma + 1)];
    if (lines.isAlone({ start: entry.start, end })) return [...apart, lines.removeLines({ start: entry.start, end })];

    let [from, to] = [entry.start, end];
    const isLast = index === entries.length - 1;
    if (isLast) while (text[from - 1] === " " || text[from - 1] === "\t") from -= 1;
    if (!isLast || !previous) while (text[to] === " " || text[to] === "\t") to += 1;
    return [...apart, splice(from, to)];
  }

  /**
   * Inserts the text of an entry among others, of which there is at least one. `usualGap` separates entries on one
   * line, unless there are two entries that show their own separator.
   */
  insert(entries: readonly Range[], index: number, written: string, usualGap = ", "): TextEdit[] {
    const { text, lines } = this;
    const previous = entries[index - 1];
    const like = previous ?? (entries[index] as Range);
    const comma = this.commaAfter(like);
    const indent = lines.indentAt(like.start);
    const onLine = lines.lineEnd + indent + written;
    if (lines.isAlone({ start: like.start, end: comma === undefined ? like.end : comma + 1 })) {
      if (!previous) return [insertion(lines.startWithComments(like.start), `${indent}${written},${lines.lineEnd}`)];
      if (comma !== undefined) return [insertion(lines.endOf(comma), `${onLine},`)];
      return [insertion(like.end, ","), insertion(lines.endOf(like.end), onLine)];
    }
    const [first, second] = entries;
    const between = first && second ? text.slice(first.end, second.start) : usualGap;
    const gap = /^ ?, ?$/.test(between) ? between : ", ";
    return [previous ? insertion(previous.end, gap + written) : insertion(like.start, written + gap)];
  }

  /** Returns the entry's range, and those of its comments if it has its lines to itself. */
  movableRangesOf(entry: Range): Range[] {
    const comma = this.commaAfter(entry);
    return this.lines.withComments(entry, comma === entry.end ? comma + 1 : entry.end);
  }

  private commaAfter({ end }: Range): number | undefined {
    const at = this.afterGap(this.text, end);
    return this.text[at] === "," ? at : undefined;
  }
}
