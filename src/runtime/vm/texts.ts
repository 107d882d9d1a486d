// Gives a script's texts in the game's language. Bytecode keeps the source text, by which a translation is looked up.
import { SCRIPT_TYPE } from "../format/bytecode/bytecode.js";
import type { MessageValues } from "../format/language/fill-message.js";
import type { LoadedLanguage } from "../loader/language.js";
import type { Script } from "./program.js";

export function translationOf(language: LoadedLanguage, { fileKey }: Script, text: string): string | undefined {
  return language.translationsOf(SCRIPT_TYPE, fileKey)?.get(text);
}

/** Implements `Op.Message`. */
export function filledMessage(
  language: LoadedLanguage,
  script: Script,
  message: string,
  values: MessageValues,
): string {
  const translation = translationOf(language, script, message);
  return language.fill(translation ?? message, values, translation !== undefined);
}
