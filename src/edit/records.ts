// These functions duplicate and delete whole records. create.ts and rename.ts have the other commands on records.
import { type AssetEntry, addressOf } from "../analysis/find.js";
import { error } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { allUsesOf, refusePatched, refuseTaken } from "./checks.js";
import { EditError } from "./edit-error.js";
import { fileForKey, occurrencesOfKey, replaceKey } from "./keys.js";
import { OpenFile, openFileOf } from "./open-file.js";
import type { Transaction } from "./transaction.js";

/** Copies a record's text, with its comments and layout, and then changes the key in the copy. */
export function duplicate(project: Project, transaction: Transaction, asset: AssetEntry, key: string): void {
  const { type, entry } = asset;
  refuseTaken(project, type, key);
  refusePatched(project, asset);
  const original = openFileOf(project, transaction, asset);
  const { source, records } = original;
  const record = records[entry.index] as SourceRecord;
  const isWholeFile = source.steps.length === 0;
  const file = isWholeFile ? fileForKey(transaction, source, original.file, key) : original.file;
  if (isWholeFile) {
    transaction.create(file, original.text, original.file);
  } else {
    const candidates = original.editor.addRecord(
      record.traced,
      source.options.key || !occurrencesOfKey(original, record)[0]?.atName ? undefined : key,
    );
    original.change(
      candidates,
      (after) => areSameRecords(after, records.toSpliced(entry.index, 0, record), [entry.key, key]),
      `a copy of ${addressOf(asset)}`,
    );
  }
  const changed = new OpenFile(transaction, source, file);
  const copy = changed.records[isWholeFile ? 0 : entry.index + 1] as SourceRecord;
  if (copy.key !== key) replaceKey(changed, occurrencesOfKey(changed, copy), entry.key, key);
}

/** Deletes a record, unless another asset refers to it or extends it. */
export function remove(project: Project, transaction: Transaction, asset: AssetEntry): void {
  refusePatched(project, asset);
  const uses = allUsesOf(project, asset).filter(({ user }) => user.entry !== asset.entry);
  if (uses.length > 0) {
    const users = either([...new Set(uses.map(({ user }) => addressOf(user)))], "and");
    const diagnostics = uses.map(({ user, range, isParent }) =>
      error(
        isParent ? "unknown-parent" : "unknown-reference",
        range,
        `${addressOf(user)} ${isParent ? "extends" : "names"} ${quote(asset.entry.key)}`,
      ),
    );
    throw new EditError(`${addressOf(asset)} is used by ${users}`, diagnostics);
  }
  const { index, owner } = asset.entry;
  if (project.assets.kindOf(asset.type).textFiles) {
    transaction.delete(owner.file);
    return;
  }
  const open = openFileOf(project, transaction, asset);
  const rest = open.records.toSpliced(index, 1);
  if (open.source.steps.length === 0) transaction.delete(open.file);
  else
    open.change(
      open.editor.remove((open.records[index] as SourceRecord).traced),
      (records) => areSameRecords(records, rest),
      `the deletion of ${addressOf(asset)}`,
    );
}
