// The lexer. It takes any text: what is no token of the language is a token that no rule accepts.
import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import type { Word } from "./tree.js";

const category = (name: string, label: string) => createToken({ name, label, pattern: Lexer.NA });

export const AnyWord = category("AnyWord", "a name");
export const BuiltInType = category("BuiltInType", "a type");
export const Hook = category("Hook", "a function");
export const Constant = category("Constant", "a value");
export const Infix = category("Infix", "an operator");
export const Prefix = category("Prefix", "an operator");
export const Assign = category("Assign", "an assignment");

const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;

/** Chevrotain drops a pattern's `u` flag. */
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
const signs: TokenType[] = [];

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

/** A longer one must be made before one that it starts with. */
function sign(text: string, ...categories: TokenType[]): TokenType {
  const token = createToken({ name: `sign${signs.length}`, label: `"${text}"`, pattern: text, categories });
  signs.push(token);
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

for (const text of ["+=", "-=", "*=", "/="]) sign(text, Assign);
for (const text of ["==", "!=", "<=", ">=", "&&", "||", "+", "*", "/", "%"]) sign(text, Infix);
sign("-", Infix, Prefix);
sign("!", Prefix);
export const Equals = sign("=", Assign);
export const Less = sign("<", Infix);
export const Greater = sign(">", Infix);
export const OpenParen = sign("(");
export const CloseParen = sign(")");
export const OpenBrace = sign("{");
export const CloseBrace = sign("}");
export const OpenBracket = sign("[");
export const CloseBracket = sign("]");
export const Comma = sign(",");
export const Colon = sign(":");
export const Semicolon = sign(";");
export const Dot = sign(".");

const token = (name: string, pattern: RegExp, more = {}) => createToken({ name, pattern, line_breaks: true, ...more });

export const Numeral = token("Numeral", /(\d+(\.\d+|\.(?![\w.]))?|\.\d+)([eE][+-]?\d+)?/);
export const Text = category("Text", "a text");
/** It leaves the brackets at the end of its line, which were most likely meant to close something. */
export const OpenText = token("OpenText", /"([^\r\n]*[^\s)};{])?/);
export const OpenComment = token("OpenComment", /\/\*[\s\S]*/);
export const Stray = token("Stray", /[\ud800-\udbff][\udc00-\udfff]|[\s\S]/);
const Space = token("Space", /\s+/, { group: Lexer.SKIPPED });
const Comment = token("Comment", /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//, { group: "comments" });
const OneLine = token("OneLine", /"[^"\\\r\n]*(\\.[^"\\\r\n]*)*"/, { categories: Text });
const ManyLines = token("ManyLines", /"[^"\\]*(\\.[^"\\]*)*"/, { categories: Text });

const withTexts = (...texts: TokenType[]) => [
  Space,
  Comment,
  OpenComment,
  Numeral,
  ...texts,
  OpenText,
  ...signs,
  ...keywords,
  Name,
  Stray,
];

export const VOCABULARY = [
  ...withTexts(OneLine, ManyLines),
  AnyWord,
  BuiltInType,
  Hook,
  Constant,
  Infix,
  Prefix,
  Assign,
  Text,
];

const lexers = new Map<TokenType, Lexer>();

export function tokenize(text: string, mayBreakLines: boolean): { tokens: IToken[]; comments: IToken[] } {
  const kind = mayBreakLines ? ManyLines : OneLine;
  const lexer = lexers.get(kind) ?? new Lexer(withTexts(kind), { positionTracking: "onlyOffset", safeMode: true });
  lexers.set(kind, lexer);
  const { tokens, groups } = lexer.tokenize(text);
  return { tokens, comments: groups.comments ?? [] };
}

export function wordOf({ image, startOffset }: IToken): Word {
  return { text: image, start: startOffset, end: startOffset + image.length };
}
