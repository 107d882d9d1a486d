// Edits of the actions in a function.

import type { Range } from "../../diagnostics/source-text.js";
import { type Block, HOOKS, type Statement, type StateNode } from "../syntax/tree.js";
import { type CallReading, textOf } from "./known-calls.js";
import { at, type Splice } from "./layout.js";
import { type ActionPlace, type Deed, type OutlineEdit, Unfit } from "./model.js";
import { blocksOf, type OutlineReader, withoutOff } from "./outline.js";
import { bracesOf, levelOf } from "./states.js";

export function editAction(reader: OutlineReader, edit: Extract<OutlineEdit, ActionPlace>): Splice[] {
  const { layout, unit } = reader;
  const state = levelOf(unit, edit.state);
  const deeds = reader.deedsIn(state);
  const own = unit.functionsOf(state).get(edit.function);
  if (!own && edit.op === "addAction")
    return addFunction(reader, state, edit.function, deeds.write(edit.deed, "action"));
  const block = own && blockAt(own.body, edit.path.slice(0, -1));
  const index = edit.path.at(-1) ?? -1;
  const count = (block?.statements.length ?? 0) + Number(edit.op === "addAction");
  if (!block || !isIndex(index, count)) throw new Unfit("there is no such action");
  if (edit.op === "addAction") return layout.insert(block, block.statements, index, [deeds.write(edit.deed, "action")]);

  const whole = block.statements[index] as Statement;
  const node = withoutOff(whole);
  const reading = deeds.action(node);
  if (edit.op === "switchAction" && (reading || blocksOf(node).length > 0)) {
    if (edit.isOff) return whole === node ? [at(node.start, "Off ")] : [];
    const words = unit.file.tokens.filter(({ start }) => start >= whole.start && start < node.start);
    return words.map(({ start, end }) => ({ start, end: layout.text[end] === " " ? end + 1 : end, text: "" }));
  }
  if (!reading) throw new Unfit("this is a programmer's code, which is changed only in the text");
  switch (edit.op) {
    case "setAction":
      return (
        changeDeed(reading, edit.deed) ?? [{ start: node.start, end: node.end, text: deeds.write(edit.deed, "action") }]
      );
    case "moveAction":
      if (!isIndex(edit.to, count)) throw new Unfit("there is no such place");
      return edit.to === index ? [] : move(reader, block, index, edit.to);
    default:
      return [layout.remove(whole)];
  }
}

function isIndex(index: number, count: number): boolean {
  return Number.isInteger(index) && index >= 0 && index < count;
}

function blockAt(block: Block | undefined, [index, branch = -1, ...rest]: readonly number[]): Block | undefined {
  if (index === undefined) return block;
  const node = block?.statements[index];
  return node && blockAt(blocksOf(withoutOff(node))[branch], rest);
}

function addFunction(
  { layout, unit, offers }: OutlineReader,
  state: StateNode | undefined,
  name: string,
  action: string,
): Splice[] {
  const isHook = !!state && HOOKS.includes(name);
  if (!isHook && !offers.find(name, state, true)) throw new Unfit(`there is no event ${name}`);
  const lines = [`${isHook ? "" : "Function "}${name}() {`, layout.step + action, "}"];
  const owner = state ?? unit.quest;
  if (!owner) return [at(layout.text.trimEnd().length, ["", "", ...lines].join(layout.lineEnd))];
  return layout.insert(bracesOf(unit.file, owner), owner.members, owner.members.length, lines, true);
}

/** Only the values that differ, if the call stays the same one, with the same arguments. */
function changeDeed({ deed: old, offer, places }: CallReading, deed: Deed): Splice[] | undefined {
  const formOf = ({ name, wrapper, isNegated, args }: Deed) =>
    JSON.stringify([
      name,
      wrapper,
      !!isNegated,
      Object.keys(args)
        .filter((each) => args[each] !== undefined)
        .sort(),
    ]);
  if (formOf(old) !== formOf(deed)) return undefined;
  return offer.parameters.flatMap(({ name, type }) => {
    const place = places.get(name);
    const isSame = JSON.stringify(old.args[name]) === JSON.stringify(deed.args[name]);
    return !place || isSame ? [] : { start: place.start, end: place.end, text: textOf(deed.args[name], type, name) };
  });
}

/** Its comments go with it, where it has lines of its own. */
function move({ layout }: OutlineReader, { statements }: Block, from: number, to: number): Splice[] {
  const [node, neighbour] = [statements[from], statements[to]] as [Statement, Statement];
  const [lines, beside] = [layout.linesOf(node), layout.linesOf(neighbour)];
  const { lineEnd } = layout;
  if (lines && beside) {
    const text = layout.textOf(lines);
    const removal = {
      start: lines.start,
      end: layout.file.source.startOfLine(layout.lineOf(lines.end).number + 1),
      text: "",
    };
    return [removal, to < from ? at(beside.start, text + lineEnd) : at(beside.end, lineEnd + text)];
  }
  const text = layout.textOf(layout.whole(node));
  const place: Range = layout.whole(neighbour);
  return [layout.remove(node), to < from ? at(place.start, `${text} `) : at(place.end, ` ${text}`)];
}
