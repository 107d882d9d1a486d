// Words what a schema says of a field, for hovers and completions, and finds where the schema declares it.

import { either, quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { Shape } from "../../schema/shape/shape.js";
import { COMPARISONS } from "../../schema/validate/messages.js";

/** Returns the schema's `description`, or else its `title`. */
export function helpOf(shape: Shape): string | undefined {
  return [shape.keyword("description"), shape.keyword("title")].find((text) => typeof text === "string");
}

/** Returns a sentence each for the help, the range or the choices, and the default, as far as the schema has them. */
export function describeField(shape: Shape): string[] {
  const limits = Object.entries(COMPARISONS).flatMap(([keyword, words]) =>
    shape.keyword(keyword) === undefined ? [] : `${words} ${shape.keyword(keyword)}`,
  );
  const fallback = shape.keyword("default");
  return [
    helpOf(shape),
    limits.length > 0 && `It is ${limits.join(" and ")}.`,
    shape.members && `It is ${either(shape.members.map(quote))}.`,
    fallback !== undefined && `The default is ${JSON.stringify(fallback, withLongNumbers)}.`,
  ].filter((sentence): sentence is string => !!sentence);
}

function withLongNumbers(_: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}

/** Returns each place where the schemas of an object declare one of its fields. */
export function declarationsOfField(owner: Shape, name: string): SourceRange[] {
  const declared = owner.alternatives.flatMap(({ nodes }) => nodes.flatMap((node) => node.properties?.get(name) ?? []));
  return Array.from(new Set(declared), (node) => node.rangeOf());
}
