// Writes a hover or a piece of help as Markdown or as plain text. It comes from users' files, so it must stay text.
import type { MarkupContent, MarkupKind } from "vscode-languageserver";
import type { Hover } from "../analysis/text/text-service.js";

/** `formats` are those that the editor can show, the one that it prefers first. */
export function markupOf(parts: Hover["parts"], formats: readonly MarkupKind[] = []): MarkupContent {
  if (formats[0] !== "markdown") return { kind: "plaintext", value: parts.map(({ text }) => text).join("\n\n") };
  return { kind: "markdown", value: parts.map(({ text, isCode }) => (isCode ? fenced : escaped)(text)).join("\n\n") };
}

function fenced(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${code}\n${fence}`;
}

/** Matches what could start markup, a bare link or an editor's icon anywhere in a line. */
const INLINE_MARKS = /[\\`*_[\]<>&|~$@]|:(?=\/\/)|(?<=www)\./gi;
/** Matches what makes a heading, a list or a rule at the start of a line. */
const BLOCK_MARKS = /^[#+=-]|(?<=^\d+)[.)](?=\s|$)/;

/** Some editors show the backslashes, so only what could be taken as markup gets one. */
function escaped(text: string): string {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(INLINE_MARKS, "\\$&").replace(BLOCK_MARKS, "\\$&"));
  // Two spaces keep a line break.
  return lines.join("  \n");
}
