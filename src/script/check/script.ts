// Checks a whole script: first what it declares, so that order does not matter, and then the code.
import { note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Range } from "../../diagnostics/source-text.js";
import { WHEN } from "../../runtime/format/bytecode/bytecode.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import { checksumOf } from "../../runtime/format/checksum.js";
import { type Declaration, type FunctionNode, HOOKS, type ScriptMember, tokensIn, type Word } from "../syntax/tree.js";
import { checkBinding, checkHandler } from "./bindings.js";
import type { FileContext } from "./context.js";
import { named } from "./conversions.js";
import { checkCondition, contextFor } from "./expressions.js";
import { checkInitial, checkStatements, mayReachEnd } from "./statements.js";
import type { TypedFunction, TypedLevel, TypedVariable } from "./typed.js";
import { checkWaits } from "./waits.js";

/** It fills in the context's levels. */
export function checkScript(script: FileContext): void {
  for (const check of declare(script, (script.quest ?? script.file).members, undefined)) check();
  checkWaits(script);
  checkWhenIsApart(script);
}

/** A quest has not started while its When is tested, so there is no entity yet. */
function checkWhenIsApart(script: FileContext): void {
  const when = script.top.functions.get(WHEN);
  const reached = new Map<TypedFunction, Word | undefined>(when ? [[when, undefined]] : []);
  for (const [own, call] of reached) {
    const use = script.usesOfSelf.get(own);
    const inner = use && call && note(script.range(use), `${own.name} uses it here`);
    if (use)
      script.error(
        "misplaced",
        call ?? use,
        `When cannot use ${quote(use.text)}, since the quest has not started`,
        inner,
      );
    for (const { at, callees } of script.pauses.get(own) ?? [])
      for (const callee of callees) if (!reached.has(callee) && !callee.state) reached.set(callee, call ?? at);
  }
}

/** Returns the work that is left for when all is declared. */
function declare(script: FileContext, members: readonly ScriptMember[], state: TypedLevel | undefined): (() => void)[] {
  const level = state ?? script.top;
  const add = <T>(names: Map<string, T>, name: Word, value: T) => {
    if (names.has(name.text)) script.error("duplicate-name", name, `${quote(name.text)} is declared twice`);
    else names.set(name.text, value);
  };
  const later = new Set<TypedVariable>();
  return members.flatMap((node) => {
    switch (node.kind) {
      case "state": {
        const inner: TypedLevel = { name: node.name.text, variables: new Map(), functions: new Map() };
        add(script.states, node.name, inner);
        return declare(script, node.members, inner);
      }
      case "variable": {
        const variable: TypedVariable = {
          name: node.name.text,
          type: script.type(node.type),
          home: state ? "state" : "entity",
        };
        add(level.variables, node.name, variable);
        later.add(variable);
        return () => {
          if (node.value)
            Object.assign(variable, { initialiser: checkInitialiser(script, node, variable, state, later) });
          later.delete(variable);
        };
      }
      case "function": {
        const own = declareFunction(script, node, state);
        add(level.functions, node.name, own);
        return () => checkFunction(script, node, own);
      }
      case "quest":
        return [];
      case "when": {
        if (node !== script.quest?.members[0])
          script.error(
            "misplaced",
            node.name,
            "When must come first in its quest, and once",
            "join conditions with &&",
          );
        const own = { ...emptyFunction(script, WHEN, node, undefined), result: "Bool" };
        if (!script.top.functions.has(WHEN)) script.top.functions.set(WHEN, own);
        return () => {
          own.body = [
            { kind: "return", value: checkCondition(contextFor(script, own), node.condition), line: own.line },
          ];
        };
      }
      default:
        return () => checkBinding(script, node);
    }
  });
}

function emptyFunction(script: FileContext, name: string, node: Range, state: TypedLevel | undefined): TypedFunction {
  // Separators are optional, so they are no change.
  const words = tokensIn(script.file, node).flatMap(({ text }) =>
    text === ";" || text === "," ? [] : text.replace(/\r\n?/g, "\n"),
  );
  return {
    name,
    state,
    result: NOTHING,
    parameters: [],
    hash: checksumOf(words),
    line: script.line(node),
    body: [],
    mayWait: false,
  };
}

function checkInitialiser(
  script: FileContext,
  node: Declaration,
  variable: TypedVariable,
  state: TypedLevel | undefined,
  later: ReadonlySet<TypedVariable>,
): TypedFunction {
  const own = emptyFunction(script, `=${variable.name}`, node, state);
  own.body = [{ kind: "set", variable, value: checkInitial(contextFor(script, own, later), node, variable.type) }];
  return own;
}

function declareFunction(script: FileContext, node: FunctionNode, state: TypedLevel | undefined): TypedFunction {
  const { name, result } = node;
  if (HOOKS.includes(name.text)) {
    const extra = node.parameters[0] ?? result;
    if (!state) script.error("misplaced", name, `${name.text} must be inside a State`);
    if (extra) script.error("misplaced", extra, `${name.text} takes no parameters, and gives no result`);
  }
  const parameters = node.parameters.map(({ name, type, value }) => ({
    variable: { name: name.text, type: script.type(type), home: "frame" as const },
    hasDefault: !!value,
  }));
  const own = {
    ...emptyFunction(script, name.text, node, state),
    result: result ? script.type(result) : NOTHING,
    parameters,
  };
  checkHandler(script, node, own);
  return own;
}

function checkFunction(script: FileContext, node: FunctionNode, own: TypedFunction): void {
  const context = contextFor(script, own);
  for (const [i, parameter] of own.parameters.entries()) {
    const written = node.parameters[i] as Declaration;
    if (written.value) parameter.default = checkInitial(context, written, parameter.variable.type);
    context.declare(written.name, parameter.variable);
  }
  own.body = context.inBlock(() => checkStatements(context, node.body));
  if (own.result !== NOTHING && mayReachEnd(node.body))
    script.error("missing-return", node.name, `${own.name} can reach its end without returning ${named(own.result)}`);
}
