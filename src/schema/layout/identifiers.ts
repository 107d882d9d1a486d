// Any text as an identifier, and a scope that keeps identifiers apart in every language that flatc writes.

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

/** Letters and digits in ASCII. Symbols are spelt out only where they are all that there is. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const spell = (letter: string) => SYMBOLS[letter] ?? `u${letter.codePointAt(0)?.toString(16)}`;
  return plain.match(/[A-Za-z0-9]+/g) ?? (plain === "" ? ["empty"] : Array.from(plain, spell).slice(0, 8));
}

/** C# drops underscores, so `_1` is no identifier there. */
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

/** What is left of a name after any change of case. */
export function fold(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}

/** A name, and those that generated code makes from it, as patterns in which `*` is the name. */
export type Claims = readonly string[];

export class IdentifierScope {
  private readonly taken: Set<string>;

  /** `reserved` names are taken in any case, and `exactly` only as they are. */
  constructor(
    reserved: readonly string[],
    private readonly exactly: ReadonlySet<string>,
  ) {
    this.taken = new Set(reserved.map(fold));
  }

  isFree(name: string, claims: Claims): boolean {
    return !this.exactly.has(name) && claims.every((claim) => !this.taken.has(claim.replace("*", fold(name))));
  }

  take(name: string, claims: Claims): string {
    for (const claim of claims) this.taken.add(claim.replace("*", fold(name)));
    return name;
  }

  /** The wish if it is free, or else the first free name of `another`, from 2. */
  takeFree(wish: string, claims: Claims, another: (n: number) => string): string {
    let name = wish;
    for (let n = 2; !this.isFree(name, claims); n += 1) name = another(n);
    return this.take(name, claims);
  }
}
