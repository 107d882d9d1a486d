// Corrects misspelt keywords in a list of tokens. A misspelt keyword changes how all that follows it is parsed, so
// without the correction one mistake would give many errors.
import { createTokenInstance, type IToken, type TokenType, tokenMatcher } from "chevrotain";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { scriptError, suggestText } from "../fixes.js";
import * as t from "./tokens.js";
import { HOOKS } from "./tree.js";

/** Each row has the keywords that a word may be meant as, and then the tokens that must follow the word. */
const KEYWORD_CONTEXTS: readonly (readonly [readonly string[], ...TokenType[]])[] = [
  [["State", "Quest"], t.Name, t.OpenBrace],
  [["Function", "Event", "When"], t.Name, t.OpenParen],
  [["Native"], t.FunctionWord],
  [HOOKS, t.OpenParen, t.CloseParen, t.OpenBrace],
  [["else"], t.OpenBrace],
];

const OPERATOR_WORDS = new Map([
  ["and", "&&"],
  ["or", "||"],
]);

/** Returns the corrected tokens, and a diagnostic for each correction. */
export function correctKeywords(
  source: SourceText,
  tokens: readonly IToken[],
): { tokens: IToken[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const repaired = tokens.flatMap((token, i) => {
    if (token.tokenType !== t.Name || tokens[i - 1]?.tokenType === t.FunctionWord) return token;
    const { text, start, end } = t.lexemeOf(token);
    const isFollowedBy = (types: readonly TokenType[]) =>
      types.every((type, k) => tokens[i + 1 + k] && tokenMatcher(tokens[i + 1 + k] as IToken, type));
    const [keyword, first] = [tokens[i - 2], tokens[i - 1]];
    // In `Quest Find Key {`, the second word of the name is dropped.
    if (
      ["Quest", "State"].includes(keyword?.image ?? "") &&
      first?.tokenType === t.Name &&
      isFollowedBy([t.OpenBrace])
    ) {
      const range = source.range(first.startOffset, end);
      const hint = suggestText(first.image + text, range, first.image + text);
      diagnostics.push(scriptError("syntax", range, "a name has no spaces", hint));
      return [];
    }
    const choices = KEYWORD_CONTEXTS.flatMap(([words, ...next]) => (isFollowedBy(next) ? words : []));
    const isElseIf = /^(elif|elsif|elseif)$/i.test(text) && tokens[i - 1]?.tokenType === t.CloseBrace;
    const mayBeOperator = tokens[i - 1]?.tokenType === t.CloseParen && !isFollowedBy([t.OpenParen]);
    const meant = isElseIf
      ? "else if"
      : (mayBeOperator && OPERATOR_WORDS.get(text.toLowerCase())) || nearestNames(text, choices)[0];
    if (meant === undefined || meant === text) return token;
    const range = source.range(start, end);
    diagnostics.push(scriptError("syntax", range, `${quote(text)} is no keyword`, suggestText(meant, range, meant)));
    return t
      .tokenize(meant, false)
      .tokens.map(({ tokenType, image }) => createTokenInstance(tokenType, image, start, end, 0, 0, 0, 0));
  });
  return { tokens: repaired, diagnostics };
}
