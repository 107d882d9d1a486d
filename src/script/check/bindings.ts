// Declarations of natives and events, and the functions that handle events.
import { quote } from "../../diagnostics/phrases.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import { bindingOf, literalOf } from "../declarations.js";
import { suggestName } from "../fixes.js";
import type { EventNode, FunctionNode, NativeFunction, NativeProperty } from "../syntax/tree.js";
import type { FileContext } from "./context.js";
import { isFaulty, named, termOfLiteral } from "./conversions.js";
import { contextFor } from "./expressions.js";
import { checkInitial } from "./statements.js";
import type { TypedFunction } from "./typed.js";

export function checkBinding(script: FileContext, node: NativeFunction | NativeProperty | EventNode): void {
  const { name } = node;
  const first = script.ask("binding", name.text);
  if (JSON.stringify(first) !== JSON.stringify(bindingOf(node))) {
    const other = { message: "the other is here", ...script.symbols.bindings.get(name.text)?.location };
    script.error("duplicate-name", name, `${quote(name.text)} is declared twice, and differently`, other);
  }
  if (node.kind === "property") {
    script.type(node.type);
    return;
  }
  if (node.result) script.type(node.result);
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
    const type = script.type(parameter.type);
    context.declare(parameter.name, { name: parameter.name.text, type, home: "frame" });
    if (parameter.value && literalOf(parameter.value) === undefined)
      script.error(
        "bad-argument",
        parameter.value,
        "the default of a native or an event must be written out",
        'as in 1, "text", Vec2(0, 1) or [1, 2]',
      );
    else checkInitial(context, parameter, type);
  }
  const until = node.kind === "native" && node.until;
  if (until && script.ask("binding", until.text)?.kind !== "native")
    script.unknown(
      until,
      `there is no native function ${quote(until.text)}`,
      script.symbols.bindings.keys(),
      undefined,
      true,
    );
}

/** A parameter with no default of its own takes the event's. */
export function checkHandler(script: FileContext, node: FunctionNode, own: TypedFunction): void {
  const event = script.ask("binding", own.name);
  if (event?.kind !== "event") return;
  const declared = () => ({
    message: "the event is declared here",
    ...script.symbols.bindings.get(own.name)?.location,
  });
  for (const [i, parameter] of own.parameters.entries()) {
    const { name, type } = parameter.variable;
    const at = node.parameters[i] as FunctionNode["parameters"][number];
    const sent = event.parameters.find((each) => each.name === name);
    if (!sent && !at.value) {
      const names = event.parameters.map((each) => each.name);
      const hint = suggestName(name, names) ?? "give it a default, or add it to the event";
      script.error("bad-argument", at.name, `the event ${own.name} has no parameter ${quote(name)}`, hint, declared());
    } else if (sent && sent.type !== type && !isFaulty({ type }, { type: script.known(sent.type) })) {
      script.error(
        "wrong-type",
        at.type,
        `the event ${own.name} gives ${name} as ${named(sent.type)}, not ${named(type)}`,
        declared(),
      );
    } else if (sent?.default !== undefined && !at.value) {
      parameter.hasDefault = true;
      parameter.default = termOfLiteral(sent.default, type);
    }
  }
}
