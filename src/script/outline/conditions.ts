// Turns the edits of a quest's `When` into splices. A new condition is always joined with `&&`, so that what a
// programmer wrote must still hold.
import { type Expression, indexAt, type Lexeme, type QuestNode } from "../syntax/tree.js";
import { insertAt, type Splice } from "./layout.js";
import { type KnownCall, OutlineEditError } from "./model.js";
import type { OutlineReader } from "./outline.js";
import { bracesOf } from "./states.js";

/** Returns the condition that waits for a quest. Such a condition is a link of the quest graph. */
export function linkTo(quest: string): KnownCall {
  return { name: "Finished", args: { quest } };
}

/** Returns, for each condition, the quest that it waits for, or undefined if the condition is not a plain link. */
export function linksOf(reader: OutlineReader): (string | undefined)[] {
  return reader.conditions.map((node) => {
    const call = reader.knownCallsIn(undefined).condition(node)?.call;
    return call && !call.isNegated && reader.unit.isBuiltIn(node, "Finished") ? String(call.args.quest) : undefined;
  });
}

export function addCondition(reader: OutlineReader, quest: QuestNode, call: KnownCall): Splice[] {
  const { layout, unit } = reader;
  const text = reader.knownCallsIn(undefined).write(call, "condition");
  const condition = unit.when?.condition;
  if (!condition) return layout.insert(bracesOf(unit.file, quest), quest.members, 0, [`When ${text}`], true);
  const needsBrackets =
    condition.kind === "assignment" || (condition.kind === "binary" && condition.operator.text === "||");
  return needsBrackets
    ? [insertAt(condition.start, "("), insertAt(condition.end, `) && ${text}`)]
    : [insertAt(condition.end, ` && ${text}`)];
}

export function removeCondition(reader: OutlineReader, index: number): Splice[] {
  const { layout, unit, conditions } = reader;
  const node = conditions[index];
  if (!node || !unit.when) throw new OutlineEditError("there is no such condition");
  if (!reader.knownCallsIn(undefined).condition(node))
    throw new OutlineEditError("this is a programmer's condition, which is changed only in the text");
  const { tokens } = unit.file;
  if (conditions.length === 1)
    return layout.hasComment(unit.when)
      ? [unit.when.name, node].map((each) => layout.remove(each))
      : [layout.remove(unit.when)];
  const operator = tokens[index === 0 ? indexAt(tokens, node.end) : indexAt(tokens, node.start) - 1] as Lexeme;
  const neighbour = conditions[index === 0 ? 1 : index - 1] as Expression;
  const range = index === 0 ? { start: node.start, end: neighbour.start } : { start: neighbour.end, end: node.end };
  return (layout.hasComment(range) ? [operator, node] : [range]).map(({ start, end }) => ({
    start,
    end,
    text: "",
  }));
}
