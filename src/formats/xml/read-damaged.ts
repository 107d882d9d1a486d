// Reads the elements of XML that is not well-formed, such as a file that someone is typing in. It skips what it cannot
// read and reports nothing, since the strict reader has already said what is wrong.
import { SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, Member } from "../document.js";
import { MAX_NESTING } from "../limits.js";
import { catchParseError } from "../parse-error.js";
import { type Attribute, readAttributes, sortAttributes } from "./attributes.js";
import { Doctype } from "./doctype.js";
import { XML_RULES } from "./rules.js";
import { joinSegments, type TextSegment } from "./text.js";

/** Matches a run of text, a CDATA section, a comment or instruction, an end tag, a start tag's name, or a stray `<`. */
const TOKEN =
  /(?<run>[^<]+)|(?<cdata><!\[CDATA\[.*?\]\]>)|<!(?:--.*?(?:-->|$)|\[CDATA\[.*)|<\?.*?(?:\?>|$)|<\/(?<closed>[^\s<>]*)\s*>?|<(?<tag>[\p{L}_:][^\s<>/]*)|</suy;
const REST_OF_TAG = /[^<>]*>?/y;

interface OpenElement {
  readonly tag: string;
  readonly start: number;
  readonly members: Member[];
  readonly reserved?: GroupNode["reserved"];
  readonly segments: TextSegment[];
}

function attempt<T>(read: () => T): T | undefined {
  return catchParseError(() => {}, read);
}

export function readDamagedXml(source: SourceText): GroupNode | undefined {
  const { text } = source;
  const doctype = attempt(() => new Doctype(source)) ?? new Doctype(new SourceText(source.file, ""));
  const file: OpenElement = { tag: "", start: 0, members: [], segments: [] };
  const open = [file];
  const innermost = () => open.at(-1) as OpenElement;
  const close = (end: number) => {
    const { tag, start, members, reserved, segments } = open.pop() as OpenElement;
    const own = attempt(() => joinSegments(source, doctype.entities, segments, false));
    const value: GroupNode = {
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
    innermost().members.push({ source, start: start + 1, end: start + 1 + tag.length, name: tag, value });
  };

  let at = doctype.end;
  while (at < text.length && open.length <= MAX_NESTING) {
    const start = at;
    TOKEN.lastIndex = start;
    const { run, cdata, closed, tag } = TOKEN.exec(text)?.groups ?? {};
    at = TOKEN.lastIndex;
    if (run || cdata) innermost().segments.push({ kind: run ? "text" : "cdata", start, end: at });
    if (closed) {
      // An end tag also closes any elements that were left open inside its element.
      const depth = open.findLastIndex((element) => element.tag === closed);
      while (depth > 0 && open.length > depth) close(open.length === depth + 1 ? at : start);
    }
    if (tag) {
      const attributes: Attribute[] = [];
      const tagEnd = attempt(() => readAttributes(source, doctype, at, attributes));
      REST_OF_TAG.lastIndex = tagEnd ?? attributes.at(-1)?.value.end ?? at;
      REST_OF_TAG.test(text);
      at = REST_OF_TAG.lastIndex;
      const sorted = attempt(() => sortAttributes(attributes, { preservesSpace: false }));
      open.push({ tag, start, members: sorted?.members ?? attributes, reserved: sorted?.reserved, segments: [] });
      // An unfinished start tag counts as an empty element, so that what follows stays with its parent.
      if (text[at - 2] === "/" || (text[at - 1] !== ">" && open.length > 2)) close(at);
    }
  }
  while (open.length > 1) close(at);
  return file.members[0]?.value as GroupNode | undefined;
}
