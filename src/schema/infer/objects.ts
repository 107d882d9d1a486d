// Two questions about objects: whether their names are data, and whether they hold more of their own kind.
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

/** The fields of the objects, with those of inner objects of the same kind, and the names that lead to those. */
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

/** Whether a use holds objects; nothing if it is empty. */
function nestingOf(use: FieldUse): boolean[] {
  return valuesOf([use])
    .flatMap(itemsOf)
    .flatMap(kindOf)
    .map((kind) => kind === "object");
}

/** By its place, since binding dotted names and operators makes new nodes. */
function idOf({ node }: Sample<GroupNode>): string {
  return `${node.start} ${node.end} ${node.source.file}`;
}

/** `areKeys` says that the names are the keys of some type. */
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
  // Under a map, `[a.b]` would nest in `[a]`.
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

function areAlike(nameSets: readonly ReadonlySet<string>[]): boolean {
  const all = new Set(nameSets.flatMap((names) => [...names]));
  return nameSets.reduce((sum, names) => sum + names.size, 0) >= (all.size * nameSets.length) / 2;
}
