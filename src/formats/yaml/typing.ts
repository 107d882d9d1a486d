// Tells what is being typed in YAML, from the signs before the caret on its line or between its brackets. A word after
// a dash may be an item or the first name of one, so there both readings are given.
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { splice } from "../../diagnostics/text-edit.js";
import type { Node } from "../document.js";
import { scalarText } from "../edit.js";
import { closerAfter, endOfWord, restOfLine, startOfLine, type TypedPart, textAt, withCaret } from "../typing.js";
import { skipSpace } from "../white-space.js";
import { findFlowCollections } from "./flow-gaps.js";
import { readYaml } from "./read.js";
import { readDamagedYaml } from "./read-damaged.js";
import { canBePlain, plainOrQuoted, type QuoteMark, quoted } from "./strings.js";
import { canBeTag } from "./tags.js";

const PLAIN = /(?:[^\s:#]|:(?=\S)|(?<=\S)#|[ \t]+(?=[^\s#:]))*/y;
const PLAIN_IN_FLOW = /(?:[^\s:#,[\]{}]|:(?=[^\s,[\]{}])|(?<=\S)#|[ \t]+(?=[^\s#:,[\]{}]))*/y;
const QUOTED = /"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\r\n]|'')*'/y;
/** Matches an anchor, an alias or a tag. */
const PROPERTY = /[&*!][^\s,[\]{}]*/y;

export function yamlTypingsAt(source: SourceText, offset: number): TypedPart[] {
  return new YamlCaret(source, offset).typings();
}

class YamlCaret {
  private readonly text: string;
  /** The brackets that are open at the caret. */
  private readonly open: string[] = [];
  private followsColon = false;
  private followsDash = false;
  /** True if the caret is between brackets that are on different lines. */
  private isInLongFlow = false;

  constructor(
    private readonly source: SourceText,
    private readonly offset: number,
  ) {
    this.text = source.text;
  }

  typings(): TypedPart[] {
    const { text, offset, open } = this;
    for (let at = this.startOfScan(); ; ) {
      at = skipSpace(text, at, offset);
      const sign = at < offset ? this.signAt(at) : "";
      const property = at < offset ? textAt(PROPERTY, text, at) : "";
      if (sign[0] === "#" || property) {
        const end = at + (property || sign).length;
        if (end >= offset) return property[0] === "!" ? [this.tag({ start: at + 1, end })] : [];
        at = end;
      } else if (sign) {
        if (sign === "[" || sign === "{") open.push(sign);
        if (sign === "]" || sign === "}") open.pop();
        if (/[\]}]/.test(sign) && skipSpace(text, at + 1, offset) === offset) return [];
        this.followsColon = sign === ":";
        this.followsDash = sign === "-";
        at += 1;
      } else {
        const quote = at < offset && /["']/.test(text.charAt(at)) ? (text[at] as QuoteMark) : "";
        const end = at + textAt(quote ? QUOTED : open.length > 0 ? PLAIN_IN_FLOW : PLAIN, text, at).length;
        if (quote && end === at) return this.scalar({ start: at + 1, end: endOfWord(text, offset) }, quote, quote);
        if (quote && end >= offset) return end > offset ? this.scalar({ start: at + 1, end: end - 1 }, quote, "") : [];
        // A plain value may go on after a space, or after a colon as in `core:orc`.
        const goesOn = (this.followsColon ? /^:?[ \t]*$/ : /^[ \t]*$/).test(text.slice(end, Math.max(end, offset)));
        if (goesOn) return quote ? [] : this.scalar({ start: at, end: Math.max(end, offset) }, "", "");
        at = Math.max(end, at + 1);
      }
    }
  }

  private startOfScan(): number {
    const { text, offset } = this;
    const start = startOfLine(text, offset);
    const flow = findFlowCollections(text, new Set()).findLast((each) => each.start < offset);
    const lastGap = flow?.gaps.at(-1)?.end ?? -1;
    this.isInLongFlow = lastGap >= start;
    return flow && this.isInLongFlow ? Math.min(start, flow.start) : start;
  }

  /** Returns the sign at an offset, or a whole comment. The result is empty if a name or a value starts there. */
  private signAt(at: number): string {
    const { text } = this;
    const inFlow = /#.*|[[\]{},]|:(?![^\s,[\]{}])|(?<=["']):/y;
    return textAt(this.open.length > 0 ? inFlow : /#.*|[[{]|:(?!\S)|-(?=[ \t])/y, text, at);
  }

  private scalar(range: Range, quote: QuoteMark | "", lacking: string): TypedPart[] {
    const { text, open } = this;
    const outerEnd = range.end + quote.length - lacking.length;
    const hasColon = textAt(/[ \t]*:/y, text, outerEnd) !== "";
    const isName = !this.followsColon && (hasColon || open.at(-1) !== "[");
    const isValue = !isName || (this.followsDash && !hasColon);
    return [
      ...(isValue ? [this.value(range, quote, lacking)] : []),
      ...(isName ? [this.name(range, quote, lacking, hasColon)] : []),
    ];
  }

  private name(range: Range, quote: QuoteMark | "", lacking: string, hasColon: boolean): TypedPart {
    const outerEnd = range.end + quote.length - lacking.length;
    const inFlow = this.open.length > 0;
    return {
      role: "name",
      range,
      document: this.read(outerEnd, lacking + (hasColon ? "" : ": ")),
      write({ name, holds }) {
        const written = !quote && canBePlain(name, inFlow) ? name : quoted(name, quote || '"').slice(quote.length);
        const colon = holds === "object" && !inFlow ? ":" : ": ";
        return splice(range.start, outerEnd, written + (hasColon ? "" : colon));
      },
    };
  }

  private value(range: Range, quote: QuoteMark | "", lacking: string): TypedPart {
    const { text, offset } = this;
    const inFlow = this.open.length > 0;
    const gapBefore = !quote && range.start === offset && text[offset - 1] === ":" ? " " : "";
    const gapAfter = text[range.end] === "#" && !quote ? " " : "";
    return {
      role: "value",
      range,
      document: this.read(range.end, lacking + gapAfter, gapBefore),
      write(offered, part) {
        const { value, separator, continues } = offered;
        const edit = (written: string) => splice(part.start, part.end, gapBefore + written + gapAfter);
        if (typeof value !== "string") return quote ? undefined : edit(scalarText(value));
        if (quote) return edit(quoted(value, quote).slice(1, -1) + closerAfter(offered, part, range, lacking));
        if (separator === undefined && !continues) return edit(plainOrQuoted(value, '"', inFlow));
        return canBePlain(text.slice(range.start, part.start) + value, inFlow) ? edit(value) : undefined;
      },
    };
  }

  private tag(range: Range): TypedPart {
    return {
      role: "value",
      range,
      document: this.read(range.end, ""),
      write: ({ value }, part) => (canBeTag(value) ? splice(part.start, part.end, value) : undefined),
    };
  }

  /** Reads the text with `lacking` at `end`, and with the brackets that the caret's line leaves open closed. */
  private read(end: number, lacking: string, gapBefore = ""): Node | undefined {
    const { text, offset } = this;
    const rest = restOfLine(text, end).replace(/(^|\s)#.*/, "");
    const closed = rest.replace(/[^\]}]/g, "").length - rest.replace(/[^[{]/g, "").length;
    const unclosed = this.isInLongFlow ? [] : this.open.slice(0, Math.max(0, this.open.length - closed));
    const closers = unclosed.reduce((all, bracket) => (bracket === "[" ? "]" : "}") + all, "");
    const fromCaret = text.slice(offset, end) + lacking + rest + closers + text.slice(end + rest.length);
    const source = new SourceText(this.source.file, text.slice(0, offset) + gapBefore + withCaret(fromCaret, 0));
    return readYaml(source, () => {}) ?? readDamagedYaml(source);
  }
}
