// Lists the characters that a language's font needs: those of the text that a build ships for it, whichever language
// that falls back to, and those of the numbers in it.

import type { Report } from "../diagnostics/diagnostic.js";
import { type LanguageOptions, PSEUDO_LANGUAGE } from "../repo/options/languages.js";
import type { Project } from "../repo/project.js";
import { checkMessage } from "../runtime/format/language/check-message.js";
import { printNumber } from "../runtime/format/language/counts.js";
import type { NumberRules } from "../runtime/format/language/rules.js";
import type { ProjectText } from "./extract.js";
import { readLanguage, withFallbacks } from "./languages.js";
import { pseudoTranslation } from "./pseudo.js";
import { translatorOf } from "./review.js";
import { languageRules } from "./rules.js";

/** A number that shows every digit, a sign and both separators. */
const SAMPLE_NUMBER = -1234567890.5;

/** Returns the characters in the order of their codes, without line breaks and other controls. */
export function glyphsOf(
  project: Project,
  options: LanguageOptions,
  language: string,
  texts: readonly ProjectText[],
  report: Report,
): string {
  const isPseudo = options.pseudo && language === PSEUDO_LANGUAGE;
  const translators = withFallbacks(options, language).map((each) =>
    translatorOf(readLanguage(options, each, project.recorder, report), each),
  );
  const [own, ofSource] = [language, options.source].map((each) => languageRules(each).numbers) as [
    NumberRules,
    NumberRules,
  ];
  const found = new Set(`0123456789${own.digits}`);
  const add = (text: string) => {
    for (const character of text) found.add(character);
  };
  for (const { context, uses } of texts) {
    for (const { text } of uses) {
      const translation = isPseudo
        ? pseudoTranslation(text)
        : translators.reduce<string | undefined>((chosen, each) => chosen ?? each.translate(context, text), undefined);
      const shipped = translation ?? text.source;
      if (!text.isMessage) add(shipped);
      const numbers = translation === undefined ? ofSource : own;
      for (const part of text.isMessage ? checkMessage(shipped).parts : []) {
        if ("text" in part) add(part.text);
        else if (part.kind === "count") add(printNumber(SAMPLE_NUMBER, "plain", numbers));
        else if (part.kind === "number") add(printNumber(SAMPLE_NUMBER, part.style, numbers));
      }
    }
  }
  const codes = [...found].filter((each) => !/\p{Cc}/u.test(each)).map((each) => each.codePointAt(0) as number);
  return codes
    .sort((a, b) => a - b)
    .map((code) => String.fromCodePoint(code))
    .join("");
}
