// Turns changes of values into text edits of a JSON file. The file is never printed again as a whole, so its comments
// and layout stay as they are.

import type { Range } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { CommaLists } from "../comma-lists.js";
import { isGroup, type Member, type Node, type WrittenValue } from "../document.js";
import type { EditCandidates, Editor, NewField, NewValue, Scalar, ValueChain, WrittenList } from "../edit.js";
import { Lines } from "../lines.js";
import { lastStartingBy } from "../sorted-search.js";
import { afterGap } from "./lenient.js";
import {
  nameText,
  type QuoteMarks,
  quoteAt,
  quotingOf,
  STRICT_QUOTING,
  withBreaksLike,
  withQuoting,
  withStringsOnOneLine,
} from "./quoting.js";
import { dataOf, withStyle } from "./render.js";
import { toJson, toReadableJson } from "./write.js";

const COMMENT = /^(\/\/.*|\/\*.*?\*\/)/;
const LENIENT_COMMENT = /^(#.*|\/\/.*|\/\*.*?\*\/)/;

/** A member of an object, from its name to the end of its value, or an item of a list. */
interface Entry extends Range {
  readonly value: Node;
}

export class JsonEditor implements Editor {
  private readonly lines: Lines;
  private readonly commas: CommaLists;
  private fileQuoting: QuoteMarks | undefined;

  constructor(
    private readonly text: string,
    private readonly root: Node | undefined,
    private readonly isLenient: boolean,
  ) {
    this.lines = isLenient ? new Lines(withStringsOnOneLine(text), LENIENT_COMMENT) : new Lines(text, COMMENT);
    this.commas = new CommaLists(text, this.lines, afterGap);
  }

  setScalar({ node }: WrittenValue, value: Scalar, _before: unknown, spelling?: string): EditCandidates {
    const escaped = withQuoting(spelling ?? toJson(value), this.quotingIn(node));
    const texts = new Set([withBreaksLike(escaped, this.text.slice(node.start, node.end)), escaped]);
    return Array.from(texts, (text) => [splice(node.start, node.end, text)]);
  }

  rename({ start, end }: Member, name: string): EditCandidates {
    return [[splice(start, end, nameText(toJson(name), { ...this.quotingIn(), name: quoteAt(this.text, start) }))]];
  }

  addField(chain: ValueChain, { name, value }: NewField): EditCandidates {
    const { container } = this.find((chain.at(-1) as WrittenValue).node.start + 1, true);
    return [this.insert(container, entriesOf(container).length, name, value)];
  }

  rewriteField(chain: ValueChain, { value }: NewField): EditCandidates {
    const { entry } = this.entryOf(chain.at(-1) as WrittenValue);
    const { start, end } = entry.value;
    const json = this.render(value, entry.start, this.lines.endOf(start) < end);
    return [[splice(start, end, withQuoting(json, this.quotingIn(entry)))]];
  }

  remove(target: WrittenValue): EditCandidates {
    const { container, entry } = this.entryOf(target);
    const entries = entriesOf(container);
    return [this.commas.remove(entries, indexAt(entries, entry.start))];
  }

  insertItem({ items, list }: WrittenList, index: number, item: NewValue): EditCandidates {
    return [this.insert(this.entryOf(items[0] as WrittenValue).container, index, undefined, item, list.gap)];
  }

  movableRangesOf(item: WrittenValue): Range[] {
    return this.commas.movableRangesOf(this.entryOf(item).entry);
  }

  addRecord(after: WrittenValue, name: string | undefined, record?: NewValue): EditCandidates {
    const { container, entry } = this.entryOf(after);
    const index = indexAt(entriesOf(container), entry.start) + 1;
    const label = container.kind === "list" ? undefined : name;
    return [this.insert(container, index, label, record ?? this.text.slice(entry.value.start, entry.value.end))];
  }

  wholeFile(record: NewValue): string[] {
    const { step } = this.lines;
    const json = withStyle(toJson(dataOf(record), step), record, step);
    return [this.lines.indented(`${withQuoting(json, this.quotingIn())}\n`, "")];
  }

  /**
   * Inserts an entry at `index`. A string `value` is JSON text already. `usualGap` separates entries on one line,
   * unless the container has two entries that show its own separator.
   */
  private insert(
    container: Node,
    index: number,
    name: string | undefined,
    value: NewValue | string,
    usualGap?: string,
  ): TextEdit[] {
    const { text, lines } = this;
    const entries = entriesOf(container);
    const like = entries[index - 1] ?? entries[index];
    const colon = /[^\s/]([ \t]*:[ \t]*)$/.exec(like ? text.slice(like.start, like.value.start) : "")?.[1] ?? ": ";
    const spread = !!like && lines.isFirstOnLine(like.start) && lines.endOf(like.value.start) < like.end;
    const quoting = this.quotingIn(like);
    const at = like?.start ?? container.start;
    const body = typeof value === "string" ? value : withQuoting(this.render(value, at, spread), quoting);
    const written = name === undefined ? body : nameText(toJson(name), quoting) + colon + body;
    const onLine = (indent: string) => lines.lineEnd + indent + written;

    if (!like) {
      const isOpen = lines.isLastOnLine(container.start + 1) && lines.endOf(container.start) < container.end;
      if (isOpen)
        return [insertion(lines.endOf(container.start), onLine(lines.indentAt(container.start) + lines.step))];
      return [insertion(container.start + 1, container.kind === "list" ? written : ` ${written} `)];
    }
    return this.commas.insert(entries, index, written, usualGap ?? (colon === ":" ? "," : ", "));
  }

  /** Returns a value as JSON, indented for the line that holds `at`. `spread` gives each member a line of its own. */
  private render(value: NewValue, at: number, spread: boolean): string {
    const { lines } = this;
    const data = dataOf(value);
    const indent = lines.indentAt(at);
    if (!spread && !lines.isFirstOnLine(at)) return withStyle(toJson(data, ""), value);
    const json = spread
      ? toJson(data, lines.step)
      : toReadableJson(data).replace(/^( {2})+/gm, (lead) => lines.step.repeat(lead.length / 2));
    return lines.indented(withStyle(json, value, lines.step), indent);
  }

  /** Returns how names and strings are quoted in a range, or in the file where the range does not show it. */
  private quotingIn(range?: Range): QuoteMarks {
    if (!this.isLenient) return STRICT_QUOTING;
    this.fileQuoting ??= quotingOf(this.text);
    return range ? quotingOf(this.text.slice(range.start, range.end), this.fileQuoting) : this.fileQuoting;
  }

  /** Finds a value's entry by offset. Nodes cannot be compared, since the binder and plugins make new ones. */
  private entryOf({ node, members: [member] }: WrittenValue): { container: Node; entry: Entry } {
    const { container, entry } = this.find((member ?? node).start, false);
    return { container, entry: entry as Entry };
  }

  /**
   * Returns the entry that starts at `at`, with its container. With `inside`, the container is the innermost one that
   * opens before `at`.
   */
  private find(at: number, inside: boolean): { container: Node; entry?: Entry } {
    for (let container = this.root as Node; ; ) {
      const entries = entriesOf(container);
      const last = entries[indexAt(entries, at)];
      const entry = last && at < last.end ? last : undefined;
      if (!entry || entry.start === at || (inside && entry.value.start >= at)) return { container, entry };
      container = entry.value;
    }
  }
}

function indexAt(entries: readonly Entry[], at: number): number {
  return lastStartingBy(entries, at, ({ start }) => start);
}

const knownEntries = new WeakMap<Node, readonly Entry[]>();

function entriesOf(node: Node): readonly Entry[] {
  const entries = knownEntries.get(node) ?? listEntries(node);
  knownEntries.set(node, entries);
  return entries;
}

function listEntries(node: Node): Entry[] {
  if (node.kind === "list") return node.items.map((value) => ({ start: value.start, end: value.end, value }));
  return isGroup(node) ? node.members.map(({ start, value }) => ({ start, end: value.end, value })) : [];
}
