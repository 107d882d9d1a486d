// Resolves a bare name to a variable or a built-in value, and explains why a name cannot be seen.
import { quote } from "../../diagnostics/phrases.js";
import type { Word } from "../syntax/tree.js";
import { BUILT_IN_VALUES } from "./built-ins.js";
import type { Context } from "./context.js";
import { read, type Term } from "./typed.js";

export function variableNamed(context: Context, name: Word): Term {
  const { script, scopes } = context;
  const { text } = name;
  const variable = context.variable(text);
  const isOfSelf = variable ? variable.home !== "frame" : text === "parentEntity";
  if (isOfSelf && !script.usesOfSelf.has(context.own)) script.usesOfSelf.set(context.own, name);
  if (variable) return read(variable);
  if (scopes.some((scope) => scope.has(text)))
    return script.error(
      "unknown-name",
      name,
      `${quote(text)} has no value yet`,
      "declare it above the variable that uses it",
    );
  const builtIn = BUILT_IN_VALUES.get(text);
  if (builtIn) return builtIn.value;
  const state = [...script.states.values()].find(({ variables }) => variables.has(text));
  const isProperty = script.symbols.binding(text)?.kind === "property";
  const hint = isProperty
    ? { note: `it is a native property: write parentEntity.${text}`, range: name, text: `parentEntity.${text}` }
    : ((state && `that of the state ${state.name} cannot be seen from here`) ?? script.hintOfOutside(text));
  return script.unknown(
    name,
    `there is no variable ${quote(text)}`,
    [...scopes, BUILT_IN_VALUES].flatMap((scope) => [...scope.keys()]),
    hint,
  );
}
