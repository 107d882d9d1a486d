// Makes the diagnostics of scripts, with the replacements that an editor can apply.

import type { DiagnosticCode } from "../diagnostics/codes.js";
import { type Diagnostic, error, type Hint, type Suggestion } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/phrases.js";
import type { Range, SourceRange } from "../diagnostics/source-text.js";
import { type Names, nearestIn } from "../runtime/format/data/name-index.js";

/**
 * A note for the reader, with the replacement that does what the note says. `range` is in the diagnostic's own file.
 */
export interface ScriptFix {
  readonly note: string;
  readonly range: Range;
  readonly text: string;
}

export type ScriptHint = Hint | ScriptFix;

/** Returns an error with a note for each hint, and with the replacement of the hint that has one. */
export function scriptError(
  code: DiagnosticCode,
  range: SourceRange,
  message: string,
  ...hints: ScriptHint[]
): Diagnostic {
  const { source } = range;
  const asSuggestion = ({ note, range: { start, end }, text }: ScriptFix): Suggestion => ({
    message: note,
    within: source.range(start, end),
    wrong: source.text.slice(start, end),
    right: text,
    isEscaped: true,
  });
  return error(code, range, message, ...hints.map((hint) => (isFix(hint) ? asSuggestion(hint) : hint)));
}

/** Returns "did you mean" for the nearest of `names`, if one is near. The diagnostic's range must start with `name`. */
export function suggestName(name: string, ...names: readonly Names[]): Hint {
  const suggestion = didYouMean(name, nearestIn(name, ...names));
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
