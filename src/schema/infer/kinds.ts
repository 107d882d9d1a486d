// Says what kind of value one sample would be if it were the field's only one. Comparing kinds shows which values
// stand out: the outliers of a field, and the members that do not belong in a map.
import type { TextNode } from "../../formats/document.js";
import { asTextNode } from "../bind/plain-scalars.js";
import { isObjectSample, type Sample } from "./samples.js";
import { areBooleans, bareText, readAsNumbers, separatorOf } from "./scalars.js";

export type Kind = "object" | "list" | "text" | "number" | "percentage" | "boolean";

/** Returns undefined for null and for empty text, which fit any kind. `name` is that of the field. */
export function kindOf(sample: Sample, name: string): Kind | undefined {
  const { node } = sample;
  if (isObjectSample(sample)) return "object";
  if (node.kind === "list") return "list";
  if (node.kind !== "literal") return kindOfText(textOf(sample), name);
  if (node.value === null) return undefined;
  if (node.plain && areBooleans([asTextNode(node)])) return "boolean";
  return typeof node.value === "string" ? "text" : typeof node.value === "boolean" ? "boolean" : "number";
}

export function kindOfText(text: TextNode | undefined, name: string): Kind | undefined {
  if (!text || (!text.quoted && bareText(text) === "")) return undefined;
  if (readAsNumbers([text], name)) return bareText(text).endsWith("%") ? "percentage" : "number";
  if (areBooleans([text])) return "boolean";
  return separatorOf([text], name) ? "list" : "text";
}

/** Returns the untyped text of a sample, or an element's own text. */
export function textOf({ node }: Sample): TextNode | undefined {
  return node.kind === "text" ? node : node.kind === "element" ? node.text : undefined;
}

/** Returns the value that occurs most often. Of values that tie, the first wins. */
export function commonest<T>(values: Iterable<T | undefined>): T | undefined {
  let best: [T, number] | undefined;
  for (const entry of countsOf(values)) if (!best || entry[1] > best[1]) best = entry;
  return best?.[0];
}

export function countsOf<T>(values: Iterable<T | undefined>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
