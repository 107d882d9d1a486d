// Gives the editor an INI file's lines. An entry whose value takes several lines counts as one, so that it is added
// to, moved and removed as a whole.
import type { Range } from "../../diagnostics/source-text.js";
import { type GroupNode, isGroup, type Node } from "../document.js";
import { Lines } from "../lines.js";
import type { ReadOptions } from "../read-options.js";
import { lastStartingBy } from "../sorted-search.js";

/** Stands for a line break inside a new value, after which a line must not be indented. */
export const BREAK_IN_VALUE = "\r";

export class IniLines extends Lines {
  /** The values and section names that hold line breaks, in written order. */
  private readonly unbroken: readonly Range[];

  constructor(text: string, root: Node | undefined, { ini }: ReadOptions) {
    const markers = [";", "#", ...(ini?.inlineComments ?? [])].map((marker) => marker.replace(/\W/g, "\\$&"));
    super(text, new RegExp(`^(?:${markers.join("|")}).*`));
    const ranges = ini?.multiline && root && isGroup(root) ? namesAndValuesOf(root) : [];
    this.unbroken = ranges.filter(({ start, end }) => /[\r\n]/.test(text.slice(start, end)));
  }

  override startOf(at: number): number {
    const start = super.startOf(at);
    const around = this.unbrokenAt(start - 1);
    return around ? super.startOf(around.start) : start;
  }

  override endOf(at: number): number {
    const end = super.endOf(at);
    const around = this.unbrokenAt(end);
    return around ? super.endOf(around.end) : end;
  }

  override indented(lines: string, indent: string): string {
    const parts = lines.split(BREAK_IN_VALUE);
    return parts.map((part) => super.indented(part, indent)).join(this.lineEnd);
  }

  private unbrokenAt(at: number): Range | undefined {
    const range = this.unbroken[lastStartingBy(this.unbroken, at, ({ start }) => start)];
    return range && at < range.end ? range : undefined;
  }
}

function namesAndValuesOf({ members }: GroupNode): Range[] {
  return members.flatMap((member) =>
    isGroup(member.value) ? [member, ...namesAndValuesOf(member.value)] : [member.value],
  );
}
