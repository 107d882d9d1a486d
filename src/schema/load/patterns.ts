// Compiles a schema's regular expressions with JavaScript's `u` flag.
//
// Real schemas have needless escapes and bare brackets, which that flag refuses. Dropping the flag would accept them,
// but it would also read `\p{L}` as the text "p{L}" and `\A` as the letter. So what is harmless is rewritten, and what
// belongs to another dialect is refused.

export class PatternError extends Error {
  constructor(
    message: string,
    readonly hint?: string,
    /** The whole pattern with the hint's change made, if the hint names one definite change. */
    readonly corrected?: string,
  ) {
    super(message);
  }
}

const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}|0[0-7]{1,2}|[1-3][0-7]{2}|.)`;
const QUANTIFIER = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\+?`;
/** Splits a pattern into tokens. A whole character class is one token, and so is the opening of a group. */
const TOKENS = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\.|[^\\\]])*\]|\(\?(?:<[=!]|.)|${QUANTIFIER}|\{ *(?:\d+ *(?:, *\d*)?|, *\d+) *\}|.`,
  "gsu",
);
const CLASS_TOKENS = new RegExp(String.raw`${ESCAPE}|\[:\^?[a-z]+:\]|.`, "gsu");
const IS_QUANTIFIER = new RegExp(`^${QUANTIFIER}$`);

/** What JavaScript writes for the anchors of other dialects. */
const FOREIGN_ANCHORS: Readonly<Record<string, string>> = { "\\A": "^", "\\Z": "$", "\\z": "$" };

const ESCAPE_HINTS: Readonly<Record<string, string>> = {
  A: "write ^ for the start",
  Z: "write $ for the end",
  z: "write $ for the end",
  h: "write [ \\t] for a space or a tab, or [0-9a-fA-F] for a hexadecimal digit",
  Q: "put a backslash before each special character",
  p: "write the property's name in braces, as in \\p{L}",
  P: "write the property's name in braces, as in \\P{L}",
};

/** Throws a `PatternError` if the pattern's meaning cannot be kept. */
export function compilePattern(pattern: string): RegExp {
  return new RegExp(unicodePattern(pattern), "u");
}

/** Returns the pattern in a form that the `u` flag accepts. Throws a `PatternError` if its meaning cannot be kept. */
export function unicodePattern(pattern: string): string {
  if (syntaxErrorOf(pattern) === undefined) return pattern;
  const tokens = pattern.match(TOKENS) ?? [];
  const rewritten = tokens.map(rewriteToken).join("");
  refuseNestedClasses(tokens);
  const reason = syntaxErrorOf(rewritten);
  if (reason !== undefined) throw new PatternError(reason);
  return rewritten;
}

function syntaxErrorOf(pattern: string): string | undefined {
  try {
    new RegExp(pattern, "u");
    return undefined;
  } catch (cause) {
    // The engine's message repeats the pattern before its reason.
    return (cause as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}

function rewriteToken(token: string, index: number, tokens: readonly string[]): string {
  const corrected = (right: string | undefined) => right && tokens.with(index, right).join("");
  if (token.length === 1) return "]{}".includes(token) ? `\\${token}` : token;
  if (token.startsWith("\\")) return rewriteEscape(token, corrected(FOREIGN_ANCHORS[token]));
  if (token.startsWith("[")) return rewriteClass(token);
  if (/^\(\?[a-z-]/.test(token))
    throw new PatternError("inline flags are not supported", "for either letter case, write both, as in [Aa]");
  if (/^\(\?[^:=!<]/.test(token))
    throw new PatternError(`JavaScript has no group that starts with ${token}`, "write (?:...) or (?<name>...)");
  if (IS_QUANTIFIER.test(token)) {
    if (token.endsWith("+"))
      throw new PatternError(
        `${token} is a possessive quantifier`,
        "leave out its last +",
        corrected(token.slice(0, -1)),
      );
  } else if (token.startsWith("{")) {
    const hint = "write a count as {0,3}, with no spaces, or a brace as \\{";
    throw new PatternError(`${token} is a count in some dialects, and text in others`, hint);
  }
  return token;
}

/** `corrected` is passed on to the error for an escape that JavaScript lacks. */
function rewriteEscape(token: string, corrected?: string): string {
  const escaped = token.slice(1);
  if (/^[0-7]{2,}$/.test(escaped)) return `\\u{${Number.parseInt(escaped, 8).toString(16)}}`;
  if (/^[pP]\{/.test(escaped)) {
    if (syntaxErrorOf(token) === undefined) return token;
    const hint = "write a category as \\p{Lu}, and a script as \\p{Script=Greek}";
    throw new PatternError(`${token} names no Unicode property`, hint);
  }
  if (/^[\dbBcdDfknrsStuvwWx^$\\.*+?()[\]{}|/]/.test(escaped)) return token;
  if (!/^[a-z]$/i.test(escaped)) return escaped;
  const hint = ESCAPE_HINTS[escaped] ?? "for the letter itself, leave out the backslash";
  throw new PatternError(`JavaScript has no escape ${token}`, hint, corrected);
}

function rewriteClass(written: string): string {
  const tokens = written.match(CLASS_TOKENS) ?? [];
  const isSet = (token = "") => /^\\[dDsSwWpP]/.test(token);
  const rewritten = tokens.map((token, i) => {
    if (i > 0 && token.startsWith("[:"))
      throw new PatternError(`${token} is a POSIX class`, "write a range such as a-z, or a property such as \\p{L}");
    // A set such as `\w` cannot be the end of a range, so a hyphen beside one stands for itself.
    if (token === "\\-" || (token === "-" && (isSet(tokens[i - 1]) || isSet(tokens[i + 1])))) return "\\-";
    return token.startsWith("\\") && token.length > 1 ? rewriteEscape(token) : token;
  });
  return rewritten.join("");
}

/** A bare `]` is harmless, unless another dialect would close a class with it, as in `[]a]` and `[a-z&&[^b]]`. */
function refuseNestedClasses(tokens: readonly string[]): void {
  let isOpenElsewhere = false;
  for (const token of tokens) {
    if (token === "]" && isOpenElsewhere)
      throw new PatternError("dialects differ on where its class ends", "inside a class, write \\[ and \\]");
    if (token.startsWith("[")) isOpenElsewhere ||= /^\[\^?\]$|.\[[^\]]/s.test(token.replace(/\\[[\]\\]/g, ""));
  }
}
