// Decides which function a call means. A bare name is looked up among the script's own functions, then the natives,
// then the types of content, then the built-ins. A call after a dot is a function of a list or of an entity.
// `meaningOf` in the quests folder must keep to the same order.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, contentType, itemTypeOf, listOf } from "../../runtime/format/bytecode/types.js";
import { BUILT_IN_TYPES } from "../declarations.js";
import type { ScriptHint } from "../fixes.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bindArguments, checkArguments, checkUnresolvedCall, recordKey } from "./arguments.js";
import { checkAssignable } from "./assignments.js";
import { callBuiltIn } from "./built-in-calls.js";
import { BUILT_INS } from "./built-ins.js";
import type { FunctionContext } from "./context.js";
import { convert, hasErrorType, typeInWords } from "./conversions.js";
import { callOnList, LIST_FUNCTIONS } from "./lists.js";
import { callNative, dispatch, send } from "./named-calls.js";
import {
  constant,
  operation,
  parametersOf,
  sequence,
  type Term,
  type TypedFunction,
  type TypedStatement,
} from "./typed-tree.js";

export function checkCall(context: FunctionContext, call: Call, isUsed: boolean): Term {
  if (call.target) return callOnTarget(context, call, call.target, isUsed);
  const { script, fn } = context;
  const { text } = call.name;
  if (BUILT_IN_TYPES.includes(text) && !BUILT_INS.has(text)) {
    checkUnresolvedCall(context, call);
    return script.error(
      "wrong-type",
      call.name,
      `nothing converts to ${typeInWords(text)}`,
      text === "String" ? hintToJoin(call) : undefined,
    );
  }
  // A state's function overrides the top-level one, so with several candidates the VM chooses by the current state.
  const stateFunctions = [...script.states.values()].flatMap(({ functions }) => functions.get(text) ?? []);
  const nearest = fn.state?.functions.get(text) ?? script.top.functions.get(text);
  const candidates = [...new Set([nearest ?? [], stateFunctions].flat())];
  if (nearest && candidates.length === 1) return callDirectly(context, call, nearest);
  if (nearest || (!fn.state && candidates.length > 0)) return dispatch(context, call, candidates, isUsed);

  const binding = script.ask("binding", text);
  if (binding?.kind === "native") return callNative(context, call, binding, undefined);
  if (!BUILT_IN_TYPES.includes(text) && script.ask("isType", text)) return lookUpAsset(context, call);
  // Scripts from before `Text` was a built-in may call another state's function of that name.
  if (BUILT_INS.has(text) && !(text === "Text" && candidates.length > 0)) return callBuiltIn(context, call);
  // Only other states have the function. That is a warning, since the call does nothing in a state that lacks it.
  if (candidates.length > 0) {
    const message = `${text} is a function of ${candidates[0]?.state?.name}, so it does nothing in ${fn.state?.name}`;
    script.warn("unknown-name", call.name, message, "move it to the top level");
    return dispatch(context, call, candidates, isUsed);
  }
  const { bindingNames, content, functions } = script.symbols;
  const ownNames = [script.top, ...script.states.values()].map((level) => level.functions);
  const hint =
    binding?.kind === "event" || functions.has(text)
      ? `to send it, write entity.${text}() or Broadcast(${text}())`
      : undefined;
  script.unknownName(
    call.name,
    `there is no function ${quote(text)}`,
    [...ownNames, bindingNames.native, content.names, BUILT_INS],
    script.hintIfOutsideQuest(text) ?? hint,
    true,
  );
  return checkUnresolvedCall(context, call);
}

/** The fix turns `String(value)` into `"" + (value)`. The brackets stay, since the value may have operators. */
function hintToJoin({ name, arguments: args }: Call): ScriptHint {
  const note = 'to make a text, write "" + value';
  return args.length === 1 && !args[0]?.name ? { note, range: name, text: '"" + ' } : note;
}

function callDirectly(context: FunctionContext, call: Call, callee: TypedFunction): Term {
  context.script.listener?.onName(call.name, { kind: "function", candidates: [callee] });
  const parameters = parametersOf(callee);
  const passed = bindArguments(context, call, checkArguments(context, call, [parameters]), parameters);
  context.addWaitPoint(call.name, [callee]);
  return { kind: "call", type: callee.result, callee, passed, stop: context.nextStopName(call.name), hasEffects: true };
}

/** Checks the lookup of an asset by its key, as in `Weapon("axe")`. */
function lookUpAsset(context: FunctionContext, call: Call): Term {
  context.script.listener?.onName(call.name, { kind: "asset" });
  const parameters = [{ name: "key", type: "String" }];
  const [given] = checkArguments(context, call, [parameters]);
  const [key] = given ? bindArguments(context, call, [given], parameters) : [];
  if (call.arguments.length !== 1) return context.script.error("bad-argument", call, `${call.name.text} takes one key`);
  if (key) recordKey(context, call.name.text, key);
  const type = contentType(call.name.text);
  return operation(Op.Asset, type, [key?.value ?? constant("")], type);
}

/**
 * Checks `target.F()`. On a value of type `Any`, a name such as `Add` means the list's function, unless some script has
 * a function of that name.
 */
function callOnTarget(context: FunctionContext, call: Call, node: Expression, isUsed: boolean): Term {
  const { script } = context;
  const { text } = call.name;
  const steps: TypedStatement[] = [];
  const assignable = LIST_FUNCTIONS.get(text)?.changes ? checkAssignable(context, node, steps) : undefined;
  const target = assignable?.value ?? context.checkValue(node);
  if (hasErrorType(target)) return checkUnresolvedCall(context, call);
  if (
    LIST_FUNCTIONS.has(text) &&
    (itemTypeOf(target.type) || (target.type === ANY && script.ask("function", text).length === 0))
  ) {
    const list =
      target.type === ANY ? operation(Op.Share, listOf(ANY), [convert(script, target, listOf(ANY), node, "")]) : target;
    return callOnList(context, call, list, assignable, steps);
  }
  if (target.type === "Entity" || target.type === ANY)
    return sequence(steps, send(context, call, convert(script, target, "Entity", node, ""), isUsed));
  script.unknownName(
    call.name,
    `${typeInWords(target.type)} has no function ${quote(text)}`,
    itemTypeOf(target.type) ? [LIST_FUNCTIONS] : [],
  );
  return checkUnresolvedCall(context, call);
}
