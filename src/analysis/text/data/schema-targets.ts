// Leads from a field or an enum's member to its place in the schema, and from there to every data file that writes it.
import { quote } from "../../../diagnostics/phrases.js";
import type { SourceRange } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import { onlyMatch, renamedMember } from "../../../schema/bind/text.js";
import { type SchemaNode, strictOf } from "../../../schema/node.js";
import type { Shape } from "../../../schema/shape/shape.js";
import type { DeclaredTarget } from "../text-service.js";
import { type BoundField, type BoundScalar, textOf } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { DataFile } from "./data-file.js";
import { withoutQuotes } from "./words.js";

export function fieldTarget(project: Project, bound: BoundText, field: BoundField): DeclaredTarget | undefined {
  const declarationsIn = (text: BoundText, { owner, name }: BoundField) =>
    nodesOf(text.shapeOf(owner))
      .flatMap((node) => node.properties?.get(name) ?? [])
      .map(strictOf);
  const nodes = new Set(declarationsIn(bound, field));
  const declared = bound.shapeOf(field.owner).object?.fields.get(field.name);
  if (!declared || nodes.size === 0) return undefined;
  const { name, sourceName, formerNames } = declared;
  return {
    kind: "declared",
    declarations: Array.from(nodes, (node) => node.rangeOf()),
    uses: () =>
      search(project, nodes, [name, sourceName, ...formerNames], (text) =>
        text.bindings.fields.flatMap((each) =>
          each.name === name && declarationsIn(text, each).some((node) => nodes.has(node)) ? each.members : [],
        ),
      ),
    rename: () => `rename the field in its schema, give it "x-was": [${quote(name)}], and run \`bake migrate\``,
  };
}

export function memberTarget(project: Project, bound: BoundText, scalar: BoundScalar): DeclaredTarget | undefined {
  const shape = bound.shapeOf(scalar);
  const member = memberOf(scalar, shape);
  if (member === undefined) return undefined;
  const listing = (of: Shape) =>
    nodesOf(of)
      .map(strictOf)
      .filter(
        ({ keywords }) => keywords.const === member || (keywords.enum as unknown[] | undefined)?.includes(member),
      );
  const nodes = new Set(listing(shape));
  const rangeIn = ({ keywords, rangeOf }: SchemaNode) =>
    keywords.const === member ? rangeOf("const") : rangeOf("enum", (keywords.enum as unknown[]).indexOf(member));
  return {
    kind: "declared",
    declarations: Array.from(nodes, rangeIn),
    uses: () =>
      search(project, nodes, [member, ...shape.formerMembers.keys()], (text) =>
        text.bindings.scalars.flatMap((each) =>
          memberOf(each, each.shape) === member && listing(each.shape).some((node) => nodes.has(node)) ? each.node : [],
        ),
      ),
    rename: () =>
      `rename the member in its schema, list ${quote(member)} in "x-was-members" there, and run \`bake migrate\``,
  };
}

/** Returns the listed string that a scalar means, in whatever letter case or under whatever former name. */
export function memberOf({ node }: BoundScalar, shape: Shape): string | undefined {
  const text = textOf(node);
  if (shape.alternatives.some(({ values }) => values?.includes(text))) return text;
  const inAnyCase = node.kind === "text";
  return (
    (inAnyCase && shape.members ? onlyMatch(text, shape.members) : undefined) ?? renamedMember(text, shape, inAnyCase)
  );
}

function nodesOf({ alternatives }: Shape): SchemaNode[] {
  return [...new Set(alternatives.flatMap(({ nodes }) => nodes))];
}

/** The catalogs hold no values, so each file of the types that have the nodes is read, and bound if it has a word. */
function search(
  project: Project,
  nodes: ReadonlySet<SchemaNode>,
  words: readonly string[],
  usesIn: (text: BoundText) => readonly SourceRange[],
): SourceRange[] {
  const types = [...project.setup.types.values()].filter(({ schema }) =>
    schema?.nodes.some((node) => nodes.has(strictOf(node))),
  );
  const files = new Set(
    types.flatMap(({ name }) => Array.from(project.catalogs.get(name)?.entries() ?? [], ({ file }) => file)),
  );
  return [...files].flatMap((path) => {
    const file = DataFile.open(project, path);
    const text = file?.text.text.toLowerCase();
    if (!file || !words.some((word) => text?.includes(word.toLowerCase()))) return [];
    const uses = file.records.flatMap(({ bound }) => (bound ? usesIn(bound) : []));
    // A column's name is a member of each of its rows.
    return [...new Map(uses.map((use) => [use.start, withoutQuotes(use)])).values()];
  });
}
