// Tells whether a name or a value is being typed in JSON. The parser recovers from missing commas and brackets, so only
// the token at the caret has to be finished.
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { splice } from "../../diagnostics/text-edit.js";
import { scalarText } from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import { closerAfter, endOfWord, leavesOpen, restOfLine, type TypedPart, withCaret } from "../typing.js";
import { afterGap } from "./lenient.js";
import { nameText, quoteAt, quotingOf, STRICT_QUOTING, withQuoting } from "./quoting.js";
import { readJson } from "./read.js";

const STRING = String.raw`"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|'[^'\\\r\n]*(?:\\.[^'\\\r\n]*)*'?`;
/** Matches a comment, a string that may lack its closing quote, a sign, or a bare word. */
const TOKEN = String.raw`(?<comment>(?:#|//).*|/\*[\s\S]*?(?:\*/|$))|${STRING}|(?<sign>[[\]{}:,])|[^\s[\]{}:,"'#]+`;

/** The name or value at the caret. The range leaves out its quotes, and is empty where nothing is typed yet. */
interface Token extends Range {
  readonly isInObject: boolean;
  readonly followsColon: boolean;
  readonly quote: string;
  readonly isClosed: boolean;
}

export function jsonTypingsAt({ file, text }: SourceText, offset: number, options: ReadOptions): TypedPart[] {
  const token = tokenAt(text, offset);
  if (!token) return [];
  const { start, end, quote, isClosed } = token;
  const range = { start, end };
  const lacking = isClosed ? "" : quote;
  const outerEnd = end + (isClosed ? quote.length : 0);
  const hasColon = text[afterGap(text, outerEnd)] === ":";
  const isName = (token.isInObject && !token.followsColon) || hasColon;
  const added = quote ? "" : '"';
  const inside = withCaret(text.slice(start, end), offset - start);
  // An object that is left open before the next item of a list would take that item's members for its own.
  const brace = token.isInObject && /[{\]]/.test(text.charAt(afterGap(text, outerEnd))) ? "}" : "";
  const rest = (isName && !hasColon ? ":0 " : "") + brace + text.slice(outerEnd);
  const finished = text.slice(0, start) + added + inside + added + quote + rest;
  const document = readJson(new SourceText(file, finished), () => {}, options);
  const usual = options.json?.lenient ? quotingOf(text) : STRICT_QUOTING;
  const quoting = quote ? { name: quote, string: quote } : usual;
  const stringOf = (value: string) => withQuoting(JSON.stringify(value), quoting);

  if (isName) {
    const write = (name: string) =>
      nameText(JSON.stringify(name), quoting).slice(quote.length) + (hasColon ? "" : ": ");
    return [{ role: "name", range, document, write: ({ name }) => splice(start, outerEnd, write(name)) }];
  }
  return [
    {
      role: "value",
      range,
      document,
      write(offered, part) {
        const { value, isUnfinished } = offered;
        if (typeof value !== "string") return quote ? undefined : splice(start, end, scalarText(value));
        if (quote)
          return splice(
            part.start,
            part.end,
            stringOf(value).slice(1, -1) + closerAfter(offered, part, range, lacking),
          );
        const written = stringOf(text.slice(start, part.start) + value);
        return { ...splice(start, end, written), caretAt: isUnfinished ? written.length - 1 : undefined };
      },
    },
  ];
}

/** Returns undefined in a comment, just after a closing quote, and outside all brackets. */
function tokenAt(text: string, offset: number): Token | undefined {
  const open: string[] = [];
  let followsColon = false;
  let found = { start: offset, end: offset, quote: "", isClosed: true };
  for (const { 0: token, index, groups } of text.matchAll(new RegExp(TOKEN, "g"))) {
    const end = index + token.length;
    if (index > offset || (index === offset && (groups?.comment || groups?.sign || quoteAt(text, index)))) break;
    if (groups?.comment) {
      if (end > offset || (end === offset && !/^\/\*.*\*\/$/s.test(token))) return undefined;
    } else if (groups?.sign || end < offset) {
      if (token === "{" || token === "[") open.push(token);
      if (token === "}" || token === "]") open.pop();
      followsColon = token === ":";
    } else {
      const quote = quoteAt(text, index);
      const line = (text.slice(index, offset) + restOfLine(text, offset)).replace(/\\./g, "");
      const endsInQuote = token.length > 1 && token.endsWith(quote);
      if (quote && endsInQuote && end === offset) return undefined;
      // In `"ax, "hp": 1` the next string's opening quote seems to close this one.
      const isClosed = !quote || (endsInQuote && (!leavesOpen(line, quote) || /^\s*[,:\]}/]/.test(text.slice(end))));
      const inner = isClosed ? end - quote.length : endOfWord(text, offset);
      found = { start: index + quote.length, end: inner, quote, isClosed };
      break;
    }
  }
  return open.length === 0 ? undefined : { ...found, isInObject: open.at(-1) === "{", followsColon };
}
