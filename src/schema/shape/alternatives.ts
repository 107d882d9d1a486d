// Turns a schema into a flat list of alternatives, of which a value meets at least one. `allOf` is flattened, and
// `anyOf` and `oneOf` are multiplied out, so that later code need not handle nested choices.

import { isDeepStrictEqual } from "node:util";
import { jsonTypeOf } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { JsonType } from "../../runtime/format/model.js";
import { flatten, type SchemaNode } from "../node.js";

export interface Alternative {
  /** The schemas that a value of this alternative meets, outermost first. */
  readonly nodes: readonly SchemaNode[];
  /** The JSON types that are allowed, or undefined if no keyword limits them. */
  readonly types: readonly JsonType[] | undefined;
  /** Whether a number must be whole. */
  readonly whole: boolean;
  /** The only values allowed, from `enum` and `const`. */
  readonly values: readonly unknown[] | undefined;
}

/**
 * Once there are this many alternatives, further choices are not multiplied out. The shape is then wider than the
 * schema, which loses no data, and validation still checks those choices.
 */
const MAX_ALTERNATIVES = 1024;

export function alternativesOf(nodes: readonly SchemaNode[]): Alternative[] {
  const all = flatten(nodes);
  if (!all.some((node) => node.oneOf || node.anyOf)) {
    const only = intersect(all);
    return only ? [only] : [];
  }
  const done: Alternative[] = [];
  // `chosen` counts the `oneOf` and `anyOf` lists among the nodes that have been dealt with.
  const open = [{ nodes: all, chosen: 0 }];
  for (let next = open.pop(); next; next = open.pop()) {
    const alternative = intersect(next.nodes);
    if (!alternative) continue;
    const choice = next.nodes.flatMap((node) => [node.oneOf, node.anyOf].filter((list) => !!list))[next.chosen];
    if (!choice) {
      done.push(alternative);
    } else if (!choice.some(shapesValue) || (next.chosen > 0 && done.length + open.length > MAX_ALTERNATIVES)) {
      open.push({ nodes: next.nodes, chosen: next.chosen + 1 });
    } else {
      for (const branch of choice.toReversed()) {
        open.push({ nodes: [...new Set([...next.nodes, ...flatten([branch])])], chosen: next.chosen + 1 });
      }
    }
  }
  return done;
}

export function describesMembers(node: SchemaNode): boolean {
  return !!(node.properties || node.patternProperties || node.additionalProperties);
}

export function describesItems(node: SchemaNode): boolean {
  return !!(node.items || node.prefixItems);
}

export function listsValues({ keywords }: SchemaNode): boolean {
  return "enum" in keywords || "const" in keywords;
}

/** Whether a branch says anything about the value's form. One such as `{ "required": ["a"] }` does not. */
function shapesValue(branch: SchemaNode): boolean {
  return flatten([branch]).some((node) => {
    const { anyOf, oneOf, keywords } = node;
    const shapes = describesMembers(node) || describesItems(node) || listsValues(node);
    return shapes || anyOf || oneOf || keywords.type || keywords.format;
  });
}

/** Returns the alternative that meets all the nodes, or undefined if no value can. */
function intersect(nodes: readonly SchemaNode[]): Alternative | undefined {
  let types: JsonType[] | undefined;
  let values: unknown[] | undefined;
  let whole = false;
  for (const { never, keywords } of nodes) {
    if (never) return undefined;
    if (keywords.type !== undefined) {
      const names = typeof keywords.type === "string" ? [keywords.type] : (keywords.type as string[]);
      const own = names.map((name) => (name === "integer" ? "number" : name) as JsonType);
      whole ||= !names.includes("number");
      types = types?.filter((type) => own.includes(type)) ?? own;
    }
    if (!("enum" in keywords || "const" in keywords)) continue;
    for (const own of [keywords.enum as unknown[] | undefined, "const" in keywords ? [keywords.const] : undefined]) {
      if (own) values = values?.filter((value) => isAmong(own, value)) ?? own;
    }
  }
  if (values) {
    values = values.filter((value) => !types || types.includes(jsonTypeOf(value) as JsonType));
    types = values.map((value) => jsonTypeOf(value) as JsonType);
    whole = values.every((v) => typeof v !== "number" || Number.isSafeInteger(v)) && !values.some(isBigInt);
  }
  if (types && types.length > 1) types = [...new Set(types)];
  return types?.length === 0 ? undefined : { nodes, types, whole, values };
}

const setOf = oncePer((values: readonly unknown[]) => new Set(values));

function isAmong(values: readonly unknown[], value: unknown): boolean {
  return typeof value === "object" ? values.some((other) => isDeepStrictEqual(value, other)) : setOf(values).has(value);
}

function isBigInt(value: unknown): boolean {
  return typeof value === "bigint";
}
