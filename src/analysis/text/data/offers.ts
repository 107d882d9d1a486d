// An offer is a name or a value that may stand at the caret, in no format's syntax. This file has a format write offers
// as completions, and keeps their number bounded.
import type { Range } from "../../../diagnostics/source-text.js";
import { CARET, type OfferedName, type OfferedValue, type TypedPart } from "../../../formats/typing.js";
import { MAX_COMPLETIONS } from "../key-completions.js";
import type { Completion, Completions } from "../text-service.js";

export interface DataOffer extends Pick<Completion, "kind" | "detail" | "help" | "isDeprecated"> {
  /** Where a value is offered for a name, as a map's key is, its text is the name. */
  readonly value: OfferedValue["value"];
  readonly label?: string;
  readonly name?: Omit<OfferedName, "name">;
  readonly isUnfinished?: boolean;
  /** How much of what is typed stays before the value, such as a file's folder. */
  readonly kept?: number;
}

/** A name, a value or an item in which the caret stands. */
export interface Word {
  readonly before: string;
  readonly after: string;
  /** What separates the items, if the word is one item of a text. */
  readonly separator?: string | undefined;
}

/** Returns undefined unless the text has the caret. */
export function wordIn(text: string, separator?: string): Word | undefined {
  const at = text.indexOf(CARET);
  return at < 0 ? undefined : { before: text.slice(0, at), after: text.slice(at + CARET.length), separator };
}

export class CompletionList {
  private readonly items = new Map<string, Completion>();
  private isIncomplete = false;

  constructor(
    private readonly text: string,
    private readonly offset: number,
  ) {}

  get completions(): Completions {
    const items = [...this.items.values()].sort((a, b) => Number(!!a.isDeprecated) - Number(!!b.isDeprecated));
    return {
      items: items.slice(0, MAX_COMPLETIONS),
      isIncomplete: this.isIncomplete || items.length > MAX_COMPLETIONS,
    };
  }

  /** Notes that the list depends on more of what is typed than an editor's own filter sees. */
  markIncomplete(): void {
    this.isIncomplete = true;
  }

  /** Of two offers with one label, the first stays. */
  add(typing: TypedPart, word: Word, offers: readonly DataOffer[]): void {
    const whole = this.rangeOf(word, typing.range);
    if (!whole) return;
    const isLong = offers.length > MAX_COMPLETIONS;
    this.isIncomplete ||= isLong;
    for (const offer of offers) {
      const { value, name, kept = 0, isUnfinished, kind, detail, help, isDeprecated, label = String(value) } = offer;
      if (this.items.has(label) || this.items.size > MAX_COMPLETIONS) continue;
      if (isLong && !label.toLowerCase().startsWith(word.before.slice(kept).toLowerCase())) continue;
      if (typing.role === "value" && !typing.quotesItems && word.separator && label.includes(word.separator)) continue;
      const part = { start: whole.start + kept, end: whole.end };
      const written =
        typing.role === "name"
          ? typing.write({ name: String(value), holds: "either", ...name }, part)
          : typing.write({ value, separator: word.separator, continues: kept > 0, isUnfinished }, part);
      if (!written) continue;
      const { caretAt, ...edit } = written;
      this.items.set(label, { label, kind, edit, caretAt, detail, help, isDeprecated });
    }
  }

  /** Returns undefined if the word is not in the text as it is, because it has an escape or takes several lines. */
  private rangeOf({ before, after }: Word, within: Range): Range | undefined {
    const { text, offset } = this;
    const [start, end] = [offset - before.length, Math.min(offset + after.length, within.end)];
    const written = text.slice(start, end);
    const isLiteral = start >= within.start && (before + after).startsWith(written) && !/[\r\n]/.test(written);
    return isLiteral ? { start, end } : undefined;
  }
}
