// Reads JSON, with comments and trailing commas, as a document. jsonc-parser does the parsing, and this file builds the
// nodes and explains the parser's error codes.
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { type Diagnostic, error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { DATA_RULES } from "../binding-rules.js";
import { readDecimal } from "../decimal.js";
import type { Member, Node } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { catchParseError, ParseError } from "../parse-error.js";

/** An object or a list whose closing bracket is yet to come. `name` is that of the member being read. */
interface OpenContainer {
  readonly start: number;
  readonly items: Node[];
  readonly members: Member[];
  name?: { readonly text: string; readonly start: number; readonly end: number };
}

type ErrorName = ReturnType<typeof printParseErrorCode>;

const MISSING_COMMA = "a comma is missing here";

/** The parser goes on after an error, so the result holds the members and items that could still be read. */
export function readJson(source: SourceText, report: Report): Node | undefined {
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
  const visitor: JSONVisitor = {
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
    onLiteralValue(parsed: null | boolean | number | string, start, length) {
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
        firstError = { at, diagnostic: explain(errorName, range, last) };
      }
    },
  };
  catchParseError(
    (diagnostic) => {
      firstError ??= { at: -1, diagnostic };
    },
    () => visit(source.text, visitor, { allowTrailingComma: true }),
  );
  for (const { at, diagnostic } of missingCommas) if (at !== firstError?.at) report(diagnostic);
  if (firstError) report(firstError.diagnostic);
  return top.items[0];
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

function explain(errorName: ErrorName, range: SourceRange, last: Node | undefined): Diagnostic {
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
  if (/^(true|false|null|none)$/i.test(symbol)) return "JSON has true, false and null, in lower case";
  if (/^[#;]/.test(symbol)) return "a comment starts with //";
  if (/^[+.]\d/.test(symbol)) return "a number starts with a digit or a minus sign";
  if (/^[\s\p{Cf}]/u.test(symbol)) return "it starts with an invisible character; type it again";
  return "names and text go in double quotes";
}
