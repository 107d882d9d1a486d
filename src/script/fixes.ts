// Makes the diagnostics of scripts, with the replacements that an editor can apply.
//
// A `Suggestion` is enough to replace one plain name with another. But it gives no fix whose text has a quote or an
// `&`, which some formats must escape, and none outside the diagnostic's range. A `ScriptFix` has neither limit,
// because it gives the exact range and the exact script text.
import type { Code } from "../diagnostics/codes.js";
import { type Diagnostic, error, type Hint, positionRangeOf } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/phrases.js";
import type { Range, SourceRange } from "../diagnostics/source-text.js";
import { nearestNames } from "../runtime/format/data/nearest.js";

/** A note for the reader, with the replacement that does what the note says. */
export interface ScriptFix {
  readonly note: string;
  readonly range: Range;
  readonly text: string;
}

export type ScriptHint = Hint | ScriptFix;

/** Returns an error with a note for each hint, and with the replacement of the hint that has one. */
export function scriptError(code: Code, range: SourceRange, message: string, ...hints: ScriptHint[]): Diagnostic {
  const diagnostic = error(code, range, message, ...hints.map((hint) => (isFix(hint) ? hint.note : hint)));
  const fix = hints.find(isFix);
  if (!fix) return diagnostic;
  const replaced = positionRangeOf(range.source.range(fix.range.start, fix.range.end));
  return { ...diagnostic, fix: [{ ...replaced, text: fix.text }] };
}

/** Returns "did you mean" for the nearest of `names`, if one is near. The diagnostic's range must start with `name`. */
export function suggestName(name: string, names: Iterable<string>): Hint {
  const suggestion = didYouMean(name, nearestNames(name, names)[0]);
  // A positional argument has no name to replace, and a name that is only of the wrong kind would replace itself.
  return name === "" || suggestion?.right === name ? suggestion?.message : suggestion;
}

/** Returns "did you mean" for the name `right`, whose fix is to write `text` in `range`. */
export function suggestText(right: string, range: Range, text: string): ScriptFix {
  return { note: didYouMean("", right)?.message as string, range, text };
}

function isFix(hint: ScriptHint): hint is ScriptFix {
  return typeof hint === "object" && "note" in hint;
}
