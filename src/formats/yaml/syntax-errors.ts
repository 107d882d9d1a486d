// Explains why js-yaml refused a text. It stops where it can no longer go on, which is often after the mistake, and it
// calls most mistakes bad indentation. So the text around that place is searched for the usual causes.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import type { SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { tooDeep } from "../limits.js";
import { type ParseFailure, parseStrictly } from "./events.js";

const QUOTE_IT = "if it is part of a text, put the text in quotes";
const HAS_KEY = /:([ \t]|$)/;
/** A line that opens a quote or a bracket is looked for this far above the place where parsing failed. */
const MAX_LINES_BACK = 500;

export function explainFailure(source: SourceText, { reason, at }: ParseFailure): Diagnostic {
  const { text } = source;
  const here = source.range(at, Math.min(at + 1, text.length));
  const line = source.lineAt(at);
  const whole = text.slice(line.start, line.end);
  if (reason.startsWith("nesting exceeded")) return tooDeep(here);
  if (/^--- !u!.* stripped/m.test(text))
    return error(
      "syntax",
      source.range(text.search(/(?<=^--- !u!.* )stripped/m)),
      `Unity's "stripped" is no YAML, so a scene or prefab that has it needs an importer`,
    );
  const fence = text.search(/^```/m);
  if (fence >= 0 && fence <= at)
    return error("syntax", source.range(fence, fence + 3), "this is Markdown's code fence; remove it");
  const unclosed = /^deficient|^unexpected end/.test(reason) ? findUnclosed(source, line.number) : undefined;
  if (unclosed) return unclosed;
  if (/^ *\t/.test(whole) && /indentation/.test(reason))
    return error(
      "syntax",
      source.range(line.start + whole.indexOf("\t")),
      "YAML is indented with spaces, and this is a tab",
    );
  if (/escape|hexadecimal/.test(reason))
    return error("syntax", here, "this text has an unknown escape; write a backslash as \\\\, or use single quotes");
  if (/non-printable|JSON character|null byte/.test(reason))
    return error("syntax", here, "this is a control character; write it as an escape, in double quotes");
  if (reason.startsWith("missed comma"))
    return error("syntax", here, "a comma or a bracket is missing before this", QUOTE_IT);
  if (/ tag|^tag|anchor|alias|line break is expected/.test(reason) && !reason.startsWith("tab"))
    return error("syntax", here, `this is not YAML: ${reason}`, "text that starts with ! & * | or > goes in quotes");
  if (!/indentation|mapping|separator is expected/.test(reason))
    return error("syntax", here, `this is not YAML: ${reason}`);
  return explainLayout(source, here, reason);
}

function explainLayout(source: SourceText, here: SourceRange, reason: string): Diagnostic {
  const { text } = source;
  const line = source.lineAt(here.start);
  const own = contentOf(source, line.number);
  const before = text.slice(own.start, here.start);
  const sign = text[here.start] ?? "";
  const above = contentAbove(source, line.number);
  const wantsKey = /multiline key|expected ':'/.test(reason);
  if (
    above &&
    (wantsKey || sign === ":") &&
    !HAS_KEY.test(textOf(above)) &&
    reason !== "expected ':' after a mapping key"
  ) {
    if (wantsKey || !/^- /.test(textOf(above)) || /:/.test(textOf(above))) return lacksColon(above);
  }
  if (wantsKey) return lacksColon(own);
  if (reason.includes("whitespace character is expected")) return lacksColon(own);
  if (sign === ":" && HAS_KEY.test(before))
    return error("syntax", here, "a line cannot have a second name and colon", QUOTE_IT);
  if (/["']\s*$/.test(before))
    return error(
      "syntax",
      here,
      "there is more text after the closing quote",
      `inside quotes, write ' as '' and " as \\"`,
    );
  if (before !== "" && sign !== ":") return error("syntax", here, `${sign} does not belong here`, QUOTE_IT);
  return error("syntax", own, "this line does not line up with those above it; check its indentation and its dash");
}

function lacksColon(line: SourceRange): Diagnostic {
  const colon = textOf(line).indexOf(":");
  if (colon < 0) return error("syntax", line, "a colon is missing after the name");
  const range = line.source.range(line.start + colon, line.start + colon + 1);
  if (/\s/.test(line.source.text[range.end] ?? ""))
    return error("syntax", range, "a plain space must follow the colon, and this is a no-break or a wide one");
  return error("syntax", range, "a space is missing after the colon", { wrong: ":", right: ": " });
}

/** Finds the nearest line that does not parse on its own because it leaves a quote or a bracket open. */
function findUnclosed(source: SourceText, from: number): Diagnostic | undefined {
  for (let number = from; number > Math.max(0, from - MAX_LINES_BACK); number -= 1) {
    const line = contentOf(source, number);
    const opening = /(?<=^|[:,[{-]\s*|[&!]\S* +)["'[{]/.exec(textOf(line));
    const failure = opening && parseStrictly(textOf(line));
    if (!failure || Array.isArray(failure) || !failure.reason.startsWith("unexpected end")) continue;
    const range = source.range(line.start + opening.index, line.end);
    return failure.reason.includes("quoted")
      ? error(
          "syntax",
          range,
          "this text has no closing quote",
          "if it goes on, indent its other lines more than its name",
        )
      : error("syntax", range, "this bracket is never closed");
  }
  return undefined;
}

/** Returns a line without its indentation. */
function contentOf(source: SourceText, number: number): SourceRange {
  const { start, end } = source.lineAt(source.startOfLine(number));
  return source.range(start + source.text.slice(start, end).search(/[^ \t]|$/), end);
}

/** Returns the nearest line above that is neither blank nor a comment. */
function contentAbove(source: SourceText, from: number): SourceRange | undefined {
  for (let number = from - 1; number > 0; number -= 1) {
    const line = contentOf(source, number);
    if (/^[^#]/.test(textOf(line))) return line;
  }
  return undefined;
}

function textOf({ source, start, end }: SourceRange): string {
  return source.text.slice(start, end);
}
