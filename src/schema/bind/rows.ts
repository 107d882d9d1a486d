// Finds the items of a list of objects in a table. The columns `drops.item` and `drops.count` give one item for each
// row of a record, and for each time that they repeat in the header. Only the shape says which step of a name is the
// list, so the reader cannot do this.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  type GroupNode,
  isGroup,
  type Member,
  type Node,
  type TablePlace,
  type WrittenValue,
} from "../../formats/document.js";
import { describeTypes } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { type ImpliedSection, isImplied, nestDottedName } from "./dotted-names.js";
import { Fields } from "./fields.js";

/** The cells that one row has in one repetition of the columns. `members` are those of the list. */
interface Run {
  readonly row: number;
  readonly part: number;
  readonly members: Member[];
}

/** Returns where a member stands in a table, or undefined if it is in none. */
export function placeOf(member: Member): TablePlace | undefined {
  return member.place ?? (isImplied(member.value) ? placeOf(member.value.written) : undefined);
}

/** Returns whether a member is the start of a column's name, as `drops` is of `drops.item`. */
export function isColumnPrefix(member: Member): boolean {
  return isImplied(member.value) && placeOf(member) !== undefined;
}

/** Each of the members is the prefix of a column. */
export function itemsOfRows(members: readonly Member[], shape: Shape): WrittenValue[] {
  return itemsOfRuns(members, (member, index) => leadsToList(member, shape.item(index)));
}

/** `isInListOf` tells whether a member's column leads to a list inside the item at an index. */
export function itemsOfRuns(
  members: readonly Member[],
  isInListOf: (member: Member, index: number) => boolean,
): WrittenValue[] {
  const items: Run[] = [];
  const lastOfPart = new Map<number, Run>();
  for (const run of runsOf(members)) {
    const own = run.members.filter((member) => !placeOf(member)?.isEcho);
    if (own.length === 0) continue;
    // A row that only has values for the lists of an item adds to that item, as it would to a record.
    const above = run.row > 0 ? (lastOfPart.get(run.part) ?? items.at(-1)) : undefined;
    const isInList = (member: Member) => isInListOf(member, items.length - 1);
    if (above && above.row < run.row && own.every(isInList) && !above.members.every(isInList)) {
      above.members.push(...run.members);
    } else {
      items.push(run);
      lastOfPart.set(run.part, run);
    }
  }
  return items.map(({ row, members }) => ({
    node: { ...(members[0]?.value as GroupNode), members: members.map((member) => relativeTo(row, innerOf(member))) },
    members,
  }));
}

function runsOf(members: readonly Member[]): Run[] {
  const runs = new Map<string, Run>();
  for (const member of members) {
    const { row, parts } = placeOf(member) as TablePlace;
    const part = parts[innerOf(member).name.split(".").length] ?? 0;
    const key = `${row} ${part}`;
    if (!runs.get(key)?.members.push(member)) runs.set(key, { row, part, members: [member] });
  }
  return [...runs.values()].sort((a, b) => a.row - b.row || a.part - b.part);
}

/** Returns the rest of a column's name, after the prefix that this member is. */
export function innerOf({ value }: Member): Member {
  return (value as ImpliedSection).members[0] as Member;
}

/** Counts a member's row from the first row of its item, in which a merged cell is a value like any other. */
function relativeTo(first: number, member: Member): Member {
  const { row, parts, isEcho } = member.place as TablePlace;
  return first === 0 ? member : { ...member, place: { row: row - first, parts, isEcho: isEcho && row > first } };
}

/** Returns whether some step of a column's name after the prefix `outer` is a list, in an object of this shape. */
function leadsToList(outer: Member, shape: Shape): boolean {
  const member = innerOf(outer);
  const { rules } = outer.value as ImpliedSection;
  const fields = shape.object && Fields.of(shape.object);
  const field = fields?.inAnyCase(member.name);
  const nested = field ? undefined : nestDottedName(member, fields, rules);
  const own = nested ?? member;
  const inner = (fields?.inAnyCase(own.name) ?? fields?.undeclared(own.name))?.shape;
  return !!own.isItem || (!!inner && (!!inner.list || (!!nested && leadsToList(nested, inner))));
}

/** Returns whether a shape takes only objects, or only lists of them. */
export function needsColumns(shape: Shape): boolean {
  const only = (each: Shape, type: string) => !each.isOpen && each.types.length === 1 && each.types[0] === type;
  return only(shape, "object") || (only(shape, "array") && only(shape.item(0), "object"));
}

/** Returns the error for a cell that its field cannot take whatever the cell holds. */
export function misplacedCell(member: Member, shape: Shape, subject: () => string): Diagnostic | undefined {
  const { value, operator } = member;
  if (value.kind === "text" && !operator && value.text !== "null" && needsColumns(shape)) {
    const field = (shape.object ?? shape.item(0).object)?.fields.values().next().value?.sourceName ?? "name";
    const hint = `give each of its fields a column, such as ${quote(`${member.name}.${field}`)}`;
    return error("wrong-type", member, `${subject()} has fields of its own, so one cell cannot hold it`, hint);
  }
  if (shape.isAny || shape.list) return undefined;
  if (member.isItem)
    return error("wrong-type", member, `${subject()} is ${describeTypes(shape.types)}, so its column has no [ ]`);
  if (!member.place?.row) return undefined;
  const message = `${quote(member.name)} is no list, so a row with no key cannot add to it`;
  return error("repeated-field", value, message, "if this row is a record of its own, give it a key");
}

/** Returns the error for an item that would move up into an empty cell of a tuple, where each place has its meaning. */
export function gapInTuple(members: readonly Member[], shape: Shape, subject: () => string): Diagnostic | undefined {
  const places = shape.list?.items.length ?? 0;
  const moved = members.find(({ place }, i) => i < places && place?.row === 0 && (place.parts[0] ?? 0) > i);
  return moved && error("wrong-type", moved.value, `a cell of ${subject()} before this one is empty`, "fill it in");
}

/** Returns the first cell of a value that a table gives. */
export function firstCellOf(node: Node): Node {
  const [first] = isGroup(node) ? node.members : [];
  return first && placeOf(first) ? firstCellOf(first.value) : node;
}
