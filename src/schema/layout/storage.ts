// Decides how a shape is stored: as a built-in type or a table, alone or in a vector.

import { mapLeaves } from "../../runtime/format/data/members.js";
import {
  type Attributes,
  BRANCH_REFERENCE,
  type Definition,
  type Json,
  type TypeRef,
} from "../../runtime/format/model.js";
import { keyOfNodes, type SchemaNode } from "../node.js";
import { describesItems, describesMembers, listsValues } from "../shape/alternatives.js";
import { branchReferenceOf } from "../shape/references.js";
import type { Shape } from "../shape/shape.js";
import type { Stripper } from "../shape/strip.js";
import { withoutBigInts } from "../validate/keywords.js";

/** The table or enum that a shape needs, before it has slots or a name. For an entry, `shape` is that of its value. */
export interface StorageForm {
  readonly kind: Definition["kind"];
  readonly shape: Shape;
  /** A key that is the same for all the fields that share a definition, whatever annotations each adds. */
  readonly identity: string;
  /** For a map's entry, the patterns of the keys whose values have `shape`. */
  readonly patterns?: readonly string[];
}

/** How one slot stores its value. */
export interface SlotStorage {
  readonly type: Exclude<TypeRef, number> | StorageForm;
  readonly list?: "plain" | "packed";
  readonly nullable?: boolean;
  readonly nullItems?: boolean;
  /** The shapes of the value and of its items, whose annotations go into the model with the slot. */
  readonly shape?: Shape;
  readonly item?: Shape;
}

/** For each kind of form, whether a node shapes it. Nodes that only annotate are left out of a form's identity. */
const SHAPES_FORM: Readonly<Record<Exclude<StorageForm["kind"], "entry">, (node: SchemaNode) => unknown>> = {
  enum: listsValues,
  object: (node) => describesMembers(node) || node.unevaluatedProperties || node.keywords.required,
  tuple: (node) =>
    describesItems(node) || node.keywords.minItems || node.keywords.maxItems || node.keywords["x-packed"],
  union: (node) =>
    listsValues(node) ||
    SHAPES_FORM.object(node) ||
    SHAPES_FORM.tuple(node) ||
    node.keywords.type ||
    node.keywords.format,
};

export function storageOf(shape: Shape): SlotStorage {
  const nullable = shape.nullable && shape.types.length > 0;
  const { list } = shape;
  if (!list?.rest || list.items.length > 0 || shape.types.length > 1) return { type: typeOf(shape), nullable, shape };
  return { ...vectorOf(list.rest, list.isPacked), nullable, shape };
}

export function vectorOf(item: Shape, isPacked: boolean): SlotStorage {
  const nullItems = item.nullable && item.types.length > 0;
  return { type: typeOf(item), list: isPacked ? "packed" : "plain", nullItems, item };
}

function typeOf(shape: Shape): SlotStorage["type"] {
  const [type] = shape.types;
  if (type === undefined) return "value";
  if (shape.types.length > 1 || shape.taggedUnion) return formOf("union", shape);
  if (type === "object") return formOf("object", shape);
  if (type === "array") return formOf("tuple", shape);
  if (type === "string") return shape.members ? formOf("enum", shape) : "string";
  return shape.number ?? "boolean";
}

function formOf(kind: keyof typeof SHAPES_FORM, shape: Shape): StorageForm {
  const alternatives = shape.alternatives.filter(({ types }) => String(types) !== "null");
  const keys = alternatives.map(({ nodes }) => {
    const shaping = nodes.filter(SHAPES_FORM[kind]);
    return keyOfNodes((shaping.length > 0 ? shaping : nodes).toSorted((a, b) => a.id - b.id));
  });
  return { kind, shape, identity: `${kind} ${shape.types} ${shape.isOpen} ${keys.join("|")}` };
}

/**
 * Returns a slot's type as the lock writes it, such as `[string]` or `{integer}`. The types inside nested lists and
 * maps are spelt out, so that a change to them gives the field a new slot.
 */
export function signatureOf({ type, list }: SlotStorage, within: readonly StorageForm[] = []): string {
  const inner = typeof type === "string" ? type : signatureOfForm(type, within);
  return list && (typeof type === "string" || type.kind !== "entry") ? `[${inner}]` : inner;
}

function signatureOfForm(form: StorageForm, within: readonly StorageForm[]): string {
  if (within.some(({ identity }) => identity === form.identity)) return "itself";
  if (form.kind === "entry") return `{${signatureOf(storageOf(form.shape), [...within, form])}}`;
  const isWrapper = form.kind === "tuple" && form.shape.list?.items.length === 0;
  return isWrapper ? signatureOf(storageOf(form.shape), [...within, form]) : form.kind;
}

/** The keywords that are copied into the model, for reflection and for editors. */
const ATTRIBUTES =
  /^(x-.*|title|description|default|deprecated|readOnly|format|pattern|multipleOf|uniqueItems|(min|max)(imum|Length|Items|Properties)|exclusiveM..imum)$/;

/** Returns the annotations that the model keeps for a shape. Where nodes repeat a keyword, the outermost wins. */
export function attributesOf(shape: Shape, stripper?: Stripper, isOfUnion = false): Attributes | undefined {
  const outermost = new Map<string, unknown>();
  for (const { keywords } of shape.commonNodes) {
    for (const keyword in keywords)
      if (ATTRIBUTES.test(keyword) && !outermost.has(keyword)) outermost.set(keyword, keywords[keyword]);
  }
  // Listed strings are stored as an enum. Listed numbers and booleans are not, so their list is kept as an attribute.
  const isListed = (shape.number || shape.has("boolean")) && shape.alternatives.every(({ values }) => values);
  if (isListed) outermost.set("enum", [...new Set(shape.alternatives.flatMap(({ values }) => values))]);
  const inBranch = branchReferenceOf(shape);
  if (inBranch) outermost.set(BRANCH_REFERENCE, inBranch);
  // A default belongs to the whole union, and one member's shape cannot tell what to strip from it, so it is dropped.
  if (stripper && isOfUnion) outermost.delete("default");
  if (stripper && outermost.has("default")) outermost.set("default", stripper.strip(outermost.get("default"), shape));
  if (outermost.size === 0) return undefined;
  return Object.fromEntries(
    [...outermost.keys()]
      .sort()
      .map((key) => [key, (key === "default" ? bigIntsAsText : withoutBigInts)(outermost.get(key)) as Json]),
  );
}

/** Writes bigints as text. Saves are filled from defaults, so a default must not be rounded. */
function bigIntsAsText(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === "bigint" ? String(leaf) : leaf));
}
