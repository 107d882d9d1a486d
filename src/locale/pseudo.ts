// Makes the pseudo-language's text from the source text. Its accents show which text in a game is not marked, its
// doubled vowels which boxes are too small, and its guillemets where a text is cut off or joined to another.
import { checkMessage } from "../runtime/format/language/check-message.js";
import type { CheckedText } from "./checks/check-translation.js";
import { placeholdersIn, tagsIn } from "./checks/markup.js";

const PLAIN = "ACDEGHIJKLNORSTUWYZacdeghijklnorstuwyz";
const ACCENTED = "ÅÇÐÉĜĤÎĴĶĻÑÖŔŠŢÛŴÝŽåçðéĝĥîĵķļñöŕšţûŵýž";
const VOWELS = "AEIOUaeiou";
/** A game may read entities and backslash escapes itself. */
const ESCAPE = /&\w+;|\\\w/g;

export function pseudoTranslation({ source, isMessage, maxLength = Infinity }: CheckedText): string {
  const isKept = new Uint8Array(source.length);
  for (const [start, end] of keptRanges(source, !!isMessage)) isKept.fill(1, start, end);
  let room = maxLength - [...source].length;
  const isEnclosed = room >= 2;
  if (isEnclosed) room -= 2;
  const text = source.replace(/[A-Za-z]/g, (letter, at: number) => {
    if (isKept[at]) return letter;
    const accented = ACCENTED[PLAIN.indexOf(letter)] ?? letter;
    return VOWELS.includes(letter) && room-- > 0 ? accented + accented : accented;
  });
  return isEnclosed ? `«${text}»` : text;
}

/** Returns the ranges that are syntax, and not words for players. */
function keptRanges(source: string, isMessage: boolean): [start: number, end: number][] {
  const escapes = Array.from(source.matchAll(ESCAPE), ({ 0: written, index: start }) => ({ written, start }));
  const markup = [...escapes, ...tagsIn([source]).flat(), ...(isMessage ? [] : placeholdersIn(source))];
  const ofMessage = (isMessage ? checkMessage(source).parts : []).flatMap((part): [number, number][] => {
    if (!("name" in part)) return [];
    if (!("branches" in part)) return [[part.start, source.indexOf("}", part.start)]];
    // The first selector is kept together with the name and the type before it.
    return Array.from(part.branches.values(), ({ start, end }, i) => [i === 0 ? part.start : start, end]);
  });
  return [...markup.map(({ start, written }): [number, number] => [start, start + written.length]), ...ofMessage];
}
