// Finds index sections, whose values name other sections of the same file. Such a file holds several kinds of record
// that only the indexes tell apart.
import { type GroupNode, isGroup, type Member } from "../../formats/document.js";
import { shareOf } from "./collect.js";
import type { Collection } from "./proposed-type.js";
import { profileOf, textOf } from "./records.js";
import type { ContentFile } from "./survey.js";

export function splitByIndexes(file: ContentFile, members: readonly Member[]) {
  if (!file.format.rules.reopensObjects || !members.every(({ value }) => isGroup(value))) return undefined;
  const sections = new Set(members.map(({ name }) => name.toLowerCase()));
  const indexes = members.filter((member) => isIndex(member.value as GroupNode, sections));
  if (indexes.length === 0) return undefined;
  const indexNames = [...new Set(indexes.map(({ name }) => name))];
  const listedIn = new Map<string, string>();
  for (const { name, value } of indexes) {
    for (const listed of namesIn(value as GroupNode)) if (!listedIn.has(listed)) listedIn.set(listed, name);
  }
  const recordsIn = (index: string | undefined) =>
    members
      .filter(({ name }) => !indexNames.includes(name) && listedIn.get(name.toLowerCase()) === index)
      .map(({ name, value }) => profileOf(value, name));

  // An index that only repeats the sections of earlier ones, such as a list of starting units, is no kind of its own.
  const listed = indexNames.map((name) => ({ label: name, listedIn: name, records: recordsIn(name) }));
  const kinds = listed.filter(({ records }) => records.length > 0);
  const others = members.filter(
    ({ name }) => !listedIn.has(name.toLowerCase()) && !kinds.some(({ label }) => label === name),
  );
  const unlisted = {
    label: "Section",
    listedIn: kinds.map(({ label }) => `!${label}`),
    records: others.map(({ name, value }) => profileOf(value, name)),
  };
  const collections = [...kinds, unlisted].map((each): Collection => ({ file, path: ["*"], isCertain: true, ...each }));
  return { collections: collections.filter(({ records }) => records.length > 0), rest: [] };
}

/** Tells whether the section's names are numbers, and most of its values are the names of sections. */
function isIndex(section: GroupNode, sections: ReadonlySet<string>): boolean {
  const isNumbered = shareOf(section.members, ({ name }) => /^\d+$/.test(name)) >= 0.9;
  return isNumbered && shareOf(namesIn(section), (name) => /\D/.test(name) && sections.has(name)) >= 0.5;
}

function namesIn({ members }: GroupNode): string[] {
  return members.map(({ value }) => (textOf(value) ?? "").replace(/\s*;.*/s, "").toLowerCase());
}
