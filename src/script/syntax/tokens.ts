// The tokens of scripts, and the lexer. The lexer never fails: text that is not part of the language becomes a token
// that no rule accepts, and the parser reports it.
import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import type { Lexeme } from "./tree.js";

const category = (name: string, label: string) => createToken({ name, label, pattern: Lexer.NA });

export const AnyWord = category("AnyWord", "a name");
export const BuiltInType = category("BuiltInType", "a type");
export const Hook = category("Hook", "a function");
export const Constant = category("Constant", "a value");
export const Infix = category("Infix", "an operator");
export const Prefix = category("Prefix", "an operator");
export const Assign = category("Assign", "an assignment");

const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;

/** Matches a name in any alphabet. A plain pattern would not do, since Chevrotain drops its `u` flag. */
function matchName(text: string, offset: number): RegExpExecArray | null {
  NAME.lastIndex = offset;
  return NAME.exec(text);
}

export const Name = createToken({
  name: "Name",
  label: "a name",
  pattern: matchName,
  line_breaks: false,
  categories: AnyWord,
});

const keywords: TokenType[] = [];
const punctuationTokens: TokenType[] = [];

function keyword(text: string, ...categories: TokenType[]): TokenType {
  const token = createToken({
    name: text,
    label: `"${text}"`,
    pattern: text,
    longer_alt: Name,
    categories: [AnyWord, ...categories],
  });
  keywords.push(token);
  return token;
}

/** Defines a punctuation token. The first match wins, so "+=" must be defined before "+". */
function punctuation(text: string, ...categories: TokenType[]): TokenType {
  const token = createToken({
    name: `punctuation${punctuationTokens.length}`,
    label: `"${text}"`,
    pattern: text,
    categories,
  });
  punctuationTokens.push(token);
  return token;
}

export const StateWord = keyword("State");
export const FunctionWord = keyword("Function");
export const ChangeState = keyword("ChangeState");
export const If = keyword("if");
export const Else = keyword("else");
export const Return = keyword("return");
for (const text of ["Number", "Bool", "String", "Vec2", "Vec3", "Entity"]) keyword(text, BuiltInType);
for (const text of ["OnEnter", "OnUpdate", "OnExit"]) keyword(text, Hook);
for (const text of ["true", "false", "null"]) keyword(text, Constant);
export const KEYWORDS = keywords.map(({ name }) => name);

for (const text of ["+=", "-=", "*=", "/="]) punctuation(text, Assign);
for (const text of ["==", "!=", "<=", ">=", "&&", "||", "+", "*", "/", "%"]) punctuation(text, Infix);
punctuation("-", Infix, Prefix);
punctuation("!", Prefix);
export const Equals = punctuation("=", Assign);
export const Less = punctuation("<", Infix);
export const Greater = punctuation(">", Infix);
export const OpenParen = punctuation("(");
export const CloseParen = punctuation(")");
export const OpenBrace = punctuation("{");
export const CloseBrace = punctuation("}");
export const OpenBracket = punctuation("[");
export const CloseBracket = punctuation("]");
export const Comma = punctuation(",");
export const Colon = punctuation(":");
export const Semicolon = punctuation(";");
export const Dot = punctuation(".");

const token = (name: string, pattern: RegExp, more = {}) => createToken({ name, pattern, line_breaks: true, ...more });

export const Numeral = token("Numeral", /(\d+(\.\d+|\.(?![\w.]))?|\.\d+)([eE][+-]?\d+)?/);
export const StringLiteral = category("StringLiteral", "a text");
/**
 * A string with no closing quote. The token stops before the brackets at the end of its line, since they were most
 * likely meant to close something.
 */
export const OpenString = token("OpenString", /"([^\r\n]*[^\s)};{])?/);
/** A block comment that is never closed. */
export const OpenComment = token("OpenComment", /\/\*[\s\S]*/);
/** Any character that starts no other token. */
export const Stray = token("Stray", /[\ud800-\udbff][\udc00-\udfff]|[\s\S]/);
const Space = token("Space", /\s+/, { group: Lexer.SKIPPED });
const Comment = token("Comment", /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//, { group: "comments" });
const OneLineString = token("OneLineString", /"[^"\\\r\n]*(\\.[^"\\\r\n]*)*"/, { categories: StringLiteral });
const MultilineString = token("MultilineString", /"[^"\\]*(\\.[^"\\]*)*"/, { categories: StringLiteral });

/** Lists the tokens in the order in which the lexer tries them. */
const tokensWith = (...stringTokens: TokenType[]) => [
  Space,
  Comment,
  OpenComment,
  Numeral,
  ...stringTokens,
  OpenString,
  ...punctuationTokens,
  ...keywords,
  Name,
  Stray,
];

export const VOCABULARY = [
  ...tokensWith(OneLineString, MultilineString),
  AnyWord,
  BuiltInType,
  Hook,
  Constant,
  Infix,
  Prefix,
  Assign,
  StringLiteral,
];

const lexers = new Map<TokenType, Lexer>();

/** Splits a text into tokens and comments. `mayBreakLines` lets a string span lines. */
export function tokenize(text: string, mayBreakLines: boolean): { tokens: IToken[]; comments: IToken[] } {
  const kind = mayBreakLines ? MultilineString : OneLineString;
  const lexer = lexers.get(kind) ?? new Lexer(tokensWith(kind), { positionTracking: "onlyOffset", safeMode: true });
  lexers.set(kind, lexer);
  const { tokens, groups } = lexer.tokenize(text);
  return { tokens, comments: groups.comments ?? [] };
}

export function lexemeOf({ image, startOffset }: IToken): Lexeme {
  return { text: image, start: startOffset, end: startOffset + image.length };
}
