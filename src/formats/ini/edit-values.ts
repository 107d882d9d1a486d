// Replaces the value of one INI entry, and leaves the comment after it as it is.
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { Node } from "../document.js";
import { splitText } from "../split-text.js";
import type { IniLines } from "./lines.js";

/**
 * Returns where a value ends. The reader leaves a comment such as `5;was 4` in the node, since in a string it would
 * be text, so the comment is cut off here unless `isText` is true.
 */
export function valueEnd(node: Node, isText: boolean, isList = false): number {
  if (node.kind !== "text" || node.quoted) return node.end;
  const written = node.source.text.slice(node.start, node.end);
  if (/[\r\n]/.test(written)) return node.end;
  const markers = (node.commentMarkers ?? []).map((marker) => written.indexOf(marker));
  const comments = isText ? [] : [written.search(/\s+#/), ...markers].filter((at) => at >= 0);
  if (comments.length > 0) return node.start + Math.min(...comments);
  return Math.max(node.end, isList ? (splitText(node, ",").at(-1)?.end ?? 0) : 0);
}

export function replaceValue(text: string, lines: IniLines, start: number, end: number, written: string): TextEdit {
  const touchesComment = start === end && written !== "" && lines.endOf(end) > end;
  const lacksSpace = start === end && written !== "" && text.slice(start - 2, start) === " =";
  const value = lines.indented(written, "");
  return splice(start, end, `${lacksSpace ? " " : ""}${value}${touchesComment ? " " : ""}`);
}
