// Reads INI as a document, line by line. Names with dots are left whole, because only the schema knows whether they
// nest.
import { type Diagnostic, error, type Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Member, Node, Operator, ReadOptions } from "../document.js";
import { INI_RULES } from "./rules.js";
import { IniValues, skipBlanks, trimBlanks } from "./values.js";

const OPERATORS: Readonly<Record<string, Operator>> = { "+": "add", "*": "mul", "-": "remove" };
/** The name is matched lazily, so that `[a] ; see [b]` is named `a`, while `[a [old]]` keeps its inner brackets. */
const HEADER = /^\[(.*?)\]\s*(?:[;#].*)?$/s;

/** A line that cannot be read is reported and left out. */
export function readIni(source: SourceText, report: Report, options: ReadOptions): Node {
  const { text } = source;
  const values = new IniValues(source, options);
  const root = {
    kind: "object" as const,
    rules: INI_RULES,
    source,
    start: 0,
    end: text.length,
    members: [] as Member[],
  };
  let section = root;
  const lineEnds = /[\r\n]/g;

  for (let next = 0; next < text.length; ) {
    lineEnds.lastIndex = next;
    const lineEnd = lineEnds.test(text) ? lineEnds.lastIndex - 1 : text.length;
    const start = skipBlanks(text, next, lineEnd);
    next = lineEnd + 1;
    const first = text[start];
    if (start === lineEnd || first === ";" || first === "#") continue;

    const member = first === "[" ? undefined : readEntry(source, values, start, lineEnd);
    const header = first === "[" ? readHeader(source, start, lineEnd, options.ini?.inlineComments) : undefined;
    if (member) {
      section.members.push(member);
      if (section !== root) section.end = lineEnd;
    } else if (header) {
      section = { kind: "object", rules: INI_RULES, source, start, end: lineEnd, members: [] };
      root.members.push({ source, start: header.start, end: header.end, name: header.name, value: section });
    } else {
      report(explainLine(source, start, lineEnd));
    }
  }
  return root;
}

function readEntry(source: SourceText, values: IniValues, start: number, lineEnd: number): Member | undefined {
  const { text } = source;
  let equals = start;
  while (equals < lineEnd && text.charCodeAt(equals) !== 0x3d) equals += 1;
  if (equals === lineEnd) return undefined;
  const operator = equals > start + 1 ? OPERATORS[text[equals - 1] as string] : undefined;
  let end = trimBlanks(text, start, operator ? equals - 1 : equals);
  const isItem = text.endsWith("[]", end);
  if (isItem) end = trimBlanks(text, start, end - 2);
  const name = text.slice(start, end);
  // In `fly ; was speed = 2`, the `=` belongs to a comment. `//` is a comment only in other languages.
  if (name === "" || name.startsWith("//") || (name.includes(";") && /\s;/.test(name))) return undefined;
  return { source, start, end, name, value: values.value(equals + 1, lineEnd), operator, isItem };
}

function readHeader(source: SourceText, open: number, lineEnd: number, markers: readonly string[] = []) {
  const line = source.text.slice(open, lineEnd);
  const uncommented = markers.reduce((rest, marker) => rest.replace(`] ${marker}`, "] ;"), line);
  const inside = HEADER.exec(uncommented)?.[1] ?? "";
  const name = inside.trim();
  const start = open + 1 + inside.indexOf(name);
  return name === "" || /^[^[]*\]/.test(name) ? undefined : { name, start, end: start + name.length };
}

function explainLine(source: SourceText, start: number, lineEnd: number): Diagnostic {
  const line = source.text.slice(start, lineEnd).trimEnd();
  const range = source.range(start, start + line.length);
  if (line.startsWith("[")) {
    const hint = line.includes("]") ? "a section's name stands alone on its line, as [name]" : "close it with ]";
    return error("syntax", range, "this is not a section header", hint);
  }
  if (line.startsWith("=")) return error("syntax", range, "a name is missing before the =");
  if (line.startsWith("//")) {
    const hint = { message: "start a comment with ; or #", wrong: "//", right: ";" };
    return error("syntax", range, "// starts no comment in INI", hint);
  }
  const hint = /^[\w.]+\s*:/.test(line)
    ? { message: "write = in place of the colon", wrong: ":", right: "=" }
    : "write name = value, or start a comment with ;";
  return error("syntax", range, "this line has no =", hint);
}
