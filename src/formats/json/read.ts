// Reads JSON, with comments and trailing commas, as a document. jsonc-parser does the parsing, and this file builds the
// nodes and explains the parser's error codes.
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { type Diagnostic, error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { DATA_RULES } from "../binding-rules.js";
import { readDecimal } from "../decimal.js";
import type { Member, Node } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { catchParseError, ParseError } from "../parse-error.js";
import type { ReadOptions } from "../read-options.js";
import { needsLenience, StrictText } from "./lenient.js";

/** An object or a list whose closing bracket is yet to come. `name` is that of the member being read. */
interface OpenContainer {
  readonly start: number;
  readonly items: Node[];
  readonly members: Member[];
  name?: { readonly text: string; readonly start: number; readonly end: number };
}

/** The events of jsonc-parser that the reader takes. */
interface RangeVisitor {
  onObjectBegin(start: number): void;
  onArrayBegin(start: number): void;
  onObjectProperty(text: string, start: number, length: number): void;
  onObjectEnd(start: number, length: number): void;
  onArrayEnd(start: number, length: number): void;
  onLiteralValue(parsed: null | boolean | number | string, start: number, length: number): void;
  onError(code: ParseErrorCode, start: number, length: number): void;
}

type ErrorName = ReturnType<typeof printParseErrorCode>;

const MISSING_COMMA = "a comma is missing here";
const ALLOW_IT = 'to allow it, give the source "json": { "lenient": true }';
const KEYWORD = /^(true|false|null|none)$/i;

/** The parser goes on after an error, so the result holds the members and items that could still be read. */
export function readJson(source: SourceText, report: Report, options: ReadOptions): Node | undefined {
  const lenient = options.json?.lenient;
  const strict = lenient ? new StrictText(source.text) : undefined;
  const top: OpenContainer = { start: 0, items: [], members: [] };
  const open = [top];
  const missingCommas: { at: number; diagnostic: Diagnostic }[] = [];
  let firstError: { at: number; diagnostic: Diagnostic } | undefined;
  let last: Node | undefined;

  const add = (value: Node) => {
    const { name, items, members } = open.at(-1) as OpenContainer;
    if (name) members.push({ source, start: name.start, end: name.end, name: name.text, value });
    else items.push(value);
    last = value;
  };
  const begin = (start: number) => {
    if (open.length > MAX_NESTING) throw new ParseError(tooDeep(source.range(start, start + 1)));
    open.push({ start, items: [], members: [] });
  };
  const visitor: RangeVisitor = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectProperty(text, start, length) {
      (open.at(-1) as OpenContainer).name = { text, start, end: start + length };
    },
    onObjectEnd(at, length) {
      const { start, members } = open.pop() as OpenContainer;
      add({ kind: "object", rules: DATA_RULES, source, start, end: at + length, members });
    },
    onArrayEnd(at, length) {
      const { start, items } = open.pop() as OpenContainer;
      add({ kind: "list", source, start, end: at + length, items });
    },
    onLiteralValue(parsed, start, length) {
      const end = start + length;
      const value = typeof parsed === "number" && !firstError ? readDecimal(source.text.slice(start, end)) : parsed;
      add({ kind: "literal", source, start, end, value });
    },
    onError(code, at, length) {
      // The parser recovers well from a missing comma. Any other error causes false ones after it, which are dropped.
      if (firstError) return;
      const errorName = printParseErrorCode(code);
      const range = source.range(at, at + length);
      if (errorName === "CommaExpected" && startsMemberOrItem(range, last)) {
        const diagnostic = error("syntax", source.range(last?.end ?? at), MISSING_COMMA, { wrong: "", right: "," });
        missingCommas.push({ at, diagnostic });
      } else {
        firstError = { at, diagnostic: explain(errorName, range, last, lenient) };
      }
    },
  };
  catchParseError(
    (diagnostic) => {
      firstError ??= { at: -1, diagnostic };
    },
    () =>
      visit(strict?.text ?? source.text, strict ? withWrittenOffsets(visitor, strict) : visitor, {
        allowTrailingComma: true,
      }),
  );
  for (const { at, diagnostic } of missingCommas) if (at !== firstError?.at) report(diagnostic);
  if (firstError) report(firstError.diagnostic);
  return top.items[0];
}

/** Returns a visitor of the strict text, which gives `visitor` the ranges of the text as it was written. */
function withWrittenOffsets(visitor: RangeVisitor, strict: StrictText): RangeVisitor {
  const range = (at: number, length: number) => {
    const start = strict.writtenOffset(at);
    return [start, strict.writtenOffset(at + length) - start] as const;
  };
  return {
    onObjectBegin: (at) => visitor.onObjectBegin(strict.writtenOffset(at)),
    onArrayBegin: (at) => visitor.onArrayBegin(strict.writtenOffset(at)),
    onObjectProperty: (text, at, length) => visitor.onObjectProperty(text, ...range(at, length)),
    onObjectEnd: (at, length) => visitor.onObjectEnd(...range(at, length)),
    onArrayEnd: (at, length) => visitor.onArrayEnd(...range(at, length)),
    onLiteralValue: (value, at, length) => visitor.onLiteralValue(value, ...range(at, length)),
    onError: (code, at, length) => visitor.onError(code, ...range(at, length)),
  };
}

const MESSAGES: Partial<Record<ErrorName, string>> = {
  InvalidNumberFormat: "this is not a number",
  UnexpectedEndOfNumber: "this number is not finished",
  PropertyNameExpected: "a name in double quotes is expected here",
  ValueExpected: "a value is expected here",
  ColonExpected: "a colon is missing after the name",
  EndOfFileExpected: "there is more text after the end of the JSON",
  UnexpectedEndOfComment: "this comment is never closed with */",
  UnexpectedEndOfString: "this text has no closing quote on its line",
  InvalidUnicode: "\\u must be followed by four hexadecimal digits; write a backslash as \\\\",
  InvalidEscapeCharacter: "this text has an unknown escape; write a backslash as \\\\",
  InvalidCharacter: "this text holds a control character; write a tab as \\t",
};

function textOf({ source, start, end }: SourceRange): string {
  return source.text.slice(start, end);
}

function startsMemberOrItem(range: SourceRange, last: Node | undefined): boolean {
  return /^[^\]}:]/.test(textOf(range)) && !followsZero(range, last);
}

/** Returns whether the token continues a number with a leading zero. The scanner reads `007` as three numbers. */
function followsZero(range: SourceRange, last: Node | undefined): last is Node {
  return last?.kind === "literal" && last.end === range.start && last.value === 0 && /^\d/.test(textOf(range));
}

/** A file that says `lenient: false`, or that can have no such option, gets no hint at it. */
function explain(errorName: ErrorName, range: SourceRange, last: Node | undefined, lenient?: boolean): Diagnostic {
  const isUnclosed = errorName === "UnexpectedEndOfString";
  if (lenient && isUnclosed)
    return error(
      "syntax",
      range,
      "this text has no closing quote",
      "if it is meant to go on, write its line breaks as \\n",
    );
  if (lenient && errorName === "InvalidSymbol" && /^\p{L}/u.test(textOf(range)) && !KEYWORD.test(textOf(range))) {
    const hint = "text goes in quotes, and so does a name with more than letters, digits and _ $ . -";
    return error("syntax", range, `${quote(textOf(range))} is not JSON`, hint);
  }
  const diagnostic = explainStrictly(errorName, range, last);
  const mayBeAllowed =
    lenient === undefined && errorName !== "InvalidEscapeCharacter" && errorName !== "InvalidUnicode";
  if (!mayBeAllowed || !needsLenience(range.source.text, range)) return diagnostic;
  return { ...diagnostic, notes: [...diagnostic.notes, { message: ALLOW_IT }] };
}

function explainStrictly(errorName: ErrorName, range: SourceRange, last: Node | undefined): Diagnostic {
  const { source } = range;
  const found = textOf(range);
  if (range.start >= source.text.length) return endsEarly(source, last);
  if (errorName === "InvalidSymbol") return error("syntax", range, `${quote(found)} is not JSON`, hintFor(found));
  const withLast = source.range(last?.start ?? range.start, range.end);
  if (followsZero(range, last)) {
    return error("syntax", withLast, "a JSON number cannot start with 0", "drop the zeros, or put text in quotes");
  }
  if (errorName === "PropertyNameExpected" && /^-?\d+,\d+$/.test(textOf(withLast))) {
    return error("syntax", withLast, "a number takes a point, not a comma");
  }
  return error("syntax", range, MESSAGES[errorName] ?? `${quote(found)} does not belong here; check the brackets`);
}

function endsEarly(source: SourceText, last: Node | undefined): Diagnostic {
  const end = source.range(source.text.trimEnd().length);
  if (!last && !/[[{]/.test(source.text))
    return error("syntax", end, "the file is empty", "an asset with no fields is {}");
  return error("syntax", end, "the file ends before its brackets are closed");
}

function hintFor(symbol: string): string {
  if (/^['\u2018\u2019\u201c\u201d]/.test(symbol)) return 'names and text go in straight double quotes: "';
  if (KEYWORD.test(symbol)) return "JSON has true, false and null, in lower case";
  if (/^[#;]/.test(symbol)) return "a comment starts with //";
  if (/^[+.]\d/.test(symbol)) return "a number starts with a digit or a minus sign";
  if (/^[\s\p{Cf}]/u.test(symbol)) return "it starts with an invisible character; type it again";
  return "names and text go in double quotes";
}
