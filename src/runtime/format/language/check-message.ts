// Checks an ICU message at bake time. Beside what the parser refuses, it finds two slips that ICU accepts in silence:
// an apostrophe that swallows an argument, as in `l'{item}`, and a plural category that no language has.
import { type MessagePart, type MessageRange, MessageSyntaxError, parseMessage } from "./parse-message.js";
import { PLURAL_CATEGORIES } from "./rules.js";

export interface MessageProblem extends MessageRange {
  readonly message: string;
}

/** Returns every part of a message, with those inside branches, or else its first problem. */
export function checkMessage(message: string): { parts: MessagePart[]; problem: MessageProblem | undefined } {
  try {
    const parts = withNestedParts(parseMessage(message));
    let problem: MessageProblem | undefined;
    for (const part of parts) problem ??= slipIn(part, message);
    return { parts, problem };
  } catch (cause) {
    if (!(cause instanceof MessageSyntaxError)) throw cause;
    return { parts: [], problem: { ...cause.range, message: cause.message } };
  }
}

/** Returns each argument among the parts that `checkMessage` gave, by name, with the range of its first use. */
export function argumentsOf(parts: readonly MessagePart[]): Map<string, MessageRange & { needsNumber: boolean }> {
  const found = new Map<string, MessageRange & { needsNumber: boolean }>();
  for (const { name, kind, start, end } of parts.filter((part) => "name" in part)) {
    const use = found.get(name) ?? { start, end, needsNumber: false };
    use.needsNumber ||= kind !== "argument" && kind !== "select";
    found.set(name, use);
  }
  return found;
}

function withNestedParts(parts: readonly MessagePart[], found: MessagePart[] = []): MessagePart[] {
  for (const part of parts) {
    found.push(part);
    if ("branches" in part) for (const branch of part.branches.values()) withNestedParts(branch.parts, found);
  }
  return found;
}

function slipIn(part: MessagePart, message: string): MessageProblem | undefined {
  if (part.kind === "quoted") {
    const { start, text, isClosed } = part;
    // Signs alone, as in `a'{'b`, are quoted on purpose.
    const isElision = /\p{L}/u.test(message.charAt(start - 1)) && /[^{}<>#]/.test(text);
    if (isClosed && !isElision) return undefined;
    const advice = "write '' or ’ for an apostrophe";
    return {
      start,
      end: start + 1,
      message: `an apostrophe before ${text[0]} makes plain text of what follows; ${advice}`,
    };
  }
  if (part.kind !== "plural" && part.kind !== "selectordinal") return undefined;
  for (const [selector, { start, end }] of part.branches)
    if (selector[0] !== "=" && !PLURAL_CATEGORIES.some((category) => category === selector))
      return { start, end, message: `"${selector}" is no plural category; there are ${PLURAL_CATEGORIES.join(", ")}` };
  return undefined;
}
