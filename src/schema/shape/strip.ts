// Applies `x-targets`, which keeps fields out of the builds of other targets. Where a schema's branches disagree on
// whether a target gets a field, the field is left out, so that nothing leaks.
import { isMembers } from "../../runtime/format/data/members.js";
import { flatten, inPlaceSubschemasOf, reachable, type SchemaNode, subschemasOf } from "../node.js";
import type { Shape } from "./shape.js";
import { narrowedBy } from "./walk.js";

export class Stripper {
  private readonly known = new WeakMap<Shape, boolean>();

  constructor(readonly target: string) {}

  /** Whether the target does not get values of this shape. A list or tuple is left out whole if any item would be. */
  strips(shape: Shape): boolean {
    let isStripped = this.known.get(shape);
    if (isStripped === undefined) {
      // A list may have itself as its item, so a provisional answer ends the recursion.
      this.known.set(shape, false);
      const { items = [], rest } = shape.list ?? {};
      isStripped =
        this.excludes(nodesOf(shape)) || [...items, ...(rest ? [rest] : [])].some((item) => this.strips(item));
      this.known.set(shape, isStripped);
    }
    return isStripped;
  }

  stripsMember({ object }: Shape, name: string): boolean {
    const conditional = object?.conditional.flatMap((node) => node.properties?.get(name) ?? []) ?? [];
    return !!object && (this.strips(object.member(name)) || this.excludes(flatten(conditional)));
  }

  /** Returns a copy of the value without the members that the target does not get. */
  strip(value: unknown, shape: Shape): unknown {
    if (Array.isArray(value)) return value.map((item, i) => this.strip(item, shape.item(i)));
    const own = isMembers(value) ? narrowedBy(shape, value) : undefined;
    const object = own?.object;
    if (!own || !object) return value;
    const kept = Object.entries(value as object).filter(([name]) => !this.stripsMember(own, name));
    return Object.fromEntries(kept.map(([name, member]) => [name, this.strip(member, object.member(name))]));
  }

  private excludes(nodes: readonly SchemaNode[]): boolean {
    return nodes.some(({ keywords }) => ![keywords["x-targets"] ?? this.target].flat().includes(this.target));
  }
}

/**
 * Returns the schemas whose `x-targets` a `Stripper` cannot honour: those that no field or item of a shape leads to,
 * and those of a union's tag.
 */
export function misplacedTargets(root: Shape): SchemaNode[] {
  const isMarked = ({ keywords }: SchemaNode) => keywords["x-targets"] !== undefined;
  const misplaced = new Set<SchemaNode>();
  const shapes = new Set([root]);
  for (const shape of shapes) {
    const { object, list, taggedUnion: tagging } = shape;
    const conditional = object?.conditional.flatMap((node) => [...(node.properties ?? [])]) ?? [];
    const names = [...(object?.fields.keys() ?? []), ...conditional.map(([name]) => name)];
    const members = names.map((name) => object?.member(name));
    const inner = [...members, object?.rest?.shape, ...(list?.items ?? []), list?.rest].filter((each) => !!each);
    const patterned = object
      ? nodesOf(shape).flatMap((node) => node.patternProperties?.map((each) => each.node) ?? [])
      : [];
    const marked = conditional.map(([, node]) => node).filter((node) => flatten([node]).some(isMarked));
    const handled = new Set([...[shape, ...inner].flatMap(nodesOf), ...marked, ...patterned.filter(isMarked)]);
    const unhandled = nodesOf(shape)
      .flatMap(subschemasOf)
      .filter((node) => !handled.has(node));
    const ofTag = tagging && object ? nodesOf(object.member(tagging.tag)) : [];
    for (const node of [...reachable(unhandled), ...ofTag].filter(isMarked)) misplaced.add(node);
    for (const each of inner) shapes.add(each);
  }
  return [...misplaced];
}

/** Returns every node that may apply to a value of the shape. */
function nodesOf({ alternatives }: Shape): SchemaNode[] {
  return reachable(
    alternatives.flatMap(({ nodes }) => nodes),
    inPlaceSubschemasOf,
  );
}
