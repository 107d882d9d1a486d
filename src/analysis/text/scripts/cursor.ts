// Reads the tokens around an offset. The statement that is being typed seldom parses, so its tokens have to tell which
// word is being typed, in which call, and after which operand.
import type { Range } from "../../../diagnostics/source-text.js";
import { isWord } from "../../../script/outline/names.js";
import { indexAt, type Lexeme, type ScriptFile } from "../../../script/syntax/tree.js";

/** The words that a bracket may follow without being a call or an index. */
const LEADING_WORDS = ["if", "else", "while", "for", "in", "return", "When", "Off"];
const OPENING = ["(", "["];
const CLOSING = [")", "]"];
/** No bracket stays open across these. */
const STATEMENT_ENDS = ["{", "}", ";"];
/** Each open bracket costs a pass over its statement, so the outer ones of a deep nest are not looked at. */
const MAX_OPEN_BRACKETS = 16;

/** Where the cursor is among the arguments of a call. */
export interface ArgumentPlace {
  /** How many arguments come before the one at the cursor. */
  readonly position: number;
  /** The name of the argument at the cursor, if it has one. */
  readonly name: string | undefined;
  /** How many arguments without a name come before it. */
  readonly unnamedBefore: number;
  /** The names of all the call's arguments. */
  readonly names: readonly string[];
}

export class Cursor {
  /** The word, number or string that the offset is in, or at an end of. */
  readonly token: Lexeme | undefined;
  /** The index of the last token before `token`, or before the offset if there is no `token`. */
  readonly before: number;

  constructor(
    readonly tree: ScriptFile,
    readonly offset: number,
  ) {
    const { tokens, source } = tree;
    const next = indexAt(tokens, offset);
    const [left, right] = [tokens[next - 1], tokens[next]];
    const isInLeft =
      left &&
      (isString(left)
        ? offset < left.end || (!isClosedString(left) && offset <= source.lineAt(left.start).end)
        : offset <= left.end && isValueOrWord(left));
    this.token = isInLeft ? left : right?.start === offset && isWord(right.text) ? right : undefined;
    this.before = next - (isInLeft ? 2 : 1);
  }

  /** The offset at which the cursor's token starts, or would. */
  get start(): number {
    return this.token?.start ?? this.offset;
  }

  get isInComment(): boolean {
    const { comments, tokens } = this.tree;
    const comment = comments[indexAt(comments, this.offset) - 1];
    const last = tokens.at(-1);
    if (last?.text.startsWith("/*") && last.start < this.offset) return true;
    return !!comment && this.offset < comment.end + Number(comment.text.startsWith("//"));
  }

  get startsLine(): boolean {
    return this.breaksLine(this.before, this.start);
  }

  /** The text of the token after the cursor's. */
  get nextText(): string {
    return this.text(this.before + (this.token ? 2 : 1));
  }

  /** Returns the text of the token with that index, or "" if there is none. */
  text(index: number): string {
    return this.tree.tokens[index]?.text ?? "";
  }

  /** Returns the range from the start of one token to the end of another. */
  rangeOf(first: number, last: number): Range {
    const { tokens } = this.tree;
    return { start: tokens[first]?.start ?? 0, end: tokens[last]?.end ?? 0 };
  }

  /** Tells whether a token can be the last of an operand. */
  endsOperand(index: number): boolean {
    const token = this.tree.tokens[index];
    if (!token || (LEADING_WORDS.includes(token.text) && this.text(index - 1) !== ".")) return false;
    return isString(token) || isValueOrWord(token) || CLOSING.includes(token.text);
  }

  /** Returns the first token of the operand that ends with `last`, as `a` is of `a.b(c)[0]`. */
  startOfOperand(last: number): number {
    for (let at = last; ; ) {
      if (CLOSING.includes(this.text(at))) {
        const open = this.unmatchedBefore(at - 1);
        if (open === undefined || !this.endsOperand(open - 1)) return open ?? at;
        at = open - 1;
      } else if (this.text(at - 1) === "." && this.endsOperand(at - 2)) at -= 2;
      else return at;
    }
  }

  /** Returns the index of the last bracket that is still open after the token `from`, within its statement. */
  unmatchedBefore(from: number): number | undefined {
    for (let at = from, depth = 0; at >= 0 && !STATEMENT_ENDS.includes(this.text(at)); at -= 1) {
      depth += this.nestingOf(at);
      if (depth > 0) return at;
    }
    return undefined;
  }

  /** Yields the brackets that are open at the cursor, the innermost first. */
  *openBrackets(): Generator<number> {
    let open = this.unmatchedBefore(this.before);
    for (let count = 0; open !== undefined && count < MAX_OPEN_BRACKETS && !this.isAbandoned(open); count += 1) {
      yield open;
      open = this.unmatchedBefore(open - 1);
    }
  }

  argumentIn(open: number): ArgumentPlace {
    const place = { position: 0, name: undefined as string | undefined, unnamedBefore: 0, names: [] as string[] };
    for (const at of this.tokensInside(open)) {
      const name = this.text(at + 1) === ":" ? this.text(at) : undefined;
      if (name !== undefined && this.tree.tokens[at] !== this.token) place.names.push(name);
      if (at > this.before + Number(!!this.token)) continue;
      if (name !== undefined) place.name = name;
      if (this.text(at) !== ",") continue;
      place.position += 1;
      place.unnamedBefore += Number(place.name === undefined);
      place.name = undefined;
    }
    return place;
  }

  /** Returns the tokens that a bracket holds directly, up to its closing bracket or the end of the statement. */
  private tokensInside(open: number): number[] {
    const inside: number[] = [];
    for (let at = open + 1, depth = 0; at < this.tree.tokens.length; at += 1) {
      if (STATEMENT_ENDS.includes(this.text(at))) break;
      depth += this.nestingOf(at);
      if (depth <= 0) inside.push(at);
      if (depth < 0) break;
    }
    return inside;
  }

  /** Tells whether a bracket is never closed, and another statement starts between it and the cursor. */
  private isAbandoned(open: number): boolean {
    const inside = this.tokensInside(open);
    const last = inside.at(-1) ?? open;
    if (CLOSING.includes(this.text(last)) && this.unmatchedBefore(last - 1) === open) return false;
    const isFollowedByStatement = (at: number) => {
      const next = this.tree.tokens[at + 1];
      if (at === this.before) return this.startsLine;
      return !!next && isWord(next.text) && this.text(at + 2) !== ":" && this.breaksLine(at, next.start);
    };
    return inside.some((at) => at <= this.before && this.endsOperand(at) && isFollowedByStatement(at));
  }

  private nestingOf(index: number): number {
    return Number(OPENING.includes(this.text(index))) - Number(CLOSING.includes(this.text(index)));
  }

  private breaksLine(index: number, until: number): boolean {
    return /[\r\n]/.test(this.tree.source.text.slice(this.tree.tokens[index]?.end, until));
  }
}

export function isString({ text }: Lexeme): boolean {
  return text.startsWith('"');
}

export function isClosedString({ text }: Lexeme): boolean {
  return text.length > 1 && text.replace(/\\./gs, "_").endsWith('"');
}

function isValueOrWord({ text }: Lexeme): boolean {
  return isWord(text) || /^\.?\d/.test(text);
}
