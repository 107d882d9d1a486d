// Parses a script. Parsing never fails: it reports the errors, and gives a tree of all that could be read.
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range, SourceText } from "../../diagnostics/source-text.js";
import { Grammar } from "./grammar.js";
import { correctKeywords } from "./misspellings.js";
import { lexemeOf, OpenString, tokenize } from "./tokens.js";
import type { Expression, ScriptFile } from "./tree.js";

/** One parser serves every file, since Chevrotain analyses the grammar each time that a parser is made. */
let grammar: Grammar | undefined;

export function parseScript(source: SourceText, report: Report): ScriptFile {
  // A string may span lines, but a quote that is open at the end of a line is more often a mistake. So the parse with
  // multiline strings is used only if it has no errors, and otherwise the error is on the quote's own line.
  const strict = parseOnce(source, false);
  const lenient = strict.hasOpenString ? parseOnce(source, true) : undefined;
  const { file, diagnostics } = lenient?.diagnostics.length === 0 ? lenient : strict;
  diagnostics.forEach(report);
  return file;
}

/** Parses a part of a text as one expression, or returns undefined if it is none. */
export function parseExpression(source: SourceText, { start, end }: Range): Expression | undefined {
  const { tokens } = tokenize(source.text.slice(start, end), true);
  for (const token of tokens) token.startOffset += start;
  grammar ??= new Grammar();
  return grammar.parseExpression(source, tokens);
}

function parseOnce(source: SourceText, mayBreakLines: boolean) {
  const { tokens, comments } = tokenize(source.text, mayBreakLines);
  grammar ??= new Grammar();
  const asWritten = {
    members: grammar.parse(source, tokens),
    diagnostics: grammar.diagnostics,
    skipped: grammar.skipped,
  };
  // If keywords seem to be misspelt, the text is parsed again with them corrected. That parse is used unless it has
  // more errors.
  const repair = asWritten.diagnostics.length > 0 ? correctKeywords(source, tokens) : undefined;
  const repaired = repair?.diagnostics.length
    ? {
        members: grammar.parse(source, repair.tokens),
        diagnostics: [...repair.diagnostics, ...grammar.diagnostics],
        skipped: grammar.skipped,
      }
    : undefined;
  const { members, diagnostics, skipped } =
    repaired && repaired.diagnostics.length <= asWritten.diagnostics.length ? repaired : asWritten;
  const file = {
    source,
    members,
    tokens: tokens.map(lexemeOf),
    comments: comments.map(lexemeOf),
    skipped: [...new Set(skipped)],
  };
  return { file, diagnostics, hasOpenString: tokens.some(({ tokenType }) => tokenType === OpenString) };
}
