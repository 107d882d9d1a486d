// Checks a call of `Text`. Its message is written out, so that it can be sent to translators, and checked here against
// the named arguments.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { checkMessage } from "../../runtime/format/language/check-message.js";
import type { MessageRange } from "../../runtime/format/language/parse-message.js";
import { suggestName } from "../fixes.js";
import { offsetInLiteral } from "../syntax/string-literals.js";
import type { Call } from "../syntax/tree.js";
import { checkArguments } from "./arguments.js";
import type { FunctionContext } from "./context.js";
import { convert, hasErrorType, toText } from "./conversions.js";
import { constant, ERROR_TERM, type Term, type TypedArgument } from "./typed-tree.js";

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

  const uses = parts.filter((part) => "name" in part);
  const missing = uses.filter(
    ({ name }, i) => !given.some((each) => each.name === name) && uses.findIndex((use) => use.name === name) === i,
  );
  const passed = given.map(({ name, node, value }): TypedArgument => {
    const kinds = uses.filter((use) => use.name === name).map(({ kind }) => kind);
    if (!node.name) return { name, value: script.error("bad-argument", node, "this argument needs a name", EXAMPLE) };
    if (kinds.length === 0) {
      const missingNames = missing.map((use) => use.name);
      const problem = `the message has no argument ${quote(name)}`;
      return { name, value: script.error("bad-argument", node.name, problem, suggestName(name, missingNames)) };
    }
    // A Number stays one even for `{n}`, since a translation may need a plural where the source needs none.
    const isNumber = value.type === "Number" || kinds.some((kind) => kind !== "argument" && kind !== "select");
    return { name, value: isNumber ? convert(script, value, "Number", node.value, `Text's ${name}`) : toText(value) };
  });
  // A misspelt argument is also a missing one, and one error is enough for it.
  if (hasErrorType(...passed.map(({ value }) => value))) return ERROR_TERM;
  for (const use of missing) {
    const hint = /^\d/.test(use.name) ? "a name cannot begin with a digit" : `add ${use.name}: and its value`;
    script.error("bad-argument", rangeOf(use), `no value is given for ${quote(use.name)}`, hint);
  }
  if (missing.length > 0) return ERROR_TERM;
  const site = { op: Op.Message, name: "Text", result: "String", target: constant(message), passed, stop: "" };
  return { kind: "site", type: "String", ...site, hasEffects: passed.some(({ value }) => value.hasEffects) };
}
