// Turns the edits of a quest's `When` into splices. A new condition is always joined with `&&`, so that what a
// programmer wrote must still hold. Removing a condition that was just added gives the same text back.
import { type Expression, indexAt, type Lexeme, type QuestNode, type WhenNode } from "../syntax/tree.js";
import { insertAt, type ScriptLayout, type Splice } from "./layout.js";
import { type KnownCall, OutlineEditError } from "./model.js";
import type { OutlineReader } from "./outline.js";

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
  if (!condition) return [addWhen(layout, quest, `When ${text}`)];
  if (needsBrackets(condition)) return [insertAt(condition.start, "("), insertAt(condition.end, `) && ${text}`)];
  // Brackets before the `&&` are taken for the editor's own, and go with the condition. A programmer's must stay, so
  // the condition is put in front of those.
  if (hasNeededBrackets(condition)) {
    const space = condition.start === unit.when?.name.end ? " " : "";
    return [insertAt(condition.start, `${space}${text} && `)];
  }
  return [insertAt(condition.end, ` && ${text}`)];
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
      : [removeWhen(layout, unit.when)];
  const operator = tokens[index === 0 ? indexAt(tokens, node.end) : indexAt(tokens, node.start) - 1] as Lexeme;
  const neighbour = conditions[index === 0 ? 1 : index - 1] as Expression;
  const range = index === 0 ? { start: node.start, end: neighbour.start } : { start: neighbour.end, end: node.end };
  const removals = (layout.hasComment(range) ? [operator, node] : [range]).map(({ start, end }) => ({
    start,
    end,
    text: "",
  }));
  if (conditions.length > 2 || index === 0 || !hasNeededBrackets(neighbour)) return removals;
  const { start, end } = neighbour;
  const opening = { start, end: start + 1, text: start === unit.when.name.end ? " " : "" };
  return [opening, { start: end - 1, end, text: "" }, ...removals];
}

/** Tells whether a condition binds more loosely than `&&`. */
function needsBrackets(node: Expression): boolean {
  return node.kind === "assignment" || (node.kind === "binary" && node.operator.text === "||");
}

function hasNeededBrackets(node: Expression): boolean {
  return node.kind === "group" && needsBrackets(node.inner);
}

/** Puts the `When` before the quest's first member, and moves nothing else, so that `removeWhen` can take it back. */
function addWhen(layout: ScriptLayout, { members: [first], end }: QuestNode, text: string): Splice {
  const { start } = layout.withComments(first ?? { start: end - 1, end });
  if (!layout.startsLine(start)) return insertAt(start, `${text} `);
  const indent = layout.indentAt(start) + (first ? "" : layout.indentUnit);
  return insertAt(layout.lineOf(start).start, indent + text + layout.lineEnd.repeat(2));
}

function removeWhen(layout: ScriptLayout, when: WhenNode): Splice {
  const startsLine = layout.startsLine(when.start);
  const [gap] =
    (startsLine ? /^(\r\n|\n|\r(?!\n)){2}/ : /^ (?=\S)/).exec(layout.text.slice(when.end, when.end + 4)) ?? [];
  if (gap === undefined) return layout.remove(when);
  return { start: startsLine ? layout.lineOf(when.start).start : when.start, end: when.end + gap.length, text: "" };
}
