// The `duplicate` command copies an asset's text under another key.

import { type AssetEntry, addressOf } from "../analysis/find.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import { hasOnlyAlias } from "../repo/record-names.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { removeAlias, writtenName } from "./aliases.js";
import { refuseBadKey } from "./checks.js";
import { EditError } from "./edit-error.js";
import { fileForKey, occurrencesOfKey, replaceKey } from "./keys.js";
import { withLayers } from "./layers.js";
import { withListing } from "./listings.js";
import { OpenFile, openFileOf } from "./open-file.js";
import type { Transaction } from "./transaction.js";

/** Each layer is copied within its own overlay, so that the copy has the same values in every target. */
export function duplicate(project: Project, transaction: Transaction, asset: AssetEntry, key: string): void {
  refuseBadKey(project, asset.type, key, asset.entry, true);
  for (const record of withLayers(project, asset)) copyRecord(project, transaction, record, key);
}

/** Copies a record's text, with its comments and layout, and then gives the copy its key and no alias. */
function copyRecord(project: Project, transaction: Transaction, asset: AssetEntry, key: string): void {
  const { entry } = asset;
  const original = openFileOf(project, transaction, asset);
  const { source, records } = original;
  const record = records[entry.index] as SourceRecord;
  const name = writtenName(entry, key);
  const isWholeFile = source.steps.length === 0;
  const file = isWholeFile ? fileForKey(transaction, source, original.file, name) : original.file;
  if (isWholeFile) {
    const { text, encoding, format } = original;
    transaction.create({ file, text, encoding, format }, original.file);
  } else {
    if (record.listings?.length === 0)
      throw new EditError(`${addressOf(asset)} is not listed, and a copy that nothing extends would be no record`);
    const needsName = source.hasKeyField && !original.format.rules.repeatsNames;
    const isNamed =
      record.listings || needsName || (!source.hasKeyField && occurrencesOfKey(original, record)[0]?.atName);
    original.change(
      withListing(original, key, original.editor.addRecord(record.traced, isNamed ? key : undefined)),
      (after) => areSameRecords(after, records.toSpliced(entry.index, 0, record), [entry.key, key]),
      `a copy of ${addressOf(asset)}`,
    );
  }
  const changed = new OpenFile(transaction, source, file);
  const index = isWholeFile ? 0 : entry.index + 1;
  const copy = changed.records[index] as SourceRecord;
  if (copy.key !== key) replaceKey(changed, occurrencesOfKey(changed, copy), writtenName(entry), name);
  if (copy.alias && !hasOnlyAlias(entry)) removeAlias(new OpenFile(transaction, source, file), index);
}
