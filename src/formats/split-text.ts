// Splits a text into the items of a list, each with its own range.
import { splitAtCommas } from "./brackets.js";
import type { TextNode } from "./document.js";
import { trimSpace } from "./white-space.js";

/** Returns the items of a list that is written as one text. The separator `" "` stands for any white space. */
export function splitText(node: TextNode, separator: string): TextNode[] {
  return (node.split ?? splitPlainly)(node, separator);
}

/** Splits a text without regard to quotes or comments. A trailing separator gives no empty item. */
export function splitPlainly(node: TextNode, separator: string): TextNode[] {
  const { source, text, isDerived, copyId, numbers } = node;
  // Entities and quotes can make the text differ from the source. Each item then gets the range of the whole text.
  const offset = source.text.slice(node.start, node.end).indexOf(text);
  const parts = separator === "," ? splitAtCommas(text) : text.split(separator === " " ? /[ \t\r\n]/ : separator);
  const items: TextNode[] = [];
  let at = 0;
  for (let i = 0; i < parts.length; i += 1) {
    const part = parts[i] as string;
    const item = trimSpace(part);
    if (item !== "" || (separator !== " " && i < parts.length - 1)) {
      const from = at + part.indexOf(item);
      const start = offset < 0 ? node.start : node.start + offset + from;
      const end = offset < 0 ? node.end : start + item.length;
      const inText = (node.inText ?? 0) + from;
      items.push({ kind: "text", source, start, end, text: item, syntax: "item", inText, isDerived, copyId, numbers });
    }
    at += part.length + separator.length;
  }
  return items;
}
