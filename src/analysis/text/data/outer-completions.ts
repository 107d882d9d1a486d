// Completes the parts of a data file that are in no record: the names that lead to the records, and an index of them.
import { isGroup, type Node } from "../../../formats/document.js";
import type { TypedPart } from "../../../formats/typing.js";
import type { Source } from "../../../repo/setup.js";
import { indexNameOf, indexSections } from "../../../repo/sources/listed.js";
import { selectRecords } from "../../../repo/sources/select.js";
import { hasCaret, wordOfValue } from "./caret.js";
import { type CompletionList, wordIn } from "./offers.js";

/** Offers the next name of the `records` path, or in an index the sections that it does not list yet. */
export function completeOutside(list: CompletionList, document: Node, source: Source, typing: TypedPart): void {
  const { steps, options, type } = source;
  for (const [depth, step] of steps.entries()) {
    if (step === "*" || typing.role !== "name") continue;
    const outer = { ...source, steps: steps.slice(0, depth), options: { files: options.files } };
    for (const { node } of selectRecords(document, outer, () => {})) {
      const members = isGroup(node) ? node.members : [];
      const word = wordIn(members.find(hasCaret)?.name ?? "");
      const isLast = depth === steps.length - 1;
      const isTaken =
        members.some(({ name }) => name === step) && !(isLast && isGroup(node) && node.rules.repeatsNames);
      if (word && !isTaken)
        list.add(typing, word, [{ value: step, kind: "field", detail: type.name, name: { holds: "object" } }]);
    }
  }
  const index = indexNameOf(source);
  const headers = index === undefined || typing.role !== "value" ? [] : indexSections(document, index);
  const entries = headers.flatMap(({ value }) => (isGroup(value) ? value.members : []));
  const word = entries.map(wordOfValue).find((each) => each);
  if (!word || !isGroup(document)) return;
  const listed = new Set(entries.map(({ value }) => (value.kind === "text" ? value.text.toLowerCase() : "")));
  const sections = document.members.filter(
    (member) => isGroup(member.value) && !headers.includes(member) && !listed.has(member.name.toLowerCase()),
  );
  list.add(
    typing,
    word,
    sections.map(({ name }) => ({ value: name, kind: "asset" })),
  );
}
