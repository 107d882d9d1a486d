// Decides whether sampled objects are maps, whose names are data and not fields. A map may still have some fields: the
// members that are plainly different from its entries, and whose types would otherwise change the type of every entry.
import { quote } from "../../diagnostics/phrases.js";
import { isAttribute } from "../../formats/document.js";
import type { Doubt } from "./doubts.js";
import { commonest, countsOf, kindOf, kindOfText, textOf } from "./kinds.js";
import { areFew, outlierDoubt } from "./outliers.js";
import {
  type FieldUse,
  isAnnotatedText,
  isMarkedItem,
  isObjectSample,
  isRepeated,
  namesIn,
  valuesOf,
} from "./samples.js";
import { itemsDeepIn, objectsOf, wrappedItems } from "./wrappers.js";

const MANY_NAMES = 8;
const VERY_MANY_NAMES = 100;
/** Objects with this many names are maps whatever they hold, since a table has a limit on its slots. */
export const MAX_FIELDS = 2000;

export const NUMBERED = /^-?\d+$/;
/** A field's name may have Unreal's signs and index, as `+Maps` and `Keys[0]` do. */
const FIELD_LIKE = /^[+.!-]?[\p{L}_$][\p{L}\d_$.:-]*(\[\d+\])?$/u;
const SCALAR_KINDS: readonly (string | undefined)[] = ["text", "number", "percentage", "boolean", "list"];

export interface MapEvidence {
  readonly objectCount: number;
  /** True if the names are the keys of some type. */
  readonly areKeys: boolean;
  readonly isRoot: boolean;
  /** The names that must stay fields, such as the one that holds a record's key. */
  readonly fixed: ReadonlySet<string | undefined>;
}

export interface MapLayout {
  /** The names of the map's entries. Any other name is a field. */
  readonly entries: ReadonlySet<string>;
  /** True if the entries are prose, so that a comma in one does not make lists of them all. */
  readonly isProse: boolean;
  readonly doubt: Doubt | undefined;
}

interface Entry {
  readonly name: string;
  readonly uses: readonly FieldUse[];
  readonly kind: string | undefined;
  readonly isList: boolean;
}

/** Returns which names are a map's entries, or undefined if the objects are no maps. */
export function mapLayoutOf(fields: ReadonlyMap<string, FieldUse[]>, evidence: MapEvidence): MapLayout | undefined {
  const { objectCount, areKeys, isRoot } = evidence;
  const isForced = fields.size >= MAX_FIELDS;
  const names = candidateNames(fields, evidence.fixed);
  const isNumbered = names.length > 0 && names.every((name) => NUMBERED.test(name));
  const isUnlikeFields = names.filter((name) => !FIELD_LIKE.test(name)).length > names.length / 2;
  const namesAreData = isNumbered || (names.length > 1 && (isUnlikeFields || isSeries(names) || (areKeys && !isRoot)));
  if (!isForced && !namesAreData && names.length < MANY_NAMES) return undefined;

  const isTyped = [...fields.values()].every((uses) => uses[0]?.parent.node.rules.isTyped);
  const all = names.map((name) => entryOf(name, fields.get(name) ?? [], isTyped && names.length >= VERY_MANY_NAMES));
  const usual = commonest(all.map(({ kind }) => kind));
  const isSparse = all.reduce((sum, { uses }) => sum + uses.length, 0) < 0.25 * objectCount * all.length;
  // A field shows among entries by its name, or by being in every object.
  const standsOut = ({ name, uses }: Entry) =>
    (isUnlikeFields && FIELD_LIKE.test(name)) || (isSparse && uses.length === objectCount);
  const differing = all.filter(({ kind }) => kind && kind !== usual);
  const isProse = !isTyped && usual === "text" && differing.length < 0.1 * all.length && areMostlyProse(all);
  // An entry of another kind may stay where that changes no other entry. In JSON each value keeps its own type, in
  // prose a number is text, and among lists a lone value is a list of one.
  const blendsIn = (entry: Entry) => {
    if (isTyped)
      return (
        isNumbered || areKeys || (differing.length > MANY_NAMES && (namesAreData || isForced) && !standsOut(entry))
      );
    if (!SCALAR_KINDS.includes(entry.kind) || !SCALAR_KINDS.includes(usual)) return false;
    return (isNumbered && differing.length > MANY_NAMES) || ((usual === "list" || isProse) && !standsOut(entry));
  };
  const odd = new Set(differing.filter((entry) => !blendsIn(entry)));
  const objects = usual === "object" ? all.filter(({ kind }) => kind === usual) : [];
  const nameSets = objects.map(({ uses }) => namesIn(objectsOf(uses)));
  if (!isNumbered && !areKeys) for (const index of strangersAmong(nameSets)) odd.add(objects[index] as Entry);

  const looksLikeMap = () => {
    const share = (isTyped && !namesAreData ? Math.max(odd.size, differing.length) : odd.size) / all.length;
    if (isNumbered) return true;
    if (!usual || (isTyped && !areKeys && differing.length >= all.length / 2)) return false;
    if (usual === "object") {
      const isLarge = all.length >= 3 * MANY_NAMES;
      const areAlike =
        likenessOf(nameSets) >= (isLarge ? 0.25 : 0.4) ||
        (all.length >= MANY_NAMES && (areKeys || (isSparse && sharedNames(nameSets).size > 0)));
      return areAlike && (namesAreData ? share < 0.5 : share <= (isLarge ? 0.25 : 0.1));
    }
    // A few odd names with values of several kinds are settings, such as `window/width` and `window/title`.
    if (namesAreData) return share < 0.5 && (odd.size === 0 || areKeys || all.length >= MANY_NAMES);
    if (all.length >= VERY_MANY_NAMES && odd.size === 0 && (!isRoot || objectCount === 1 || usual === "text"))
      return true;
    const areAttributes = all.every(({ uses }) => uses[0]?.members.some(isAttribute));
    return isSparse && !isRoot && !areAttributes && share <= 0.05;
  };
  if (!isForced && !looksLikeMap()) return undefined;

  const lists = all.filter(({ isList }) => isList);
  const apart = [...new Set([...(lists.length > 0.75 * all.length ? [] : lists), ...odd])];
  const entries = new Set(isForced && fields.size - names.length > MAX_FIELDS ? fields.keys() : names);
  for (const { name } of apart.slice(0, MAX_FIELDS)) entries.delete(name);
  if (entries.size === 0) return undefined;
  const accidents = apart.filter(
    (entry) =>
      !standsOut(entry) && entry.kind !== "object" && usual !== "object" && !entry.uses[0]?.members.some(isMarkedItem),
  );
  return { entries, isProse, doubt: oddEntries(accidents, all.length) };
}

/** Leaves out the attributes of an element whose children are the entries, and the words among numbers. */
function candidateNames(fields: ReadonlyMap<string, FieldUse[]>, fixed: MapEvidence["fixed"]): string[] {
  const all = [...fields.keys()].filter((name) => !fixed.has(name));
  const children = all.filter((name) => !fields.get(name)?.some(({ members }) => members.some(isAttribute)));
  const names = children.length > 0 ? children : all;
  const numbered = names.filter((name) => NUMBERED.test(name));
  return numbered.length > names.length / 2 ? numbered : names;
}

/** Returns whether most of the names are one word with a number, as `Sound1` to `Sound30` are. */
function isSeries(names: readonly string[]): boolean {
  const stems = countsOf(names.map((name) => /^(\D+)\d+$/.exec(name)?.[1]));
  return [...stems.values()].some((size) => size >= MANY_NAMES && size >= 0.75 * names.length);
}

/** With `opensLists`, a list has the kind of its items. */
function entryOf(name: string, uses: readonly FieldUse[], opensLists: boolean): Entry {
  const values = opensLists ? valuesOf(uses).flatMap(itemsDeepIn) : valuesOf(uses);
  const isList = uses.some((use) => isRepeated(use) || use.members.some(isMarkedItem));
  const item = isList ? undefined : wrappedItems(values)?.[0]?.node;
  if (item) return { name, uses, isList, kind: `wrapper of ${item.kind === "element" ? item.tag : ""}` };
  const objects = values.filter(isObjectSample);
  const inner = [...namesIn(objects)];
  if (inner.length > 0 && !objects[0]?.node.rules.isTyped && inner.every((each) => NUMBERED.test(each)))
    return { name, uses, isList, kind: "numbered" };
  const kinds = countsOf(
    values.map((each) => (isAnnotatedText(each) ? kindOfText(textOf(each), name) : kindOf(each, name))),
  );
  const widest = (["object", "list", "text"] as const).find((kind) => kinds.has(kind));
  return { name, uses, isList, kind: widest ?? (kinds.size > 1 ? "text" : [...kinds.keys()][0]) };
}

function areMostlyProse(entries: readonly Entry[]): boolean {
  const hasWords = ({ uses }: Entry) => valuesOf(uses).some((each) => /\S \S/.test(textOf(each)?.text ?? ""));
  return entries.filter(hasWords).length >= entries.length / 4;
}

/** Returns the chance that a name in one of the sets is also in another one. All numbers count as one name. */
export function likenessOf(nameSets: readonly ReadonlySet<string>[]): number {
  const filled = nameSets.filter(({ size }) => size > 0);
  const counts = [...countsOf(filled.flatMap(withNumbersAsOne)).values()];
  if (filled.length < 2) return 1;
  const pairs = counts.reduce((sum, each) => sum + each * (each - 1), 0);
  return pairs / (filled.length - 1) / counts.reduce((sum, each) => sum + each, 0);
}

function withNumbersAsOne(names: ReadonlySet<string>): string[] {
  return [...new Set(Array.from(names, (name) => (NUMBERED.test(name) ? "0" : name)))];
}

/** Returns the names that nearly all the sets have. */
function sharedNames(nameSets: readonly ReadonlySet<string>[]): Set<string> {
  const counts = countsOf(nameSets.flatMap((names) => [...names]));
  return new Set([...counts].flatMap(([name, times]) => (times > 1 && times >= 0.9 * nameSets.length ? name : [])));
}

/** Returns the indexes of the sets that share hardly a name with any other, as `[General]` among units does. */
function strangersAmong(nameSets: readonly ReadonlySet<string>[]): number[] {
  const lists = nameSets.map(withNumbersAsOne);
  const counts = countsOf(lists.flat());
  const shared = sharedNames(nameSets);
  const isStranger = (names: readonly string[]) =>
    names.length > 1 &&
    !names.some((name) => shared.has(name)) &&
    names.filter((name) => counts.get(name) !== 1).length < names.length / 4;
  return lists.flatMap((names, index) => (isStranger(names) ? index : []));
}

function oddEntries(odd: readonly Entry[], total: number): Doubt | undefined {
  const [first] = odd;
  if (!first || !areFew(odd.length, total)) return undefined;
  const reason = first.isList ? "is repeated" : "has another kind of value";
  const message = `Read as a map, but ${quote(first.name)} ${reason}, so it is a field of its own.`;
  const ranges = odd.flatMap(({ uses }) => (uses.find(isRepeated)?.members[1] ?? uses[0]?.members[0]) || []);
  return outlierDoubt(message, ranges, total);
}
