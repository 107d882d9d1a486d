// Writes a proposed bake.json, with a comment above each value that is `Explained`.
import { printable } from "../../diagnostics/print.js";
import { toReadableJson } from "../../formats/json/write.js";
import { Explained } from "./proposed-type.js";

const MAX_COMMENT_WIDTH = 120;

/** `taken` is the width of the name before the value. */
export function toCommentedJson(value: unknown, indent = "", taken = 0): string {
  if (value instanceof Explained) return toCommentedJson(value.value, indent, taken);
  if (!hasComments(value)) return toReadableJson(value, indent, taken);
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const parts = Object.entries(value as object).map(([name, member]) => {
    const label = Array.isArray(value) ? "" : `${JSON.stringify(name)}: `;
    const comment = member instanceof Explained ? commentLines(member.why, inner) : "";
    return `\n${comment}${inner}${label}${toCommentedJson(member, inner, label.length)}`;
  });
  return `${open}${parts.join()}\n${indent}${close}`;
}

function hasComments(value: unknown): boolean {
  return value instanceof Explained || (typeof value === "object" && !!value && Object.values(value).some(hasComments));
}

/** A comment may quote a file's name or text, in which a line break would end it. */
function commentLines(text: string, indent: string): string {
  const lines: string[] = [];
  for (const word of printable(text).split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < MAX_COMMENT_WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(`${indent}// ${word}`);
  }
  return lines.map((line) => `${line}\n`).join("");
}
