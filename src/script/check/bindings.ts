// Checks the declarations of natives and events, and the parameters of the functions that handle events.
import { quote } from "../../diagnostics/phrases.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import { bindingOf, literalOf } from "../declarations.js";
import { suggestName } from "../fixes.js";
import type { EventNode, FunctionNode, NativeFunction, NativeProperty } from "../syntax/tree.js";
import type { ScriptContext } from "./context.js";
import { hasErrorType, termOfLiteral, typeInWords } from "./conversions.js";
import { contextFor } from "./expressions.js";
import { checkInitialValue } from "./statements.js";
import type { TypedFunction } from "./typed-tree.js";

export function checkBinding(script: ScriptContext, node: NativeFunction | NativeProperty | EventNode): void {
  const { name } = node;
  script.listener?.onName(name, { kind: node.kind === "event" ? "event" : "native" }, node);
  const first = script.ask("binding", name.text);
  if (JSON.stringify(first) !== JSON.stringify(bindingOf(node))) {
    const other = { message: "the other is here", ...script.symbols.bindings.get(name.text)?.position };
    script.error("duplicate-name", name, `${quote(name.text)} is declared twice, and differently`, other);
  }
  if (node.kind === "property") {
    script.resolveType(node.type);
    return;
  }
  if (node.result) script.resolveType(node.result);
  // A binding has no body, but checking its defaults takes the context of a function.
  const context = contextFor(script, {
    name: name.text,
    state: undefined,
    result: NOTHING,
    parameters: [],
    hash: 0,
    line: 0,
    body: [],
    mayWait: false,
  });
  for (const parameter of node.parameters) {
    const type = script.resolveType(parameter.type);
    context.declare(parameter, { name: parameter.name.text, type, storage: "frame" });
    if (parameter.value && literalOf(parameter.value) === undefined)
      script.error(
        "bad-argument",
        parameter.value,
        "the default of a native or an event must be written out",
        'as in 1, "text", Vec2(0, 1) or [1, 2]',
      );
    else checkInitialValue(context, parameter, type);
  }
  const until = node.kind === "native" && node.until;
  if (!until) return;
  if (script.ask("binding", until.text)?.kind === "native") script.listener?.onName(until, { kind: "native" });
  else
    script.unknownName(
      until,
      `there is no native function ${quote(until.text)}`,
      [script.symbols.bindings],
      undefined,
      true,
    );
}

/**
 * Checks a function's parameters against the event of its name, if there is one. A parameter with no default of its own
 * gets the event's default.
 */
export function checkHandler(script: ScriptContext, node: FunctionNode, fn: TypedFunction): void {
  const event = script.ask("binding", fn.name);
  if (event?.kind !== "event") return;
  const eventNote = () => ({
    message: "the event is declared here",
    ...script.symbols.bindings.get(fn.name)?.position,
  });
  for (const [i, parameter] of fn.parameters.entries()) {
    const { name, type } = parameter.variable;
    const written = node.parameters[i] as FunctionNode["parameters"][number];
    const eventParameter = event.parameters.find((each) => each.name === name);
    if (!eventParameter && !written.value) {
      const names = event.parameters.map((each) => each.name);
      const hint = suggestName(name, names) ?? "give it a default, or add it to the event";
      script.error(
        "bad-argument",
        written.name,
        `the event ${fn.name} has no parameter ${quote(name)}`,
        hint,
        eventNote(),
      );
    } else if (
      eventParameter &&
      eventParameter.type !== type &&
      !hasErrorType({ type }, { type: script.existingType(eventParameter.type) })
    ) {
      script.error(
        "wrong-type",
        written.type,
        `the event ${fn.name} gives ${name} as ${typeInWords(eventParameter.type)}, not ${typeInWords(type)}`,
        eventNote(),
      );
    } else if (eventParameter?.default !== undefined && !written.value) {
      parameter.hasDefault = true;
      parameter.default = termOfLiteral(eventParameter.default, type);
    }
  }
}
