// Answers two questions about sampled objects: whether they are maps, whose names are data and not fields, and whether
// they are recursive, holding more objects of their own kind.
import type { GroupNode } from "../../formats/document.js";
import { beforeComment } from "../bind/comments.js";
import { readNumber } from "../bind/text.js";
import {
  type FieldUse,
  isObjectSample,
  itemsOf,
  namesIn,
  objectsOf,
  type Sample,
  usesByName,
  valuesOf,
} from "./samples.js";

const MANY_NAMES = 8;
const VERY_MANY_NAMES = 100;

/**
 * Finds the fields that hold objects like their parent, and names them in `recursive`. The returned `objects` and
 * `fields` include those inner objects at every depth, so that one schema covers them all.
 */
export function foldRecursion(outermost: readonly Sample<GroupNode>[]) {
  const recursive = new Set<string>();
  let fields = usesByName(outermost);
  for (const [name, uses] of fields) {
    const inner = usesByName(objectsOf(uses));
    const known = [...inner].filter(([each]) => fields.has(each));
    const repeatsItself = inner.has(name) && known.length >= inner.size / 2 && known.length > 1;
    const isAlike = known.length === inner.size && known.length > 2 && known.length >= 0.75 * (fields.size - 1);
    const agrees = ([each, own]: [string, FieldUse[]]) =>
      new Set([...own, ...(fields.get(each) ?? [])].flatMap(nestingOf)).size < 2;
    if ((repeatsItself || isAlike) && known.every(agrees)) recursive.add(name);
  }
  const objects = new Map(outermost.map((object) => [idOf(object), object]));
  for (let known = 0; recursive.size > 0 && known < objects.size; fields = usesByName([...objects.values()])) {
    known = objects.size;
    for (const name of recursive)
      for (const inner of objectsOf(fields.get(name) ?? [])) objects.set(idOf(inner), inner);
  }
  return { objects: [...objects.values()], fields, recursive };
}

/** Returns whether each value of a use is an object. Empty values are left out. */
function nestingOf(use: FieldUse): boolean[] {
  return valuesOf([use])
    .flatMap(itemsOf)
    .flatMap(kindOf)
    .map((kind) => kind === "object");
}

/** Identifies an object by its range, since splitting dotted names and operators makes new nodes for the same text. */
function idOf({ node }: Sample<GroupNode>): string {
  return `${node.start} ${node.end} ${node.source.file}`;
}

/** Guesses whether the objects are maps. `areKeys` is true if their names are the keys of some type. */
export function isMap(
  fields: ReadonlyMap<string, FieldUse[]>,
  objectCount: number,
  areKeys: boolean,
  isRoot: boolean,
): boolean {
  const names = [...fields.keys()];
  const kinds = new Set([...fields.values()].flatMap((uses) => valuesOf(uses).flatMap(kindOf)));
  if (names.length < 2 || kinds.size !== 1) return false;
  if (kinds.has("object") && !areAlike([...fields.values()].map((uses) => namesIn(objectsOf(uses))))) return false;
  // In a map, the binder would nest `[a.b]` in `[a]`, and not read the two as separate keys.
  if (
    kinds.has("object") &&
    names.some(
      (name) =>
        name.includes(".") &&
        fields.get(name)?.[0]?.parent.node.rules.nestsAtDots &&
        fields.has(name.split(".")[0] as string),
    )
  )
    return false;
  const unlikeFields = names.filter((name) => !/^[\p{L}_$][\p{L}\d_$.:-]*$/u.test(name)).length;
  if (unlikeFields > names.length / 2) return true;
  if (isRoot)
    return kinds.has("object") ? names.length >= MANY_NAMES : objectCount === 1 && names.length >= VERY_MANY_NAMES;
  const presence = [...fields.values()].reduce((sum, uses) => sum + uses.length, 0) / (objectCount * names.length);
  const isSparse = presence < 0.25 || kinds.has("object");
  return areKeys || names.length >= VERY_MANY_NAMES || (names.length >= MANY_NAMES && isSparse);
}

function kindOf(sample: Sample): string[] {
  const { node } = sample;
  if (isObjectSample(sample)) return ["object"];
  if (node.kind === "literal") return node.value === null ? [] : [typeof node.value];
  const text = node.kind === "element" ? node.text?.text : node.kind === "text" ? beforeComment(node) : undefined;
  if (node.kind === "list") return ["list"];
  return text ? [readNumber(text, true) === undefined ? "string" : "number"] : [];
}

/** Returns whether the sets have, on average, at least half of all the names. */
function areAlike(nameSets: readonly ReadonlySet<string>[]): boolean {
  const all = new Set(nameSets.flatMap((names) => [...names]));
  return nameSets.reduce((sum, names) => sum + names.size, 0) >= (all.size * nameSets.length) / 2;
}
