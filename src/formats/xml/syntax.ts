// What stands outside the root element: the declaration, the DOCTYPE, comments and processing instructions.
import { error } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { Refusal } from "../refusal.js";
import type { Entities } from "./entities.js";

export function malformed(source: SourceText, at: number, message: string, hint?: string): Refusal {
  return new Refusal(error("syntax", source.span(at, at + 1), message, hint));
}

export function isSpace(unit: number): boolean {
  return unit === 0x20 || unit === 0x0a || unit === 0x09 || unit === 0x0d;
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (isSpace(text.charCodeAt(at))) at += 1;
  return at;
}

/** The end of the comment or processing instruction at `at`; undefined if something else is there. */
export function skipRemark(source: SourceText, at: number): number | undefined {
  const { text } = source;
  if (text.startsWith("<!--", at)) {
    const dashes = text.indexOf("--", at + 4);
    if (!text.includes("-->", at + 4)) throw malformed(source, at, "this comment is never closed with -->");
    if (text[dashes + 2] !== ">") throw malformed(source, dashes, "XML allows no -- inside a comment");
    return dashes + 3;
  }
  if (!text.startsWith("<?", at)) return undefined;
  const end = text.indexOf("?>", at + 2);
  if (end < 0) throw malformed(source, at, "this is never closed with ?>");
  if (/^<\?xml[\s?]/i.test(text.slice(at, at + 6)) && at > skipSpace(text, 0)) {
    throw malformed(source, at, "the XML declaration must come first in the file");
  }
  return end + 2;
}

/** Skips white space, comments and processing instructions. */
export function skipRemarks(source: SourceText, from: number): number {
  let at = skipSpace(source.text, from);
  for (let end = skipRemark(source, at); end !== undefined; end = skipRemark(source, at)) {
    at = skipSpace(source.text, end);
  }
  return at;
}

const DOCTYPE_HEAD = /<!DOCTYPE\s(?:[^"'[>]|"[^"]*"|'[^']*')*([[>])/y;
const DECLARATION = /<!(?:[^"'>]|"[^"]*"|'[^']*')*>|%[^\s;]+;/y;
const ENTITY = /^<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')?/;

/** Declares the DOCTYPE's entities, and returns where the root element should start. */
export function readProlog(source: SourceText, entities: Entities): number {
  const { text } = source;
  const start = skipRemarks(source, 0);
  if (!text.startsWith("<!DOCTYPE", start)) return start;
  const head = matchAt(DOCTYPE_HEAD, text, start);
  if (!head) throw malformed(source, start, "this DOCTYPE is never closed");
  let at = start + head[0].length;
  if (head[1] === "[") {
    for (at = skipRemarks(source, at); text[at] !== "]"; ) {
      const declaration = matchAt(DECLARATION, text, at)?.[0];
      if (!declaration) throw malformed(source, at, "this is no declaration that a DOCTYPE can hold");
      const entity = ENTITY.exec(declaration);
      if (entity) entities.declare(entity[1] as string, entity[2] ?? entity[3] ?? null);
      at = skipRemarks(source, at + declaration.length);
    }
    at = skipSpace(text, at + 1);
    if (text[at] !== ">") throw malformed(source, at, "the DOCTYPE must end with ]>");
    at += 1;
  }
  return skipRemarks(source, at);
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
