// Fills an ICU message with values, by the rules of one language.
import { ContentError } from "../errors.js";
import { pluralCategoryOf, printNumber } from "./counts.js";
import { type MessageChoice, type MessagePart, MessageSyntaxError, parseMessage } from "./parse-message.js";
import type { LanguageRules } from "./rules.js";

/** The values of a message's arguments, by name. */
export type MessageValues = Readonly<Record<string, string | number | bigint | boolean>>;

/** A game fills the same messages in every frame. It may also make messages up, so the cache has a limit. */
const parsed = new Map<string, readonly MessagePart[]>();
const MAX_PARSED = 2000;

/** Throws a `ContentError`, "bad-message", if the message is malformed, or a value is missing or does not fit. */
export function fillMessage(message: string, values: MessageValues, rules: LanguageRules): string {
  const fail = (problem: string): never => {
    throw new ContentError("bad-message", `the message ${JSON.stringify(message)} cannot be filled: ${problem}`);
  };
  const given = (name: string) => {
    const value = name in Object.prototype && !Object.hasOwn(values, name) ? undefined : values[name];
    return value ?? fail(`it needs a value for "${name}"`);
  };
  const numberOf = (name: string) => {
    const value = given(name);
    return typeof value === "number" || typeof value === "bigint" ? value : fail(`"${name}" must be a number`);
  };
  const choose = ({ kind, name, offset, branches }: MessageChoice): string => {
    const branch = (selector: string) => (branches.get(selector) ?? branches.get("other"))?.parts ?? [];
    if (kind === "select") return fill(branch(String(given(name))), 0);
    const value = numberOf(name);
    const count = typeof value === "bigint" ? value - BigInt(offset) : value - offset;
    const category = pluralCategoryOf(Number(count), kind === "plural" ? rules.cardinal : rules.ordinal);
    return fill(branch(branches.has(`=${value}`) ? `=${value}` : category), count);
  };
  const fill = (parts: readonly MessagePart[], count: number | bigint): string => {
    let text = "";
    for (const part of parts) {
      if ("text" in part) text += part.text;
      else if (part.kind === "count") text += printNumber(count, "plain", rules.numbers);
      else if (part.kind === "argument") text += String(given(part.name));
      else if (part.kind === "number") text += printNumber(numberOf(part.name), part.style, rules.numbers);
      else text += choose(part);
    }
    return text;
  };
  try {
    return fill(partsOf(message), 0);
  } catch (cause) {
    if (cause instanceof MessageSyntaxError) fail(cause.message);
    throw cause;
  }
}

function partsOf(message: string): readonly MessagePart[] {
  let parts = parsed.get(message);
  if (!parts) {
    parts = parseMessage(message);
    if (parsed.size >= MAX_PARSED) parsed.clear();
    parsed.set(message, parts);
  }
  return parts;
}
