// Copies a value that a plugin gives where a primitive or a range belongs. Any value can be sent: of one that is no
// primitive, only its type and its conversions are kept, since the build reads nothing else.
import { type Outcome, outcomeOf, resultOf } from "./messages.js";

interface Described {
  readonly type: "object" | "function" | "list" | "empty list" | "boxed string" | "symbol";
  readonly text: Outcome;
  readonly number: Outcome;
}

export function toSentValue(value: unknown): unknown {
  const type = typeOf(value);
  if (!type) return value;
  const text = outcomeOf(() => (typeof value === "symbol" ? value.description : String(value)));
  return { type, text, number: outcomeOf(() => Number(value)) } satisfies Described;
}

export function fromSentValue(sent: unknown): unknown {
  if (!isObject(sent)) return sent;
  const { type, text, number } = sent as unknown as Described;
  if (type === "symbol") return Symbol(resultOf(text) as string | undefined);
  if (type === "boxed string") return Object(resultOf(text));
  const standIn = { object: {}, function: () => {}, list: [undefined], "empty list": [] }[type];
  const convert = (hint: string) => resultOf(hint === "number" ? number : text);
  return Object.assign(standIn, { [Symbol.toPrimitive]: convert });
}

/** Copies the members of a range with `copy`, which is `toSentValue` or `fromSentValue`. */
export function copyRange(at: unknown, copy: (value: unknown) => unknown): unknown {
  if (!at) return at;
  const { file, start, end } = at as Record<string, unknown>;
  return { file: copy(file), start: copy(start), end: copy(end) };
}

export function isObject(value: unknown): value is Record<string | symbol, unknown> {
  return typeof value === "object" && value !== null;
}

/** Returns undefined for a value that can be sent as it is. */
function typeOf(value: unknown): Described["type"] | undefined {
  if (Array.isArray(value)) return value.length > 0 ? "list" : "empty list";
  if (value instanceof String) return "boxed string";
  const type = typeof value;
  return value !== null && (type === "object" || type === "function" || type === "symbol") ? type : undefined;
}
