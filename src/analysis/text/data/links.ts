// Says what the values of a shape may name, and what one of them does name.
import type { Project } from "../../../repo/project.js";
import { meaningOf } from "../../../repo/reference-meaning.js";
import { hasLinkKeyword, type LinkSpec, linkSpecOf } from "../../../schema/finish/branch-links.js";
import { flatten, reachable } from "../../../schema/node.js";
import type { Shape } from "../../../schema/shape/shape.js";
import type { NameTarget } from "../text-service.js";

/** Returns what each branch of a shape links to, whether or not some value would match that branch. */
export function linksOf({ alternatives }: Shape): LinkSpec[] {
  // A branch that has only `x-ref` does not change a value's form, so it is no alternative of its own.
  const branches = alternatives.flatMap(({ nodes }) =>
    nodes.some(hasLinkKeyword) || alternatives.length > 1
      ? [nodes]
      : reachable(nodes, ({ anyOf = [], oneOf = [] }) => [...anyOf, ...oneOf]).map((node) => flatten([node])),
  );
  return branches.flatMap((nodes) => linkSpecOf([nodes]) ?? []);
}

/** Returns the asset or the file that a text names, if it exists. */
export function linkTargetOf(project: Project, shape: Shape, text: string): NameTarget | undefined {
  const isPlain = shape.alternatives.some(({ nodes, values }) => values?.includes(text) && !nodes.some(hasLinkKeyword));
  const links = isPlain ? [] : linksOf(shape);
  const targets = links.flatMap((link) => link.targets ?? []);
  const { key } = meaningOf(
    { text, targets, prefixes: links.flatMap((link) => link.prefixes ?? []) },
    project.catalogs,
  );
  // A reference to a template is an error, which is easier to mend if it leads there.
  const type =
    project.assets.links.typeOf([key, ...targets]) ?? targets.find((each) => project.catalogs.get(each)?.get(key));
  const entry = type === undefined ? undefined : project.catalogs.get(type)?.get(key);
  if (entry) return { kind: "asset", asset: { type: type as string, entry } };
  for (const { folder } of links) {
    const file = folder === undefined ? undefined : project.assets.links.findFile([folder, text]).path;
    if (file !== undefined) return { kind: "file", file };
  }
  return undefined;
}

/** Returns the shape of the names that an object's schema does not list, from its `propertyNames`. */
export function shapeOfNames({ shapes, alternatives }: Shape): Shape {
  const choices = alternatives.map(({ nodes }) => nodes.flatMap((node) => node.propertyNames ?? []));
  return shapes.of(choices.filter((nodes) => nodes.length > 0));
}
