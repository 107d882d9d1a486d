// Edits of scripts' text.
import type { SourceRange, SourceText } from "../diagnostics/source-text.js";
import type { Overlay } from "../files/overlay.js";
import { applyEdits, type TextEdit } from "../formats/edit.js";
import { encodeLike } from "../formats/encoding.js";
import { inQuotes } from "../script/syntax/texts.js";
import { Refused } from "./refused.js";

export function editScript(overlay: Overlay, { file, text }: SourceText, edits: readonly TextEdit[]): void {
  const edited = applyEdits(text, edits);
  if (edited === undefined) throw new Refused(`the layout of ${file} does not allow this; do it in the text`);
  try {
    overlay.unsaved.set(file, encodeLike(overlay.read(file)?.bytes as Uint8Array, edited));
  } catch (cause) {
    throw cause instanceof RangeError ? new Refused(`${file} cannot be changed: ${cause.message}`) : cause;
  }
}

export function replaceKeyInScripts(overlay: Overlay, literals: readonly SourceRange[], key: string): void {
  for (const source of new Set(literals.map((each) => each.source))) {
    const own = literals.filter((each) => each.source === source);
    editScript(
      overlay,
      source,
      own.map(({ start, end }) => ({ start, end, text: inQuotes(key) })),
    );
  }
}
