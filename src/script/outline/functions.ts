// Turns the edits of whole functions into splices. The editor writes a handler when it gets its first action, and
// removes it with its last, since an empty handler in a state would hide the one at the top level.
import { FlowGraph } from "../quests/flow.js";
import { type FunctionNode, HOOKS, type StateNode } from "../syntax/tree.js";
import { insertAt, type Splice } from "./layout.js";
import { OutlineEditError } from "./model.js";
import type { OutlineReader } from "./outline.js";
import { bracesOf, refuseCode } from "./states.js";

/** Adds a hook or an event's handler, with `action` as its only statement. */
export function addFunction(
  { layout, unit, templates }: OutlineReader,
  state: StateNode | undefined,
  name: string,
  action: string,
): Splice[] {
  const isHook = !!state && HOOKS.includes(name);
  if (!isHook && !templates.find(name, state, true)) throw new OutlineEditError(`there is no event ${name}`);
  const lines = [`${isHook ? "" : "Function "}${name}() {`, layout.indentUnit + action, "}"];
  const owner = state ?? unit.quest;
  if (!owner) return [insertAt(layout.text.trimEnd().length, ["", "", ...lines].join(layout.lineEnd))];
  return layout.insert(bracesOf(unit.file, owner), owner.members, owner.members.length, lines, true);
}

export function removeFunction(reader: OutlineReader, state: StateNode | undefined, name: string): Splice[] {
  const fn = reader.unit.functionsOf(state).get(name);
  if (!fn) throw new OutlineEditError(`there is no function ${name}`);
  refuseCode(reader, fn, state);
  const call = callOf(reader, name);
  const levels = [undefined, ...reader.unit.states];
  if (call && levels.filter((level) => reader.unit.functionsOf(level).has(name)).length === 1)
    throw new OutlineEditError(
      `line ${reader.layout.lineOf(call.range.start).number} calls ${name}; change that first`,
    );
  return [reader.layout.removeDeclaration(fn)];
}

/** Tells whether a function goes with its last action: the editor could add it again, and no comment would be lost. */
export function goesWithLastAction(reader: OutlineReader, state: StateNode | undefined, fn: FunctionNode): boolean {
  const { layout, templates } = reader;
  const name = fn.name.text;
  const isHandler = HOOKS.includes(name) || !!templates.find(name, state, true);
  return isHandler && !layout.hasComment(layout.linesOf(fn) ?? layout.withComments(fn)) && !callOf(reader, name);
}

function callOf({ unit }: OutlineReader, name: string) {
  return new FlowGraph(unit).points.find((point) => point.kind === "call" && point.name === name);
}
