// Checks a call of `Text`. Its message is written out, so that it can be sent to translators, and checked here against
// the named arguments.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { argumentsOf, checkMessage } from "../../runtime/format/language/check-message.js";
import type { MessageRange } from "../../runtime/format/language/parse-message.js";
import { suggestName } from "../fixes.js";
import { offsetInLiteral } from "../syntax/string-literals.js";
import type { Call } from "../syntax/tree.js";
import { type CheckedArgument, checkArguments } from "./arguments.js";
import type { FunctionContext } from "./context.js";
import { convert, hasErrorType, toText } from "./conversions.js";
import { constant, ERROR_TERM, type Term } from "./typed-tree.js";

const EXAMPLE = 'as in Text("Hello, {name}!", name: hero)';

/** Returns the message of a call of `Text`, or undefined unless the first argument is a string literal. */
export function messageOf({ arguments: [first] }: Call): string | undefined {
  const value = first && !first.name && first.value.kind === "literal" ? first.value.value : undefined;
  return typeof value === "string" ? value : undefined;
}

export function callText(context: FunctionContext, call: Call): Term {
  const { script } = context;
  const [, ...given] = checkArguments(context, call, []);
  const literal = call.arguments[0]?.value ?? call;
  const message = messageOf(call);
  if (message === undefined)
    return script.error("bad-argument", literal, "Text must begin with a message that is written out", EXAMPLE);
  const written = script.file.source.text.slice(literal.start, literal.end);
  const rangeOf = ({ start, end }: MessageRange) => ({
    start: literal.start + offsetInLiteral(written, start),
    end: literal.start + offsetInLiteral(written, end),
  });
  if (message.trim() !== "") script.texts.push({ message, isIcu: true, range: script.range(literal) });
  const { parts, problem } = checkMessage(message);
  if (problem) return script.error("syntax", rangeOf(problem), problem.message);

  const uses = argumentsOf(parts);
  const missing = [...uses.keys()].filter((name) => !given.some((each) => each.name === name));
  const valueOfArgument = ({ name, node, value }: CheckedArgument): Term => {
    const use = uses.get(name);
    if (!node.name) return script.error("bad-argument", node, "this argument needs a name", EXAMPLE);
    if (!use)
      return script.error(
        "bad-argument",
        node.name,
        `the message has no argument ${quote(name)}`,
        suggestName(name, missing),
      );
    return use.needsNumber ? convert(script, value, "Number", node.value, `Text's ${name}`) : toText(value);
  };
  const passed = given.map((each) => ({ name: each.name, value: valueOfArgument(each) }));
  // A misspelt argument is also a missing one, and one error is enough for it.
  if (hasErrorType(...passed.map(({ value }) => value))) return ERROR_TERM;
  for (const name of missing) {
    const hint = /^\d/.test(name) ? "a name cannot begin with a digit" : `add ${name}: and its value`;
    script.error("bad-argument", rangeOf(uses.get(name) as MessageRange), `no value is given for ${quote(name)}`, hint);
  }
  if (missing.length > 0) return ERROR_TERM;
  const site = { op: Op.Message, name: "Text", result: "String", target: constant(message), passed, stop: "" };
  return { kind: "site", type: "String", ...site, hasEffects: passed.some(({ value }) => value.hasEffects) };
}
