// What the names of folders, files and elements say of the records in them.
import { createRequire } from "node:module";
import type Pluralize from "pluralize";

/** Names that any kind of record could be filed under. */
const GENERIC =
  /^(\.|(game_?)?data(base)?|db|contents?|configs?|cfg|conf|(streaming)?assets?|res|resources|defs?|definitions|jsons?|xmls?|inis?|stats|tables?|settings|mods?|packs?|base|core|common|main|root|misc|src|public|files|document|index|meta|info|li|entry|entries|rows?|records?|elements?|values?|lists?|v?[\d._]+)$/i;

export function isGeneric(name: string): boolean {
  return GENERIC.test(name);
}

export function singularOf(name: string): string {
  const pluralize: typeof Pluralize = createRequire(import.meta.url)("pluralize");
  // Only the last word is changed, and only if it ends in s, so that "data" does not become "datum".
  return name.replace(/\p{Lu}?\p{Ll}+s$/u, (word) => pluralize.singular(word));
}

/** Tells whether a name is that of a kind of thing, as `heroes` is, and not of a place or of one thing. */
export function namesAKind(name: string): boolean {
  return !isGeneric(name) && singularOf(name) !== name;
}

export function pascalCase(name: string): string {
  const words = name.replace(/(?<=\d)[.-](?=\d)/g, "_").split(/(?:(?!(?<=\d)_\d)[^\p{L}\d])+/u);
  const isShouted = name === name.toUpperCase();
  return words
    .map((word) => word.slice(0, 1).toUpperCase() + (isShouted ? word.toLowerCase() : word).slice(1))
    .join("");
}
