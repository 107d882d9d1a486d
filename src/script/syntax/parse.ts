// A script's text to its syntax tree, as far as it can be read.

import type { Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { Grammar } from "./grammar.js";
import { respelt } from "./misspellings.js";
import { OpenText, tokenize, wordOf } from "./tokens.js";
import type { ScriptFile } from "./tree.js";

let grammar: Grammar | undefined;

export function parseScript(source: SourceText, report: Report): ScriptFile {
  // A text may span lines, but a quote that is left open more often is a slip, and is then reported on its own line.
  const strict = read(source, false);
  const lenient = strict.hasOpenText ? read(source, true) : undefined;
  const { file, diagnostics } = lenient?.diagnostics.length === 0 ? lenient : strict;
  diagnostics.forEach(report);
  return file;
}

function read(source: SourceText, mayBreakLines: boolean) {
  const { tokens, comments } = tokenize(source.text, mayBreakLines);
  grammar ??= new Grammar();
  const written = {
    members: grammar.parse(source, tokens),
    diagnostics: grammar.diagnostics,
    skipped: grammar.skipped,
  };
  const repair = written.diagnostics.length > 0 ? respelt(source, tokens) : undefined;
  const repaired = repair?.diagnostics.length
    ? {
        members: grammar.parse(source, repair.tokens),
        diagnostics: [...repair.diagnostics, ...grammar.diagnostics],
        skipped: grammar.skipped,
      }
    : undefined;
  const { members, diagnostics, skipped } =
    repaired && repaired.diagnostics.length <= written.diagnostics.length ? repaired : written;
  const file = {
    source,
    members,
    tokens: tokens.map(wordOf),
    comments: comments.map(wordOf),
    skipped: [...new Set(skipped)],
  };
  return { file, diagnostics, hasOpenText: tokens.some(({ tokenType }) => tokenType === OpenText) };
}
