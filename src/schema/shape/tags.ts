// Finds the tag of a union of objects: the field, such as `kind`, whose constant value tells the variants apart.
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { Tag } from "../../runtime/format/model.js";
import { declaredNames, memberSchemas, requires } from "../node.js";
import { type Alternative, alternativesOf } from "./alternatives.js";
import type { Shape, Shapes } from "./shape.js";

export interface TaggedUnion {
  /** The name of the field that tells the variants apart. */
  readonly tag: string;
  /** Whether every alternative requires the tag. */
  readonly required: boolean;
  readonly variants: readonly { readonly tags: readonly Tag[]; readonly shape: Shape }[];
}

interface Group {
  /** The index of the last alternative that joined the group. */
  readonly position: number;
  readonly tags: readonly Tag[];
  readonly alternatives: readonly Alternative[];
}

/** Picks the best tag, if any field can be one: a required field first, and then the one with the most variants. */
export function findTag(shapes: Shapes, alternatives: readonly Alternative[]): TaggedUnion | undefined {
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

/** Returns the shape of the variant that has this value for its tag. */
export function variantOf({ variants }: TaggedUnion, tag: unknown): Shape | undefined {
  return variantsByTag(variants).get(tag as Tag);
}

const variantsByTag = oncePer(
  (variants: TaggedUnion["variants"]) =>
    new Map(variants.flatMap(({ tags, shape }) => tags.map((tag) => [tag, shape]))),
);

/**
 * Groups the alternatives by their values for a field. Alternatives that share a value are one group. Returns no groups
 * if some alternative does not limit the field to constants.
 */
function groupBy(name: string, alternatives: readonly Alternative[]): Group[] {
  const groups = new Set<Group>();
  const byTag = new Map<Tag, Group>();
  for (const [position, alternative] of alternatives.entries()) {
    const tags = alternativesOf(memberSchemas(alternative.nodes, name)).flatMap(({ values }) => values ?? [undefined]);
    if (tags.length === 0 || !tags.every(isTag)) return [];
    const joined = [...new Set(tags.flatMap((tag) => byTag.get(tag) ?? []))].sort((a, b) => a.position - b.position);
    const group = {
      position,
      tags: [...new Set([...joined.flatMap((each) => each.tags), ...tags])],
      alternatives: [...joined.flatMap((each) => each.alternatives), alternative],
    };
    for (const each of joined) groups.delete(each);
    groups.add(group);
    for (const tag of group.tags) byTag.set(tag, group);
  }
  return [...groups];
}

function isTag(value: unknown): value is Tag {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}
