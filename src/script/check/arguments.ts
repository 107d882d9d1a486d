// Checks the arguments of a call, and matches them to parameters by position or by name.
import type { Hint } from "../../diagnostics/diagnostic.js";
import { count, either, quote } from "../../diagnostics/phrases.js";
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import type { Type } from "../../runtime/format/bytecode/types.js";
import type { DeclaredParameter } from "../declarations.js";
import { suggestName } from "../fixes.js";
import type { Argument, Call } from "../syntax/tree.js";
import type { FunctionContext } from "./context.js";
import { convert, mayHaveType, termOfLiteral, toText, typeInWords } from "./conversions.js";
import { ERROR_TERM, type Term, type TypedArgument } from "./typed-tree.js";

/** A checked argument, with its syntax for diagnostics. */
export interface CheckedArgument extends TypedArgument {
  readonly node: Argument;
}

/**
 * Checks the arguments' values, and reports any that is repeated or out of order. `signatures` holds the parameters of
 * each function that the call may reach.
 */
export function checkArguments(
  context: FunctionContext,
  call: Call,
  signatures: readonly (readonly TypedName[])[],
): CheckedArgument[] {
  const names = new Set<string>();
  return call.arguments.flatMap((node, i) => {
    const name = node.name?.text ?? "";
    if (node.name) context.script.listener?.onName(node.name, { kind: "argument", call });
    const types = new Set(signatures.flatMap((parameters) => parameterFor(parameters, name, i)?.type ?? []));
    const value = context.checkValue(node.value, types.size === 1 ? [...types][0] : undefined);
    const isRepeated =
      names.has(name) ||
      signatures.some((parameters) => parameters.slice(0, firstNamed(call)).some((each) => each.name === name));
    if (!name && names.size > 0)
      context.script.error("bad-argument", node, "an argument with no name must come before those with names");
    else if (isRepeated) context.script.error("bad-argument", node, `${quote(name)} is given twice`);
    else {
      if (name) names.add(name);
      const variable = name && node.value.kind === "name" ? context.variable(node.value.text) : undefined;
      if (variable) variable.isAssigned = true;
      return { name, node, value, variable };
    }
    return [];
  });
}

function firstNamed(call: Call): number {
  const index = call.arguments.findIndex(({ name }) => name);
  return index < 0 ? call.arguments.length : index;
}

function parameterFor<T extends TypedName>(parameters: readonly T[], name: string, index: number): T | undefined {
  return name ? parameters.find((parameter) => parameter.name === name) : parameters[index];
}

/** Matches the arguments to a known callee: gives each its parameter's name, and converts it to that type. */
export function bindArguments(
  context: FunctionContext,
  call: Call,
  given: readonly CheckedArgument[],
  parameters: readonly TypedName[],
): CheckedArgument[] {
  return given.flatMap((each, i) => {
    const parameter = parameterFor(parameters, each.name, i);
    if (!parameter) return reportUnmatched(context, call, each, i, [parameters]);
    const { name, type } = parameter;
    const value =
      type === "String"
        ? toText(each.value)
        : convert(context.script, each.value, type, each.node.value, `${call.name.text}'s ${name}`);
    return { ...each, name, value, variable: each.value.type === type ? each.variable : undefined };
  });
}

/** Adds an argument for each parameter that the call leaves out: its default, or else the unset value. */
export function withDefaults(
  passed: readonly TypedArgument[],
  parameters: readonly DeclaredParameter[],
): TypedArgument[] {
  const missing = parameters.filter(({ name }) => !passed.some((each) => each.name === name));
  return [
    ...passed,
    ...missing.map(({ name, type, default: literal }) => ({ name, value: termOfLiteral(literal, type) })),
  ];
}

/**
 * Reports each argument that fits none of the functions which the VM may choose. The diagnostic is an error if
 * `isStrict`, and otherwise a warning, as for a call through an entity.
 */
export function checkAgainstCandidates(
  context: FunctionContext,
  call: Call,
  given: readonly CheckedArgument[],
  signatures: readonly (readonly TypedName[])[],
  isStrict: boolean,
): void {
  const { script } = context;
  for (const [i, each] of given.entries()) {
    const types = [...new Set(signatures.flatMap((parameters) => parameterFor(parameters, each.name, i)?.type ?? []))];
    const fits = (type: Type) => type === "String" || mayHaveType(each.value.type, type);
    const what = `${call.name.text}'s ${each.name || "argument"}`;
    const mismatch = () => `${what} must be ${either(types.map(typeInWords))}, not ${typeInWords(each.value.type)}`;
    if (types.some(fits)) continue;
    if (types.length > 0 && isStrict) script.error("wrong-type", each.node.value, mismatch());
    else if (types.length > 0) script.warn("wrong-type", each.node.value, mismatch());
    else if (isStrict) reportUnmatched(context, call, each, i, signatures);
    else if (!script.ask("isSkippedName", call.name.text))
      script.warn(
        "bad-argument",
        each.node,
        `no ${call.name.text} takes this argument, so it is ignored`,
        hintForParameter(each.name, signatures),
      );
  }
}

function hintForParameter(name: string, signatures: readonly (readonly TypedName[])[]): Hint {
  const names = [...new Set(signatures.flatMap((parameters) => parameters.map((each) => each.name)))];
  return suggestName(name, names) ?? (names.length > 0 ? `it takes ${either(names, "and")}` : undefined);
}

function reportUnmatched(
  context: FunctionContext,
  call: Call,
  { name, node }: CheckedArgument,
  index: number,
  signatures: readonly (readonly TypedName[])[],
): [] {
  const maxCount = Math.max(...signatures.map(({ length }) => length));
  const { script } = context;
  if (node.name)
    script.error(
      "bad-argument",
      node.name,
      `${call.name.text} has no parameter ${quote(name)}`,
      hintForParameter(name, signatures),
    );
  else if (index === maxCount)
    script.error(
      "bad-argument",
      node,
      `${call.name.text} takes ${maxCount === 0 ? "no arguments" : count(maxCount, "argument")}`,
    );
  return [];
}

/** Checks the arguments of a call whose callee is unknown, since they may have errors of their own. */
export function checkUnresolvedCall(context: FunctionContext, call: Call): Term {
  checkArguments(context, call, []);
  return ERROR_TERM;
}

/** Records a key that is a literal, so that the build checks it and `bake refs` finds it. */
export function recordKey({ script }: FunctionContext, type: string, { node: { value } }: CheckedArgument): void {
  if (value.kind !== "literal" || value.value === null) return;
  script.keys.push({ type, key: String(value.value).normalize("NFC"), range: script.range(value) });
}
