// Turns the edits of states into splices: add, rename, put first and remove.
import type { Range } from "../../diagnostics/source-text.js";
import type { ScriptUnit } from "../quests/unit.js";
import {
  type Block,
  type FunctionNode,
  indexAt,
  type Lexeme,
  membersOf,
  type QuestNode,
  type ScriptFile,
  type Statement,
  type StateNode,
} from "../syntax/tree.js";
import { insertAt, type Splice } from "./layout.js";
import { OutlineEditError } from "./model.js";
import { checkedName } from "./names.js";
import { blocksOf, type OutlineReader, withoutOff } from "./outline.js";

/** Returns the state of that name, or undefined for "", which means the top level. Throws for any other name. */
export function levelOf(unit: ScriptUnit, name: string): StateNode | undefined {
  const state = unit.state(name);
  if (state || name === "") return state;
  throw new OutlineEditError(`there is no state ${name}`);
}

/** Returns the range of a state's or a quest's body, with its braces. */
export function bracesOf({ tokens }: ScriptFile, { name, end }: StateNode | QuestNode): Range {
  return { start: (tokens[indexAt(tokens, name.end)] as Lexeme).start, end };
}

export function addState({ unit, layout }: OutlineReader, name: string): Splice[] {
  refuseTaken(unit, name);
  const { quest, file } = unit;
  const line = `State ${name} { }`;
  if (quest) return layout.insert(bracesOf(file, quest), quest.members, quest.members.length, [line], true);
  const end = layout.text.trimEnd().length;
  return [insertAt(end, (end > 0 ? layout.lineEnd.repeat(2) : "") + line)];
}

export function renameState({ unit }: OutlineReader, state: StateNode, name: string): Splice[] {
  if (name !== state.name.text) refuseTaken(unit, name);
  return [state.name, ...referencesTo(unit, state)].map(({ start, end }) => ({ start, end, text: name }));
}

/** Moves a state, with its comments, above the others, since a quest or an entity starts in its first state. */
export function setFirstState({ unit, layout }: OutlineReader, state: StateNode): Splice[] {
  const [first = state] = unit.states;
  if (first === state) return [];
  const { lineEnd } = layout;
  const text = layout.textOf(layout.linesOf(state) ?? layout.withComments(state)).trim();
  const { start } = layout.withComments(first);
  const indent = layout.indentAt(start);
  const insertion = layout.startsLine(start)
    ? text + lineEnd + lineEnd + indent
    : lineEnd + indent + text + lineEnd + indent;
  return [insertAt(start, insertion), layout.removeDeclaration(state)];
}

export function removeState(reader: OutlineReader, state: StateNode): Splice[] {
  const { unit, layout } = reader;
  const reference = referencesTo(unit, state).find(({ start }) => start < state.start || start > state.end);
  if (reference)
    throw new OutlineEditError(
      `line ${layout.lineOf(reference.start).number} goes to ${state.name.text}; change that first`,
    );
  refuseCode(reader, state);
  return [layout.removeDeclaration(state)];
}

/**
 * Throws if a declaration holds code that the editor does not understand, since removing it would lose the code.
 * `owner` is the state that declares a function.
 */
export function refuseCode(reader: OutlineReader, node: StateNode | QuestNode | FunctionNode, owner?: StateNode): void {
  const knownCalls = reader.knownCallsIn(node.kind === "state" ? node : owner);
  const code = (node.kind === "function" ? [node] : node.members).flatMap((member): Range[] => {
    if (member.kind === "state") refuseCode(reader, member);
    if (member.kind === "when") return reader.conditions.filter((each) => !knownCalls.condition(each));
    if (member.kind === "function")
      return member.body.statements.filter((each) => !knownCalls.action(withoutOff(each)));
    return member.kind === "state" ? [] : [member];
  });
  if (!code[0]) return;
  const { number } = reader.layout.lineOf(code[0].start);
  throw new OutlineEditError(
    `${node.name.text} holds a programmer's code, on line ${number}, so it is removed only in the text`,
  );
}

function refuseTaken(unit: ScriptUnit, name: string): void {
  if (unit.state(checkedName(name))) throw new OutlineEditError(`there is a state ${name} already`);
}

/** Returns the state's name in each `ChangeState` that leads to it. */
function referencesTo(unit: ScriptUnit, state: StateNode): Lexeme[] {
  const inBlock = ({ statements }: Block): Lexeme[] =>
    statements
      .map(withoutOff)
      .flatMap((node: Statement) => (node.kind === "changeState" ? node.state : blocksOf(node).flatMap(inBlock)));
  return [unit.owner, ...unit.states]
    .flatMap((level) => membersOf(level, "function").flatMap(({ body }) => inBlock(body)))
    .filter(({ text }) => text === state.name.text);
}
