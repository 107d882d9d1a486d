// How a shape is stored: as a built-in type or a table, alone or in a vector.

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

/** A table or an enum. For an entry, `shape` is that of its value. */
export interface StorageForm {
  readonly kind: Definition["kind"];
  readonly shape: Shape;
  /** The same for places that share a definition, whatever annotations each adds. */
  readonly identity: string;
  readonly patterns?: readonly string[];
}

export interface Storage {
  readonly type: Exclude<TypeRef, number> | StorageForm;
  readonly list?: "plain" | "packed";
  readonly nullable?: boolean;
  readonly nullItems?: boolean;
  /** Those whose annotations the slot carries. */
  readonly shape?: Shape;
  readonly item?: Shape;
}

const FORMING: Readonly<Record<Exclude<StorageForm["kind"], "entry">, (node: SchemaNode) => unknown>> = {
  enum: listsValues,
  object: (node) => describesMembers(node) || node.unevaluatedProperties || node.keywords.required,
  tuple: (node) =>
    describesItems(node) || node.keywords.minItems || node.keywords.maxItems || node.keywords["x-packed"],
  union: (node) =>
    listsValues(node) || FORMING.object(node) || FORMING.tuple(node) || node.keywords.type || node.keywords.format,
};

export function storageOf(shape: Shape): Storage {
  const nullable = shape.nullable && shape.types.length > 0;
  const { list } = shape;
  if (!list?.rest || list.items.length > 0 || shape.types.length > 1) return { type: typeOf(shape), nullable, shape };
  return { ...vectorOf(list.rest, list.isPacked), nullable, shape };
}

export function vectorOf(item: Shape, isPacked: boolean): Storage {
  const nullItems = item.nullable && item.types.length > 0;
  return { type: typeOf(item), list: isPacked ? "packed" : "plain", nullItems, item };
}

function typeOf(shape: Shape): Storage["type"] {
  const [type] = shape.types;
  if (type === undefined) return "value";
  if (shape.types.length > 1 || shape.tagging) return formOf("union", shape);
  if (type === "object") return formOf("object", shape);
  if (type === "array") return formOf("tuple", shape);
  if (type === "string") return shape.members ? formOf("enum", shape) : "string";
  return shape.number ?? "boolean";
}

function formOf(kind: keyof typeof FORMING, shape: Shape): StorageForm {
  const alternatives = shape.alternatives.filter(({ types }) => String(types) !== "null");
  const keys = alternatives.map(({ nodes }) => {
    const forming = nodes.filter(FORMING[kind]);
    return keyOfNodes((forming.length > 0 ? forming : nodes).toSorted((a, b) => a.id - b.id));
  });
  return { kind, shape, identity: `${kind} ${shape.types} ${shape.isOpen} ${keys.join("|")}` };
}

/** The lock's word for a type. It sees through wrappers, so that a change inside them gives the field a new slot. */
export function signatureOf({ type, list }: Storage, within: readonly StorageForm[] = []): string {
  const inner = typeof type === "string" ? type : signatureOfForm(type, within);
  return list && (typeof type === "string" || type.kind !== "entry") ? `[${inner}]` : inner;
}

function signatureOfForm(form: StorageForm, within: readonly StorageForm[]): string {
  if (within.some(({ identity }) => identity === form.identity)) return "itself";
  if (form.kind === "entry") return `{${signatureOf(storageOf(form.shape), [...within, form])}}`;
  const isWrapper = form.kind === "tuple" && form.shape.list?.items.length === 0;
  return isWrapper ? signatureOf(storageOf(form.shape), [...within, form]) : form.kind;
}

const ATTRIBUTES =
  /^(x-.*|title|description|default|deprecated|readOnly|format|pattern|multipleOf|uniqueItems|(min|max)(imum|Length|Items|Properties)|exclusiveM..imum)$/;

export function attributesOf(shape: Shape, stripper?: Stripper, isOfUnion = false): Attributes | undefined {
  const entries = shape.commonNodes.flatMap((node) => Object.entries(node.keywords));
  const outermost = new Map(entries.filter(([keyword]) => ATTRIBUTES.test(keyword)).reverse());
  // Texts that are listed make an enum. Numbers and booleans stay what they are.
  const isListed = (shape.number || shape.has("boolean")) && shape.alternatives.every(({ values }) => values);
  if (isListed) outermost.set("enum", [...new Set(shape.alternatives.flatMap(({ values }) => values))]);
  const inBranch = branchReferenceOf(shape);
  if (inBranch) outermost.set(BRANCH_REFERENCE, inBranch);
  // The default is the whole union's, so one member's shape cannot tell what to strip from it.
  if (stripper && isOfUnion) outermost.delete("default");
  if (stripper && outermost.has("default")) outermost.set("default", stripper.strip(outermost.get("default"), shape));
  if (outermost.size === 0) return undefined;
  return Object.fromEntries(
    [...outermost.keys()]
      .sort()
      .map((key) => [key, (key === "default" ? withDigits : withoutBigInts)(outermost.get(key)) as Json]),
  );
}

/** Saves are filled from defaults, so those must not be rounded. */
function withDigits(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === "bigint" ? String(leaf) : leaf));
}
