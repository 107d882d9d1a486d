// Describes a change to a text as ranges and their replacements, and applies and composes such changes. The formats'
// editors, quick fixes and refactorings all return their changes in this form.
import type { Range } from "./source-text.js";

export interface TextEdit extends Range {
  readonly text: string;
}

export function splice(start: number, end: number, text = ""): TextEdit {
  return { start, end, text };
}

export function insertion(at: number, text: string): TextEdit {
  return { start: at, end: at, text };
}

/** Returns the edited text, or undefined if two of the edits overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string | undefined {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted(inTextOrder)) {
    if (edit.start < done) return undefined;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/**
 * Returns edits of the original text that do what `first` and then `second` do. The returned edits are sorted, and none
 * touches another. `between` is the text after `first`, to which the offsets of `second` refer.
 */
export function composeEdits(first: readonly TextEdit[], between: string, second: readonly TextEdit[]): TextEdit[] {
  // Each edit of either step covers a range of `between`. Ranges that touch become one edit.
  let shift = 0;
  const written = first.toSorted(inTextOrder).map(({ start, end, text }) => {
    const range = { start: start + shift, end: start + shift + text.length };
    const growth = text.length - (end - start);
    shift += growth;
    return { ...range, growth, edits: [] as TextEdit[] };
  });
  const rewritten = second.map((edit) => ({ start: edit.start, end: edit.end, growth: 0, edits: [edit] }));
  const groups: typeof written = [];
  for (const range of [...written, ...rewritten].sort(inTextOrder)) {
    const last = groups.at(-1);
    if (last && range.start <= last.end) {
      last.end = Math.max(last.end, range.end);
      last.growth += range.growth;
      last.edits.push(...range.edits);
    } else {
      groups.push(range);
    }
  }

  shift = 0;
  return groups.map(({ start, end, growth, edits }) => {
    const inner = edits.map((edit) => splice(edit.start - start, edit.end - start, edit.text));
    const edit = splice(start - shift, end - shift - growth, applyEdits(between.slice(start, end), inner));
    shift += growth;
    return edit;
  });
}

function inTextOrder(a: Range, b: Range): number {
  return a.start - b.start || a.end - b.end;
}
