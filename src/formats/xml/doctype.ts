// Reads the entities and attributes that a DOCTYPE declares between its brackets. A DTD in another file is not read.
import { type SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { Member, TextNode } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { skipSpace } from "../white-space.js";
import { characterOf, Entities, readInsideEntity } from "./entities.js";
import { malformed, matchAt, normalizeLineEnds, skipComments } from "./syntax.js";

const DOCTYPE_HEAD = /<!DOCTYPE\s(?:[^"'[>]|"[^"]*"|'[^']*')*([[>])/y;
const DECLARATION = /<!(?:[^"'>]|"[^"]*"|'[^']*')*>|%[^\s;]+;/y;
const ENTITY = /^<!ENTITY\s+(%\s+)?([^\s%]+)\s+("[^"]*"|'[^']*')?/;
const ATTRIBUTE_LIST = /<!ATTLIST\s+([^\s>]+)/y;
const ATTRIBUTE =
  /(\s+)([^\s>]+)\s+(NOTATION\s+\([^)]*\)|\([^)]*\)|[A-Z]+)\s+(?:#REQUIRED|#IMPLIED|(?:#FIXED\s+)?("[^"]*"|'[^']*'))/y;

export interface AttributeDeclaration {
  /** True if the attribute's type is not CDATA. XML then collapses the spaces in its value. */
  readonly isTokenized: boolean;
  readonly default: (Member & { readonly value: TextNode }) | undefined;
}

export class Doctype {
  readonly entities = new Entities();
  /** The declared attributes, by the element's name and then by the attribute's. */
  readonly attributes = new Map<string, Map<string, AttributeDeclaration>>();
  /** The offset at which the root element should start. */
  readonly end: number;
  private readonly parameterEntities = new Map<string, string | null>();

  /** Reads everything before the root element. A file without a DOCTYPE gives a `Doctype` that declares nothing. */
  constructor(source: SourceText) {
    const { text } = source;
    let at = skipComments(source, 0);
    if (text.startsWith("<!DOCTYPE", at)) {
      const head = matchAt(DOCTYPE_HEAD, text, at);
      if (!head) throw malformed(source, at, "this DOCTYPE is never closed");
      at += head[0].length;
      if (head[1] === "[") {
        at = skipSpace(text, this.readDeclarations(source, at, []) + 1);
        if (text[at] !== ">") throw malformed(source, Math.min(at, text.length), "the DOCTYPE must end with ]>");
        at += 1;
      }
    }
    this.end = skipComments(source, at);
  }

  /**
   * Reads declarations, and returns the offset after them. `references` are the references to parameter entities that
   * led to `source`, outermost first.
   */
  private readDeclarations(source: SourceText, from: number, references: readonly SourceRange[]): number {
    const { text } = source;
    let at = skipComments(source, from);
    while (references.length > 0 ? at < text.length : text[at] !== "]") {
      const declaration = matchAt(DECLARATION, text, at)?.[0];
      if (!declaration) throw malformed(source, at, "this is no declaration that a DOCTYPE can hold");
      const range = source.range(at, at + declaration.length);
      if (declaration[0] === "%") this.include(declaration.slice(1, -1), [...references, range]);
      else if (declaration.startsWith("<!ATTLIST")) this.readAttributes(range, references[0]);
      else this.readEntity(declaration, range);
      at = skipComments(source, range.end);
    }
    return at;
  }

  /** Reads the declarations that a parameter entity holds. */
  private include(name: string, references: readonly SourceRange[]): void {
    const reference = references.at(-1) as SourceRange;
    const text = this.parameterEntities.get(name);
    if (!text) return;
    if (references.length > MAX_NESTING) throw new ParseError(tooDeep(reference));
    this.entities.countAdded(text.length, reference);
    readInsideEntity(reference, () =>
      this.readDeclarations(new SourceText(reference.source.file, text), 0, references),
    );
  }

  /**
   * Reads an entity's declaration. Character references and parameter entities in it are replaced now, and other
   * entities where this one is used.
   */
  private readEntity(declaration: string, range: SourceRange): void {
    const [, isParameter, name, literal] = ENTITY.exec(declaration) ?? [];
    if (name === undefined) return;
    const replace = (whole: string, character: string | undefined, parameter: string) => {
      const text = character ? characterOf(character, range) : (this.parameterEntities.get(parameter) ?? whole);
      if (!character) this.entities.countAdded(text.length, range);
      return text;
    };
    const replacement = literal
      ? normalizeLineEnds(literal.slice(1, -1)).replace(/&(#\w+);|%([^\s%;]+);/g, replace)
      : null;
    if (!isParameter) this.entities.declare(name, replacement);
    else if (!this.parameterEntities.has(name)) this.parameterEntities.set(name, replacement);
  }

  /** Reads an ATTLIST. If a parameter entity holds it, the defaults get the range of that entity's `reference`. */
  private readAttributes({ source, start, end }: SourceRange, reference: SourceRange | undefined): void {
    const { text } = source;
    const [head = "", element = ""] = matchAt(ATTRIBUTE_LIST, text, start) ?? [];
    const declarations = this.attributes.get(element) ?? new Map<string, AttributeDeclaration>();
    this.attributes.set(element, declarations);
    for (let at = start + head.length; skipSpace(text, at) < end - 1; ) {
      const [whole, space = "", name = "", type, literal] = matchAt(ATTRIBUTE, text, at) ?? [];
      if (whole === undefined) {
        throw malformed(source, skipSpace(text, at), 'an attribute is declared as in: name CDATA "default"');
      }
      const nameRange = reference ?? source.range(at + space.length, at + space.length + name.length);
      at += whole.length;
      if (declarations.has(name)) continue;
      const isTokenized = type !== "CDATA";
      const value = literal ? this.readDefault(source.range(at - literal.length + 1, at - 1), isTokenized) : undefined;
      declarations.set(name, {
        isTokenized,
        default: value && { ...nameRange, name, value: { ...value, ...reference } },
      });
    }
  }

  private readDefault(range: SourceRange, isTokenized: boolean): TextNode {
    const text = this.entities.decode(range.source, range.start, range.end, true);
    return { kind: "text", ...range, text: isTokenized ? collapseSpaces(text) : text, syntax: "attribute" };
  }
}

export function collapseSpaces(text: string): string {
  return text.replace(/ +/g, " ").replace(/^ | $/g, "");
}
