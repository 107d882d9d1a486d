// Infers the schema of XML elements that only wrap a list.
import { either, quote } from "../../diagnostics/phrases.js";
import { type GroupNode, isAttribute } from "../../formats/document.js";
import { setMember } from "../../runtime/format/data/members.js";
import { withDoubt } from "./doubts.js";
import type { FieldContext } from "./field-context.js";
import type { Inference } from "./infer.js";
import { type InferredSchema, unionOf, unusedName } from "./inferred-schema.js";
import { MAX_FIELDS } from "./maps.js";
import { outlierDoubt } from "./outliers.js";
import { isNull, isObjectSample, membersOf, namesIn, type Sample, usesByName } from "./samples.js";
import { ITEM_TAG, wrappedItems } from "./wrappers.js";

/** Returns undefined if the samples are no wrappers, or if the binder would not take them for such. */
export function inferWrapper(
  inference: Inference,
  samples: readonly Sample[],
  context: FieldContext,
): InferredSchema | undefined {
  const attributed = samples.filter(isObjectSample).filter((sample) => membersOf(sample).some(isAttribute));
  const allowsAttributes = attributed.length > 0 && attributed.length <= samples.length / 2 && !context.recursion;
  const items = wrappedItems(samples, { allowsAttributes });
  const tag = (items?.find(({ node }) => node.kind === "element")?.node as GroupNode | undefined)?.tag ?? "";
  // An element with attributes is more likely an object that has a list, unless its children are plainly items.
  if (!items || (allowsAttributes && tag !== ITEM_TAG)) return undefined;
  // The binder takes an element for an item, and not a wrapper, if its children could be the item's fields.
  const names = namesIn(items.filter(isObjectSample));
  const isField = context.recursion
    ? names.has(tag) || Object.hasOwn(context.recursion.properties ?? {}, tag)
    : names.has(tag) && !wrappedItems(items);
  if (isField || names.size >= MAX_FIELDS) return undefined;

  const list = inference.list([items], { ...context, isSplit: true, isWrapped: true });
  const nulls = samples.some(isNull) ? [{ type: "null" }] : [];
  if (!allowsAttributes) return unionOf([list, ...nulls]);

  // A list has no room for attributes, so only the wrappers that have some become objects.
  inference.shared.intern(list, context.name, true);
  const properties: Record<string, InferredSchema> = {};
  for (const [name, uses] of usesByName(attributed))
    if (name !== ITEM_TAG) setMember(properties, name, inference.field(uses, { name }));
  const attributes = either(Object.keys(properties).map(quote));
  properties[unusedName("items", (name) => Object.hasOwn(properties, name))] = { shared: list, "x-xml": "children" };
  const object: InferredSchema = { type: "object", properties, additionalProperties: false };
  const message = `A list, but an object where it has ${attributes}. The source's "ignore" can drop an attribute.`;
  const ranges = attributed.slice(0, 3).map(({ node }) => node);
  return withDoubt(unionOf([{ shared: list }, object, ...nulls]), outlierDoubt(message, ranges, samples.length));
}
