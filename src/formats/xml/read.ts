// Reads XML as a document, in one pass that checks every character. Only a file that this pass refuses goes to the
// libraries in element-tree.ts, which help to say what is wrong with it.
import { error, type Hint, note, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, Member } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { catchParseError, ParseError } from "../parse-error.js";
import { skipSpace, skipSpaceBack } from "../white-space.js";
import { type Attribute, applyDeclarations, type ElementScope, readAttributes, sortAttributes } from "./attributes.js";
import { Doctype } from "./doctype.js";
import { type ElementTree, elementTreeOf, whyMalformed } from "./element-tree.js";
import { isStyleTag, markupOf } from "./markup.js";
import { expandMarkupEntities } from "./markup-entities.js";
import { XML_RULES } from "./rules.js";
import { escapeHint, malformed, nameAt, skipComment, skipComments } from "./syntax.js";
import { isBlankSegment, joinSegments, simpleTextAt, type TextSegment, withoutBlankEnds } from "./text.js";

const FORBIDDEN = /[^\t\n\r\x20-\ufffd]/;
const OUTERMOST: ElementScope = { preservesSpace: false };

/** Stops at the first error, as XML's specification requires, and then returns undefined. */
export function readXml(source: SourceText, report: Report): GroupNode | undefined {
  const root = catchParseError(ignore, () => readRoot(source));
  return root ?? catchParseError(report, () => readRoot(source, elementTreeOf));
}

function ignore(): void {}

/** With `treeOf`, the reading also stops where the nesting of the elements differs from that function's. */
function readRoot(source: SourceText, treeOf?: typeof elementTreeOf): GroupNode {
  const { text } = source;
  const forbidden = text.search(FORBIDDEN);
  if (forbidden >= 0) throw malformed(source, forbidden, "XML does not allow this control character");
  const doctype = new Doctype(source);
  const start = doctype.end;
  if (start === text.length) throw malformed(source, start, "the file has no root element");
  if (text[start] !== "<") throw malformed(source, start, "the root element is expected here");
  nameAt(source, start + 1, "the root element's name is expected here");
  const read = (each: SourceText, at: number) =>
    new ElementReader(each, doctype).element(at, 1, OUTERMOST, treeOf?.(each, at));
  const root = read(source, start);
  const end = skipComments(source, root.end);
  if (end < text.length) {
    throw malformed(source, end, "only comments may follow the root element", "put everything inside one element");
  }
  const { entities } = doctype;
  return entities.markupReferences.length > 0 ? expandMarkupEntities(root, entities, read) : root;
}

class ElementReader {
  constructor(
    private readonly source: SourceText,
    private readonly doctype: Doctype,
  ) {}

  element(start: number, depth: number, outer: ElementScope, tree: ElementTree | undefined): GroupNode {
    const { source, doctype } = this;
    const { text } = source;
    if (depth > MAX_NESTING) throw new ParseError(tooDeep(source.range(start, start + 1)));
    const tag = this.tagAt(start);
    const attributes: Attribute[] = [];
    const tagEnd = readAttributes(source, doctype, start + 1 + tag.length, attributes);
    if (doctype.attributes.size > 0) applyDeclarations(doctype, tag, start, attributes);
    const sorted =
      attributes.length > 0 && attributes.some(mayBeReserved) ? sortAttributes(attributes, outer) : undefined;
    const members: Member[] = sorted?.members ?? attributes;
    const reserved = sorted?.reserved;
    if (text[tagEnd] === "/") {
      return {
        kind: "element",
        rules: XML_RULES,
        source,
        start,
        end: tagEnd + 2,
        members,
        tag,
        text: undefined,
        reserved,
      };
    }

    const scope = sorted?.scope ?? outer;
    const { preservesSpace } = scope;
    const simple = preservesSpace ? undefined : simpleTextAt(source, tagEnd + 1);
    if (simple) {
      const end = this.endTag(simple.end, tag, start);
      return { kind: "element", rules: XML_RULES, source, start, end, members, tag, text: simple, reserved };
    }
    const firstChild = members.length;
    const segments: TextSegment[] = [];
    let at = this.content(tagEnd + 1, segments, preservesSpace);
    for (let next = 0; at < text.length && text[at + 1] !== "/"; next += 1) {
      const child = tree?.children[next];
      if (tree && child?.start !== at) {
        this.tagAt(at);
        throw whyMalformed(source, at);
      }
      const value = this.element(at, depth + 1, scope, child);
      const name = value.tag as string;
      members.push({ source, start: at + 1, end: at + 1 + name.length, repeatedAt: endTagNameOf(value), name, value });
      at = this.content(value.end, segments, preservesSpace);
    }
    const end = this.endTag(at, tag, start);

    // White space between child elements is only layout, even under `xml:space="preserve"`.
    const hasChildren = members.length > firstChild;
    const kept = hasChildren && preservesSpace ? withoutBlankEnds(text, segments) : segments;
    const own = kept.length === 0 ? undefined : joinSegments(source, doctype.entities, kept, preservesSpace);
    const element: GroupNode = {
      kind: "element",
      rules: XML_RULES,
      source,
      start,
      end,
      members,
      tag,
      text: own,
      reserved,
    };
    if (own && preservesSpace && kept.every((segment) => isBlankSegment(text, segment))) {
      return { ...element, text: undefined, blank: own };
    }
    if (!hasChildren || (!own && !isStyleTag(members[firstChild]?.name))) return element;
    const inner = members.slice(firstChild).map(({ value }) => value as GroupNode);
    if (!own && !inner.every((child) => isStyleTag(child.tag))) return element;
    return { ...element, markup: markupOf(source.range(tagEnd + 1, at), inner, own, doctype.entities, preservesSpace) };
  }

  private tagAt(start: number): string {
    return nameAt(this.source, start + 1, "this < starts no element", strayBracketHint);
  }

  /** Adds the text up to the next start or end tag to `segments`, and returns the offset of that tag. */
  private content(from: number, segments: TextSegment[], preservesSpace: boolean): number {
    const { source } = this;
    const { text } = source;
    for (let at = from; ; ) {
      const markup = text.indexOf("<", at);
      if (markup < 0) return text.length;
      if (at < markup && (preservesSpace || segments.length > 0 || skipSpace(text, at) < markup)) {
        segments.push({ kind: "text", start: at, end: markup });
      }
      const kind = text[markup + 1];
      if (kind !== "!" && kind !== "?") return markup;
      if (text.startsWith("<![CDATA[", markup)) {
        at = text.indexOf("]]>", markup) + 3;
        if (at < 3) throw malformed(source, markup, "this CDATA section is never closed with ]]>");
        segments.push({ kind: "cdata", start: markup, end: at });
      } else {
        const end = skipComment(source, markup);
        if (end === undefined) return markup;
        at = end;
      }
    }
  }

  private endTag(at: number, tag: string, elementStart: number): number {
    const { source } = this;
    const { text } = source;
    const afterName = at + 2 + tag.length;
    const end = text[afterName] === ">" ? afterName : skipSpace(text, afterName);
    if (text.startsWith(tag, at + 2) && text[end] === ">") return end + 1;
    const openTag = source.range(elementStart, elementStart + 1 + tag.length);
    if (at >= text.length) throw new ParseError(error("syntax", openTag, `<${tag}> is never closed`));
    const range = source.range(at, Math.max(at + 2, text.indexOf(">", at) + 1));
    throw new ParseError(error("syntax", range, `</${tag}> is expected here`, note(openTag, `<${tag}> is still open`)));
  }
}

/** Returns the hint for a `<` that is followed by no name. `at` is where the name would be. */
function strayBracketHint(source: SourceText, at: number): Hint {
  return { ...escapeHint("<", "&lt;"), within: source.range(at - 1, at) };
}

/** Returns the offset of the name in an element's end tag, or undefined if the element closes itself. */
function endTagNameOf({ source: { text }, end, tag = "" }: GroupNode): number | undefined {
  return text[end - 2] === "/" ? undefined : skipSpaceBack(text, 0, end - 1) - tag.length;
}

function mayBeReserved({ name }: Attribute): boolean {
  return name === "xmlns" || name.includes(":");
}
