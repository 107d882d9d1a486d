// Resolves a bare name to a variable or a built-in value, and explains why a name cannot be seen.
import { quote } from "../../diagnostics/phrases.js";
import type { Lexeme } from "../syntax/tree.js";
import { BUILT_IN_VALUES } from "./built-ins.js";
import type { FunctionContext } from "./context.js";
import { readVariable, type Term } from "./typed-tree.js";

export function checkVariable(context: FunctionContext, name: Lexeme): Term {
  const { script, scopes } = context;
  const { text } = name;
  const variable = context.variable(text);
  const usesEntity = variable ? variable.storage !== "frame" : text === "parentEntity";
  if (usesEntity && !script.usesOfEntity.has(context.fn)) script.usesOfEntity.set(context.fn, name);
  if (variable) {
    script.listener?.onName(name, { kind: "variable", variable });
    return readVariable(variable);
  }
  if (scopes.some((scope) => scope.has(text)))
    return script.error(
      "unknown-name",
      name,
      `${quote(text)} has no value yet`,
      "declare it above the variable that uses it",
    );
  const builtIn = BUILT_IN_VALUES.get(text);
  if (builtIn) {
    script.listener?.onName(name, { kind: "builtIn" });
    return builtIn.value;
  }
  const state = [...script.states.values()].find(({ variables }) => variables.has(text));
  const isProperty = script.symbols.binding(text)?.kind === "property";
  const hint = isProperty
    ? { note: `it is a native property: write parentEntity.${text}`, range: name, text: `parentEntity.${text}` }
    : ((state && `that of the state ${state.name} cannot be seen from here`) ?? script.hintIfOutsideQuest(text));
  return script.unknownName(name, `there is no variable ${quote(text)}`, [...scopes, BUILT_IN_VALUES], hint);
}
