// Runs one item of a batch on unsaved files, and refuses it if it did not have the effect that was asked for.
import { findRecord } from "../analysis/find.js";
import { withFullKey } from "./aliases.js";
import type { BatchItem } from "./batch-items.js";
import { countUses, refuseLost, refuseUnexpected, refuseUnlinked } from "./checks.js";
import { refuseLostLayers, withLayers } from "./layers.js";
import { remove } from "./remove.js";
import { runCommand, runValueCommands } from "./run-command.js";
import { carryRename } from "./translations/carry.js";
import type { UnsavedProject } from "./unsaved-project.js";

export async function runItem(unsaved: UnsavedProject, item: BatchItem, editsDefiningLayer: boolean): Promise<void> {
  const { project, transaction } = unsaved;
  const command = "key" in item ? withFullKey(project, item) : item;
  if (typeof command === "function") {
    await editAndRefresh(unsaved, (refresh) => command(project, transaction, refresh));
  } else if (command.op === "deletions") {
    await editAndRefresh(unsaved, () => remove(project, transaction, command.commands));
  } else if (command.op === "values") {
    await editAndRefresh(unsaved, () => runValueCommands(project, transaction, command.commands, editsDefiningLayer));
    for (const each of command.commands) refuseLost(project, transaction, each);
  } else if (command.op === "expect") {
    refuseUnexpected(project, command);
  } else {
    const usesBefore = command.op === "rename" ? countUses(project, command.id) : 0;
    const asset = "key" in command ? findRecord(project, command.id) : undefined;
    const layers = asset ? withLayers(project, asset) : [];
    await editAndRefresh(unsaved, () => runCommand(project, transaction, command, editsDefiningLayer));
    refuseLost(project, transaction, command);
    if ("key" in command && layers.length > 1) refuseLostLayers(project, command.key, layers);
    if (command.op !== "rename" || !asset) return;
    refuseUnlinked(project, command, usesBefore);
    carryRename(project, transaction, { type: asset.type, from: asset.entry.key, to: command.key.normalize("NFC") });
  }
}

/** Runs an edit and reloads the files that it changed, so that the next command sees its result. */
async function editAndRefresh(
  { transaction: { unsaved }, refresh: reload }: UnsavedProject,
  edit: (refresh: () => Promise<void>) => void | Promise<void>,
): Promise<void> {
  let earlier = new Map(unsaved);
  const refresh = () => {
    const changed = [...unsaved].filter(([file, bytes]) => !earlier.has(file) || earlier.get(file) !== bytes);
    earlier = new Map(unsaved);
    return reload(changed.map(([file]) => file));
  };
  await edit(refresh);
  await refresh();
}
