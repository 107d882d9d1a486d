// Entity and character references. Entities come from the file's own DOCTYPE, and nothing is ever fetched.
import { error } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import type { SourceText, Span } from "../../diagnostics/source-text.js";
import { MAX_ENTITY_EXPANSION, MAX_NESTING, tooDeep } from "../limits.js";
import { Refusal } from "../refusal.js";

const PREDEFINED = new Map(Object.entries({ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" }));
const REFERENCE = /&(?:([^\s&;<]+);)?/g;

export class Entities {
  /** Null stands for an entity whose text is in another file. */
  private readonly declared = new Map<string, string | null>();
  private readonly expanded = new Map<string, string>();
  private added = 0;

  constructor(private readonly source: SourceText) {}

  declare(name: string, text: string | null): void {
    if (!this.declared.has(name)) this.declared.set(name, text);
  }

  /** The text between two offsets, with its references replaced and its line ends made `\n`, or spaces. */
  decode(start: number, end: number, inAttribute: boolean): string {
    const raw = this.source.text.slice(start, end);
    if (!/[&\r\n\t]/.test(raw)) return raw;
    const normal = (text: string) => (inAttribute ? text.replace(/\r\n|[\r\n\t]/g, " ") : text.replace(/\r\n?/g, "\n"));
    let text = "";
    let done = 0;
    for (const { 0: whole, 1: name, index } of raw.matchAll(REFERENCE)) {
      const span = this.source.span(start + index, start + index + whole.length);
      text += normal(raw.slice(done, index)) + this.resolve(name, span, []);
      done = index + whole.length;
    }
    return text + normal(raw.slice(done));
  }

  private resolve(name: string | undefined, span: Span, within: readonly string[]): string {
    if (name === undefined) throw new Refusal(error("syntax", span, "this & starts no entity", "write it as &amp;"));
    if (name.startsWith("#")) return character(name, span);
    const predefined = PREDEFINED.get(name);
    if (predefined) return predefined;
    const text = this.expanded.get(name) ?? this.expand(name, span, within);
    this.added += text.length + 1;
    if (this.added > MAX_ENTITY_EXPANSION) {
      throw new Refusal(error("too-large", span, `entities expand past ${count(MAX_ENTITY_EXPANSION, "character")}`));
    }
    return text;
  }

  private expand(name: string, span: Span, within: readonly string[]): string {
    const refuse = (why: string, hint?: string) =>
      new Refusal(error("syntax", span, `the entity &${name}; ${why}`, hint));
    const declared = this.declared.get(name);
    if (declared === undefined) throw refuse("is unknown", "type the character itself, or write & as &amp;");
    if (declared === null) throw refuse("is in another file, which is never fetched");
    if (declared.includes("<")) throw refuse("holds markup, and only text can be read from an entity");
    if (within.includes(name)) throw refuse("refers to itself");
    if (within.length >= MAX_NESTING) throw new Refusal(tooDeep(span));
    const text = declared
      .replace(/\r\n?/g, "\n")
      .replace(REFERENCE, (_, inner: string | undefined) => this.resolve(inner, span, [...within, name]));
    this.expanded.set(name, text);
    return text;
  }
}

function character(reference: string, span: Span): string {
  const code = /^#(\d+|x[\da-fA-F]+)$/.test(reference) ? Number(`0${reference.slice(1)}`) : -1;
  const allowed = code >= 0x20 ? code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) : [9, 10, 13].includes(code);
  if (!allowed) throw new Refusal(error("syntax", span, `&${reference}; is no character that XML allows`));
  return String.fromCodePoint(code);
}
