// What the grammar does about errors. Chevrotain's own recovery looks for separators, which this language does without,
// so after an error this skips to the next line that starts with a word.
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
import type { Code } from "../../diagnostics/codes.js";
import { type Diagnostic, note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import { type ScriptHint, scriptError } from "../fixes.js";
import * as t from "./tokens.js";

export const MOST_NESTING = 100;

class TooDeep extends Error {}

/** Thrown by a rule that has reported why it cannot go on. */
export class Abandoned extends Error {}

export class RecoveringParser extends EmbeddedActionsParser {
  diagnostics: Diagnostic[] = [];
  skipped: string[] = [];
  private source = new SourceText("", "");
  private nesting = 0;
  private lastFault = -1;
  /** Chevrotain's own, which its types do not show. */
  declare private currIdx: number;

  constructor() {
    super(t.VOCABULARY, {
      maxLookahead: 1,
      // The gates decide between alternatives that start alike.
      skipValidations: true,
      errorMessageProvider: {
        ...defaultParserErrorProvider,
        buildMismatchTokenMessage: ({ expected }) => tokenLabel(expected),
        buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "a name",
      },
    });
  }

  /** Undefined if it is nested too deeply to read. */
  protected read<T>(source: SourceText, tokens: IToken[], rule: () => T): T | undefined {
    this.input = tokens;
    this.source = source;
    this.diagnostics = [];
    this.skipped = [];
    this.nesting = 0;
    this.lastFault = -1;
    try {
      return rule();
    } catch (cause) {
      if (!(cause instanceof TooDeep)) throw cause;
      this.skipped = tokens.filter((token) => tokenMatcher(token, t.Name)).map(({ image }) => image);
      return undefined;
    }
  }

  protected is(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  protected isWord(text: string, ahead = 1): boolean {
    return this.LA(ahead).image === text;
  }

  /** From a token or a node to the last token that was taken. */
  protected since(first: IToken | Range): Range {
    const { startOffset, image } = this.LA(0);
    return { start: "start" in first ? first.start : first.startOffset, end: startOffset + image.length };
  }

  protected refuse(at: Range, message: string, hint?: ScriptHint, code: Code = "syntax"): void {
    if (this.RECORDING_PHASE || at.start === this.lastFault) return;
    this.lastFault = at.start;
    this.diagnostics.push(scriptError(code, this.source.range(at.start, at.end), message, hint));
  }

  protected nested<T>(work: () => T): T {
    if (this.nesting >= MOST_NESTING) {
      this.refuse(this.nextRange(), `this is nested more than ${MOST_NESTING} deep`, undefined, "too-deep");
      throw new TooDeep();
    }
    this.nesting += 1;
    try {
      return work();
    } finally {
      this.nesting -= 1;
    }
  }

  /** How far ahead the `)` is that closes `open` brackets, looking from `ahead`; 0 if a brace comes first. */
  protected closingParen(ahead: number, open: number): number {
    for (
      let at = ahead, left = open;
      !this.is(EOF, at) && !this.is(t.OpenBrace, at) && !this.is(t.CloseBrace, at);
      at += 1
    ) {
      left += Number(this.is(t.OpenParen, at)) - Number(this.is(t.CloseParen, at));
      if (left === 0) return at;
    }
    return 0;
  }

  /** Items until `isEnd`. One with an error gives what `instead` makes of its place. `inner` reads braces in it. */
  protected items<T>(
    rule: ParserMethod<[], T>,
    isEnd: () => boolean,
    inner: (first: IToken) => void,
    instead: (at: Range) => T[],
  ): T[] {
    const items: T[] = [];
    if (this.RECORDING_PHASE) this.MANY9(() => this.SUBRULE9(rule));
    while (!this.RECORDING_PHASE && !this.is(EOF) && !isEnd()) {
      const first = this.LA(1);
      const before = this.currIdx;
      try {
        if (this.is(t.Semicolon)) this.SKIP_TOKEN();
        else items.push(this.SUBRULE9(rule));
      } catch (cause) {
        if (isRecognitionException(cause as Error)) this.expected((cause as Error).message, before !== this.currIdx);
        else if (!(cause instanceof Abandoned)) throw cause;
        this.skipItem(before, isEnd, () => inner(first));
        items.push(...instead(this.since(first)));
      }
    }
    return items;
  }

  /** Takes a `}`, or reports that it is missing and goes on as if it were there. */
  protected close(open: IToken): void {
    if (this.RECORDING_PHASE || this.is(t.CloseBrace)) this.CONSUME9(t.CloseBrace);
    else if (this.LA(0).tokenType !== t.OpenComment)
      this.refuse(
        this.nextRange(),
        `expected "}" before ${this.nameOf(1)}`,
        note(this.source.range(open.startOffset), 'to close this "{"'),
      );
  }

  protected startsLine(ahead = 1): boolean {
    const before = this.LA(ahead - 1);
    return /[\r\n]/.test(this.source.text.slice(before.startOffset + before.image.length, this.LA(ahead).startOffset));
  }

  private expected(what: string, isInside: boolean): void {
    const at = this.nextRange();
    const { image } = this.LA(1);
    if (this.is(t.OpenText)) this.refuse(at, "this text has no closing quote");
    else if (this.is(t.OpenComment)) this.refuse({ ...at, end: at.start + 2 }, "this comment has no */");
    else if (this.is(t.Stray)) this.refuse(at, `${quote(image)} means nothing in a script`, hintForStray(image, at));
    else if (!isInside || !(this.startsLine() || this.is(EOF)))
      this.refuse(at, `expected ${what}, not ${this.nameOf(1)}`);
    else {
      this.refuse(t.wordOf(this.LA(0)), `expected ${what} after ${this.nameOf(0)}`);
      this.lastFault = at.start;
    }
  }

  private skipItem(before: number, isEnd: () => boolean, braces: () => void): void {
    const taken = this.input.slice(before + 1, this.currIdx + 1);
    const count = (type: TokenType) => taken.filter(({ tokenType }) => tokenType === type).length;
    const open = count(t.OpenParen) - count(t.CloseParen);
    for (let left = open > 0 ? this.closingParen(1, open) : 0; left > 0; left -= 1) this.SKIP_TOKEN();
    while (!this.is(EOF)) {
      const mayStart = this.is(t.AnyWord) && !this.is(t.Else) && !this.is(t.Colon, 2) && this.startsLine();
      if (this.currIdx > before && (mayStart || isEnd() || this.is(t.Semicolon))) break;
      if (this.is(t.OpenBrace)) braces();
      else this.SKIP_TOKEN();
    }
    for (const { tokenType, image } of this.input.slice(before + 1, this.currIdx + 1)) {
      if (tokenType === t.Name) this.skipped.push(image);
      else if (tokenType === t.OpenComment) this.skipped.push(...new Set(image.match(/[\p{L}_][\p{L}\d_]*/gu)));
    }
  }

  private nextRange(): Range {
    const end = this.source.text.trimEnd().length;
    return this.is(EOF) ? { start: end, end } : t.wordOf(this.LA(1));
  }

  private nameOf(ahead: number): string {
    return this.is(EOF, ahead)
      ? "the end of the file"
      : this.is(t.Text, ahead)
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
