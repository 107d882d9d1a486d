// Reads a JSON text that `parseCleanJson` has accepted as a document whose nodes are made on first use. Finding the
// range of one value then takes a scan of the text, and makes nodes only on the way to that value.
import type { SourceText } from "../../diagnostics/source-text.js";
import { DATA_RULES } from "../binding-rules.js";
import type { LiteralNode, Member, Node } from "../document.js";
import { afterComments } from "./comments.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const BARE_LITERAL = /[\w.+-]+/y;
/** Matches up to the next bracket or comment. The count is bounded to spare the engine's stack. */
const NO_BRACKETS = /(?:[^"/[\]{}]+|"[^"\\]*"){0,4096}/y;
/** The end of a container this long is remembered, so that a deep value is not scanned again for each level. */
const MIN_REMEMBERED_LENGTH = 256;

export function readJsonLazily(source: SourceText): Node {
  return new LazyReader(source).nodeAt(afterComments(source.text, 0));
}

class LazyReader {
  private readonly text: string;
  private readonly endsByStart = new Map<number, number>();

  constructor(private readonly source: SourceText) {
    this.text = source.text;
  }

  /** The getters are the node's own properties, so that a copy made by spreading has them too. */
  nodeAt(start: number): Node {
    const { source, text } = this;
    const reader = this;
    if (text[start] === "{") {
      let members: Member[] | undefined;
      return {
        kind: "object",
        rules: DATA_RULES,
        source,
        start,
        end: this.endOfContainer(start),
        get members() {
          members ??= reader.membersAt(start);
          return members;
        },
      };
    }
    if (text[start] === "[") {
      let items: Node[] | undefined;
      return {
        kind: "list",
        source,
        start,
        end: this.endOfContainer(start),
        get items() {
          items ??= reader.itemsAt(start);
          return items;
        },
      };
    }
    const end = text[start] === '"' ? this.endOfString(start) : this.endOfMatch(BARE_LITERAL, start);
    return { kind: "literal", source, start, end, value: JSON.parse(text.slice(start, end)) as LiteralNode["value"] };
  }

  private membersAt(open: number): Member[] {
    const { source, text } = this;
    const members: Member[] = [];
    for (let start = afterComments(text, open + 1); text[start] !== "}"; ) {
      const end = this.endOfString(start);
      const value = this.nodeAt(afterComments(text, afterComments(text, end) + 1));
      members.push({ source, start, end, name: JSON.parse(text.slice(start, end)) as string, value });
      start = this.nextEntry(value.end);
    }
    return members;
  }

  private itemsAt(open: number): Node[] {
    const items: Node[] = [];
    for (let start = afterComments(this.text, open + 1); this.text[start] !== "]"; ) {
      const item = this.nodeAt(start);
      items.push(item);
      start = this.nextEntry(item.end);
    }
    return items;
  }

  /** Returns the start of the entry after the one that ends at `end`, or the offset of the closing bracket. */
  private nextEntry(end: number): number {
    const at = afterComments(this.text, end);
    return this.text[at] === "," ? afterComments(this.text, at + 1) : at;
  }

  private endOfContainer(start: number): number {
    const known = this.endsByStart.get(start);
    if (known !== undefined) return known;
    const { text } = this;
    const open: number[] = [];
    for (let at = start; ; at = this.endOfMatch(NO_BRACKETS, at)) {
      const letter = text[at];
      if (letter === "{" || letter === "[") open.push(at++);
      else if (letter === '"') at = this.endOfString(at);
      else if (letter === "/") at = afterComments(text, at);
      else if (letter === "}" || letter === "]") {
        const opened = open.pop() as number;
        at += 1;
        if (at - opened >= MIN_REMEMBERED_LENGTH) this.endsByStart.set(opened, at);
        if (open.length === 0) return at;
      }
    }
  }

  private endOfString(start: number): number {
    const { text } = this;
    let at = start + 1;
    for (let unit = text.charCodeAt(at); unit !== QUOTE; unit = text.charCodeAt(at)) at += unit === BACKSLASH ? 2 : 1;
    return at + 1;
  }

  private endOfMatch(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    pattern.test(this.text);
    return pattern.lastIndex;
  }
}
