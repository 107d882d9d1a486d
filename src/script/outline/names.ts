// Checks a name before the editor writes it into a script.
import { OutlineEditError } from "./model.js";

/** The keywords of syntax/tokens.ts. They are repeated here because importing that file would load Chevrotain. */
const RESERVED =
  /^(State|Function|Number|Bool|String|Vec[23]|Entity|On(Enter|Update|Exit)|ChangeState|if|else|return|true|false|null)$/;

/** Returns the name, and throws if it is not an identifier or is a keyword. */
export function checkedName(name: unknown): string {
  if (typeof name !== "string" || !/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name))
    throw new OutlineEditError(
      `a name is one word that starts with a letter, as in FindTheKey${name ? `, and not ${JSON.stringify(name)}` : ""}`,
    );
  if (RESERVED.test(name)) throw new OutlineEditError(`${name} is a keyword`);
  return name;
}
