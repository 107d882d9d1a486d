// Turns any text into a C# identifier, string or XML comment, and lays out blocks of code.
import type { Attributes } from "../../../runtime/format/model.js";
import { wordsOf } from "../../layout/identifiers.js";

/** Alphabets that have long been in Unicode, so that Unity's compiler knows their letters as well as Node does. */
const OLD_ALPHABETS =
  "\u00c0-\u024f\u0386-\u03ce\u0400-\u0481\u05d0-\u05ea\u0621-\u064a\u3041-\u30fc\u4e00-\u9fa5\uac00-\ud7a3";
const WORD = new RegExp(`(?:[A-Za-z0-9]|(?=\\p{L})[${OLD_ALPHABETS}])+`, "gu");
/** An assembly cannot store a name of over 1,023 bytes. */
const MAX_NAME_LENGTH = 100;
const LINE_END = /\r\n|[\r\n\u0085\u2028\u2029]/;
const KEYWORDS = `abstract as base bool break byte case catch char checked class const continue decimal default delegate
  do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface
  internal is lock long namespace new null object operator out override params private protected public readonly ref
  return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong
  unchecked unsafe ushort using virtual void volatile while`.split(/\s+/);
const XML_ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export type CodeLines = readonly string[];

/** The names that every class and struct inherits. */
export const INHERITED_NAMES = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString".split(
  " ",
);

/** Returns a name as `MaxHp`. Keywords are in lower case, so it is never one. */
export function pascalCase(text: string): string {
  const words = text.normalize("NFC").match(WORD) ?? wordsOf(text);
  const capital = (word: string) => {
    const isShouted = words.length > 1 && word === word.toUpperCase();
    return word.charAt(0).toUpperCase() + (isShouted ? word.slice(1).toLowerCase() : word.slice(1));
  };
  const name = `${/^-\d/.test(text) ? "Minus" : ""}${words.map(capital).join("")}`.slice(0, MAX_NAME_LENGTH);
  return /^\d/.test(name) ? `_${name}` : name;
}

/** Returns a name as `maxHp`, with an `@` if it is a keyword. */
export function parameterName(text: string): string {
  const name = pascalCase(text).replace(/^./, (letter) => letter.toLowerCase());
  return KEYWORDS.includes(name) ? `@${name}` : name;
}

/** Gives out the distinct names of one namespace or type. */
export class NameScope {
  private readonly taken: Set<string>;

  constructor(reserved: readonly string[]) {
    this.taken = new Set(reserved);
  }

  copy(): NameScope {
    return new NameScope([...this.taken]);
  }

  /** A name that is taken becomes `Name_`, and then `Name_2`. `pascalCase` gives no such name, so it displaces none. */
  take(wanted: string): string {
    let name = wanted;
    for (let n = 1; this.taken.has(name); n += 1) name = `${wanted}_${n > 1 ? n : ""}`;
    this.taken.add(name);
    return name;
  }
}

/** Escapes all but printable ASCII in JSON, since C# ends a line at more characters than JSON does. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Every escape that JSON writes means the same in C#. */
export function stringLiteral(text: string): string {
  return asciiJson(text);
}

/** Escapes text for an XML comment, and replaces what XML cannot hold. */
function xmlText(text: string): string {
  return text.replace(/[&<>]|[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/gu, (letter) => XML_ESCAPES[letter] ?? " ");
}

/** Marks a name from a schema as code, in a comment. */
export function xmlCode(text: string): string {
  return `<c>${xmlText(text)}</c>`;
}

export function summary(xml: string): string {
  return `/// <summary>${xml}</summary>`;
}

/** Returns the comment that a schema's `description` or `title` gives, or else `fallback`, which is XML. */
export function describe(attributes: Attributes | undefined, fallback: string): string[] {
  const text = attributes?.description ?? attributes?.title;
  const lines = (typeof text === "string" ? text : "").trim().split(LINE_END).map(xmlText);
  if (lines.length === 1) return [summary(lines[0] || fallback)];
  return ["/// <summary>", ...lines.map((line) => `/// ${line}`.trimEnd()), "/// </summary>"];
}

/** Returns the lines of `head` and a body in braces, with an empty line between the members. */
export function block(head: CodeLines, members: readonly CodeLines[]): CodeLines {
  const lines = members.flatMap((member, i) => (i > 0 ? ["", ...member] : member));
  return [...head, "{", ...lines.map((line) => line && `    ${line}`), "}"];
}
