// Which function a call means: the script's own, a native, a type of content, a built-in, or another entity's.
import { quote } from "../../diagnostics/phrases.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, contentType, itemOf, listOf } from "../../runtime/format/bytecode/types.js";
import { BUILT_IN_TYPES } from "../declarations.js";
import type { ScriptHint } from "../fixes.js";
import type { Call, Expression } from "../syntax/tree.js";
import { bind, checkArguments, checkInVain, noteKey } from "./arguments.js";
import { checkPlace } from "./assignments.js";
import { callBuiltIn } from "./built-in-calls.js";
import { BUILT_INS } from "./built-ins.js";
import type { Context } from "./context.js";
import { convert, isFaulty, named } from "./conversions.js";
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
} from "./typed.js";

export function checkCall(context: Context, call: Call, isUsed: boolean): Term {
  if (call.target) return callOn(context, call, call.target, isUsed);
  const { script, own } = context;
  const { text } = call.name;
  if (BUILT_IN_TYPES.includes(text) && !BUILT_INS.has(text)) {
    checkInVain(context, call);
    return script.error(
      "wrong-type",
      call.name,
      `nothing converts to ${named(text)}`,
      text === "String" ? hintToJoin(call) : undefined,
    );
  }
  const ofStates = [...script.states.values()].flatMap(({ functions }) => functions.get(text) ?? []);
  const nearest = own.state?.functions.get(text) ?? script.top.functions.get(text);
  const candidates = [...new Set([nearest ?? [], ofStates].flat())];
  if (nearest && candidates.length === 1) return callDirectly(context, call, nearest);
  if (nearest || (!own.state && candidates.length > 0)) return dispatch(context, call, candidates, isUsed);

  const binding = script.ask("binding", text);
  if (binding?.kind === "native") return callNative(context, call, binding, undefined);
  if (!BUILT_IN_TYPES.includes(text) && script.ask("isType", text)) return asset(context, call);
  if (BUILT_INS.has(text)) return callBuiltIn(context, call);
  if (candidates.length > 0) {
    const message = `${text} is a function of ${candidates[0]?.state?.name}, so it does nothing in ${own.state?.name}`;
    script.warn("unknown-name", call.name, message, "move it to the top level");
    return dispatch(context, call, candidates, isUsed);
  }
  const { bindings, content, functions } = script.symbols;
  const natives = [...bindings].flatMap(([name, each]) => (each.binding.kind === "native" ? name : []));
  const known = [script.top, ...script.states.values()].flatMap((level) => [...level.functions.keys()]);
  const hint =
    binding?.kind === "event" || functions.has(text)
      ? `to send it, write entity.${text}() or Broadcast(${text}())`
      : undefined;
  script.unknown(
    call.name,
    `there is no function ${quote(text)}`,
    [...known, ...natives, ...content.names, ...BUILT_INS.keys()],
    script.hintOfOutside(text) ?? hint,
    true,
  );
  return checkInVain(context, call);
}

/** The fix turns `String(value)` into `"" + (value)`. The brackets stay, since the value may have operators. */
function hintToJoin({ name, arguments: args }: Call): ScriptHint {
  const note = 'to make a text, write "" + value';
  return args.length === 1 && !args[0]?.name ? { note, range: name, text: '"" + ' } : note;
}

function callDirectly(context: Context, call: Call, callee: TypedFunction): Term {
  const parameters = parametersOf(callee);
  const passed = bind(context, call, checkArguments(context, call, [parameters]), parameters);
  context.pause(call.name, [callee]);
  return { kind: "call", type: callee.result, callee, passed, stop: context.stopAt(call.name), hasEffects: true };
}

function asset(context: Context, call: Call): Term {
  const parameters = [{ name: "key", type: "String" }];
  const [given] = checkArguments(context, call, [parameters]);
  const [key] = given ? bind(context, call, [given], parameters) : [];
  if (call.arguments.length !== 1) return context.script.error("bad-argument", call, `${call.name.text} takes one key`);
  if (key) noteKey(context, call.name.text, key);
  const type = contentType(call.name.text);
  return operation(Op.Asset, type, [key?.value ?? constant("")], type);
}

function callOn(context: Context, call: Call, node: Expression, isUsed: boolean): Term {
  const { script } = context;
  const { text } = call.name;
  const steps: TypedStatement[] = [];
  const place = LIST_FUNCTIONS.get(text)?.changes ? checkPlace(context, node, steps) : undefined;
  const target = place?.value ?? context.checkValue(node);
  if (isFaulty(target)) return checkInVain(context, call);
  if (
    LIST_FUNCTIONS.has(text) &&
    (itemOf(target.type) || (target.type === ANY && script.ask("function", text).length === 0))
  ) {
    const list =
      target.type === ANY ? operation(Op.Share, listOf(ANY), [convert(script, target, listOf(ANY), node, "")]) : target;
    return callOnList(context, call, list, place, steps);
  }
  if (target.type === "Entity" || target.type === ANY)
    return sequence(steps, send(context, call, convert(script, target, "Entity", node, ""), isUsed));
  script.unknown(
    call.name,
    `${named(target.type)} has no function ${quote(text)}`,
    itemOf(target.type) ? LIST_FUNCTIONS.keys() : [],
  );
  return checkInVain(context, call);
}
