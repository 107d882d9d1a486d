// Works out the shapes of the items of a list or a tuple.
import { itemSchemas, keywordOf } from "../node.js";
import type { Alternative } from "./alternatives.js";
import type { Shape, Shapes } from "./shape.js";

export interface ListShape {
  /** The shapes of a tuple's first items, from `prefixItems`. A plain list has none. */
  readonly items: readonly Shape[];
  /** The shape of every item after `items`, or undefined if a tuple allows no more. */
  readonly rest: Shape | undefined;
  /** The number of items that every value has at least. */
  readonly least: number;
  /** Whether the list loads as a typed array, which `x-packed` asks for. */
  readonly isPacked: boolean;
}

export function listShape(shapes: Shapes, alternatives: readonly Alternative[]): ListShape {
  const limit = ({ nodes }: Alternative, keyword: string, otherwise: number) =>
    Number(keywordOf(nodes, keyword) ?? otherwise);
  const at = (index: number) => {
    const longEnough = alternatives.filter((each) => index < limit(each, "maxItems", Number.POSITIVE_INFINITY));
    return shapes.of(longEnough.map(({ nodes }) => itemSchemas(nodes, index)));
  };
  const lengths = alternatives.flatMap(({ nodes }) => nodes.map((node) => node.prefixItems?.length ?? 0));
  const items = Array.from({ length: Math.max(0, ...lengths) }, (_, index) => at(index));
  const rest = at(items.length);
  const isPackable =
    items.length === 0 && !rest.nullable && String(rest.types) === "number" && rest.number !== "integer";
  return {
    items,
    rest: rest.alternatives.length > 0 || items.length === 0 ? rest : undefined,
    least: Math.min(...alternatives.map((each) => limit(each, "minItems", 0))),
    isPacked: isPackable && alternatives.every(({ nodes }) => keywordOf(nodes, "x-packed") === true),
  };
}
