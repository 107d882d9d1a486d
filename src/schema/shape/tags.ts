// Finds the field whose constant tells a union's objects apart.
import type { Tag } from "../../runtime/format/model.js";
import { declaredNames, memberSchemas, requires } from "../node.js";
import { type Alternative, alternativesOf } from "./alternatives.js";
import type { Shape, Shapes } from "./shape.js";

export interface Tagging {
  readonly tag: string;
  /** Every alternative requires the tag. */
  readonly required: boolean;
  readonly variants: readonly { readonly tags: readonly Tag[]; readonly shape: Shape }[];
}

interface Group {
  readonly tags: readonly Tag[];
  readonly alternatives: readonly Alternative[];
}

export function findTag(shapes: Shapes, alternatives: readonly Alternative[]): Tagging | undefined {
  if (alternatives.length < 2) return undefined;
  const candidates = declaredNames(alternatives[0]?.nodes ?? []).map((tag) => ({
    tag,
    required: alternatives.every(({ nodes }) => requires(nodes, tag)),
    groups: groupBy(tag, alternatives),
  }));
  // The name breaks ties, so that the order of a schema's text does not matter.
  const [best] = candidates
    .filter(({ groups }) => groups.length > 1)
    .sort((a, b) => +b.required - +a.required || b.groups.length - a.groups.length || (a.tag < b.tag ? -1 : 1));
  if (!best) return undefined;
  const variants = best.groups.map((group) => ({
    tags: group.tags,
    shape: shapes.ofAlternatives(group.alternatives.map((each) => ({ ...each, types: ["object"] }))),
  }));
  return { tag: best.tag, required: best.required, variants };
}

export function variantOf({ variants }: Tagging, tag: unknown): Shape | undefined {
  return variants.find(({ tags }) => tags.includes(tag as Tag))?.shape;
}

/** Alternatives that share a value of the field are one group. There are none if any leaves the field free. */
function groupBy(name: string, alternatives: readonly Alternative[]): Group[] {
  let groups: Group[] = [];
  for (const alternative of alternatives) {
    const tags = alternativesOf(memberSchemas(alternative.nodes, name)).flatMap(({ values }) => values ?? [undefined]);
    if (tags.length === 0 || !tags.every(isTag)) return [];
    const joined = groups.filter((group) => group.tags.some((tag) => tags.includes(tag)));
    groups = groups.filter((group) => !joined.includes(group));
    groups.push({
      tags: [...new Set([...joined.flatMap((group) => group.tags), ...tags])],
      alternatives: [...joined.flatMap((group) => group.alternatives), alternative],
    });
  }
  return groups;
}

function isTag(value: unknown): value is Tag {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}
