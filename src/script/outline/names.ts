// The names that an editor may write.
import { Unfit } from "./model.js";

const RESERVED =
  /^(State|Function|Number|Bool|String|Vec[23]|Entity|On(Enter|Update|Exit)|ChangeState|if|else|return|true|false|null)$/;

export function checkedName(name: unknown): string {
  if (typeof name !== "string" || !/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name))
    throw new Unfit(
      `a name is one word that starts with a letter, as in FindTheKey${name ? `, and not ${JSON.stringify(name)}` : ""}`,
    );
  if (RESERVED.test(name)) throw new Unfit(`${name} is a keyword`);
  return name;
}
