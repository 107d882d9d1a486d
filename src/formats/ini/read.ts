// Reads INI as a document, line by line. Names with dots are left whole, because only the schema knows whether they
// nest.
import type { Report } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Member, Node, Operator } from "../document.js";
import type { ReadOptions } from "../read-options.js";
import { HeaderReader, isMarkerAt } from "./header.js";
import { endOfLine, unclosedValue } from "./multiline.js";
import { INI_RULES } from "./rules.js";
import { strayLine } from "./stray-lines.js";
import { IniValues, skipBlanks, trimBlanks } from "./values.js";

const OPERATORS: Readonly<Record<string, Operator>> = { "+": "add", "*": "mul", "-": "remove" };
/** Matches the name of most entries, which has no operator, no brackets and nothing that could be a comment. */
const SIMPLE_NAME = /[\w.]+(?=[ \t]*=)/y;
const UNTIL_EQUALS = /[^=\r\n]*=/y;

/** A line that cannot be read is reported and left out. */
export function readIni(source: SourceText, report: Report, options: ReadOptions): Node {
  return new IniReader(source, report, options).read();
}

class IniReader {
  private readonly values: IniValues;
  private readonly headers: HeaderReader;
  private readonly markers: readonly string[];
  private readonly isMultiline: boolean;
  /** The end of the line that is being read. A value or a header that takes more lines moves it to their end. */
  private lineEnd = -1;
  /** Where the last entry's value starts, until a stray line has asked whether that value is left open. */
  private lastValue: number | undefined;
  private followsOpenValue = false;

  constructor(
    private readonly source: SourceText,
    private readonly report: Report,
    private readonly options: ReadOptions,
  ) {
    this.markers = options.ini?.inlineComments ?? [];
    this.isMultiline = options.ini?.multiline ?? false;
    this.values = new IniValues(source, options);
    this.headers = new HeaderReader(source, this.markers);
  }

  read(): Node {
    const { source, markers } = this;
    const { text } = source;
    const members: Member[] = [];
    const root = { kind: "object" as const, rules: INI_RULES, source, start: 0, end: text.length, members };
    let section = root;

    for (let next = 0; next < text.length; next = this.lineEnd + 1) {
      this.lineEnd = endOfLine(text, next);
      const start = skipBlanks(text, next, this.lineEnd);
      const first = text[start];
      if (start === this.lineEnd || first === ";" || first === "#") continue;
      if (markers.length > 0 && markers.some((marker) => isMarkerAt(text, start, marker))) continue;

      const member = first === "[" ? undefined : this.entry(start);
      const header = first === "[" ? this.header(start) : undefined;
      if (member) {
        section.members.push(member);
        if (section !== root) section.end = this.lineEnd;
      } else if (header) {
        section = { kind: "object", rules: INI_RULES, source, start, end: this.lineEnd, members: header.parents };
        members.push({ source, start: header.start, end: header.end, name: header.name, value: section });
      } else {
        this.reportStray(start);
      }
    }
    return root;
  }

  private entry(start: number): Member | undefined {
    const { source } = this;
    const { text } = source;
    SIMPLE_NAME.lastIndex = start;
    if (SIMPLE_NAME.test(text)) {
      const end = SIMPLE_NAME.lastIndex;
      const value = this.valueFrom(text.indexOf("=", end) + 1);
      return { source, start, end, name: text.slice(start, end), value, operator: undefined, isItem: false };
    }
    UNTIL_EQUALS.lastIndex = start;
    if (!UNTIL_EQUALS.test(text)) return undefined;
    const equals = UNTIL_EQUALS.lastIndex - 1;
    const operator = equals > start + 1 ? OPERATORS[text[equals - 1] as string] : undefined;
    let end = trimBlanks(text, start, operator ? equals - 1 : equals);
    const isItem = text.endsWith("[]", end);
    if (isItem) end = trimBlanks(text, start, end - 2);
    const name = text.slice(start, end);
    // In `fly ; was speed = 2`, the `=` belongs to a comment. `//` is a comment only in other languages.
    if (name === "" || name.startsWith("//") || (name.includes(";") && /\s;/.test(name))) return undefined;
    return { source, start, end, name, value: this.valueFrom(equals + 1), operator, isItem };
  }

  private valueFrom(from: number): Node {
    this.lastValue = from;
    return this.isMultiline ? this.multilineValue(from) : this.values.value(from, this.lineEnd);
  }

  private multilineValue(from: number): Node {
    const { source, values, lineEnd } = this;
    const start = skipBlanks(source.text, from, lineEnd);
    const extent = values.extentOf(start, source.text.length);
    if (!extent) return values.value(from, lineEnd);
    // Reading goes on where the search ended, even if it failed, so that no text is searched twice.
    this.lineEnd = endOfLine(source.text, extent.end);
    if (extent.isClosed && values.endsValue(extent.end, this.lineEnd)) return values.enclosed(start, extent, lineEnd);
    if (!extent.isClosed || this.lineEnd > lineEnd) this.report(unclosedValue(source, extent));
    return values.value(from, lineEnd);
  }

  private header(open: number) {
    const { text } = this.source;
    // Godot breaks a header inside a list, as in `[node name="Bat" groups=[`.
    if (this.isMultiline && /=\s*\[$/.test(text.slice(open, this.lineEnd).trimEnd()))
      this.lineEnd = endOfLine(text, this.values.extentOf(open, text.length)?.end ?? open);
    return this.headers.read(open, this.lineEnd);
  }

  private reportStray(start: number): void {
    const { source, lastValue } = this;
    if (lastValue !== undefined && !this.isMultiline) {
      const end = endOfLine(source.text, lastValue);
      this.followsOpenValue = this.values.extentOf(skipBlanks(source.text, lastValue, end), end)?.isClosed === false;
      this.lastValue = undefined;
    }
    const context = { maySkip: this.options.ini?.strayLines === "warning", followsOpenValue: this.followsOpenValue };
    this.report(strayLine(source, start, endOfLine(source.text, start), context));
  }
}
