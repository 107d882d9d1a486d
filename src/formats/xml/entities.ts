// Replaces entity and character references in XML text. Entities come only from the file's own DOCTYPE, and nothing is
// ever fetched.
import { error } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { MAX_ENTITY_EXPANSION, MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { escapeHint, normalizeLineEnds } from "./syntax.js";

const PREDEFINED = new Map(Object.entries({ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" }));
const REFERENCE = /&(?:([^\s&;<]+);)?/g;
/** These match the characters that decoding replaces. Text that has none is returned as it is. */
const DECODED_IN_ATTRIBUTE = /[&\r\n\t]/;
const DECODED_IN_CONTENT = /[&\r]/;

export interface EntityReference extends SourceRange {
  readonly name: string;
}

export class Entities {
  /** The references to entities that hold elements. `decode` skips them, and markup-entities.ts expands them. */
  readonly markupReferences: EntityReference[] = [];
  /** Each entity's replacement text. Null stands for an entity whose text is in another file. */
  private readonly declared = new Map<string, string | null>();
  /** Caches the expansion of each entity in content. Null stands for an entity that holds markup. */
  private readonly inContent = new Map<string, string | null>();
  private readonly inAttributes = new Map<string, string | null>();
  private added = 0;

  /** Declares an entity. XML says that the first declaration of a name wins. */
  declare(name: string, replacement: string | null): void {
    if (!this.declared.has(name)) this.declared.set(name, replacement);
  }

  replacementOf(name: string): string {
    return this.declared.get(name) ?? "";
  }

  /**
   * Counts characters that the DOCTYPE adds to the file, and throws a `ParseError` at `range` once they pass the limit.
   */
  countAdded(characters: number, range: SourceRange): void {
    this.added += characters;
    if (this.added <= MAX_ENTITY_EXPANSION) return;
    const message = `the DOCTYPE adds more than ${count(MAX_ENTITY_EXPANSION, "character")} to this file`;
    throw new ParseError(error("too-large", range, message));
  }

  /** Call this before text is decoded a second time, so that its entities do not count twice. */
  resetCount(): void {
    this.added = 0;
  }

  /**
   * Returns the text between two offsets with its references replaced. Line ends become `\n`, or spaces in an
   * attribute.
   */
  decode(source: SourceText, start: number, end: number, inAttribute: boolean): string {
    const raw = source.text.slice(start, end);
    if (!(inAttribute ? DECODED_IN_ATTRIBUTE : DECODED_IN_CONTENT).test(raw)) return raw;
    const normalize = (text: string) => (inAttribute ? text.replace(/\r\n|[\r\n\t]/g, " ") : normalizeLineEnds(text));
    let text = "";
    let done = 0;
    for (const { 0: whole, 1: name, index } of raw.matchAll(REFERENCE)) {
      const range = source.range(start + index, start + index + whole.length);
      const resolved = this.resolve(name, range, inAttribute, []);
      if (resolved === null) this.markupReferences.push({ ...range, name: name as string });
      text += normalize(raw.slice(done, index)) + (resolved ?? "");
      done = index + whole.length;
    }
    return text + normalize(raw.slice(done));
  }

  /**
   * Returns a reference's text, or null if the entity holds markup. `open` lists the entities being expanded around it.
   */
  private resolve(
    name: string | undefined,
    range: SourceRange,
    inAttribute: boolean,
    open: readonly string[],
  ): string | null {
    if (name === undefined)
      throw new ParseError(error("syntax", range, "this & starts no entity", escapeHint("&", "&amp;")));
    if (name.startsWith("#")) return characterOf(name, range);
    const predefined = PREDEFINED.get(name);
    if (predefined) return predefined;
    const expanded = inAttribute ? this.inAttributes : this.inContent;
    if (!expanded.has(name)) expanded.set(name, this.expand(name, range, inAttribute, open));
    const text = expanded.get(name) ?? null;
    this.countAdded((text?.length ?? 0) + 1, range);
    return text;
  }

  private expand(name: string, range: SourceRange, inAttribute: boolean, open: readonly string[]): string | null {
    const entityError = (why: string, hint?: string) =>
      new ParseError(error("syntax", range, `the entity &${name}; ${why}`, hint));
    const replacement = this.declared.get(name);
    if (replacement === undefined) throw entityError("is unknown", "type the character itself, or write & as &amp;");
    if (replacement === null) throw entityError("is in another file, which is never fetched");
    if (open.includes(name)) throw entityError("refers to itself");
    if (open.length >= MAX_NESTING) throw new ParseError(tooDeep(range));
    if (replacement.includes("<")) {
      if (inAttribute) throw entityError("holds a <, which an attribute cannot", "write it as &lt; in the entity");
      return null;
    }
    let holdsMarkup = false;
    const text = (inAttribute ? replacement.replace(/[\r\n\t]/g, " ") : replacement).replace(
      REFERENCE,
      (_, inner: string | undefined) => {
        const resolved = this.resolve(inner, range, inAttribute, [...open, name]);
        holdsMarkup ||= resolved === null;
        return resolved ?? "";
      },
    );
    return holdsMarkup ? null : text;
  }
}

/** Returns the character that a reference stands for. `reference` is the text between `&` and `;`, as in `#x41`. */
export function characterOf(reference: string, range: SourceRange): string {
  const code = /^#(\d+|x[\da-fA-F]+)$/.test(reference) ? Number(`0${reference.slice(1)}`) : -1;
  const allowed = code >= 0x20 ? code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) : [9, 10, 13].includes(code);
  if (!allowed) throw new ParseError(error("syntax", range, `&${reference}; is no character that XML allows`));
  return String.fromCodePoint(code);
}

/** Runs `read` on an entity's text. That text is in no file, so an error in it is moved to the reference. */
export function readInsideEntity<T>(reference: SourceRange, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof ParseError)) throw cause;
    const { code, message } = cause.diagnostic;
    const written = reference.source.text.slice(reference.start, reference.end);
    const located = error("syntax", reference, code === "syntax" ? `in the entity ${written} ${message}` : message);
    throw new ParseError({ ...located, code });
  }
}
