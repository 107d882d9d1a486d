// Finds how a file under `json.lenient` quotes its names and strings, and writes new JSON text in the same way.
import { isBareName, lenientTokens } from "./lenient.js";

export interface QuoteMarks {
  /** The quote around names, which is empty where they are bare. */
  readonly name: string;
  readonly string: string;
}

export const STRICT_QUOTING: QuoteMarks = { name: '"', string: '"' };

/** Returns the quotes that most names and most strings of a text have. `otherwise` serves for a kind that it lacks. */
export function quotingOf(text: string, otherwise?: QuoteMarks): QuoteMarks {
  const counts = { name: new Map<string, number>(), string: new Map<string, number>() };
  for (const { kind, start } of lenientTokens(text)) {
    if (kind !== "name" && kind !== "string") continue;
    const quote = quoteAt(text, start);
    counts[kind].set(quote, (counts[kind].get(quote) ?? 0) + 1);
  }
  const [name, string] = [counts.name, counts.string].map((each) => [...each].sort((a, b) => b[1] - a[1])[0]?.[0]);
  return { name: name ?? otherwise?.name ?? '"', string: string ?? otherwise?.string ?? (name || '"') };
}

/** Returns the quote that opens the token at `at`, which is empty if the token has none. */
export function quoteAt(text: string, at: number): string {
  return text[at] === '"' || text[at] === "'" ? text[at] : "";
}

/** Rewrites the names and strings of strict JSON text. */
export function withQuoting(json: string, quoting: QuoteMarks): string {
  if (quoting.name === '"' && quoting.string === '"') return json;
  return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/gs, (_, token: string, colon?: string) =>
    colon ? nameText(token, quoting) + colon : inQuotes(token, quoting.string),
  );
}

/** Rewrites a name that is given in double quotes. One that cannot be bare is quoted as strings are. */
export function nameText(token: string, { name, string }: QuoteMarks): string {
  const bare = token.slice(1, -1);
  return name === "" && isBareName(bare) ? bare : inQuotes(token, name || string);
}

function inQuotes(token: string, quote: string): string {
  if (quote === '"') return token;
  const escaped = (part: string) => (part === "'" ? "\\'" : part === '\\"' ? '"' : part);
  return `'${token.slice(1, -1).replace(/\\.|'/g, escaped)}'`;
}

/** Writes a string's line breaks and tabs as themselves, if the string `old` that it replaces has them so. */
export function withBreaksLike(token: string, old: string): string {
  const lineEnd = /\r\n?|\n/.exec(old)?.[0];
  const tab = old.includes("\t") ? "\t" : undefined;
  return token.replace(/\\./g, (part) => (part === "\\n" ? lineEnd : part === "\\t" ? tab : undefined) ?? part);
}

/** Blanks the inside of each string of several lines, so that its lines are not taken for entries or comments. */
export function withStringsOnOneLine(text: string): string {
  let [result, copied] = ["", 0];
  for (const { kind, start, end } of lenientTokens(text)) {
    if (kind !== "string" || !/[\r\n]/.test(text.slice(start, end))) continue;
    result += text.slice(copied, start + 1) + "_".repeat(end - start - 2);
    copied = end - 1;
  }
  return result + text.slice(copied);
}
