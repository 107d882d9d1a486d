// Reads and checks `x-merge`, which says how a child's list meets its parent's. Without it, the child's list replaces.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { reachable, type SchemaNode } from "../node.js";
import type { Shape, Shapes } from "./shape.js";

export interface MergeRule {
  /** The field by which items are matched. Without one, the child's items are appended. */
  readonly by?: string;
}

function ruleOf(keyword: unknown): MergeRule | undefined {
  return keyword === "append" ? {} : (keyword as MergeRule | undefined);
}

const knownRules = oncePer((shape: Shape) => ({ rule: ruleOf(shape.keyword("x-merge")) }));

export function mergeRuleOf(shape: Shape | undefined): MergeRule | undefined {
  return shape && knownRules(shape).rule;
}

/** Checks each `x-merge` in the shapes that it is part of, since another schema of an `allOf` may give the type. */
export function checkMergeRules(roots: readonly SchemaNode[], shapes: Shapes, report: Report): void {
  const nodes = reachable(roots).filter(hasRule);
  if (nodes.length === 0) return;
  const shapesOfNode = new Map(nodes.map((node) => [node, new Set<Shape>()]));
  const all = new Set(roots.map((root) => shapes.of([[root]])));
  for (const shape of all) {
    for (const alternative of shape.alternatives)
      for (const node of alternative.nodes) shapesOfNode.get(node)?.add(shapes.ofAlternatives([alternative]));
    for (const inner of innerShapesOf(shape)) all.add(inner);
  }
  for (const [node, found] of shapesOfNode) checkRule(node, [...found], report);
}

function hasRule({ keywords }: SchemaNode): boolean {
  return keywords["x-merge"] !== undefined;
}

function innerShapesOf({ list, object, alternatives, shapes }: Shape): Shape[] {
  const nodes = alternatives.flatMap((each) => each.nodes);
  const names = [...nodes, ...(object?.conditional ?? [])].flatMap(({ properties }) => [...(properties?.keys() ?? [])]);
  const others = nodes.flatMap(({ patternProperties = [], additionalProperties, unevaluatedProperties }) => [
    ...patternProperties.map(({ node }) => node),
    additionalProperties ?? unevaluatedProperties,
  ]);
  return [
    ...(list?.items ?? []),
    list?.rest,
    ...Array.from(new Set(names), (name) => object?.member(name)),
    ...others.map((node) => node && shapes.of([[node]])),
  ].filter((shape) => !!shape);
}

/** `found` has a shape for each alternative that the node is part of. The rule must suit one of them. */
function checkRule(node: SchemaNode, found: readonly Shape[], report: Report): void {
  const range = () => node.rangeOf("x-merge");
  const lists = found.filter((shape) => shape.isAny || shape.list?.items.length === 0);
  const { by } = ruleOf(node.keywords["x-merge"]) as MergeRule;
  const items = lists.map((shape) => shape.item(0));
  if (found.length === 0) {
    const hint = 'put it beside the "type" of the list, outside any condition, and give what holds the list a "type"';
    report(warning("unknown-keyword", range(), '"x-merge" does nothing here', hint));
  } else if (lists.length === 0) {
    const what = found.some(({ list }) => list) ? "a tuple, whose items have fixed places" : "no list";
    report(error("bad-schema", range(), `"x-merge" is for lists, and this is ${what}`));
  } else if (by !== undefined && !items.some(({ isAny, object }) => isAny || object?.isMap || object?.fields.has(by))) {
    const names = items.flatMap(({ object }) => [...(object?.fields.keys() ?? [])]);
    const hint = names.length > 0 ? didYouMean(by, nearestNames(by, names)[0]) : 'for plain values, write "append"';
    report(
      error("bad-schema", node.rangeOf("x-merge", "by"), `the items have no field ${quote(by)} to merge by`, hint),
    );
  }
}
