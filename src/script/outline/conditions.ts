// Edits of a quest's `When`. A condition is only ever joined with `&&`, so what a programmer wrote only gets stricter.
import { type Expression, indexAt, type QuestNode, type Word } from "../syntax/tree.js";
import { at, type Splice } from "./layout.js";
import { type Deed, Unfit } from "./model.js";
import type { OutlineReader } from "./outline.js";
import { bracesOf } from "./states.js";

export function linkTo(quest: string): Deed {
  return { name: "Finished", args: { quest } };
}

/** For each condition, the quest that it waits for, if that is all that it does. */
export function linksOf(reader: OutlineReader): (string | undefined)[] {
  return reader.conditions.map((node) => {
    const deed = reader.deedsIn(undefined).condition(node)?.deed;
    return deed && !deed.isNegated && reader.unit.isBuiltIn(node, "Finished") ? String(deed.args.quest) : undefined;
  });
}

export function addCondition(reader: OutlineReader, quest: QuestNode, deed: Deed): Splice[] {
  const { layout, unit } = reader;
  const text = reader.deedsIn(undefined).write(deed, "condition");
  const condition = unit.when?.condition;
  if (!condition) return layout.insert(bracesOf(unit.file, quest), quest.members, 0, [`When ${text}`], true);
  const isLooser = condition.kind === "assignment" || (condition.kind === "binary" && condition.operator.text === "||");
  return isLooser ? [at(condition.start, "("), at(condition.end, `) && ${text}`)] : [at(condition.end, ` && ${text}`)];
}

export function removeCondition(reader: OutlineReader, index: number): Splice[] {
  const { layout, unit, conditions } = reader;
  const node = conditions[index];
  if (!node || !unit.when) throw new Unfit("there is no such condition");
  if (!reader.deedsIn(undefined).condition(node))
    throw new Unfit("this is a programmer's condition, which is changed only in the text");
  const { tokens } = unit.file;
  if (conditions.length === 1)
    return layout.hasComment(unit.when)
      ? [unit.when.name, node].map((each) => layout.remove(each))
      : [layout.remove(unit.when)];
  const operator = tokens[index === 0 ? indexAt(tokens, node.end) : indexAt(tokens, node.start) - 1] as Word;
  const neighbour = conditions[index === 0 ? 1 : index - 1] as Expression;
  const stretch = index === 0 ? { start: node.start, end: neighbour.start } : { start: neighbour.end, end: node.end };
  return (layout.hasComment(stretch) ? [operator, node] : [stretch]).map(({ start, end }) => ({
    start,
    end,
    text: "",
  }));
}
