// Makes identifiers from any text, and keeps them distinct in every language that flatc writes. Those languages change
// a name's case and underscores, so names that differ only in those would clash.

const SYMBOLS: Readonly<Record<string, string>> = {
  "<": "less",
  ">": "greater",
  "=": "equal",
  "!": "not",
  "+": "plus",
  "-": "minus",
  "*": "star",
  "/": "slash",
  "%": "percent",
  "&": "and",
  "|": "or",
  "?": "question",
  "#": "hash",
  "@": "at",
  ".": "dot",
  $: "dollar",
  _: "underscore",
};

/** Splits text into words of ASCII letters and digits. Symbols are spelt out only if the text has nothing else. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const spell = (letter: string) => SYMBOLS[letter] ?? `u${letter.codePointAt(0)?.toString(16)}`;
  return plain.match(/[A-Za-z0-9]+/g) ?? (plain === "" ? ["empty"] : Array.from(plain, spell).slice(0, 8));
}

/** Whether a name is an identifier in every language. C# code drops underscores, so `_1` is not. */
export function isLegal(name: string): boolean {
  return /^_?[A-Za-z]\w*$/.test(name) && !name.includes("__");
}

export function toIdentifier(text: string): string {
  if (isLegal(text)) return text;
  const name = `${/^-\d/.test(text) ? "minus_" : ""}${wordsOf(text).join("_")}`;
  return /^\d/.test(name) ? `n${name}` : name;
}

export function toPascalCase(text: string): string {
  const capital = (word: string) =>
    `${word[0]?.toUpperCase()}${/[a-z]/.test(word) ? word.slice(1) : word.slice(1).toLowerCase()}`;
  const words = wordsOf(text);
  return words.length === 1 && /^[A-Z]/.test(text) ? (words[0] as string) : words.map(capital).join("");
}

export function singular(noun: string): string {
  return noun.replace(/(?<=[a-z]{2})ies$/, "y").replace(/(?<=(?:ch|sh|x|ss))es$|(?<=[a-z]{2}[^sui])s$/, "");
}

/** Returns what `max_hp`, `maxHp` and `MaxHp` have in common: the name in lower case without underscores. */
export function foldCase(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}

/** The identifiers that generated code makes from a name, as patterns in which `*` stands for the name. */
export type NamePatterns = readonly string[];

export class IdentifierScope {
  private readonly taken: Set<string>;

  /** The `reserved` names are taken in any letter case, and those in `exactly` only as they are written. */
  constructor(
    reserved: readonly string[],
    private readonly exactly: ReadonlySet<string>,
  ) {
    this.taken = new Set(reserved.map(foldCase));
  }

  isFree(name: string, patterns: NamePatterns): boolean {
    const folded = foldCase(name);
    return !this.exactly.has(name) && patterns.every((pattern) => !this.taken.has(pattern.replace("*", folded)));
  }

  take(name: string, patterns: NamePatterns): string {
    const folded = foldCase(name);
    for (const pattern of patterns) this.taken.add(pattern.replace("*", folded));
    return name;
  }

  /** Returns whether the name was free. */
  takeIfFree(name: string, patterns: NamePatterns): boolean {
    const folded = foldCase(name);
    const identifiers = patterns.map((pattern) => pattern.replace("*", folded));
    if (this.exactly.has(name) || identifiers.some(this.taken.has, this.taken)) return false;
    identifiers.forEach(this.taken.add, this.taken);
    return true;
  }

  /** Takes `preferred` if it is free, or else the first free name of `another(2)`, `another(3)` and so on. */
  takeFree(preferred: string, patterns: NamePatterns, another: (n: number) => string): string {
    let name = preferred;
    for (let n = 2; !this.takeIfFree(name, patterns); n += 1) name = another(n);
    return name;
  }
}
