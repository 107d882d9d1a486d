// Proposes the options for parents that no record answers to: they are of another type, differ in letter case, or
// are in a base game.
import { either, quote } from "../../diagnostics/phrases.js";
import type { FileSystem } from "../../files/file-system.js";
import type { Catalog } from "../../repo/catalog.js";
import type { Project } from "../../repo/project.js";
import { Explained, type ProposedType } from "./proposed-type.js";
import type { ProposedSource } from "./sources.js";
import { tryTypes } from "./trial.js";

export interface NamedType {
  readonly name: string;
  readonly type: ProposedType;
  readonly sources: readonly ProposedSource[];
}

/**
 * Gives each type the sources of the types that hold its parents, as external ones. Those records may have parents of
 * a third type in turn. It also returns a trial of the result, which has no schemas.
 */
export async function withParentsOfOtherTypes(
  root: string,
  disk: FileSystem,
  types: readonly NamedType[],
): Promise<{ named: readonly NamedType[]; untyped: Project }> {
  const evaluate = (all: readonly NamedType[]) =>
    tryTypes(root, disk, new Map(all.map(({ name, sources }) => [name, { sources }])));
  const first = await evaluate(types);
  const catalogOf = ({ name }: NamedType) => first.catalogs.get(name) as Catalog;
  const formatOf = ({ type }: NamedType) => type.collections[0]?.file.format;
  const named = types.map((own) => {
    const holders = new Map([[own, ""]]);
    for (const holder of holders.keys()) {
      for (const parent of unknownParentsIn(catalogOf(holder))) {
        const has = (other: NamedType) => formatOf(other) === formatOf(own) && catalogOf(other).names.parent(parent);
        const other =
          [...holders.keys()].find(has) ??
          types.find((each) => each.type.variant === own.type.variant && has(each)) ??
          types.find(has);
        if (other && !holders.has(other)) holders.set(other, parent);
      }
    }
    const borrowed = [...holders].slice(1).flatMap(([{ name, sources }, parent]) => {
      const external = new Explained(
        true,
        `These are baked as ${name}, and are here only as parents, such as ${quote(parent)}.`,
      );
      return sources.map((source) => ({ ...source, external }));
    });
    return borrowed.length > 0 ? { ...own, sources: [...own.sources, ...borrowed] } : own;
  });
  return { named, untyped: named.some((each, i) => each !== types[i]) ? await evaluate(named) : first };
}

function unknownParentsIn(catalog: Catalog): string[] {
  const parents = new Set([...catalog.records()].flatMap((record) => record.parents));
  return [...parents].filter((name) => !catalog.names.parent(name)).sort();
}

export interface ParentOptions {
  readonly ignoreCase?: Explained<true>;
  readonly externalKeys?: Explained<string[]>;
}

export function optionsForUnknownParents(catalog: Catalog): ParentOptions {
  const records = [...catalog.records()];
  const inLowerCase = new Set(records.flatMap(({ key, alias = key }) => [key.toLowerCase(), alias.toLowerCase()]));
  const unknown = unknownParentsIn(catalog);
  const [miscased] = unknown.filter((name) => inLowerCase.has(name.toLowerCase()));
  const outside = unknown.filter((name) => !inLowerCase.has(name.toLowerCase()));
  const why =
    "These parents are not here, and give no values. If they are a base game's, add its files as a source with " +
    '"external": true. If one is a slip, mend it and take it out.';
  return {
    ...(miscased !== undefined && {
      ignoreCase: new Explained(
        true as const,
        `The parent ${quote(miscased)} is written in another letter case than its record.`,
      ),
    }),
    ...(outside.length > 0 && { externalKeys: new Explained(outside, why) }),
  };
}

export function describeOutsideParents(type: string, names: readonly string[]): string {
  const list = either(
    names
      .slice(0, 3)
      .map(quote)
      .concat(names.length > 3 ? [`${names.length - 3} more`] : []),
    "and",
  );
  return `${type} extends ${list}, which ${names.length === 1 ? "is" : "are"} not here, so those values are missing`;
}
