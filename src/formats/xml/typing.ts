// Tells what is being typed in XML: an element's name, an attribute's name or value, or an element's content.
import { SourceText } from "../../diagnostics/source-text.js";
import { splice } from "../../diagnostics/text-edit.js";
import type { Node } from "../document.js";
import { asStandardName } from "../document.js";
import { scalarText } from "../edit.js";
import {
  CARET,
  closerAfter,
  endOfWord,
  type OfferedName,
  restOfLine,
  startOfLine,
  type TypedPart,
  textAt,
  withCaret,
} from "../typing.js";
import { readXml } from "./read.js";
import { readDamagedXml } from "./read-damaged.js";
import { escapeAttribute, escapeContent } from "./render.js";

/** Matches a comment, a CDATA section or an instruction, which hold no markup, or else the `<` of a tag. */
const MARKUP = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|</gs;
const NAME = /[\w:.\u00b7-\uffff-]*/y;
const WHOLE_NAME = /^[A-Za-z_\u00c0-\uffff][\w:.\u00b7-\uffff-]*$/;
const WHOLE_ATTRIBUTES = /(?:"[^"]*"|'[^']*'|[^"'>])*/y;

export function xmlTypingsAt(source: SourceText, offset: number): TypedPart[] {
  const { text } = source;
  let last: RegExpExecArray | undefined;
  for (const match of text.matchAll(MARKUP)) {
    if (match.index >= offset) break;
    last = match;
  }
  if (!last) return [];
  const caret = new XmlCaret(source, offset);
  if (last[0] !== "<") {
    const end = last.index + last[0].length;
    return end <= offset && last[0].endsWith(">") ? caret.content(end) : [];
  }
  const tag = text.slice(last.index + 1, offset);
  const whole = textAt(WHOLE_ATTRIBUTES, tag, 0);
  const stop = last.index + 1 + whole.length;
  if (tag[whole.length] === ">") return caret.content(stop + 1, whole.endsWith("/") ? "" : textAt(NAME, tag, 0));
  if (/^[/!]/.test(tag)) return [];
  if (stop < offset) return [caret.attributeValue(stop + 1, text[stop] as string)];
  if (textAt(NAME, tag, 0) === tag) return [caret.elementName(last.index + 1, "")];
  const typed = /(?<![=\s])\s+([^\s="'/]*)$/.exec(tag)?.[1];
  if (typed !== undefined) return [caret.attributeName(offset - typed.length)];
  return /=\s*$/.test(tag) && !/^\s*["']/.test(restOfLine(text, offset)) ? [caret.attributeValue(offset, "")] : [];
}

class XmlCaret {
  private readonly text: string;
  /** The quote that the file puts around attributes. */
  private readonly usualQuote: string;

  constructor(
    private readonly source: SourceText,
    private readonly offset: number,
  ) {
    this.text = source.text;
    this.usualQuote = /<\w[^<>=]*=\s*(["'])/.exec(source.text)?.[1] ?? '"';
  }

  /**
   * `start` follows a comment or a tag, which may be the start tag of `opened`. A word here may be the element's text,
   * or a child that lacks its `<`.
   */
  content(start: number, opened = ""): TypedPart[] {
    const { text, offset } = this;
    const range = { start, end: offset + textAt(/[^<\r\n]*/y, text, offset).length };
    // Without its end tag, the element would take its later siblings for children.
    const lacking = opened && endTagAfter(text, start, opened) === undefined ? `</${opened}>` : "";
    const value: TypedPart = {
      role: "value",
      range,
      document: this.read(withCaret(text, offset, range.end, lacking)),
      write: (offered, part) => splice(part.start, part.end, escapeContent(scalarText(offered.value))),
    };
    const word = text.slice(Math.max(start, startOfLine(text, offset)), offset).trimStart();
    return textAt(NAME, word, 0) === word ? [value, this.elementName(offset - word.length, "<")] : [value];
  }

  /** `opener` is the `<` if that is not typed yet. */
  elementName(start: number, opener: string): TypedPart {
    const { text, offset } = this;
    const end = offset + textAt(NAME, text, offset).length;
    const old = text.slice(start, end);
    const restOfTag = opener ? "" : textAt(/(?:\s[^<>]*|\/)?>/y, text, end);
    // An end tag must go on matching its start tag. A name that has none yet is finished as an empty element.
    const endTag = restOfTag && !restOfTag.endsWith("/>") ? endTagAfter(text, end, old) : undefined;
    const isRenamed = endTag !== undefined || restOfTag.endsWith("/>");
    const name = withCaret(old, offset - start);
    const rest =
      endTag !== undefined
        ? text.slice(end, endTag) + name + text.slice(endTag + old.length)
        : isRenamed
          ? text.slice(end)
          : `${restOfTag.slice(0, -1)}/>${text.slice(end + restOfTag.length)}`;
    return {
      role: "name",
      range: { start, end },
      document: this.read(text.slice(0, start) + opener + name + rest),
      write(offered) {
        if (!fits(offered, "element")) return undefined;
        const between = text.slice(end, endTag ?? end);
        if (endTag !== undefined && !/[\r\n]/.test(between))
          return {
            ...splice(start, endTag + old.length, offered.name + between + offered.name),
            caretAt: offered.name.length,
          };
        if (isRenamed || restOfTag.length > 1) return splice(start, end, offered.name);
        const startTag = `${opener}${offered.name}>`;
        return { ...splice(start, end + restOfTag.length, `${startTag}</${offered.name}>`), caretAt: startTag.length };
      },
    };
  }

  attributeName(start: number): TypedPart {
    const { text, offset, usualQuote } = this;
    // At the start of another attribute's name, a new attribute is meant.
    const following = textAt(NAME, text, offset);
    const isInserted = start === offset && following !== "";
    const end = isInserted ? offset : offset + following.length;
    const hasValue = !isInserted && textAt(/\s*=/y, text, end) !== "";
    const gap = isInserted ? " " : "";
    return {
      role: "name",
      range: { start, end },
      document: this.read(withCaret(text, offset, end, hasValue ? "" : `=""${gap}`)),
      write(offered) {
        const { name, holds, isRepeat } = offered;
        if (!fits(offered, "attribute") || holds === "object" || isRepeat) return undefined;
        if (hasValue) return splice(start, end, name);
        return { ...splice(start, end, `${name}=${usualQuote}${usualQuote}${gap}`), caretAt: name.length + 2 };
      },
    };
  }

  /** `typedQuote` is empty if the caret follows the `=`. */
  attributeValue(start: number, typedQuote: string): TypedPart {
    const { text, offset } = this;
    const quote = typedQuote || this.usualQuote;
    const opener = typedQuote ? "" : quote;
    // A quote that is followed by a word opens the next attribute's value, and does not close this one.
    const closed = typedQuote && textAt(new RegExp(`[^<${quote}]*(?<!\\s[\\w:.-]+=)${quote}`, "y"), text, offset);
    const range = { start, end: closed ? offset + closed.length - 1 : endOfWord(text, offset) };
    const lacking = closed ? "" : quote;
    return {
      role: "value",
      range,
      document: this.read(withCaret(text, offset, range.end, lacking).replace(CARET, opener + CARET)),
      write(offered, part) {
        const inside = escapeAttribute(scalarText(offered.value), quote);
        return splice(part.start, part.end, opener + inside + closerAfter(offered, part, range, lacking));
      },
    };
  }

  private read(finished: string): Node | undefined {
    const source = new SourceText(this.source.file, finished);
    return readXml(source, () => {}) ?? readDamagedXml(source);
  }
}

function fits({ name, form: only }: OfferedName, form: "attribute" | "element"): boolean {
  return WHOLE_NAME.test(name) && ((asStandardName(name) ? "attribute" : only) ?? form) === form;
}

/** Returns the offset of the name in the end tag that closes an element whose start tag goes on at `from`. */
function endTagAfter(text: string, from: number, name: string): number | undefined {
  const tags = /<(\/?)([^\s<>/]*)[^<>]*?(\/?)>/g;
  tags.lastIndex = from;
  let depth = 0;
  for (let tag = tags.exec(text); tag; tag = tags.exec(text)) {
    if (tag[2] !== name || tag[3]) continue;
    if (tag[1] && depth === 0) return tag.index + 2;
    depth += tag[1] ? -1 : 1;
  }
  return undefined;
}
