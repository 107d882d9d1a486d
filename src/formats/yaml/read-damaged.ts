// Reads what it can of YAML that has errors, such as a file that someone is typing in. Each line with an error is
// blanked, which keeps every offset, and the text is read again.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { SourceText } from "../../diagnostics/source-text.js";
import type { Node } from "../document.js";
import { readYaml } from "./read.js";

/** After this many errors, the rest of the text is given up, since each costs a reading of the file. */
const MAX_BLANKED_LINES = 20;
/** The part of a line that may be sound when its value is not: the dashes, and a name with its colon. */
const BEFORE_VALUE = /^ *(?:- +)*(?:[^\s:#"'[{][^:#]*: )?/;

export function readDamagedYaml(source: SourceText): Node | undefined {
  let text = source.text.replace(/^(?:([<>|])\1{6}(?: .*)?|={7})$/gm, blank);
  for (let errors = 0; errors < 2 * MAX_BLANKED_LINES; errors += 1) {
    let last: Diagnostic | undefined;
    const attempt = new SourceText(source.file, text);
    const root = readYaml(attempt, (diagnostic) => (last = diagnostic));
    if (root) return readYaml(source, () => {}, text);
    const { line, column, code } = last as Diagnostic;
    if (code === "too-large") break;
    const { start, end } = attempt.lineAt(attempt.startOfLine(line));
    const kept = BEFORE_VALUE.exec(text.slice(start, end))?.[0].length ?? 0;
    const from = start + (kept < column && text.slice(start + kept, end).trim() !== "" ? kept : 0);
    if (errors >= MAX_BLANKED_LINES || text.slice(from, end).trim() === "") text = text.slice(0, start).trimEnd();
    else text = text.slice(0, from) + blank(text.slice(from, end)) + text.slice(end);
  }
  return undefined;
}

function blank(text: string): string {
  return " ".repeat(text.length);
}
