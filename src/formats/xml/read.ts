// XML to a located document. The outline gives the elements; this reads their tags and text, and accounts for every
// character, so that nothing malformed passes.
import { error, note } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { DocumentReader, GroupNode, Member, TextNode } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { Refusal, unlessRefused } from "../refusal.js";
import { Entities } from "./entities.js";
import { type Outline, outlineOf, whyMalformed } from "./outline.js";
import { isSpace, malformed, matchAt, readProlog, skipRemark, skipRemarks, skipSpace } from "./prolog.js";

const NAME = /[A-Za-z_:\u00c0-\u1fff\u2070-\u2fef\u3001-\ufffd][\w:.\u00b7\u00c0-\u1fff\u2070-\u2fef\u3001-\ufffd-]*/y;
const FORBIDDEN = /[^\t\n\r\x20-\ufffd]/;
const NO_DATA = /^(xmlns$|xmlns:|xsi:)/;

export const readXml: DocumentReader = (source, report) =>
  unlessRefused(report, () => {
    const { text } = source;
    const forbidden = text.search(FORBIDDEN);
    if (forbidden >= 0) throw malformed(source, forbidden, "XML does not allow this control character");
    const entities = new Entities(source);
    const start = readProlog(source, entities);
    if (start === text.length) throw malformed(source, start, "the file has no root element");
    if (text[start] !== "<" || !matchAt(NAME, text, start + 1)) {
      throw malformed(source, start, "the root element is expected here");
    }
    const root = new ElementReader(source, entities).element(outlineOf(source, start), 1);
    const end = skipRemarks(source, root.end);
    if (end < text.length) {
      throw malformed(source, end, "only comments may follow the root element", "put everything inside one element");
    }
    return root;
  });

/** A run of text or one CDATA section. */
interface Piece {
  start: number;
  end: number;
  readonly isCdata: boolean;
}

class ElementReader {
  constructor(
    private readonly source: SourceText,
    private readonly entities: Entities,
  ) {}

  element({ start, children }: Outline, depth: number): GroupNode {
    const { source } = this;
    const { text } = source;
    if (depth > MAX_NESTING) throw new Refusal(tooDeep(source.span(start, start + 1)));
    const tag = this.name(start + 1, "this < starts no element", "write it as &lt;");
    const members: Member[] = [];
    let at = this.attributes(start + 1 + tag.length, members);
    if (text[at] === "/") return { kind: "element", source, start, end: at + 2, members, tag, text: undefined };

    const pieces: Piece[] = [];
    at = this.content(at + 1, pieces);
    for (let next = 0; at < text.length && text[at + 1] !== "/"; next += 1) {
      const child = children[next];
      if (child?.start !== at) {
        this.name(at + 1, "this < starts no element", "write it as &lt;");
        throw whyMalformed(source, at);
      }
      const value = this.element(child, depth + 1);
      const name = value.tag as string;
      members.push({ source, start: at + 1, end: at + 1 + name.length, name, value });
      at = this.content(value.end, pieces);
    }
    const end = this.endTag(at, tag, start);
    return { kind: "element", source, start, end, members, tag, text: this.ownText(pieces) };
  }

  private name(at: number, message: string, hint?: string): string {
    NAME.lastIndex = at;
    if (!NAME.test(this.source.text)) throw malformed(this.source, at, message, hint);
    return this.source.text.slice(at, NAME.lastIndex);
  }

  /** Reads a start tag's attributes, and returns where its `>` or `/>` is. */
  private attributes(from: number, members: Member[]): number {
    const { source } = this;
    const { text } = source;
    const seen: Member[] = [];
    for (let at = from; ; ) {
      const start = skipSpace(text, at);
      if (text[start] === ">" || (text[start] === "/" && text[start + 1] === ">")) return start;
      const name = this.name(start, "an attribute or the end of the tag is expected here");
      if (start === at) throw malformed(source, start, "a space is missing before this attribute");
      const equals = skipSpace(text, start + name.length);
      if (text[equals] !== "=") throw malformed(source, start, `"${name}" has no value`, `write ${name}="..."`);
      const open = skipSpace(text, equals + 1);
      const mark = text[open];
      if (mark !== '"' && mark !== "'") throw malformed(source, open, "an attribute's value goes in straight quotes");
      const close = text.indexOf(mark, open + 1);
      if (close < 0 || text.lastIndexOf("<", close) > open) {
        throw malformed(source, open, "this value has no closing quote, or holds a <", "write < as &lt;");
      }
      const decoded = this.entities.decode(open + 1, close, true);
      const value: TextNode = { kind: "text", source, start: open + 1, end: close, text: decoded, syntax: "attribute" };
      const member = { source, start, end: start + name.length, name, value };
      const earlier = seen.find((other) => other.name === name);
      if (earlier) {
        throw new Refusal(error("syntax", member, `the attribute "${name}" is repeated`, note(earlier, "first here")));
      }
      seen.push(member);
      if (name[0] !== "x" || !NO_DATA.test(name)) members.push(member);
      at = close + 1;
    }
  }

  /** Collects text up to the next start or end tag, and returns where that is. */
  private content(from: number, pieces: Piece[]): number {
    const { source } = this;
    const { text } = source;
    for (let at = from; ; ) {
      const markup = text.indexOf("<", at);
      if (markup < 0) return text.length;
      if (pieces.length > 0 || skipSpace(text, at) < markup) pieces.push({ start: at, end: markup, isCdata: false });
      if (text.startsWith("<![CDATA[", markup)) {
        at = text.indexOf("]]>", markup) + 3;
        if (at < 3) throw malformed(source, markup, "this CDATA section is never closed with ]]>");
        pieces.push({ start: markup, end: at, isCdata: true });
      } else {
        const end = skipRemark(source, markup);
        if (end === undefined) return markup;
        at = end;
      }
    }
  }

  private endTag(at: number, tag: string, opened: number): number {
    const { source } = this;
    const { text } = source;
    const end = skipSpace(text, at + 2 + tag.length);
    if (text.startsWith(tag, at + 2) && text[end] === ">") return end + 1;
    const openTag = source.span(opened, opened + 1 + tag.length);
    if (at >= text.length) throw new Refusal(error("syntax", openTag, `<${tag}> is never closed`));
    const span = source.span(at, Math.max(at + 2, text.indexOf(">", at) + 1));
    throw new Refusal(error("syntax", span, `</${tag}> is expected here`, note(openTag, `<${tag}> is still open`)));
  }

  /** Trims before decoding, so that CDATA and character references keep their white space. */
  private ownText(pieces: Piece[]): TextNode | undefined {
    const { source } = this;
    const { text } = source;
    for (let last = pieces.at(-1); last && !last.isCdata; last = pieces.at(-1)) {
      while (last.end > last.start && isSpace(text.charCodeAt(last.end - 1))) last.end -= 1;
      if (last.end > last.start) break;
      pieces.pop();
    }
    const [first] = pieces;
    if (!first) return undefined;
    first.start = skipSpace(text, first.start);
    let own = "";
    for (const { start, end, isCdata } of pieces) {
      const stray = isCdata ? -1 : text.slice(start, end).indexOf("]]>");
      if (stray >= 0) throw malformed(source, start + stray, "]]> closes no CDATA section", "write it as ]]&gt;");
      own += isCdata ? text.slice(start + 9, end - 3).replace(/\r\n?/g, "\n") : this.entities.decode(start, end, false);
    }
    const { end } = pieces.at(-1) as Piece;
    return { kind: "text", source, start: first.start, end, text: own, syntax: "content", quoted: first.isCdata };
  }
}
