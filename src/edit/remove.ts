// The `delete` command takes assets out of the sources, with their layers. The assets of one edit go together, so they
// may use each other.

import { type AssetEntry, addressOf, findRecord } from "../analysis/find.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { isOneAsset } from "../repo/sources/source-of-file.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { DeleteCommand } from "../tree/commands.js";
import { refuseUsed } from "./checks.js";
import { EditError } from "./edit-error.js";
import { withLayers } from "./layers.js";
import { removeListed } from "./listings.js";
import { externalFileError, openFileOf } from "./open-file.js";
import { dropRedirects } from "./redirects.js";
import type { Transaction } from "./transaction.js";

/** Deletes the assets, unless something else refers to one of them or extends it. */
export function remove(project: Project, transaction: Transaction, commands: readonly DeleteCommand[]): void {
  const byEntry = new Map(
    commands.map((command) => {
      const asset = findRecord(project, command.id);
      return [asset.entry, { ...asset, dropsRedirects: command.dropsRedirects ?? asset.type === SCRIPT_TYPE }];
    }),
  );
  const assets = [...byEntry.values()];
  const records = assets.flatMap((asset) => recordsToRemove(project, asset));
  // An external record comes back when its replacement or its patches go, so what uses that key is not harmed.
  const leaving = assets.filter(({ type, entry }) => !project.catalogs.get(type)?.hasExternalRecord(entry.key));
  const files = records.filter((record) => isWholeFile(project, record)).map(({ entry }) => entry.owner.file);
  refuseUsed(project, leaving, { records: new Set(records.map(({ entry }) => entry)), files: new Set(files) });
  const byFile = new Map<object, AssetEntry[]>();
  // A file's later records go first, so that the indexes of the earlier ones stay right.
  for (const record of records.toSorted((a, b) => b.entry.index - a.entry.index)) {
    const inFile = byFile.get(record.entry.owner) ?? [];
    inFile.push(record);
    byFile.set(record.entry.owner, inFile);
  }
  for (const inFile of byFile.values()) {
    const first = inFile[0] as AssetEntry;
    if (typeof project.setup.types.get(first.type)?.sources[first.entry.owner.source]?.options.listedIn === "string") {
      removeListed(openFileOf(project, transaction, first), new Set(inFile.map(({ entry }) => entry.index)));
      continue;
    }
    // The last to go is removed alone, since the editor tidies what that leaves empty.
    const last = inFile.pop() as AssetEntry;
    removeTogether(project, transaction, inFile);
    removeRecord(project, transaction, last);
  }
  for (const { type, entry, dropsRedirects } of assets)
    if (dropsRedirects) dropRedirects(project, transaction, type, entry.key);
}

/** Returns the asset's records, apart from an external one that the project patches. */
function recordsToRemove(project: Project, asset: AssetEntry): AssetEntry[] {
  const external = project.catalogs.get(asset.type)?.external;
  const own = withLayers(project, asset).filter(({ entry }) => !external?.has(entry));
  if (own.length === 0) throw externalFileError(asset.entry.owner.file);
  return own;
}

function isWholeFile({ setup, assets }: Project, { type, entry }: AssetEntry): boolean {
  return (
    !!assets.kindOf(type).textFiles || isOneAsset(setup.types.get(type)?.sources[entry.owner.source], entry.owner.file)
  );
}

function removeRecord(project: Project, transaction: Transaction, asset: AssetEntry): void {
  const { type, entry } = asset;
  // Opening a file refuses one that an importer reads.
  const open = project.assets.kindOf(type).textFiles ? undefined : openFileOf(project, transaction, asset);
  if (!open || isWholeFile(project, asset)) {
    transaction.delete(entry.owner.file);
    return;
  }
  const rest = open.records.toSpliced(entry.index, 1);
  open.change(
    open.editor.remove((open.records[entry.index] as SourceRecord).traced),
    (records) => areSameRecords(records, rest),
    `the deletion of ${addressOf(asset)}`,
  );
}

/** Removes records of one file, which come last first, in a few readings of that file. */
function removeTogether(project: Project, transaction: Transaction, assets: readonly AssetEntry[]): void {
  const [first] = assets;
  if (!first) return;
  const open = openFileOf(project, transaction, first);
  const edits: TextEdit[] = [];
  const gone = new Set<number>();
  let limit = open.text.length;
  for (const { entry } of assets) {
    const [own = []] = open.editor.remove((open.records[entry.index] as SourceRecord).traced);
    // Two neighbours may both take the comma or the line end between them. One of them then waits for the next round.
    if (own.length === 0 || own.some(({ end }) => end > limit)) continue;
    limit = Math.min(...own.map(({ start }) => start));
    edits.push(...own);
    gone.add(entry.index);
  }
  const rest = open.records.filter((_, i) => !gone.has(i));
  try {
    open.change(gone.size > 0 ? [edits] : [], (records) => areSameRecords(records, rest), "the deletions");
  } catch (cause) {
    if (!(cause instanceof EditError)) throw cause;
    for (const asset of assets) removeRecord(project, transaction, asset);
    return;
  }
  const waiting: AssetEntry[] = [];
  let goneBefore = gone.size;
  for (const { type, entry } of assets) {
    if (gone.has(entry.index)) goneBefore -= 1;
    else waiting.push({ type, entry: { ...entry, index: entry.index - goneBefore } });
  }
  removeTogether(project, transaction, waiting);
}
