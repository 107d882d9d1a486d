// The `delete` command takes assets out of the sources, with their layers. The assets of one edit go together, so they
// may use each other.
import { type AssetEntry, addressOf, findRecord } from "../analysis/find.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { DeleteCommand } from "../tree/commands.js";
import { refuseUsed } from "./checks.js";
import { withLayers } from "./layers.js";
import { openFileOf } from "./open-file.js";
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
  const records = assets.flatMap((asset) => withLayers(project, asset));
  const files = records.filter((record) => isWholeFile(project, record)).map(({ entry }) => entry.owner.file);
  refuseUsed(project, assets, { records: new Set(records.map(({ entry }) => entry)), files: new Set(files) });
  // A file's later records go first, so that the indexes of the earlier ones stay right.
  for (const record of records.toSorted((a, b) => b.entry.index - a.entry.index))
    removeRecord(project, transaction, record);
  for (const { type, entry, dropsRedirects } of assets)
    if (dropsRedirects) dropRedirects(project, transaction, type, entry.key);
}

function isWholeFile({ setup, assets }: Project, { type, entry }: AssetEntry): boolean {
  return !!assets.kindOf(type).textFiles || setup.types.get(type)?.sources[entry.owner.source]?.steps.length === 0;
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
