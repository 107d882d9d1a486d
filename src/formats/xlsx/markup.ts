// Finds elements and attributes in the XML of a workbook's parts. Programs write those parts, and no element that is
// looked for nests in itself, so patterns do the job without a tree. Names match whatever their namespace prefix.
import type { Range } from "../../diagnostics/source-text.js";
import { SourceText } from "../../diagnostics/source-text.js";
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { ParseError } from "../parse-error.js";
import { Entities } from "../xml/entities.js";
import { damaged } from "./refusals.js";

export interface PartElement extends Range {
  /** The namespace prefix with its colon, or nothing. */
  readonly prefix: string;
  readonly name: string;
  readonly startTag: string;
  /** The XML between the start tag and the end tag. */
  readonly content: string;
}

/** A cell's text writes a character that XML cannot hold as `_x000D_`. */
const CHARACTER_ESCAPE = /_x([\da-fA-F]{4})_/g;
const entities = new Entities();

const startTagPattern = cached(
  (names) => new RegExp(`<([\\w.-]+:)?(${names})(?=[\\s/>])[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>`, "g"),
);
/** Matches a start tag up to an attribute's value. It steps over whole attributes, since a value may look like one. */
const attributePattern = cached(
  (name) => new RegExp(`^(<\\S+(?:\\s+[^\\s=]+\\s*=\\s*(?:"[^"]*"|'[^']*'))*?)\\s+${name}\\s*=\\s*("[^"]*"|'[^']*')`),
);

function cached(patternOf: (name: string) => RegExp): (name: string) => RegExp {
  const patterns = new Map<string, RegExp>();
  return (name) => patterns.get(name) ?? (patterns.set(name, patternOf(name)).get(name) as RegExp);
}

/** Returns the first element from an offset on. `names` may give several, as in `row|c`. */
export function findElement(xml: string, names: string, from = 0): PartElement | undefined {
  const pattern = startTagPattern(names);
  pattern.lastIndex = from;
  const match = pattern.exec(xml);
  if (!match) return undefined;
  const { 0: startTag, 1: prefix = "", 2: name = "", index: start } = match;
  const opened = start + startTag.length;
  if (startTag.endsWith("/>")) return { prefix, name, startTag, content: "", start, end: opened };
  const endTag = `</${prefix}${name}`;
  for (let closed = xml.indexOf(endTag, opened); closed >= 0; closed = xml.indexOf(endTag, closed + 1)) {
    const end = xml.indexOf(">", closed) + 1;
    if (end === 0) break;
    if (xml.slice(closed + endTag.length, end - 1).trim() === "")
      return { prefix, name, startTag, content: xml.slice(opened, closed), start, end };
  }
  throw damaged(`an element <${name}> is never closed`);
}

export function findElements(xml: string, names: string, from = 0): PartElement[] {
  const found: PartElement[] = [];
  for (let each = findElement(xml, names, from); each; each = findElement(xml, names, each.end)) found.push(each);
  return found;
}

/** `name` is a pattern, so that it can allow for a prefix. */
export function attributeOf(element: Pick<PartElement, "startTag"> | undefined, name: string): string | undefined {
  const quoted = element && attributePattern(name).exec(element.startTag)?.[2];
  return quoted && unescapeXml(quoted.slice(1, -1));
}

export function isFlagSet(element: PartElement | undefined, name: string): boolean {
  return ["1", "true"].includes(attributeOf(element, name) ?? "");
}

/** Returns the start tag with an attribute changed or added, or without it if `value` is undefined. */
export function withAttribute(startTag: string, name: string, value: string | undefined): string {
  const written = value === undefined ? "" : ` ${name}="${escapeXml(value).replaceAll('"', "&quot;")}"`;
  const match = attributePattern(name).exec(startTag);
  if (match) return match[1] + written + startTag.slice(match[0].length);
  return startTag.replace(/\s*\/?>$/, (end) => written + end);
}

export function attributeEdit({ start, startTag }: PartElement, name: string, value: string | undefined): TextEdit {
  return splice(start, start + startTag.length, withAttribute(startTag, name, value));
}

/** Returns an element's XML with other content. */
export function withContent(element: Pick<PartElement, "prefix" | "name" | "startTag">, content: string): string {
  return `${element.startTag.replace(/\/>$/, ">")}${content}</${element.prefix}${element.name}>`;
}

export function unescapeXml(raw: string): string {
  if (!raw.includes("&") && !raw.includes("\r")) return raw;
  try {
    return entities.decode(new SourceText("", raw), 0, raw.length, false);
  } catch (cause) {
    throw cause instanceof ParseError ? damaged(`in its XML, ${cause.message}`) : cause;
  }
}

export function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function unescapeCharacters(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(CHARACTER_ESCAPE, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function escapeCharacters(text: string): string {
  const escaped = (letter: string) => `_x${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  // The pattern is made here, since looking up its Unicode classes would slow the start of every build.
  const needsEscape = /_(?=x[\da-fA-F]{4}[_\p{Cc}\p{Cs}\ufffe\uffff])|[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;
  return text.replace(needsEscape, escaped);
}
