// The base class of the grammar, which reports syntax errors and recovers from them. Chevrotain's own recovery looks
// for separators, which scripts do not need, so this parser skips to the next line that starts with a word.
import {
  defaultParserErrorProvider,
  EmbeddedActionsParser,
  EOF,
  type IToken,
  isRecognitionException,
  type ParserMethod,
  type TokenType,
  tokenLabel,
  tokenMatcher,
} from "chevrotain";
import type { DiagnosticCode } from "../../diagnostics/codes.js";
import { type Diagnostic, note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { type ScriptHint, scriptError } from "../fixes.js";
import * as t from "./tokens.js";

export const MAX_NESTING = 100;

/** This error ends the whole parse before deep nesting can overflow the call stack. */
class TooDeep extends Error {}

/** A rule throws this after it has reported an error, so that the parser skips the rest of the statement. */
export class AbandonedItem extends Error {}

export class RecoveringParser extends EmbeddedActionsParser {
  diagnostics: Diagnostic[] = [];
  /** The names in the text that was skipped after errors. */
  skipped: string[] = [];
  private source = new SourceText("", "");
  private nesting = 0;
  /** The offset of the latest error. A second error at the same offset has the same cause, and is dropped. */
  private lastErrorOffset = -1;
  /** The index of the last token that was consumed. Chevrotain keeps this field, but its types do not show it. */
  declare private currIdx: number;

  constructor() {
    super(t.VOCABULARY, {
      maxLookahead: 1,
      // The gates decide between alternatives that start alike.
      skipValidations: true,
      // These messages name only what was expected. `reportExpected` makes the sentence.
      errorMessageProvider: {
        ...defaultParserErrorProvider,
        buildMismatchTokenMessage: ({ expected }) => tokenLabel(expected),
        buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "a name",
      },
    });
  }

  /** Runs `rule` on the tokens, and returns its result, or undefined if the text is nested too deeply. */
  protected read<T>(source: SourceText, tokens: IToken[], rule: () => T): T | undefined {
    this.input = tokens;
    this.source = source;
    this.diagnostics = [];
    this.skipped = [];
    this.nesting = 0;
    this.lastErrorOffset = -1;
    try {
      return rule();
    } catch (cause) {
      if (!(cause instanceof TooDeep)) throw cause;
      this.skipped = tokens.filter((token) => tokenMatcher(token, t.Name)).map(({ image }) => image);
      return undefined;
    }
  }

  /** Tests the type of a token. An `ahead` of 1 is the next token, and 0 is the one just consumed. */
  protected is(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  protected isWord(text: string, ahead = 1): boolean {
    return this.LA(ahead).image === text;
  }

  /** Returns the range from the start of `first` to the end of the last token that was consumed. */
  protected rangeFrom(first: IToken | Range): Range {
    const { startOffset, image } = this.LA(0);
    return { start: "start" in first ? first.start : first.startOffset, end: startOffset + image.length };
  }

  protected reportError(range: Range, message: string, hint?: ScriptHint, code: DiagnosticCode = "syntax"): void {
    if (this.RECORDING_PHASE || range.start === this.lastErrorOffset) return;
    this.lastErrorOffset = range.start;
    this.diagnostics.push(scriptError(code, this.source.range(range.start, range.end), message, hint));
  }

  protected nested<T>(work: () => T): T {
    if (this.nesting >= MAX_NESTING) {
      this.reportError(this.nextRange(), `this is nested more than ${MAX_NESTING} deep`, undefined, "too-deep");
      throw new TooDeep();
    }
    this.nesting += 1;
    try {
      return work();
    } finally {
      this.nesting -= 1;
    }
  }

  /**
   * Returns how far ahead the `)` is that closes `open` brackets, searching from `ahead`. Returns 0 if a brace or the
   * end of the file comes first.
   */
  protected closingParen(ahead: number, open: number): number {
    for (
      let i = ahead, left = open;
      !this.is(EOF, i) && !this.is(t.OpenBrace, i) && !this.is(t.CloseBrace, i);
      i += 1
    ) {
      left += Number(this.is(t.OpenParen, i)) - Number(this.is(t.CloseParen, i));
      if (left === 0) return i;
    }
    return 0;
  }

  /**
   * Parses members or statements until `isEnd`. An item with an error is reported and skipped, and `placeholders` gives
   * what stands in for it. `parseBody` parses any braces in the skipped text, and gets the item's first token.
   */
  protected items<T>(
    rule: ParserMethod<[], T>,
    isEnd: () => boolean,
    parseBody: (first: IToken) => void,
    placeholders: (range: Range) => T[],
  ): T[] {
    const items: T[] = [];
    // Chevrotain records the loop below as a MANY. A real MANY could not go on after an error.
    if (this.RECORDING_PHASE) this.MANY9(() => this.SUBRULE9(rule));
    while (!this.RECORDING_PHASE && !this.is(EOF) && !isEnd()) {
      const first = this.LA(1);
      const before = this.currIdx;
      try {
        if (this.is(t.Semicolon)) this.SKIP_TOKEN();
        else items.push(this.SUBRULE9(rule));
      } catch (cause) {
        if (isRecognitionException(cause as Error))
          this.reportExpected((cause as Error).message, before !== this.currIdx);
        else if (!(cause instanceof AbandonedItem)) throw cause;
        this.skipItem(before, isEnd, () => parseBody(first));
        items.push(...placeholders(this.rangeFrom(first)));
      }
    }
    return items;
  }

  /** Consumes a `}`, or reports that it is missing and goes on as if it were there. */
  protected close(open: IToken): void {
    if (this.RECORDING_PHASE || this.is(t.CloseBrace)) this.CONSUME9(t.CloseBrace);
    else if (this.LA(0).tokenType !== t.OpenComment)
      this.reportError(
        this.nextRange(),
        `expected "}" before ${this.describeToken(1)}`,
        note(this.source.range(open.startOffset), 'to close this "{"'),
      );
  }

  protected startsLine(ahead = 1): boolean {
    const before = this.LA(ahead - 1);
    return /[\r\n]/.test(this.source.text.slice(before.startOffset + before.image.length, this.LA(ahead).startOffset));
  }

  /**
   * Reports that the next token is not `what`. `isInsideItem` means that part of a statement or a declaration has been
   * read. If that breaks off at the end of a line, the error goes on its last token, since the next line is most likely
   * correct.
   */
  private reportExpected(what: string, isInsideItem: boolean): void {
    const range = this.nextRange();
    const { image } = this.LA(1);
    if (this.is(t.OpenString)) this.reportError(range, "this text has no closing quote");
    else if (this.is(t.OpenComment)) this.reportError({ ...range, end: range.start + 2 }, "this comment has no */");
    else if (this.is(t.Stray))
      this.reportError(range, `${quote(image)} means nothing in a script`, hintForStray(image, range));
    else if (!isInsideItem || !(this.startsLine() || this.is(EOF)))
      this.reportError(range, `expected ${what}, not ${this.describeToken(1)}`);
    else {
      this.reportError(t.lexemeOf(this.LA(0)), `expected ${what} after ${this.describeToken(0)}`);
      this.lastErrorOffset = range.start;
    }
  }

  /**
   * Skips past the item's open brackets, and on to where another item may start. `before` is the index of the token
   * before the item.
   */
  private skipItem(before: number, isEnd: () => boolean, parseBody: () => void): void {
    const consumed = this.input.slice(before + 1, this.currIdx + 1);
    const count = (type: TokenType) => consumed.filter(({ tokenType }) => tokenType === type).length;
    const open = count(t.OpenParen) - count(t.CloseParen);
    for (let left = open > 0 ? this.closingParen(1, open) : 0; left > 0; left -= 1) this.SKIP_TOKEN();
    while (!this.is(EOF)) {
      const mayStart = this.is(t.AnyWord) && !this.is(t.Else) && !this.is(t.Colon, 2) && this.startsLine();
      if (this.currIdx > before && (mayStart || isEnd() || this.is(t.Semicolon))) break;
      if (this.is(t.OpenBrace)) parseBody();
      else this.SKIP_TOKEN();
    }
    for (const { tokenType, image } of this.input.slice(before + 1, this.currIdx + 1)) {
      if (tokenType === t.Name) this.skipped.push(image);
      else if (tokenType === t.OpenComment) this.skipped.push(...new Set(image.match(/[\p{L}_][\p{L}\d_]*/gu)));
    }
  }

  private nextRange(): Range {
    const end = this.source.text.trimEnd().length;
    return this.is(EOF) ? { start: end, end } : t.lexemeOf(this.LA(1));
  }

  private describeToken(ahead: number): string {
    return this.is(EOF, ahead)
      ? "the end of the file"
      : this.is(t.StringLiteral, ahead)
        ? "this text"
        : quote(this.LA(ahead).image);
  }
}

/** Returns a hint for a character that other languages, or word processors, use where scripts use another. */
function hintForStray(character: string, range: Range): ScriptHint {
  if ("'“”‘’„".includes(character)) return 'text goes between straight double quotes: "like this"';
  if (character === "#") return { note: "a comment starts with //", range, text: "//" };
  if ("&|".includes(character)) return { note: "write && for and, and || for or", range, text: character.repeat(2) };
  return undefined;
}
