// A schema's regular expressions, in the syntax of JavaScript's `u` flag.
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
/** The pieces outside a class. A whole class is one piece, and so is the opening of a group. */
const PIECES = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\.|[^\\\]])*\]|\(\?(?:<[=!]|.)|${QUANTIFIER}|\{ *(?:\d+ *(?:, *\d*)?|, *\d+) *\}|.`,
  "gsu",
);
const CLASS_PIECES = new RegExp(String.raw`${ESCAPE}|\[:\^?[a-z]+:\]|.`, "gsu");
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

/** The same pattern, as the `u` flag takes it. Throws a `PatternError` if its meaning cannot be kept. */
export function unicodePattern(pattern: string): string {
  if (syntaxFault(pattern) === undefined) return pattern;
  const pieces = pattern.match(PIECES) ?? [];
  const rewritten = pieces.map(rewritePiece).join("");
  refuseNestedClasses(pieces);
  const fault = syntaxFault(rewritten);
  if (fault !== undefined) throw new PatternError(fault);
  return rewritten;
}

function syntaxFault(pattern: string): string | undefined {
  try {
    new RegExp(pattern, "u");
    return undefined;
  } catch (cause) {
    // The engine's message repeats the pattern before its reason.
    return (cause as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}

function rewritePiece(piece: string, index: number, pieces: readonly string[]): string {
  const corrected = (right: string | undefined) => right && pieces.with(index, right).join("");
  if (piece.length === 1) return "]{}".includes(piece) ? `\\${piece}` : piece;
  if (piece.startsWith("\\")) return rewriteEscape(piece, corrected(FOREIGN_ANCHORS[piece]));
  if (piece.startsWith("[")) return rewriteClass(piece);
  if (/^\(\?[a-z-]/.test(piece))
    throw new PatternError("inline flags are not supported", "for either letter case, write both, as in [Aa]");
  if (/^\(\?[^:=!<]/.test(piece))
    throw new PatternError(`JavaScript has no group that starts with ${piece}`, "write (?:...) or (?<name>...)");
  if (IS_QUANTIFIER.test(piece)) {
    if (piece.endsWith("+"))
      throw new PatternError(
        `${piece} is a possessive quantifier`,
        "leave out its last +",
        corrected(piece.slice(0, -1)),
      );
  } else if (piece.startsWith("{")) {
    const hint = "write a count as {0,3}, with no spaces, or a brace as \\{";
    throw new PatternError(`${piece} is a count in some dialects, and text in others`, hint);
  }
  return piece;
}

/** `corrected` is passed on to the error for an escape that JavaScript lacks. */
function rewriteEscape(piece: string, corrected?: string): string {
  const escaped = piece.slice(1);
  if (/^[0-7]{2,}$/.test(escaped)) return `\\u{${Number.parseInt(escaped, 8).toString(16)}}`;
  if (/^[pP]\{/.test(escaped)) {
    if (syntaxFault(piece) === undefined) return piece;
    const hint = "write a category as \\p{Lu}, and a script as \\p{Script=Greek}";
    throw new PatternError(`${piece} names no Unicode property`, hint);
  }
  if (/^[\dbBcdDfknrsStuvwWx^$\\.*+?()[\]{}|/]/.test(escaped)) return piece;
  if (!/^[a-z]$/i.test(escaped)) return escaped;
  const hint = ESCAPE_HINTS[escaped] ?? "for the letter itself, leave out the backslash";
  throw new PatternError(`JavaScript has no escape ${piece}`, hint, corrected);
}

function rewriteClass(written: string): string {
  const pieces = written.match(CLASS_PIECES) ?? [];
  const isSet = (piece = "") => /^\\[dDsSwWpP]/.test(piece);
  const rewritten = pieces.map((piece, i) => {
    if (i > 0 && piece.startsWith("[:"))
      throw new PatternError(`${piece} is a POSIX class`, "write a range such as a-z, or a property such as \\p{L}");
    // A set cannot be the end of a range, so a hyphen beside one stands for itself.
    if (piece === "\\-" || (piece === "-" && (isSet(pieces[i - 1]) || isSet(pieces[i + 1])))) return "\\-";
    return piece.startsWith("\\") && piece.length > 1 ? rewriteEscape(piece) : piece;
  });
  return rewritten.join("");
}

/** A bare `]` is harmless, unless another dialect would close a class with it, as in `[]a]` and `[a-z&&[^b]]`. */
function refuseNestedClasses(pieces: readonly string[]): void {
  let isOpenElsewhere = false;
  for (const piece of pieces) {
    if (piece === "]" && isOpenElsewhere)
      throw new PatternError("dialects differ on where its class ends", "inside a class, write \\[ and \\]");
    if (piece.startsWith("[")) isOpenElsewhere ||= /^\[\^?\]$|.\[[^\]]/s.test(piece.replace(/\\[[\]\\]/g, ""));
  }
}
