// What the packs of a language hold. They are ordinary packs, one set for each type and package, whose entries have the
// keys of assets. An entry's value is a list of strings: a place in the asset, its translation, the next place, and so
// on. docs/specification/languages.md describes them.
import type { Model } from "../model.js";

export const TEXTS_ENTRY = 0;
export const TEXTS_ROOT = "gamebake.TextPack";
export const TEXTS_MODEL: Model = {
  types: [],
  definitions: [{ kind: "entry", name: "TextEntry", value: { slot: 1, type: "string", list: "plain" } }],
};

/**
 * The type of the packs whose keys are the ICU messages of assets that the language leaves untranslated, which must be
 * filled by the source language's rules. Their entries have empty lists. No asset type has a colon in its name.
 */
export const UNTRANSLATED_TYPE = ":untranslated";

/** Returns an entry's translations by place. */
export function translationsIn(pairs: readonly string[]): Map<string, string> {
  if (pairs.length % 2 !== 0) throw new RangeError("a place without its translation");
  const translations = new Map<string, string>();
  for (let i = 0; i < pairs.length; i += 2) translations.set(pairs[i] as string, pairs[i + 1] as string);
  return translations;
}
