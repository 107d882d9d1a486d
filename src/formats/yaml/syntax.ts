// Builds the syntax tree of a YAML file, in which aliases, merge keys and tags stand as they are written. js-yaml's
// events give only the offsets of scalars and the starts of collections, so a cursor finds the signs between them.
import type { AliasEvent, Event, MappingEvent, ScalarEvent, SequenceEvent } from "js-yaml";
import { error } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Range, SourceText } from "../../diagnostics/source-text.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { isSpace } from "../white-space.js";
import { jsYaml, parseEvents } from "./events.js";
import { explainFailure } from "./syntax-errors.js";

export type YamlNode = YamlScalar | YamlCollection | YamlAlias;

/** A node's range leaves out the anchor and the tag before it. An empty value has an empty range. */
interface YamlProperties extends Range {
  /** These two ranges include the `&` and the `!`. */
  readonly anchor?: Range | undefined;
  readonly tag?: Range | undefined;
}

export interface YamlScalar extends YamlProperties {
  readonly kind: "scalar";
  readonly style: "plain" | "quoted" | "block";
  readonly text: string;
}

export interface YamlCollection extends YamlProperties {
  readonly kind: "mapping" | "sequence";
  /** True if the collection is in brackets. So is the pair in `[a: 1]`, although it has none of its own. */
  readonly isFlow: boolean;
  readonly entries: readonly YamlEntry[];
}

export interface YamlAlias extends YamlProperties {
  readonly kind: "alias";
  readonly target: YamlNode;
}

/** A member of a mapping from its key, an item of a sequence from its dash, or a document from its `---`. */
export interface YamlEntry extends Range {
  readonly key?: YamlScalar | YamlAlias | undefined;
  /** The offset after the colon, the dash or the `---`. An entry without such a sign has the offset of its value. */
  readonly afterSign: number;
  readonly value: YamlNode;
}

/** These are js-yaml's `EVENT_ID`, `SCALAR_STYLE` and `COLLECTION_STYLE`, which would have to be loaded to be used. */
const [SEQUENCE, SCALAR, ALIAS, POP] = [2, 4, 5, 6] as const;
const [PLAIN, LITERAL_BLOCK, FLOW] = [1, 4, 2] as const;
const REST_OF_LINE = /[^\r\n]*/y;
const BEFORE_DOCUMENT = /(?:[\s\ufeff]|#.*|^%.*|^\.\.\.(?!\S))*/my;

/**
 * Returns the file's documents, without the empty ones. Throws a `ParseError` if the text is no YAML. `parsed` may be
 * the file's text with some parts blanked.
 */
export function parseDocuments(source: SourceText, parsed = source.text): YamlEntry[] {
  const events = parseEvents(parsed);
  if (!Array.isArray(events)) throw new ParseError(explainFailure(source, events));
  return new TreeBuilder(source, parsed, events).documents();
}

/** Returns where a node starts, with its anchor and its tag. */
export function outerStart({ start, anchor, tag }: YamlNode): number {
  return Math.min(start, anchor?.start ?? start, tag?.start ?? start);
}

export function isCollection(node: YamlNode): node is YamlCollection {
  return node.kind === "mapping" || node.kind === "sequence";
}

export function isEmpty(node: YamlNode): boolean {
  return node.start === node.end;
}

export function nameOf({ key }: YamlEntry): string | undefined {
  return key?.kind === "alias" ? (key.target as YamlScalar).text : key?.text;
}

/** Returns the first offset from `from` that is neither white space nor in a comment. */
export function skipGap(text: string, from: number): number {
  for (let at = from; ; at += 1) {
    if (text[at] === "#") at = endOfLine(text, at);
    if (!isSpace(text.charCodeAt(at))) return at;
  }
}

function endOfLine(text: string, at: number): number {
  REST_OF_LINE.lastIndex = at;
  REST_OF_LINE.test(text);
  return REST_OF_LINE.lastIndex;
}

class TreeBuilder {
  private next = 0;
  /** The end of the last token that was read. */
  private at = 0;
  /** An anchor has no node while its own value is being read. */
  private readonly anchors = new Map<string, YamlNode | undefined>();

  constructor(
    private readonly source: SourceText,
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  documents(): YamlEntry[] {
    const documents: YamlEntry[] = [];
    while (this.next < this.events.length) {
      const event = this.events[this.next++] as Event;
      BEFORE_DOCUMENT.lastIndex = this.at;
      BEFORE_DOCUMENT.test(this.text);
      const start = BEFORE_DOCUMENT.lastIndex;
      const afterSign = start + ("explicitStart" in event && event.explicitStart ? 3 : 0);
      this.at = afterSign;
      this.anchors.clear();
      const value = this.node(0);
      if (!isEmpty(value) || value.tag) documents.push({ start, end: value.end, afterSign, value });
      this.next += 1;
    }
    return documents;
  }

  private node(depth: number): YamlNode {
    const event = this.events[this.next++] as ScalarEvent | MappingEvent | SequenceEvent | AliasEvent;
    if (event.type === ALIAS) return this.alias(event);
    const anchor = event.anchorStart < 0 ? undefined : { start: event.anchorStart - 1, end: event.anchorEnd };
    const tag = event.tagStart < 0 ? undefined : { start: event.tagStart, end: event.tagEnd };
    this.at = Math.max(this.at, event.anchorEnd, event.tagEnd);
    const name = anchor && this.text.slice(anchor.start + 1, anchor.end);
    if (name) this.anchors.set(name, undefined);
    const node = event.type === SCALAR ? this.scalar(event, anchor, tag) : this.collection(event, anchor, tag, depth);
    // An anchor of the same name inside the node comes later, and so counts from here on.
    if (name && !this.anchors.get(name)) this.anchors.set(name, node);
    return node;
  }

  private alias({ anchorStart, anchorEnd: end }: AliasEvent): YamlAlias {
    const name = this.text.slice(anchorStart, end);
    const target = this.anchors.get(name);
    const start = anchorStart - 1;
    this.at = end;
    if (target) return { kind: "alias", start, end, target };
    const range = this.source.range(start, end);
    if (this.anchors.has(name))
      throw new ParseError(error("too-deep", range, "this alias is inside the value that it names, which has no end"));
    const message = `no anchor ${quote(`&${name}`)} comes before this alias in its document`;
    throw new ParseError(error("syntax", range, message, "text that starts with * goes in quotes"));
  }

  private scalar(event: ScalarEvent, anchor: Range | undefined, tag: Range | undefined): YamlScalar {
    const text = jsYaml().getScalarValue(this.text, event);
    const style = event.style === PLAIN ? "plain" : event.style < LITERAL_BLOCK ? "quoted" : "block";
    let start = event.valueStart < 0 ? this.at : event.valueStart - Number(style === "quoted");
    let end = event.valueStart < 0 ? this.at : event.valueEnd + Number(style === "quoted");
    if (style === "block") {
      start = skipGap(this.text, this.at);
      end = this.endOfBlock(start, event);
    }
    this.at = end;
    return { kind: "scalar", start, end, anchor, tag, style, text };
  }

  /** A block scalar ends with its last line of text. Blank lines after that count only if its header has a `+`. */
  private endOfBlock(start: number, { valueStart, valueEnd, indent }: ScalarEvent): number {
    const header = /^\S+/.exec(this.text.slice(start, start + 3))?.[0] ?? "";
    let end = start + header.length;
    for (let at = valueStart; at < valueEnd; ) {
      const lineEnd = endOfLine(this.text, at);
      if (header.includes("+") || (indent >= 0 && lineEnd - at > indent)) end = lineEnd;
      at = lineEnd + (this.text.startsWith("\r\n", lineEnd) ? 2 : 1);
    }
    return end;
  }

  private collection(
    event: MappingEvent | SequenceEvent,
    anchor: Range | undefined,
    tag: Range | undefined,
    depth: number,
  ): YamlCollection {
    const { start } = event;
    if (depth >= MAX_NESTING) throw new ParseError(tooDeep(this.source.range(start, start + 1)));
    const kind = event.type === SEQUENCE ? "sequence" : "mapping";
    const isFlow = event.style === FLOW;
    const hasBrackets = isFlow && (kind === "sequence" || this.text[start] === "{");
    const entries: YamlEntry[] = [];
    this.at = start + Number(hasBrackets);
    while (this.events[this.next]?.type !== POP) {
      const entryStart = skipGap(this.text, this.at);
      this.at = entryStart;
      const key = kind === "mapping" ? this.key(depth) : undefined;
      if (key) this.take(":");
      else if (!isFlow) this.take("-");
      const afterSign = this.at;
      const value = this.node(depth + 1);
      entries.push({ start: entryStart, end: value.end, key, afterSign, value });
      if (hasBrackets) this.take(",");
    }
    this.next += 1;
    if (hasBrackets) this.take(kind === "sequence" ? "]" : "}");
    return { kind, start, end: this.at, anchor, tag, isFlow, entries };
  }

  private key(depth: number): YamlScalar | YamlAlias {
    if (this.text[this.at] === "?" && isSpace(this.text.charCodeAt(this.at + 1))) this.at += 1;
    const key = this.node(depth + 1);
    if ((key.kind === "alias" ? key.target : key).kind === "scalar") return key as YamlScalar | YamlAlias;
    const hint = "text that starts with a bracket goes in quotes";
    const range = this.source.range(key.start, key.end);
    throw new ParseError(error("syntax", range, "a name must be text, and this is a list or a mapping", hint));
  }

  /** Moves past the sign if it comes next. */
  private take(sign: string): void {
    const at = skipGap(this.text, this.at);
    if (this.text[at] === sign) this.at = at + 1;
  }
}
