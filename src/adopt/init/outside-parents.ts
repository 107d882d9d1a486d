// Proposes the options for parents that no record answers to: they differ in letter case, or are in a base game.
import { either, quote } from "../../diagnostics/phrases.js";
import type { Catalog } from "../../repo/catalog.js";
import { Explained } from "./proposed-type.js";

export interface ParentOptions {
  readonly ignoreCase?: Explained<true>;
  readonly externalKeys?: Explained<string[]>;
}

export function optionsForUnknownParents(catalog: Catalog): ParentOptions {
  const records = [...catalog.records()];
  const inLowerCase = new Set(records.flatMap(({ key, alias = key }) => [key.toLowerCase(), alias.toLowerCase()]));
  const unknown = [...new Set(records.flatMap(({ parents }) => parents))]
    .filter((name) => !catalog.names.parent(name))
    .sort();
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
