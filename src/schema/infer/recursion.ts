// Finds out whether sampled objects are recursive, holding more objects of their own kind.
import type { GroupNode } from "../../formats/document.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { textOf } from "./kinds.js";
import { type FieldUse, isNull, isObjectSample, itemsOf, type Sample, usesByName, valuesOf } from "./samples.js";
import { objectsOf } from "./wrappers.js";

/**
 * Finds the fields that hold objects like their parent, and names them in `recursive`. The returned `objects` and
 * `fields` include those inner objects at every depth, so that one schema covers them all.
 */
export function foldRecursion(outermost: readonly Sample<GroupNode>[]) {
  const recursive = new Set<string>();
  let fields = usesByName(outermost);
  // Each field is judged once, however many other fields hold an object with a field of its name.
  const nestingOfField = oncePer((uses: FieldUse[]) => [...new Set(uses.flatMap(nestingOf))]);
  for (const [name, uses] of fields) {
    const inner = usesByName(objectsOf(uses));
    const known = [...inner].filter(([each]) => fields.has(each));
    const repeatsItself = inner.has(name) && known.length >= inner.size / 2 && known.length > 1;
    const isAlike = known.length === inner.size && known.length > 2 && known.length >= 0.75 * (fields.size - 1);
    const agrees = ([each, own]: [string, FieldUse[]]) =>
      new Set([...own.flatMap(nestingOf), ...nestingOfField(fields.get(each) ?? [])]).size < 2;
    if ((repeatsItself || isAlike) && known.every(agrees)) recursive.add(name);
  }
  if (recursive.size === 0) return { objects: outermost, fields, recursive };
  const objects = new Map(outermost.map((object) => [idOf(object), object]));
  for (let known = 0; known < objects.size; fields = usesByName([...objects.values()])) {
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
    .filter((sample) => isObjectSample(sample) || !isEmpty(sample))
    .map(isObjectSample);
}

/** Identifies an object by its range, since splitting dotted names and operators makes new nodes for the same text. */
function idOf({ node }: Sample<GroupNode>): string {
  return `${node.start} ${node.end} ${node.source.file}`;
}

function isEmpty(sample: Sample): boolean {
  const { kind } = sample.node;
  return kind === "text" || kind === "element" ? !textOf(sample)?.text : isNull(sample);
}
