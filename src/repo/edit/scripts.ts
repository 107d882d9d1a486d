// Edits of scripts: the keys that they name, and their own files.
import type { Span } from "../../diagnostics/source-text.js";
import { applyEdits } from "../../formats/edit.js";
import { encodeLike } from "../../formats/encoding.js";
import { inQuotes } from "../../script/syntax/texts.js";
import type { Overlay } from "../files/overlay.js";
import { Refused } from "./refused.js";

export function replaceKeyInScripts(overlay: Overlay, literals: readonly Span[], key: string): void {
  for (const file of new Set(literals.map(({ source }) => source.file))) {
    const own = literals.filter(({ source }) => source.file === file);
    const edits = own.map(({ start, end }) => ({ start, end, text: inQuotes(key) }));
    const text = applyEdits(own[0]?.source.text as string, edits) as string;
    try {
      overlay.unsaved.set(file, encodeLike(overlay.read(file)?.bytes as Uint8Array, text));
    } catch (cause) {
      throw cause instanceof RangeError ? new Refused(`${file} cannot be changed: ${cause.message}`) : cause;
    }
  }
}
