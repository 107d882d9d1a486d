// Writes a new value as JSON text, with the spellings and list layouts that the value asks for.
import { type Node as JsonNode, parseTree } from "jsonc-parser";
import { applyEdits, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { asPlainObject, type NewField, type NewValue } from "../edit.js";
import { Lines } from "../lines.js";

export function dataOf(newValue: NewValue): unknown {
  if (newValue.kind === "scalar") return newValue.value;
  if (newValue.kind === "list") return newValue.items.map(dataOf);
  if (newValue.kind === "unset") return { $unset: true };
  return Object.fromEntries(membersOf(newValue).map(({ name, value }) => [name, dataOf(value)]));
}

function membersOf(newValue: Extract<NewValue, { kind: "object" | "operators" }>): readonly NewField[] {
  return (newValue.kind === "object" ? newValue : asPlainObject(newValue)).fields;
}

/**
 * Rewrites `json`, which is the text of `dataOf(newValue)`, with the spellings and list layouts that `newValue` asks
 * for. `step` is one level of indentation. Without `step`, no line is added.
 */
export function withStyle(json: string, newValue: NewValue, step?: string): string {
  const lines = new Lines(json, /^$/);
  const editsOf = (node: JsonNode | undefined, part: NewValue): TextEdit[] => {
    if (!node || part.kind === "unset") return [];
    const { offset, length, children = [] } = node;
    if (part.kind === "scalar") return part.text === undefined ? [] : [splice(offset, offset + length, part.text)];
    if (part.kind === "object" || part.kind === "operators") {
      const members = new Map(children.map(({ children: [name, value] = [] }) => [name?.value, value]));
      return membersOf(part).flatMap(({ name, value }) => editsOf(members.get(name), value));
    }
    const { items, layout, gap = ", " } = part;
    if (!layout || items.length === 0 || !items.every((item) => item.kind === "scalar"))
      return items.flatMap((item, i) => editsOf(children[i], item));

    const texts = children.map((child, i) => items[i]?.text ?? json.slice(child.offset, child.offset + child.length));
    const newLine = `\n${lines.indentAt(offset)}`;
    const isSpread = layout.form === "repeated" && step !== undefined && (offset === 0 || json.includes("\n"));
    const inside = isSpread ? texts.map((text) => newLine + step + text).join(",") + newLine : texts.join(gap);
    return [splice(offset, offset + length, `[${inside}]`)];
  };
  return applyEdits(json, editsOf(parseTree(json), newValue)) as string;
}
