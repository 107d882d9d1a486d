// Chooses the columns of an exported table. An object or a short list of objects is spread over columns, and any other
// value stays in one cell. The values that most assets have are spread first, until the table is wide enough.
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { keyOfNodes } from "../../schema/node.js";
import { describesMembers } from "../../schema/shape/alternatives.js";
import type { Shape } from "../../schema/shape/shape.js";
import { allows } from "./cell-values.js";
import { columnShapeOf, plainNameOf } from "./headers.js";

/** An asset with more members than this is one cell. */
const MAX_ROOT_COLUMNS = 1000;
/** Nothing below an asset's own members is spread once the table has this many columns. */
const COLUMN_BUDGET = 400;
const MAX_OBJECT_COLUMNS = 40;
const MAX_LIST_COLUMNS = 64;
const MAX_ITEMS = 8;
const MAX_PATH_LENGTH = 5;
/** A value that no asset has yet is spread only this far down. */
const MAX_UNUSED_PATH_LENGTH = 1;
const MAX_NAME_LENGTH = 200;
/** A map with more keys than `MAX_ITEMS` is spread only if this share of its cells would be filled. */
const MIN_MAP_DENSITY = 0.25;

export interface ValueColumn {
  readonly path: Path;
  readonly shape: Shape;
  /** True if other columns hold the value's members or items, so that this one shows only `null`, `{}` and `[]`. */
  readonly isOuter: boolean;
}

/** One place in the assets, with the values that they have there. */
interface Place {
  readonly path: Path;
  readonly shape: Shape;
  readonly values: readonly unknown[];
  readonly outer?: Place;
  inner?: readonly Place[];
}

/** Returns the columns in the schema's order. The field that holds the key gets none, since the table starts with it. */
export function chooseColumns(shape: Shape, assets: readonly unknown[], keyField: string | undefined): ValueColumn[] {
  const root: Place = { path: [], shape, values: assets };
  let count = 0;
  for (const waiting = [root]; waiting.length > 0; waiting.sort((a, b) => b.values.length - a.values.length)) {
    const place = waiting.shift() as Place;
    const inner = spread(place)?.filter(({ path }) => place !== root || path[0] !== keyField);
    const leaves = inner?.flatMap((each) => each.inner ?? each) ?? [];
    if (!inner || (place !== root && count + leaves.length > COLUMN_BUDGET)) continue;
    place.inner = inner;
    count += leaves.length - 1;
    waiting.push(...leaves);
  }
  return columnsOf(root);
}

/** Returns what a column shows of the value that an asset has at its path. */
export function shownIn({ isOuter }: Pick<ValueColumn, "isOuter">, value: unknown): unknown {
  return isOuter && isFilled(value) ? undefined : value;
}

export function isFilled(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function columnsOf({ path, shape, values, inner }: Place): ValueColumn[] {
  if (!inner) return [{ path, shape, isOuter: false }];
  // A row with no cells is an empty asset, but anywhere else no cells mean no value.
  const needsOuter = values.some((value) => value === null || (path.length > 0 && !isFilled(value)));
  return [...(needsOuter ? [{ path, shape, isOuter: true }] : []), ...inner.flatMap(columnsOf)];
}

/** Returns the places of a value's members or items, or undefined if it is better kept in one cell. */
function spread(place: Place): Place[] | undefined {
  const { path, shape } = place;
  const values = place.values.filter((value) => value !== null);
  if (path.length >= MAX_PATH_LENGTH || isRecursive(place)) return undefined;
  if (values.length === 0 && (path.length > MAX_UNUSED_PATH_LENGTH || shape.types.length !== 1)) return undefined;
  if (values.length === 0 ? shape.list : allows(shape, "array") && values.every(Array.isArray))
    return spreadList(place, values as unknown[][]);
  const names = values.every(isMembers) ? namesOf(shape, values, path.length === 0) : undefined;
  return names?.map((name) => placeIn(place, name));
}

function spreadList(place: Place, lists: readonly unknown[][]): Place[] | undefined {
  const length = lists.reduce((longest, list) => Math.max(longest, list.length), 1);
  if (length > MAX_ITEMS) return undefined;
  const all = lists.flat();
  if (!all.every((item) => isMembers(item) && isFilled(item))) return undefined;
  const items = Array.from({ length }, (_, index) => placeIn(place, index));
  for (const item of items) {
    // Every item of a list gets the same columns, so that items can be moved. Those of a tuple each have their own.
    const alike = place.shape.list?.items.length ? item.values : all;
    const names = isRecursive(item) ? undefined : namesOf(item.shape, alike as Members[], false);
    if (!names || names.length * length > MAX_LIST_COLUMNS) return undefined;
    item.inner = names.map((name) => placeIn(item, name));
  }
  return items;
}

/** Returns the declared fields and then the other members. If that is too many, unused fields are left out. */
function namesOf(shape: Shape, objects: readonly Members[], isRoot: boolean): string[] | undefined {
  if (!allows(shape, "object")) return undefined;
  const most = isRoot ? MAX_ROOT_COLUMNS : MAX_OBJECT_COLUMNS;
  const used = new Set<string>();
  let cells = 0;
  for (const names of objects.map((object) => Object.keys(object))) {
    cells += names.length;
    for (const name of names) used.add(name);
    if (used.size > most) return undefined;
  }
  const declared = [...(shape.object?.fields.keys() ?? [])];
  const others = [...used].filter((name) => !shape.object?.fields.has(name));
  if (!isRoot && shape.object?.isMap !== false) {
    const isSparse = others.length > MAX_ITEMS && cells < MIN_MAP_DENSITY * used.size * objects.length;
    if (isSparse || others.some((name) => plainNameOf(shape, name) === undefined)) return undefined;
  }
  const fits = declared.length + others.length <= most;
  const names = [...declared.filter((name) => fits || used.has(name)), ...others];
  return names.length > 0 && names.every((name) => name.length <= MAX_NAME_LENGTH) ? names : undefined;
}

function placeIn(outer: Place, step: string | number): Place {
  const values = outer.values.map((value) => childOf(value, step)).filter((value) => value !== undefined);
  return { path: [...outer.path, step], shape: columnShapeOf(outer.shape, step), values, outer };
}

/** Tells whether an object is described by the same schemas as one that holds it, whichever `$ref` leads to them. */
function isRecursive({ shape, outer }: Place): boolean {
  const schemasOf = ({ alternatives }: Shape) =>
    keyOfNodes(alternatives.flatMap(({ nodes }) => nodes.filter(describesMembers)));
  const own = schemasOf(shape);
  for (let each = outer; each && own !== ""; each = each.outer) if (schemasOf(each.shape) === own) return true;
  return false;
}
