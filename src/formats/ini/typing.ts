// Tells what is being typed on a line of INI: a section's name, a parent in a header, an entry's name or its value.
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { splice } from "../../diagnostics/text-edit.js";
import type { Node } from "../document.js";
import { scalarText } from "../edit.js";
import type { ReadOptions } from "../read-options.js";
import {
  closerAfter,
  leavesOpen,
  OPERATOR_SIGNS,
  restOfLine,
  startOfLine,
  type TypedPart,
  withCaret,
} from "../typing.js";
import { readIni } from "./read.js";
import { quoted, renderScalar } from "./render.js";
import { skipBlanks, trimBlanks } from "./values.js";

const UNFIT_NAME = /^[\s[;#]|[=\r\n]|\s;|\s$/;

export function iniTypingsAt(source: SourceText, offset: number, options: ReadOptions): TypedPart[] {
  const typing = new IniLine(source, offset, options).typing();
  return typing ? [typing] : [];
}

class IniLine {
  private readonly text: string;
  private readonly start: number;
  /** The line's end, or the start of a comment that follows the caret. */
  private readonly end: number;

  constructor(
    private readonly source: SourceText,
    private readonly offset: number,
    private readonly options: ReadOptions,
  ) {
    const { text } = source;
    const rest = restOfLine(text, offset);
    const comment = `${text[offset - 1] ?? " "}${rest}`.search(/\s[;#][^"]*$/);
    this.text = text;
    this.start = skipBlanks(text, startOfLine(text, offset), offset);
    this.end = trimBlanks(text, offset, offset + (comment < 0 ? rest.length : comment));
  }

  typing(): TypedPart | undefined {
    const { text, start, offset } = this;
    const before = text.slice(start, offset);
    // The reader keeps `# more` in a value, since only the schema knows whether it is text.
    if (/^[;#]|\s[;#]/.test(before.replace(/"[^"]*"?/g, "_"))) return undefined;
    if (before.startsWith("[")) return before.includes("]") ? this.headerParent(before) : this.section();
    if (before === "" && /^\s*[[;#]/.test(restOfLine(text, offset))) return undefined;
    const equals = before.indexOf("=");
    return equals < 0 ? this.name() : this.value(start + equals + 1);
  }

  private section(): TypedPart {
    const { text, offset, end } = this;
    const close = text.slice(offset, end).indexOf("]");
    const range = { start: this.start + 1, end: close < 0 ? end : offset + close };
    const lacking = close < 0 ? "]" : "";
    return {
      role: "name",
      range,
      document: this.read(range.end, lacking),
      write: ({ name, holds, operator }, part) =>
        holds === "value" || operator || /[[\]\r\n]/.test(name)
          ? undefined
          : splice(part.start, part.end, name + (part.end === range.end ? lacking : "")),
    };
  }

  private headerParent(before: string): TypedPart | undefined {
    const { text, start, offset, end } = this;
    if (!/\]\s*:/.test(before)) return undefined;
    const lacking = /\[[^\]]*$/.test(before) && !text.slice(offset, end).includes("]") ? "]" : "";
    const range = { start, end };
    return {
      role: "value",
      range,
      document: this.read(end, lacking),
      write: (offered, part) =>
        splice(part.start, part.end, scalarText(offered.value) + closerAfter(offered, part, range, lacking)),
    };
  }

  private name(): TypedPart {
    const { text, start, offset, end } = this;
    const equals = text.slice(offset, end).indexOf("=");
    const range = { start, end: equals < 0 ? end : offset + equals };
    const gap = /\w=/.test(text) && !text.includes(" =") ? "" : " ";
    return {
      role: "name",
      range,
      document: this.read(range.end, equals < 0 ? "=" : ""),
      write({ name, holds, operator }, part) {
        const endsLine = equals < 0 && part.end === range.end;
        if (UNFIT_NAME.test(name) || (operator && !endsLine)) return undefined;
        const sign = holds === "object" ? "." : `${gap}${operator ? OPERATOR_SIGNS[operator] : "="}${gap}`;
        return splice(part.start, part.end, name + (endsLine ? sign : ""));
      },
    };
  }

  private value(from: number): TypedPart {
    const { text, offset, end } = this;
    const range: Range = { start: from, end };
    const isInQuotes = leavesOpen(text.slice(from, offset), '"');
    const lacking = isInQuotes && !leavesOpen(text.slice(offset, end), '"') ? '"' : "";
    const { escapes = false, multiline = false } = this.options.ini ?? {};
    const quoting = { escapes, multiline, quotesAll: false };
    // The caret must not join a comment's marker to the value.
    const gapAfter = end === offset && /^[;#]/.test(text.charAt(end)) ? " " : "";
    return {
      role: "value",
      range,
      document: this.read(end, lacking + gapAfter),
      quotesItems: true,
      write(offered, part) {
        const { value, separator, continues } = offered;
        const bare = scalarText(value);
        if (/[\r\n]/.test(bare)) return undefined;
        const written = isInQuotes
          ? quoted(bare, quoting).slice(1, -1) + closerAfter(offered, part, range, lacking)
          : continues
            ? bare
            : renderScalar(value, quoting, separator);
        const gapBefore = part.start === from && text[from - 2] === " " ? " " : "";
        return splice(part.start, part.end, gapBefore + written + gapAfter);
      },
    };
  }

  private read(at: number, lacking: string): Node {
    const { source, text, offset, options } = this;
    return readIni(new SourceText(source.file, withCaret(text, offset, at, lacking)), () => {}, options);
  }
}
