// Checks a name before the editor writes it into a script.
import { OutlineEditError } from "./model.js";

/** The keywords of syntax/tokens.ts. They are repeated here because importing that file would load Chevrotain. */
const RESERVED =
  /^(State|Function|Number|Bool|String|Vec[23]|Entity|On(Enter|Update|Exit)|ChangeState|if|else|return|true|false|null)$/;

/** Tells whether a text is one word, which may be a keyword. */
export function isWord(text: string): boolean {
  return /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(text);
}

/** Returns why a text cannot be a name, or undefined if it can. */
export function whyNoName(name: unknown): string | undefined {
  const given = name ? `, and not ${JSON.stringify(name)}` : "";
  if (typeof name !== "string" || !isWord(name))
    return `a name is one word that starts with a letter, as in FindTheKey${given}`;
  return RESERVED.test(name) ? `${name} is a keyword` : undefined;
}

/** Returns the name, and throws if it is not an identifier or is a keyword. */
export function checkedName(name: unknown): string {
  const reason = whyNoName(name);
  if (reason) throw new OutlineEditError(reason);
  return name as string;
}
