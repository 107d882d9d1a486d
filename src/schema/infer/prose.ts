// Guesses which fields hold text for players. A wrong guess would send names that code depends on to translators, so
// both the field's name and its values have to look the part, unless the values are plainly sentences.

/** A field whose name ends in one of these words usually holds text that is shown. */
const SHOWN =
  /^(title|text|desc|description|label|caption|message|msg|flavou?r|quote|hint|tooltip|summary|lore|dialog(ue)?|greeting|taunt|history|story|bio(graphy)?|briefing|objective|prompt|subtitle|blurb|name)s?$/;
/** A field with one of these words in its name is for the game's code or its makers, whatever it holds. */
const INTERNAL =
  /^(id|key|file|filename|path|url|uri|class|type|tag|comment|note|todo|author|artist|credit|copyright|licen[cs]e|source|script|code|formula|expr(ession)?|condition|command|query|font|icon|image|sprite|sound|texture|generator|debug|internal|editor|dev)s?$/;
/** Code, paths and identifiers have these, and a sentence does not. */
const CODE_LIKE =
  /\w_\w|[a-z][\\/]\S*[\\/.]\w|^[\w-]+([./:][\w-]+)+$|^\S+\.\w{2,4}$|==|&&|\|\||\w\(\)|^[@$#]\S+$|^\p{Ll}+\p{Lu}\S*$|^(\p{Lu}\p{Ll}+){2,}\d*$/u;
/** These scripts put no spaces between words, and have no capitals. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const SENTENCE = /\p{L}\S* \S+ .*[.!?…]["'”’)]?$|[。！？]/su;
const MAX_SAMPLES = 400;

/** `field` is the name of the field, or of the list or map that has the strings. `fileOf` gives a string's file's text. */
export function isProse(strings: readonly string[], field: string, fileOf: (index: number) => string): boolean {
  const words =
    field
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  if (words.some((word) => INTERNAL.test(word))) return false;
  const distinct = [...new Set(strings.map((text) => text.trim()))].filter((text) => /\p{L}/u.test(text));
  const step = Math.ceil(distinct.length / MAX_SAMPLES);
  const samples = distinct
    .filter((_, i) => i % step === 0)
    .map((text) => text.slice(0, 500).concat(text.slice(500).slice(-3)));
  const shareOf = (test: (text: string) => boolean) => samples.filter(test).length / samples.length;
  if (samples.length === 0 || shareOf((text) => CODE_LIKE.test(text)) > 0.1) return false;
  if (shareOf((text) => SENTENCE.test(text)) >= 0.6) return true;
  const last = words.at(-1) ?? "";
  if (!SHOWN.test(last)) return false;
  const hasWords = (text: string) => /\p{L}\S* +\S*\p{L}/u.test(text) || UNSPACED.test(text);
  if (shareOf(hasWords) < 0.2) return false;
  if (!/^names?$/.test(last)) return true;
  // Most games also name things for their own use, and those names repeat, have no capitals, or are referred to.
  const isCapitalised = (text: string) => !/^\P{L}*\p{Ll}/u.test(text);
  const isReferredTo = (text: string) => {
    const file = fileOf(strings.indexOf(text));
    return [`"${text}"`, `>${text}<`].some((whole) => file.indexOf(whole) !== file.lastIndexOf(whole));
  };
  return distinct.length >= strings.length / 2 && shareOf(isCapitalised) >= 0.9 && shareOf(isReferredTo) < 0.2;
}
