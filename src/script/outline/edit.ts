// Turns an edit of an outline into splices of the script's text.
import { indexAt, type Lexeme, type QuestNode, type StateNode } from "../syntax/tree.js";
import { editAction } from "./actions.js";
import { addCondition, linksOf, linkTo, removeCondition } from "./conditions.js";
import { removeFunction } from "./functions.js";
import { insertAt, type Splice } from "./layout.js";
import { type OutlineEdit, OutlineEditError } from "./model.js";
import type { OutlineReader } from "./outline.js";
import { addState, levelOf, removeState, renameState, setFirstState } from "./states.js";

/** Returns the splices that make the edit, and throws if the edit cannot be made. */
export function splicesFor(reader: OutlineReader, edit: OutlineEdit): Splice[] {
  const { unit, layout } = reader;
  const quest = (): QuestNode => unit.quest ?? refuse("only a quest has this");
  const state = (name: string): StateNode => levelOf(unit, name) ?? refuse("name a state");
  switch (edit.op) {
    case "addState":
      return addState(reader, edit.state);
    case "renameState":
      return renameState(reader, state(edit.state), edit.name);
    case "removeState":
      return removeState(reader, state(edit.state));
    case "setFirstState":
      return setFirstState(reader, state(edit.state));
    case "removeFunction":
      return removeFunction(reader, levelOf(unit, edit.state), edit.function);
    case "describe":
      return [layout.describe(levelOf(unit, edit.state) ?? quest(), edit.text)];
    case "addCondition":
      return addCondition(reader, quest(), edit.knownCall);
    case "removeCondition":
      return removeCondition(reader, edit.index);
    case "link":
      return linksOf(reader).includes(edit.after) ? [] : addCondition(reader, quest(), linkTo(edit.after));
    case "unlink": {
      const index = linksOf(reader).indexOf(edit.after);
      return index < 0
        ? refuse(`${quest().name.text} waits for ${edit.after} in a programmer's condition, or not at all`)
        : removeCondition(reader, index);
    }
    case "switchQuest": {
      const { isOff, start } = quest();
      if (isOff === edit.isOff) return [];
      const { end } = unit.file.tokens[indexAt(unit.file.tokens, start)] as Lexeme;
      return [
        edit.isOff ? insertAt(start, "Off ") : { start, end: layout.text[end] === " " ? end + 1 : end, text: "" },
      ];
    }
    case "addAction":
    case "setAction":
    case "moveAction":
    case "switchAction":
    case "removeAction":
      return editAction(reader, edit);
    default:
      return refuse("there is no such edit");
  }
}

function refuse(reason: string): never {
  throw new OutlineEditError(reason);
}
