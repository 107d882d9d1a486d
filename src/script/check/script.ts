// Checks a whole script or quest. All members are declared before any code is checked, so that a function can use what
// is declared below it.
import { note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Range } from "../../diagnostics/source-text.js";
import { WHEN_FUNCTION } from "../../runtime/format/bytecode/bytecode.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import { checksumOf } from "../../runtime/format/checksum.js";
import {
  type Declaration,
  type FunctionNode,
  HOOKS,
  type Lexeme,
  type ScriptMember,
  tokensIn,
} from "../syntax/tree.js";
import { checkBinding, checkHandler } from "./bindings.js";
import type { ScriptContext } from "./context.js";
import { typeInWords } from "./conversions.js";
import { checkCondition, contextFor } from "./expressions.js";
import { checkInitialValue, checkStatements, mayReachEnd } from "./statements.js";
import type { TypedFunction, TypedLevel, TypedParameter, TypedVariable } from "./typed-tree.js";
import { checkWaits } from "./waits.js";

/** Checks the script, and leaves its typed tree in `script.top` and `script.states`. */
export function checkScript(script: ScriptContext): void {
  if (script.quest) script.listener?.onName(script.quest.name, { kind: "quest" }, script.quest);
  for (const check of declare(script, (script.quest ?? script.file).members, undefined)) check();
  checkWaits(script);
  checkWhenUsesNoEntity(script);
}

/** Reports a `When` that uses the quest's entity, directly or through calls, since the quest has not started yet. */
function checkWhenUsesNoEntity(script: ScriptContext): void {
  const when = script.top.functions.get(WHEN_FUNCTION);
  // Each function that the When reaches is mapped to the call in the When that leads to it.
  const reached = new Map<TypedFunction, Lexeme | undefined>(when ? [[when, undefined]] : []);
  for (const [fn, call] of reached) {
    const use = script.usesOfEntity.get(fn);
    const inner = use && call && note(script.range(use), `${fn.name} uses it here`);
    if (use)
      script.error(
        "misplaced",
        call ?? use,
        `When cannot use ${quote(use.text)}, since the quest has not started`,
        inner,
      );
    for (const { name, callees } of script.waitPoints.get(fn) ?? [])
      for (const callee of callees) if (!reached.has(callee) && !callee.state) reached.set(callee, call ?? name);
  }
}

/** Declares the members, and returns the checks of their code, which must run after everything is declared. */
function declare(
  script: ScriptContext,
  members: readonly ScriptMember[],
  state: TypedLevel | undefined,
): (() => void)[] {
  const level = state ?? script.top;
  const add = <T>(names: Map<string, T>, name: Lexeme, value: T) => {
    if (names.has(name.text)) script.error("duplicate-name", name, `${quote(name.text)} is declared twice`);
    else names.set(name.text, value);
  };
  const uninitialised = new Set<TypedVariable>();
  return members.flatMap((node) => {
    switch (node.kind) {
      case "state": {
        const inner: TypedLevel = { name: node.name.text, variables: new Map(), functions: new Map() };
        add(script.states, node.name, inner);
        script.listener?.onName(node.name, { kind: "state", state: inner }, node);
        return declare(script, node.members, inner);
      }
      case "variable": {
        const variable: TypedVariable = {
          name: node.name.text,
          type: script.resolveType(node.type),
          storage: state ? "state" : "entity",
        };
        add(level.variables, node.name, variable);
        script.listener?.onName(node.name, { kind: "variable", variable }, node);
        uninitialised.add(variable);
        return () => {
          if (node.value)
            Object.assign(variable, { initialiser: checkInitialiser(script, node, variable, state, uninitialised) });
          uninitialised.delete(variable);
        };
      }
      case "function": {
        const fn = declareFunction(script, node, state);
        add(level.functions, node.name, fn);
        script.listener?.onName(node.name, { kind: "function", candidates: [fn] }, node);
        return () => checkFunction(script, node, fn);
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
        const fn = { ...emptyFunction(script, WHEN_FUNCTION, node, undefined), result: "Bool" };
        if (!script.top.functions.has(WHEN_FUNCTION)) script.top.functions.set(WHEN_FUNCTION, fn);
        return () => {
          fn.body = [{ kind: "return", value: checkCondition(contextFor(script, fn), node.condition), line: fn.line }];
        };
      }
      default:
        return () => checkBinding(script, node);
    }
  });
}

export function emptyFunction(
  script: ScriptContext,
  name: string,
  node: Range,
  state: TypedLevel | undefined,
): TypedFunction {
  // The hash leaves out separators and the style of line ends, since changing those does not change the function.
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

/** Returns a function that sets the variable. Its name starts with "=", which no name in a script can. */
function checkInitialiser(
  script: ScriptContext,
  node: Declaration,
  variable: TypedVariable,
  state: TypedLevel | undefined,
  uninitialised: ReadonlySet<TypedVariable>,
): TypedFunction {
  const fn = emptyFunction(script, `=${variable.name}`, node, state);
  fn.body = [
    { kind: "set", variable, value: checkInitialValue(contextFor(script, fn, uninitialised), node, variable.type) },
  ];
  return fn;
}

function declareFunction(script: ScriptContext, node: FunctionNode, state: TypedLevel | undefined): TypedFunction {
  const { name, result } = node;
  if (HOOKS.includes(name.text)) {
    const extra = node.parameters[0] ?? result;
    if (!state) script.error("misplaced", name, `${name.text} must be inside a State`);
    if (extra) script.error("misplaced", extra, `${name.text} takes no parameters, and gives no result`);
  }
  const parameters = node.parameters.map(
    ({ name, type, value }): TypedParameter => ({
      variable: { name: name.text, type: script.resolveType(type), storage: "frame" },
      hasDefault: !!value,
    }),
  );
  const fn = {
    ...emptyFunction(script, name.text, node, state),
    result: result ? script.resolveType(result) : NOTHING,
    parameters,
  };
  checkHandler(script, node, fn);
  return fn;
}

function checkFunction(script: ScriptContext, node: FunctionNode, fn: TypedFunction): void {
  const context = contextFor(script, fn);
  for (const [i, parameter] of fn.parameters.entries()) {
    const written = node.parameters[i] as Declaration;
    if (written.value) parameter.default = checkInitialValue(context, written, parameter.variable.type);
    context.declare(written, parameter.variable);
  }
  fn.body = context.inBlock(() => checkStatements(context, node.body));
  if (fn.result !== NOTHING && mayReachEnd(node.body))
    script.error(
      "missing-return",
      node.name,
      `${fn.name} can reach its end without returning ${typeInWords(fn.result)}`,
    );
}
