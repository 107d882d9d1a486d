// A misspelt keyword changes how all that follows it is read. This puts the keyword back, so that it is one error.
import { createTokenInstance, type IToken, type TokenType, tokenMatcher } from "chevrotain";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { scriptError, suggestText } from "../fixes.js";
import * as t from "./tokens.js";
import { HOOKS } from "./tree.js";

/** The words that are meant, if these tokens follow. */
const OPENINGS: readonly (readonly [readonly string[], ...TokenType[]])[] = [
  [["State", "Quest"], t.Name, t.OpenBrace],
  [["Function", "Event", "When"], t.Name, t.OpenParen],
  [["Native"], t.FunctionWord],
  [HOOKS, t.OpenParen, t.CloseParen, t.OpenBrace],
  [["else"], t.OpenBrace],
];

const JOINS = new Map([
  ["and", "&&"],
  ["or", "||"],
]);

export function respelt(
  source: SourceText,
  tokens: readonly IToken[],
): { tokens: IToken[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const repaired = tokens.flatMap((token, i) => {
    if (token.tokenType !== t.Name || tokens[i - 1]?.tokenType === t.FunctionWord) return token;
    const { text, start, end } = t.wordOf(token);
    const isBefore = (types: readonly TokenType[]) =>
      types.every((type, k) => tokens[i + 1 + k] && tokenMatcher(tokens[i + 1 + k] as IToken, type));
    const [opening, first] = [tokens[i - 2], tokens[i - 1]];
    if (["Quest", "State"].includes(opening?.image ?? "") && first?.tokenType === t.Name && isBefore([t.OpenBrace])) {
      const range = source.range(first.startOffset, end);
      const hint = suggestText(first.image + text, range, first.image + text);
      diagnostics.push(scriptError("syntax", range, "a name has no spaces", hint));
      return [];
    }
    const choices = OPENINGS.flatMap(([words, ...next]) => (isBefore(next) ? words : []));
    const isElseIf = /^(elif|elsif|elseif)$/i.test(text) && tokens[i - 1]?.tokenType === t.CloseBrace;
    const isJoin = tokens[i - 1]?.tokenType === t.CloseParen && !isBefore([t.OpenParen]);
    const meant = isElseIf ? "else if" : (isJoin && JOINS.get(text.toLowerCase())) || nearestNames(text, choices)[0];
    if (meant === undefined || meant === text) return token;
    const range = source.range(start, end);
    diagnostics.push(scriptError("syntax", range, `${quote(text)} is no keyword`, suggestText(meant, range, meant)));
    return t
      .tokenize(meant, false)
      .tokens.map(({ tokenType, image }) => createTokenInstance(tokenType, image, start, end, 0, 0, 0, 0));
  });
  return { tokens: repaired, diagnostics };
}
