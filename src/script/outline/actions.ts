// Turns the edits of a function's actions into splices: add, change, move, switch off and remove.
import type { Range } from "../../diagnostics/source-text.js";
import type { Block, Statement } from "../syntax/tree.js";
import { addFunction, goesWithLastAction } from "./functions.js";
import { type CallReading, textOf } from "./known-calls.js";
import { insertAt, type Splice } from "./layout.js";
import { type ActionAddress, type KnownCall, type OutlineEdit, OutlineEditError } from "./model.js";
import { blocksOf, type OutlineReader, withoutOff } from "./outline.js";
import { levelOf } from "./states.js";

export function editAction(reader: OutlineReader, edit: Extract<OutlineEdit, ActionAddress>): Splice[] {
  const { layout, unit } = reader;
  const state = levelOf(unit, edit.state);
  const knownCalls = reader.knownCallsIn(state);
  const fn = unit.functionsOf(state).get(edit.function);
  if (!fn && edit.op === "addAction")
    return addFunction(reader, state, edit.function, knownCalls.write(edit.knownCall, "action"));
  const block = fn && blockAt(fn.body, edit.path.slice(0, -1));
  const index = edit.path.at(-1) ?? -1;
  const count = (block?.statements.length ?? 0) + Number(edit.op === "addAction");
  if (!fn || !block || !isIndex(index, count)) throw new OutlineEditError("there is no such action");
  if (edit.op === "addAction")
    return layout.insert(block, block.statements, index, [knownCalls.write(edit.knownCall, "action")]);

  const statement = block.statements[index] as Statement;
  const node = withoutOff(statement);
  const reading = knownCalls.action(node);
  if (edit.op === "switchAction" && (reading || blocksOf(node).length > 0)) {
    if (edit.isOff) return statement === node ? [insertAt(node.start, "Off ")] : [];
    const words = unit.file.tokens.filter(({ start }) => start >= statement.start && start < node.start);
    return words.map(({ start, end }) => ({ start, end: layout.text[end] === " " ? end + 1 : end, text: "" }));
  }
  if (!reading) throw new OutlineEditError("this is a programmer's code, which is changed only in the text");
  switch (edit.op) {
    case "setAction": {
      const text = knownCalls.write(edit.knownCall, "action", reading.call);
      return changeArguments(reading, edit.knownCall) ?? [{ start: node.start, end: node.end, text }];
    }
    case "moveAction":
      if (!isIndex(edit.to, count)) throw new OutlineEditError("there is no such place");
      return edit.to === index ? [] : move(reader, block, index, edit.to);
    default:
      return block === fn.body && count === 1 && goesWithLastAction(reader, state, fn)
        ? [layout.removeDeclaration(fn)]
        : [layout.remove(statement)];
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

/**
 * Returns splices for only the values that differ, so that the rest of the call keeps its layout. Returns undefined if
 * anything but values differs, and the whole call must be rewritten.
 */
function changeArguments({ call: old, template, valueRanges }: CallReading, call: KnownCall): Splice[] | undefined {
  const formOf = ({ name, wrapper, isNegated, args, translated = [] }: KnownCall) =>
    JSON.stringify([
      name,
      wrapper,
      !!isNegated,
      translated.toSorted(),
      Object.keys(args)
        .filter((each) => args[each] !== undefined)
        .sort(),
    ]);
  if (formOf(old) !== formOf(call)) return undefined;
  return template.parameters.flatMap(({ name, type }) => {
    const range = valueRanges.get(name);
    const isSame = JSON.stringify(old.args[name]) === JSON.stringify(call.args[name]);
    return !range || isSame ? [] : { start: range.start, end: range.end, text: textOf(call.args[name], type, name) };
  });
}

/** Moves a statement. If it and the statement at `to` have lines of their own, its comments move with it. */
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
    return [removal, to < from ? insertAt(beside.start, text + lineEnd) : insertAt(beside.end, lineEnd + text)];
  }
  const text = layout.textOf(layout.withSemicolon(node));
  const range: Range = layout.withSemicolon(neighbour);
  return [layout.remove(node), to < from ? insertAt(range.start, `${text} `) : insertAt(range.end, ` ${text}`)];
}
