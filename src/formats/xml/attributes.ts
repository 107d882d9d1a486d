// Reads the attributes of a start tag, adds the DOCTYPE's defaults, and separates the attributes to which XML itself
// gives a meaning from those that are data.
import { error, note } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { asStandardName, type Member, type ReservedAttribute, type TextNode } from "../document.js";
import { ParseError } from "../parse-error.js";
import { skipSpace } from "../white-space.js";
import { collapseSpaces, type Doctype } from "./doctype.js";
import { malformed, nameAt } from "./syntax.js";

export const XSI_NAMESPACE = "http://www.w3.org/2001/XMLSchema-instance";
/** These attributes tell a text editor where the file's XSD is, so they are dropped. */
const SCHEMA_LOCATIONS = ["xsi:schemaLocation", "xsi:noNamespaceSchemaLocation"];

export type Attribute = Member & { readonly value: TextNode };

/** The settings that an element passes on to the elements inside it. */
export interface ElementScope {
  readonly outer?: ElementScope;
  /** The namespaces that this element declares, by prefix. */
  readonly namespaces?: ReadonlyMap<string, string>;
  readonly preservesSpace: boolean;
}

/** Adds a start tag's attributes to `attributes`, and returns the offset of the tag's `>` or `/>`. */
export function readAttributes(source: SourceText, doctype: Doctype, from: number, attributes: Attribute[]): number {
  const { text } = source;
  if (text[from] === ">") return from;
  const nextTag = text.indexOf("<", from);
  for (let at = from; ; ) {
    const start = skipSpace(text, at);
    if (text[start] === ">" || (text[start] === "/" && text[start + 1] === ">")) return start;
    const name = nameAt(source, start, "an attribute or the end of the tag is expected here");
    if (start === at) throw malformed(source, start, "a space is missing before this attribute");
    const end = start + name.length;
    const equals = skipSpace(text, end);
    if (text[equals] !== "=") throw malformed(source, start, `"${name}" has no value`, `write ${name}="..."`);
    const open = skipSpace(text, equals + 1);
    const mark = text[open];
    if (mark !== '"' && mark !== "'") throw malformed(source, open, "an attribute's value goes in straight quotes");
    const close = text.indexOf(mark, open + 1);
    if (close < 0 || (nextTag >= 0 && nextTag < close)) {
      throw malformed(source, open, "this value has no closing quote, or holds a <", "write < as &lt;");
    }
    const decoded = doctype.entities.decode(source, open + 1, close, true);
    const value: TextNode = { kind: "text", source, start: open + 1, end: close, text: decoded, syntax: "attribute" };
    const attribute = { source, start, end, name, value };
    const earlier = findNamed(attributes, name);
    if (earlier) {
      throw new ParseError(
        error("syntax", attribute, `the attribute "${name}" is repeated`, note(earlier, "first here")),
      );
    }
    attributes.push(attribute);
    at = close + 1;
  }
}

function findNamed(attributes: readonly Attribute[], name: string): Attribute | undefined {
  for (let i = 0; i < attributes.length; i += 1) if (attributes[i]?.name === name) return attributes[i];
  return undefined;
}

/** Applies what the DOCTYPE declares to the attributes of the element `tag`, which starts at `start`. */
export function applyDeclarations(doctype: Doctype, tag: string, start: number, attributes: Attribute[]): void {
  const declarations = doctype.attributes.get(tag);
  if (!declarations) return;
  for (const [i, attribute] of attributes.entries()) {
    const { name, value } = attribute;
    if (declarations.get(name)?.isTokenized) {
      attributes[i] = { ...attribute, value: { ...value, text: collapseSpaces(value.text) } };
    }
  }
  const written = new Set(attributes.map(({ name }) => name));
  for (const [name, { default: fallback }] of declarations) {
    if (!fallback || written.has(name)) continue;
    doctype.entities.countAdded(name.length + fallback.value.text.length, fallback);
    attributes.push({ ...fallback, defaultedIn: start });
  }
}

/** Sorts attributes into data and reserved ones, and drops the declarations of namespaces. */
export function sortAttributes(
  attributes: readonly Attribute[],
  outer: ElementScope,
): { members: Member[]; reserved: ReservedAttribute[] | undefined; scope: ElementScope } {
  const isNamespace = ({ name }: Attribute) => name === "xmlns" || name.startsWith("xmlns:");
  const namespaces = new Map(attributes.filter(isNamespace).map(({ name, value }) => [name.slice(6), value.text]));
  const scope = { outer, namespaces, preservesSpace: outer.preservesSpace };
  const members: Member[] = [];
  const reserved: ReservedAttribute[] = [];
  for (const attribute of attributes.filter((each) => !isNamespace(each))) {
    const name = withUsualPrefix(attribute.name, scope);
    const standardName = asStandardName(name);
    if (standardName) reserved.push({ ...attribute, standardName });
    else if (!SCHEMA_LOCATIONS.includes(name)) members.push(attribute);
    if (standardName === "xml:space") scope.preservesSpace = wordOf(attribute, ["preserve", "default"]) === "preserve";
    if (standardName === "xsi:nil") wordOf(attribute, ["true", "false", "1", "0"]);
  }
  return { members, reserved: reserved.length > 0 ? reserved : undefined, scope };
}

/**
 * Returns the name with the prefix `xsi:` if its own prefix stands for that namespace. A written `xsi:` is kept even if
 * the file declares that prefix wrongly, or not at all.
 */
function withUsualPrefix(name: string, innermost: ElementScope): string {
  const colon = name.indexOf(":");
  for (let scope: ElementScope | undefined = innermost; scope && colon > 0; scope = scope.outer) {
    const namespace = scope.namespaces?.get(name.slice(0, colon));
    if (namespace !== undefined) return namespace === XSI_NAMESPACE ? `xsi${name.slice(colon)}` : name;
  }
  return name;
}

/** Returns the attribute's value, and throws a `ParseError` unless that is one of `words`. */
function wordOf({ name, value }: Attribute, words: readonly string[]): string {
  const word = value.text.trim();
  if (words.includes(word)) return word;
  throw new ParseError(error("syntax", value, `${name} must be "${words[0]}" or "${words[1]}"`));
}
