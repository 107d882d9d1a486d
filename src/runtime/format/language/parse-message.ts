// Parses an ICU message, as formatjs does when it ignores tags. It knows arguments, `number`, `plural`, `selectordinal`
// and `select`, and refuses the rest. The bake and the game use this one parser, so what bakes also prints.
import type { CountStyle } from "./counts.js";

/** Offsets in a message. */
export interface MessageRange {
  readonly start: number;
  readonly end: number;
}

/** An argument's name, and where that is. */
export interface MessageArgument extends MessageRange {
  readonly name: string;
}

/** A branch of a choice. The range is that of its selector. */
export interface MessageBranch extends MessageRange {
  readonly parts: readonly MessagePart[];
}

export interface MessageChoice extends MessageArgument {
  readonly kind: "plural" | "selectordinal" | "select";
  readonly offset: number;
  /** The branches by selector, such as `one` or `=0`. There is always `other`. */
  readonly branches: ReadonlyMap<string, MessageBranch>;
}

export type MessagePart =
  | { readonly kind: "text"; readonly text: string }
  /** Text that an apostrophe made literal. The range includes the apostrophes. */
  | ({ readonly kind: "quoted"; readonly text: string; readonly isClosed: boolean } & MessageRange)
  /** The `#` of a plural. */
  | { readonly kind: "count" }
  | ({ readonly kind: "argument" } & MessageArgument)
  | ({ readonly kind: "number"; readonly style: CountStyle } & MessageArgument)
  | MessageChoice;

export class MessageSyntaxError extends Error {
  override readonly name = "MessageSyntaxError";

  constructor(
    message: string,
    readonly range: MessageRange,
  ) {
    super(message);
  }
}

/** Throws a `MessageSyntaxError` if the message is malformed, or uses what cannot be printed. */
export function parseMessage(message: string): MessagePart[] {
  return new MessageParser(message).parts(0, false);
}

const MAX_DEPTH = 32;
const SPACE = /\p{Pattern_White_Space}*/uy;
const NAME = /[^\p{White_Space}\p{Pattern_White_Space}\p{Pattern_Syntax}]*/uy;
const INTEGER = /[+-]?\d{1,15}(?!\d)/y;
const QUOTED = /'[^']*(?:''[^']*)*/y;
const ORDINARY = /.[^{}#']*/sy;
const STYLE = /[^}]*/y;

class MessageParser {
  private at = 0;

  constructor(private readonly message: string) {}

  parts(depth: number, isInPlural: boolean): MessagePart[] {
    const parts: MessagePart[] = [];
    for (let next = this.peek(); next !== "" && (next !== "}" || depth === 0); next = this.peek()) {
      const second = this.message.charAt(this.at + 1);
      if (next === "{") parts.push(this.argument(depth));
      else if (isInPlural && this.accept("#")) parts.push({ kind: "count" });
      else if (this.accept("''")) parts.push({ kind: "text", text: "'" });
      else if (next === "'" && (/[{}<>]/.test(second) || (isInPlural && second === "#"))) parts.push(this.quoted());
      else parts.push({ kind: "text", text: this.take(ORDINARY) });
    }
    return parts;
  }

  private quoted(): MessagePart {
    const start = this.at;
    const text = this.take(QUOTED).slice(1).replaceAll("''", "'");
    return { kind: "quoted", text, isClosed: this.accept("'"), start, end: this.at };
  }

  private argument(depth: number): MessagePart {
    const open = this.at++;
    if (depth === MAX_DEPTH) this.fail(`choices nest more than ${MAX_DEPTH} deep`, open);
    const named = this.word();
    if (!named.name) this.fail("a { must be followed by the name of an argument; write '{' for the sign itself", open);
    const part: MessagePart = this.accept(",") ? this.typed(named, depth) : { kind: "argument", ...named };
    this.close(open);
    return part;
  }

  private typed(named: MessageArgument, depth: number): MessagePart {
    const { name: kind, start, end } = this.word();
    if (kind === "number") return { kind, ...named, style: this.accept(",") ? this.numberStyle() : "plain" };
    if (kind !== "plural" && kind !== "selectordinal" && kind !== "select")
      this.fail(`the type must be number, plural, selectordinal or select, and not "${kind}"`, start, end);
    if (!this.accept(",")) this.fail(`${kind} must be followed by a comma and its branches`, start, end);
    this.take(SPACE);
    const offset = kind !== "select" && this.accept("offset:") ? Number(this.integer("offset:")) : 0;
    const branches = this.branches(kind !== "select", depth);
    if (!branches.has("other") && this.peek() === "}") this.fail(`${kind} needs the branch "other"`, start, end);
    return { kind, ...named, offset, branches };
  }

  private numberStyle(): CountStyle {
    this.take(SPACE);
    const start = this.at;
    const style = this.take(STYLE).trimEnd();
    if (style === "integer" || style === "percent") return style;
    return this.fail(`a number's style must be integer or percent, and not "${style}"`, start, start + style.length);
  }

  private branches(isPlural: boolean, depth: number): Map<string, MessageBranch> {
    const branches = new Map<string, MessageBranch>();
    for (;;) {
      this.take(SPACE);
      const start = this.at;
      const selector = isPlural && this.accept("=") ? `=${Number(this.integer("="))}` : this.take(NAME);
      const end = this.at;
      if (!selector) return branches;
      if (branches.has(selector)) this.fail(`the branch "${selector}" is given twice`, start, end);
      this.take(SPACE);
      const open = this.at;
      if (!this.accept("{")) this.fail(`the branch "${selector}" must be followed by its text in braces`, start, end);
      branches.set(selector, { start, end, parts: this.parts(depth + 1, isPlural) });
      this.close(open);
    }
  }

  /** Reads a name, and the spaces on both sides of it. */
  private word(): MessageArgument {
    this.take(SPACE);
    const word = { start: this.at, name: this.take(NAME), end: this.at };
    this.take(SPACE);
    return word;
  }

  private integer(after: string): string {
    const start = this.at - after.length;
    this.take(SPACE);
    return this.take(INTEGER) || this.fail(`${after} must be followed by a whole number`, start, start + after.length);
  }

  private close(open: number): void {
    if (this.peek() === "") this.fail("this { is not closed", open);
    if (!this.accept("}")) this.fail(`expected }, and found ${JSON.stringify(this.peek())}`, this.at);
  }

  private peek(): string {
    return this.message.charAt(this.at);
  }

  private accept(text: string): boolean {
    const isNext = this.message.startsWith(text, this.at);
    if (isNext) this.at += text.length;
    return isNext;
  }

  private take(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    if (pattern.test(this.message)) this.at = pattern.lastIndex;
    return this.message.slice(start, this.at);
  }

  private fail(problem: string, start: number, end = start + 1): never {
    throw new MessageSyntaxError(problem, { start, end });
  }
}
