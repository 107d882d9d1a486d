// Parses the text of a PO file into entries, in one pass. It stops at the first mistake with a `ParseError`.
import { error } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { decodeCodePage, isCodePage } from "../../formats/code-pages.js";
import { ParseError } from "../../formats/parse-error.js";
import { headerField, type PoEntry } from "./entries.js";
import { decodeHeldBytes, unescapePo } from "./strings.js";

const [LINE_FEED, RETURN, SPACE, QUOTE, HASH, BACKSLASH, TILDE] = [10, 13, 32, 34, 35, 92, 126];
/** Joining two files leaves the byte-order mark of the second inside the text. */
const BYTE_ORDER_MARK = 0xfeff;
const REST_OF_LINE = /[^\r\n]*/y;
const FUZZY = /#(?:~[ \t]*#)?,(?:[^\r\n]*[, \t])?fuzzy(?![\w-])/y;
const OBSOLETE_LINE = /#~[ \t]*(?:msg|")/y;
const PLURAL_INDEX = /[ \t]*\[[ \t]*(\d+)[ \t]*\]/y;
const QUOTE_HINT = 'a string is in straight double quotes on one line, and a quote inside it is written \\"';

export class PoScanner {
  header: PoEntry | undefined;
  private readonly text: string;
  private at = 0;
  /** The offset just past the last string. */
  private stringEnd = 0;
  /** The line of the next token starts with `#~`. */
  private isOnObsoleteLine = false;

  constructor(private readonly source: SourceText) {
    this.text = source.text;
  }

  /** Returns every entry but the header. */
  scan(): PoEntry[] {
    const entries: PoEntry[] = [];
    for (let entry = this.entry(); entry; entry = this.entry()) {
      if (entry.source !== "" || entry.context !== undefined || entry.isObsolete || this.header) entries.push(entry);
      else this.header = entry;
    }
    return entries;
  }

  /** Reads again the entry that an earlier scan of this text found at `start`. */
  entryAt(start: number): PoEntry {
    [this.at, this.isOnObsoleteLine] = [start, false];
    return this.entry() as PoEntry;
  }

  private entry(): PoEntry | undefined {
    const { text } = this;
    this.skipSpace();
    const start = this.isOnObsoleteLine ? text.lastIndexOf("#~", this.at) : this.at;
    let isFuzzy = false;
    while (text.charCodeAt(this.at) === HASH) {
      isFuzzy ||= this.endOf(FUZZY) > 0;
      this.at = this.endOf(REST_OF_LINE);
      this.skipSpace();
    }
    if (this.at >= text.length) return undefined;
    const { at: keywordsStart, isOnObsoleteLine: isObsolete } = this;
    const context = this.keyword("msgctxt") ? this.string(isObsolete) : undefined;
    const sourceStart = this.at;
    if (!this.keyword("msgid") || text[this.at] === "_") this.unexpected("msgid", sourceStart);
    const source = this.string(isObsolete);
    const pluralSource = this.keyword("msgid_plural") ? this.string(isObsolete) : undefined;
    const translationStart = this.at;
    if (!this.keyword("msgstr")) this.unexpected("msgstr", translationStart);
    const plural =
      pluralSource === undefined ? undefined : { source: pluralSource, translations: this.forms(isObsolete) };
    const translation = plural ? "" : this.string(isObsolete);
    const end = this.stringEnd;
    return {
      start,
      end,
      context,
      source,
      translation,
      plural,
      isFuzzy,
      isObsolete,
      keywordsStart,
      sourceStart,
      translationStart,
    };
  }

  /** Reads each `msgstr[n]`, from just after the first keyword. */
  private forms(isObsolete: boolean): string[] {
    const forms: string[] = [];
    do {
      PLURAL_INDEX.lastIndex = this.at;
      if (PLURAL_INDEX.exec(this.text)?.[1] !== String(forms.length))
        this.unexpected(`msgstr[${forms.length}]`, this.at - "msgstr".length);
      this.at = PLURAL_INDEX.lastIndex;
      forms.push(this.string(isObsolete));
    } while (this.keyword("msgstr"));
    return forms;
  }

  private keyword(word: string): boolean {
    const found = this.text.startsWith(word, this.at);
    if (found) this.at += word.length;
    return found;
  }

  /** Reads the quoted parts of one string, and moves to the next token. */
  private string(isObsolete: boolean): string {
    const { text } = this;
    this.skipSpace();
    const first = this.at;
    if (text.charCodeAt(first) !== QUOTE) this.fail("expected a string here", first, QUOTE_HINT);
    let value = "";
    let hasEscapes = false;
    do {
      if (this.isOnObsoleteLine !== isObsolete) this.fail("only some lines of this entry start with #~", this.at);
      const start = this.at + 1;
      let end = start;
      for (let code = text.charCodeAt(end); code !== QUOTE; code = text.charCodeAt(++end)) {
        if (code === BACKSLASH) {
          hasEscapes = true;
          code = text.charCodeAt(++end);
        }
        if (code === LINE_FEED || code === RETURN || end >= text.length)
          this.fail("this string has no closing quote", this.at, QUOTE_HINT);
      }
      const part = text.slice(start, end);
      value += hasEscapes ? this.unescaped(part, start) : part;
      this.at = this.stringEnd = end + 1;
      if (text.charCodeAt(this.at) > SPACE && !/^(?:msg|[#"])/.test(text.slice(this.at, this.at + 3)))
        this.fail("this follows the closing quote of a string", this.at, QUOTE_HINT);
      this.skipSpace();
    } while (text.charCodeAt(this.at) === QUOTE);
    return hasEscapes ? this.withBytesDecoded(value, first) : value;
  }

  private unescaped(part: string, start: number): string {
    return unescapePo(part, (offset) => {
      const [at, hint] = [start + offset, "a backslash itself is written \\\\"];
      const message = `${part.slice(offset, offset + 2)} is no escape of a PO file`;
      throw new ParseError(error("syntax", this.source.range(at, at + 2), message, hint));
    });
  }

  private withBytesDecoded(value: string, at: number): string {
    return decodeHeldBytes(value, (bytes) => {
      const named = /charset=\s*([\w.:-]+)/i.exec(headerField(this, "Content-Type") ?? "")?.[1];
      const charset = named && isCodePage(named) ? named : "UTF-8";
      const decoded = decodeCodePage(bytes, charset);
      if (decoded.includes("\ufffd")) this.fail(`the escaped bytes in this string are not ${charset}`, at);
      return decoded;
    });
  }

  /** Skips white space, and the `#~` before an obsolete entry's keywords and strings. */
  private skipSpace(): void {
    const { text } = this;
    for (let code = text.charCodeAt(this.at); ; code = text.charCodeAt(++this.at)) {
      if (code === LINE_FEED || code === RETURN) this.isOnObsoleteLine = false;
      else if (code === HASH && text.charCodeAt(this.at + 1) === TILDE && this.endOf(OBSOLETE_LINE) > 0) {
        this.isOnObsoleteLine = true;
        this.at += 1;
      } else if (!(code <= SPACE || code === BYTE_ORDER_MARK)) return;
    }
  }

  /** Returns where a match from the current offset ends, or 0 if there is none. */
  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    return pattern.lastIndex;
  }

  private unexpected(keyword: string, at: number): never {
    if (at >= this.text.length) this.fail(`the file ends before this entry's ${keyword}`, this.stringEnd);
    const isBesideString = this.stringEnd > 0 && !/[\r\n]/.test(this.text.slice(this.stringEnd, at));
    this.fail(`expected ${keyword} here`, at, isBesideString ? QUOTE_HINT : undefined);
  }

  private fail(message: string, at: number, hint?: string): never {
    throw new ParseError(error("syntax", this.source.range(at, this.source.lineAt(at).end), message, hint));
  }
}
