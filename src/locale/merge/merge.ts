// Writes the template, and merges the project's texts into a language's PO file. Entries keep their order: a new one
// goes after the last that is in use, and one whose text is gone becomes obsolete where it stands.
import type { TextEdit } from "../../diagnostics/text-edit.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import type { ProjectText } from "../extract.js";
import { appendEntries, type NewPoEntry, newEntryText, type PoChange, removeEntry } from "../po/edit.js";
import { commentsOf, keyOf, type PoEntry, type PoFile } from "../po/entries.js";
import { headerText } from "../po/header.js";
import { bestOf, isDisputed, joinGroup } from "../po/repeats.js";
import { commentsFor } from "./comments.js";
import { type FormerText, matchTexts, type TextMatch } from "./match.js";

export function templateText(texts: readonly ProjectText[], lineEnd: string): string {
  return [headerText("", lineEnd), ...texts.map((text) => newEntryText(entryFor(text), lineEnd) + lineEnd)].join(
    lineEnd,
  );
}

export function mergeTexts(file: PoFile, texts: readonly ProjectText[], template: readonly FormerText[]): TextEdit[] {
  const matches = matchTexts(file, texts, template);
  const sources = new Set(texts.map(({ source }) => source));
  const wanted = new Set(texts.map(keyOf));
  const isOrphan = (entry: PoEntry) => !(entry.context === undefined ? sources : wanted).has(keyOf(entry));
  const unclaimed = groupBy(file.entries, keyOf);
  const claim = (key: string) => {
    const group = unclaimed.get(key) ?? [];
    unclaimed.delete(key);
    return group;
  };
  const edits: TextEdit[][] = [];
  const added: NewPoEntry[] = [];
  const [sharing, own] = [true, false].map((isShared) =>
    texts.filter((text) => !!matches.get(text)?.isShared === isShared),
  );
  for (const text of own ?? []) {
    const match = matches.get(text);
    const group = [...(match && isOrphan(match.entry) ? claim(keyOf(match.entry)) : []), ...claim(keyOf(text))];
    if (group.length > 0) edits.push(joinGroup(file, group, entryFor(text, match)));
    else added.push(entryFor(text, match));
  }
  for (const [source, served] of groupBy(sharing ?? [], (text) => text.source))
    edits.push(
      joinGroup(file, claim(source), sharedChange(served, matches.get(served[0] as ProjectText) as TextMatch)),
    );
  for (const group of unclaimed.values()) {
    const best = bestOf(group);
    // An entry with no context stays in use while the project has its text anywhere, since a new use would need it.
    const isObsolete = best.isObsolete || best.context !== undefined || isOrphan(best);
    if (group.every((entry) => isObsolete && !entry.isObsolete && holdsNoWork(file, entry)))
      edits.push(group.map((entry) => removeEntry(file, entry)));
    else
      edits.push(
        joinGroup(file, group, {
          isObsolete,
          ...(isDisputed(group) && { isFuzzy: true }),
          ...(isObsolete && !best.isObsolete && { places: [] }),
        }),
      );
  }
  return [...edits.flat(), ...appendEntries(file, added)];
}

function entryFor(text: ProjectText, match?: TextMatch): NewPoEntry {
  const { context, source } = text;
  const { translation, isFuzzy, previous } = match ?? {};
  return {
    context,
    source,
    translation,
    isFuzzy,
    previous: previous === source ? null : previous,
    isObsolete: false,
    ...commentsFor(text),
  };
}

function sharedChange(served: readonly ProjectText[], { isFuzzy }: TextMatch): PoChange {
  const all = (kind: "help" | "places") => [...new Set(served.flatMap((text) => commentsFor(text)[kind]))];
  // The game's own extractor may have written help, which is better than none.
  const help = all("help");
  return { isObsolete: false, isFuzzy, places: all("places"), ...(help.length > 0 && { help }) };
}

function holdsNoWork(file: PoFile, entry: PoEntry): boolean {
  return !entry.translation && !entry.plural?.translations.join("") && commentsOf(file, entry).remarks.length === 0;
}
