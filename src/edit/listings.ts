// These functions keep the index section of a source with `listedIn` in step with its records, since a section that
// the index does not name is no asset.
import { quote } from "../diagnostics/phrases.js";
import { type GroupNode, isGroup, type WrittenValue } from "../formats/document.js";
import type { EditCandidates, NewValue } from "../formats/edit.js";
import { isItemNumber } from "../formats/item-numbers.js";
import { areSameRecords } from "../repo/equality.js";
import { indexNameOf, indexSections } from "../repo/sources/listed.js";
import { EditError } from "./edit-error.js";
import type { OpenFile } from "./open-file.js";

/** Returns the file's index section, if its source has `listedIn`. */
export function indexOf({ source, read }: OpenFile): WrittenValue | undefined {
  const listedIn = indexNameOf(source);
  const members = listedIn === undefined ? [] : indexSections(read.root, listedIn);
  return members[0] && { node: members[0].value, members };
}

/** Refuses a name that a section outside the index has, since listing the name would take that section too. */
export function refuseUnlistedName({ source, read: { root }, file }: OpenFile, name: string): void {
  if (source.options.listedIn === undefined || !root || !isGroup(root)) return;
  if (root.members.some((member) => isGroup(member.value) && member.name.normalize("NFC") === name))
    throw new EditError(`${file} has a section ${quote(name)} already`);
}

/** Takes the candidates that add the section `name`, and makes each add its entry at the end of the index too. */
export function withListing(open: OpenFile, name: string, candidates: EditCandidates): EditCandidates {
  const listedIn = indexNameOf(open.source);
  if (listedIn === undefined) return candidates;
  const index = indexOf(open);
  if (!index) throw new EditError(`${open.file} has no section [${listedIn}] to list ${quote(name)} in`);
  refuseUnlistedName(open, name);
  const entries = index.members.flatMap(({ value }) => (value as GroupNode).members);
  const items = entries
    .filter((entry) => isItemNumber(entry.name))
    .map((entry) => ({ node: entry.value, members: [entry], isNumbered: true }));
  const value: NewValue = { kind: "scalar", value: name };
  const listings =
    items.length > 0
      ? open.editor.insertItem({ chain: [index], items, list: {} }, items.length, value)
      : open.editor.addField([index], { name: entries.length > 0 ? name : "0", value });
  // The first try adds no entry, since the index may name the section already.
  return candidates.flatMap((edits) => [[], ...listings].map((listing) => [...listing, ...edits]));
}

/**
 * Removes the records at these indexes, with their entries, in one step. An unlisted parent stops being a record when
 * its last child goes, which would shift the indexes between steps.
 */
export function removeListed(open: OpenFile, indexes: ReadonlySet<number>): void {
  const gone = open.records.filter((_, i) => indexes.has(i));
  const rest = open.records.filter((_, i) => !indexes.has(i));
  const members = gone.flatMap(({ traced, listings = [] }) => [traced, ...listings]).flatMap((each) => each.members);
  open.change(
    gone[0] ? open.editor.remove({ node: gone[0].traced.node, members }) : [],
    (records) => areSameRecords(records, rest),
    "the deletion",
  );
}
