// Finds the few branches of a long `oneOf` or `anyOf` that a value could fit, by their constants or by a tag such as
// `kind`. Trying every branch would make each use of a labelled enum or a tagged union cost as much as its schema.

import { isMembers } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { flatten, requires, type SchemaNode } from "../node.js";
import { canonicalText, listedValuesOf } from "./keywords.js";

/** A choice of up to this many branches has no index, and every branch is tried. */
export const MAX_UNINDEXED_BRANCHES = 32;

/** The positions of the branches that allow each value, by the value's canonical text. */
type ByValue = Map<string, number[]>;

export class ChoiceIndex {
  static readonly of = oncePer((branches: readonly SchemaNode[]) => new ChoiceIndex(branches));

  /** The field whose constants tell the most branches apart, if any field has constants. */
  readonly tag: string | undefined;
  /** The first branch that declares each field. */
  readonly firstWithField = new Map<string, SchemaNode>();
  private readonly byConstant: ByValue = new Map();
  private readonly byTag: ByValue;
  /** The branches with the tag that an object may fit without it, and those that a value of another type may fit. */
  private readonly withOptionalTag: readonly number[];
  private readonly withOtherTypes: readonly number[];
  /** The branches that have neither constants nor the tag, which any value may fit. */
  private readonly others: readonly number[];

  private constructor(private readonly branches: readonly SchemaNode[]) {
    const byField = new Map<string, ByValue>();
    const unlisted: number[] = [];
    for (const [position, branch] of branches.entries()) {
      if (addConstants(this.byConstant, branch, position)) continue;
      unlisted.push(position);
      for (const [name, field] of flatten([branch]).flatMap((node) => [...(node.properties ?? [])])) {
        if (!this.firstWithField.has(name)) this.firstWithField.set(name, branch);
        const byValue = byField.get(name) ?? new Map();
        if (addConstants(byValue, field, position)) byField.set(name, byValue);
      }
    }
    [this.tag, this.byTag = new Map()] = [...byField].sort(([, a], [, b]) => b.size - a.size)[0] ?? [];
    const tagged = new Set([...this.byTag.values()].flat());
    const taggedUnless = (test: (nodes: SchemaNode[]) => boolean) =>
      [...tagged].filter((position) => !test(flatten([branches[position] as SchemaNode])));
    this.withOptionalTag = taggedUnless((nodes) => requires(nodes, this.tag as string));
    this.withOtherTypes = taggedUnless((nodes) => nodes.some(({ keywords }) => keywords.type === "object"));
    this.others = unlisted.filter((position) => !tagged.has(position));
  }

  /** Returns, in order, the branches that are not ruled out by the value or by its tag. */
  candidates(value: unknown): SchemaNode[] {
    const tag = this.tag !== undefined && isMembers(value) ? childOf(value, this.tag) : undefined;
    const withoutTag = isMembers(value) ? this.withOptionalTag : this.withOtherTypes;
    const positions = new Set([
      ...this.others,
      ...((this.byConstant.size > 0 && this.byConstant.get(canonicalText(value))) || []),
      ...(tag === undefined ? withoutTag : (this.byTag.get(canonicalText(tag)) ?? [])),
    ]);
    return [...positions].sort((a, b) => a - b).map((position) => this.branches[position] as SchemaNode);
  }
}

/** Files a branch under each value that the schema lists. Returns false if the schema lists none. */
function addConstants(byValue: ByValue, schema: SchemaNode, position: number): boolean {
  const values = flatten([schema])
    .map(listedValuesOf)
    .find((each) => each);
  for (const text of values?.map(canonicalText) ?? [])
    if (!byValue.get(text)?.push(position)) byValue.set(text, [position]);
  return values !== undefined;
}
