// Makes new values and texts from the old ones that they replace or copy, so that an edit keeps how those were written.
import { applyEdits, splice } from "../../diagnostics/text-edit.js";
import type { Node } from "../document.js";
import { type NewScalar, type NewValue, newScalarText, type Scalar, scalarTextLike, usualGap } from "../edit.js";
import { anchorsIn } from "./anchors.js";
import { looksTyped } from "./strings.js";
import type { EntrySite, SyntaxIndex } from "./syntax-index.js";

/** A string that other readers would take for another type stays plain only if the old string was written so. */
export function scalarLike(old: string, value: Scalar, before: unknown, spelling: string | undefined): NewScalar {
  if (typeof value !== "string") return { kind: "scalar", value, text: spelling ?? scalarTextLike(value, old) };
  return { kind: "scalar", value, text: old === before && old !== "" && looksTyped(old) ? value : undefined };
}

/** Returns a list as one text with its `x-split` between the items, if the value that it replaces is written so. */
export function asSplitText(old: Node, list: NewValue): NewValue[] {
  if (old.kind !== "literal" || !old.plain || list.kind !== "list" || !list.separator) return [];
  const texts = list.items.flatMap((item) => (item.kind === "scalar" ? newScalarText(item) : []));
  const text = texts.join(usualGap(list));
  return texts.length > 0 && texts.length === list.items.length ? [{ kind: "scalar", value: text, text }] : [];
}

/** Returns an entry's text from an offset on. Its anchors are left out, or later aliases would come to name them. */
export function copyOf(syntax: SyntaxIndex, { entry, container }: EntrySite, from: number): string {
  const { text } = syntax;
  const to = container?.isFlow ? entry.end : syntax.lines.endOf(entry.end);
  const removals = anchorsIn(entry.value).map(({ start, end }) =>
    start > from && text[start - 1] === " " ? splice(start - from - 1, end - from) : splice(start - from, end - from),
  );
  const indent = new RegExp(`(?:\\r\\n?|\\n) {0,${syntax.indentOf(entry).length}}`, "g");
  return (applyEdits(text.slice(from, to), removals) as string).replace(indent, "\n").trimStart();
}
