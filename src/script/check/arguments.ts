// Matching a call's arguments to parameters.
import type { Hint } from "../../diagnostics/diagnostic.js";
import { count, either, quote } from "../../diagnostics/phrases.js";
import type { Typed } from "../../runtime/format/bytecode/bytecode.js";
import type { Type } from "../../runtime/format/bytecode/types.js";
import type { DeclaredParameter } from "../declarations.js";
import { suggestName } from "../fixes.js";
import type { Argument, Call } from "../syntax/tree.js";
import type { Context } from "./context.js";
import { convert, mayBe, named, termOfLiteral, toText } from "./conversions.js";
import { FAULTY, type Passed, type Term } from "./typed.js";

export interface Given extends Passed {
  readonly node: Argument;
}

/** Checks the values. `headings` are the lists of parameters that they may meet. */
export function checkArguments(context: Context, call: Call, headings: readonly (readonly Typed[])[]): Given[] {
  const names = new Set<string>();
  return call.arguments.flatMap((node, i) => {
    const name = node.name?.text ?? "";
    const types = new Set(headings.flatMap((parameters) => parameterFor(parameters, name, i)?.type ?? []));
    const value = context.checkValue(node.value, types.size === 1 ? [...types][0] : undefined);
    const isRepeated =
      names.has(name) ||
      headings.some((parameters) => parameters.slice(0, firstNamed(call)).some((each) => each.name === name));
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

function parameterFor<T extends Typed>(parameters: readonly T[], name: string, position: number): T | undefined {
  return name ? parameters.find((parameter) => parameter.name === name) : parameters[position];
}

/** For a callee that is known: each argument under its parameter's name, and with its type. */
export function bind(context: Context, call: Call, given: readonly Given[], parameters: readonly Typed[]): Given[] {
  return given.flatMap((each, i) => {
    const parameter = parameterFor(parameters, each.name, i);
    if (!parameter) return refuseUnknown(context, call, each, i, [parameters]);
    const { name, type } = parameter;
    const value =
      type === "String"
        ? toText(each.value)
        : convert(context.script, each.value, type, each.node.value, `${call.name.text}'s ${name}`);
    return { ...each, name, value, variable: each.value.type === type ? each.variable : undefined };
  });
}

/** With the defaults of a native or an event for what is missing. */
export function withDefaults(passed: readonly Passed[], parameters: readonly DeclaredParameter[]): Passed[] {
  const missing = parameters.filter(({ name }) => !passed.some((each) => each.name === name));
  return [
    ...passed,
    ...missing.map(({ name, type, default: literal }) => ({ name, value: termOfLiteral(literal, type) })),
  ];
}

/** For a callee that is chosen as the call happens: reports what fits none of them. Through an entity that is a warning. */
export function checkAgainst(
  context: Context,
  call: Call,
  given: readonly Given[],
  headings: readonly (readonly Typed[])[],
  isStrict: boolean,
): void {
  const { script } = context;
  for (const [i, each] of given.entries()) {
    const types = [...new Set(headings.flatMap((parameters) => parameterFor(parameters, each.name, i)?.type ?? []))];
    const fits = (type: Type) => type === "String" || mayBe(each.value.type, type);
    const what = `${call.name.text}'s ${each.name || "argument"}`;
    const misfit = () => `${what} must be ${either(types.map(named))}, not ${named(each.value.type)}`;
    if (types.some(fits)) continue;
    if (types.length > 0 && isStrict) script.error("wrong-type", each.node.value, misfit());
    else if (types.length > 0) script.warn("wrong-type", each.node.value, misfit());
    else if (isStrict) refuseUnknown(context, call, each, i, headings);
    else if (!script.ask("isDoubtful", call.name.text))
      script.warn(
        "bad-argument",
        each.node,
        `no ${call.name.text} takes this argument, so it is ignored`,
        nearestParameter(each.name, headings),
      );
  }
}

function nearestParameter(name: string, headings: readonly (readonly Typed[])[]): Hint {
  const names = [...new Set(headings.flatMap((parameters) => parameters.map((each) => each.name)))];
  return suggestName(name, names) ?? (names.length > 0 ? `it takes ${either(names, "and")}` : undefined);
}

function refuseUnknown(
  context: Context,
  call: Call,
  { name, node }: Given,
  position: number,
  headings: readonly (readonly Typed[])[],
): [] {
  const most = Math.max(...headings.map(({ length }) => length));
  const { script } = context;
  if (node.name)
    script.error(
      "bad-argument",
      node.name,
      `${call.name.text} has no parameter ${quote(name)}`,
      nearestParameter(name, headings),
    );
  else if (position === most)
    script.error(
      "bad-argument",
      node,
      `${call.name.text} takes ${most === 0 ? "no arguments" : count(most, "argument")}`,
    );
  return [];
}

/** For a call of nothing that is known, whose arguments may have errors of their own. */
export function checkInVain(context: Context, call: Call): Term {
  checkArguments(context, call, []);
  return FAULTY;
}

/** If the key is written out, it is checked, and found by `bake refs`. */
export function noteKey({ script }: Context, type: string, { node: { value } }: Given): void {
  if (value.kind !== "literal" || value.value === null) return;
  script.keys.push({ type, key: String(value.value).normalize("NFC"), range: script.range(value) });
}
