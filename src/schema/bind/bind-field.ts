// Binds the members that have one name. They may be one value, the items of a list, the parts of an object that is
// opened again, or a table's cells.
import { error } from "../../diagnostics/diagnostic.js";
import {
  type GroupNode,
  isNil,
  isUntyped,
  type Member,
  type Node,
  repeatedName,
  rulesOf,
} from "../../formats/document.js";
import { INVALID, subjectOf } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { withReserved } from "./bind-element.js";
import type { Binder } from "./binder.js";
import { unsplitMarkup } from "./elements.js";
import { isOnlyList, isSplitElement, isWrapper, itemsOfMembers, readsAsList } from "./lists.js";
import { type FieldMembers, misplacedParent } from "./members.js";
import { mayNumberItems, numberedList } from "./numbered-lists.js";
import { gapInTuple, isColumnPrefix, itemsOfRows, misplacedCell, needsColumns, placeOf } from "./rows.js";
import { traceOf } from "./source-map.js";

/** Returns the value that all the members of one name give together: a single value, a list or a merged object. */
export function bindField(
  binder: Binder,
  members: readonly Member[],
  field: Pick<FieldMembers, "shape" | "neverWraps">,
): unknown {
  const first = members[0] as Member;
  if (members.length === 1 && !first.isItem && !field.shape.list && !placeOf(first))
    return binder.value(first.value, field.shape);
  const isPlainCell =
    members.length === 1 &&
    first.place?.row === 0 &&
    !first.place.parts[0] &&
    !first.isItem &&
    !needsColumns(field.shape);
  return isPlainCell || !placeOf(first) ? bindEntries(binder, members, field) : bindCells(binder, members, field.shape);
}

/** Binds a field of a table, whose cells may be in several rows and columns. */
function bindCells(binder: Binder, written: readonly Member[], shape: Shape): unknown {
  const members = written.filter((member) => !member.place?.isEcho);
  const subject = () => subjectOf(binder.path);
  const faults = members.flatMap((member) => misplacedCell(member, shape, subject) ?? []);
  const gap = gapInTuple(members, shape, subject);
  if (gap) faults.push(gap);
  for (const fault of faults) binder.report(fault);
  if (faults.length > 0) return INVALID;
  if (members.length === 0) return undefined;
  const isList = shape.isAny && members.some((member) => member.isItem || placeOf(member)?.row);
  if (!isList) return bindEntries(binder, members, { shape });
  return binder.list(
    members.every(isColumnPrefix) ? itemsOfRows(members, shape) : members.map((each) => traceOf([each])),
    shape,
  );
}

function bindEntries(
  binder: Binder,
  members: readonly Member[],
  { shape, neverWraps }: Pick<FieldMembers, "shape" | "neverWraps">,
): unknown {
  const first = members[0] as Member;
  const node = first.value;
  const isLone = members.length === 1 && !first.isItem;
  if (isLone && !shape.list) return binder.value(node, shape);
  const isText = isUntyped(node) || !!first.place;
  const sections = shape.list && mayNumberItems(node) ? members.map(({ value }) => value) : undefined;
  const numbered = sections && bindNumbered(binder, sections, shape);
  if (numbered) return numbered;
  if (isLone) {
    if (!isText) return binder.value(node, shape);
    const lone = node.kind === "element" ? binder.withoutIgnored(node) : node;
    if (!readsAsList(lone, shape)) return binder.value(node, shape);
    const isNilList = isNil(lone) && !(neverWraps && shape.item(0).nullable) && lone.kind === "element";
    if (isNilList && lone.members.length === 0) return binder.value(node, shape);
    if (lone.kind === "element" && !neverWraps && isWrapper(lone, shape)) return binder.value(node, shape);
    return bindListOfMembers(binder, members, shape);
  }
  const reopens = members.every(mayReopen) && !isOnlyList(shape) && !shape.item(0).object;
  if (reopens) {
    return binder.value(
      { ...(node as GroupNode), members: members.flatMap(({ value }) => (value as GroupNode).members) },
      shape,
    );
  }
  const isMixed = shape.isAny && members.some(mayReopen);
  if (isText && !isMixed && (shape.list || shape.isAny || first.isItem)) {
    if (shape.list) return bindListOfMembers(binder, members, shape);
    return binder.list(
      members.map((each) => traceOf([each])),
      shape,
    );
  }
  const { lastWins } = binder.options;
  for (const member of members.slice(1)) {
    binder.report({ ...repeatedName(member, first), severity: lastWins ? "warning" : "error" });
  }
  return bindEntries(binder, lastWins ? members.slice(-1) : [first], { shape, neverWraps });
}

/** Returns the list that sections with numbers for names give, or undefined if the nodes are something else. */
export function bindNumbered(binder: Binder, nodes: readonly Node[], shape: Shape): unknown[] | undefined {
  if (!nodes.every(mayNumberItems)) return undefined;
  const sections = nodes.map((node) => binder.withoutIgnored(node));
  const list = numberedList(sections, shape);
  for (const member of list?.others ?? []) {
    const message = `${subjectOf(binder.path)} is a list, so each line of its section must be a number, = and an item`;
    binder.report(member.isHeaderParent ? misplacedParent(member) : error("unknown-field", member, message));
  }
  return list && binder.list(list.items, shape);
}

function bindListOfMembers(binder: Binder, members: readonly Member[], shape: Shape): unknown[] {
  for (const { value } of members) {
    const ambiguity = unsplitMarkup(value, shape);
    if (ambiguity) binder.report(ambiguity);
    // An element whose text is split is never bound itself, so its `xsi:type` is reported here.
    if (isSplitElement(value, shape)) withReserved(binder, binder.withoutIgnored(value), shape);
  }
  return binder.list(itemsOfMembers(members, shape), shape);
}

function mayReopen({ value }: Member): boolean {
  return !!rulesOf(value)?.reopensObjects;
}
