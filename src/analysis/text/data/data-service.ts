// The `TextService` of a data file in any text format.
import type { Range } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import { holdsInvalid } from "../../../schema/path-diagnostic.js";
import type { InlayHint, TextService } from "../text-service.js";
import { hasWord, scalarIn } from "./bindings.js";
import { DataFile } from "./data-file.js";
import { brief } from "./descriptions.js";
import { hoverOfDirective } from "./directives.js";
import { hoverOfWord } from "./hover.js";
import { completeData } from "./record-completions.js";
import { symbolOfRecord } from "./symbols.js";
import { targetOfWord } from "./targets.js";
import { wholeFileWordAt, wordAt } from "./words.js";

const MAX_HINT_WIDTH = 40;

export function dataServiceOf(project: Project, path: string): TextService | undefined {
  const file = project.isPrepared ? DataFile.open(project, path) : undefined;
  if (!file) return undefined;
  return {
    source: file.text,
    completionsAt: (offset) => completeData(file, offset),
    hoverAt(offset) {
      const word = wordAt(file, offset) ?? wholeFileWordAt(file, offset);
      return word && word.range.start < word.range.end ? hoverOfWord(word) : hoverOfDirective(file, offset);
    },
    nameAt(offset) {
      const word = wordAt(file, offset) ?? wholeFileWordAt(file, offset);
      const target = word && targetOfWord(word);
      return target && { range: word.range, target };
    },
    symbols: () => file.records.flatMap(symbolOfRecord).sort((a, b) => a.range.start - b.range.start),
    inlayHintsIn: (range) => operatorResults(file, range),
  };
}

/** Returns the value that each operator leaves, after its operand. */
function operatorResults({ records }: DataFile, { start, end }: Range): InlayHint[] {
  const hints = new Map<number, InlayHint>();
  for (const record of records) {
    const isShown = hasWord(record.selected, (word) => !("name" in word) && word.start <= end && start <= word.end);
    const bound = isShown ? record.bound : undefined;
    for (const member of bound?.bindings.fields.flatMap(({ members }) => members) ?? []) {
      const { operator, value, isDerived, aliasAt } = member;
      // A member that a plugin or an alias made is not written where its range is.
      if (!operator || operator === "replace" || isDerived || (aliasAt ?? value.aliasAt) !== undefined) continue;
      const result = bound?.results.get(member);
      const offset = (scalarIn(value) ?? value).end;
      if (result === undefined || holdsInvalid(result) || offset < start || offset > end) continue;
      hints.set(offset, { offset, text: `= ${brief(result, MAX_HINT_WIDTH)}` });
    }
  }
  return [...hints.values()].sort((a, b) => a.offset - b.offset);
}
