// This file sends each command to the function that writes it in the transaction. Deletions are run several at a
// time, so the workspace sends those to remove.ts itself.

import { findRecord, splitWholeAddress } from "../analysis/find.js";
import type { Project } from "../repo/project.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { DeleteCommand, EditCommand, ValueCommand } from "../tree/commands.js";
import { create } from "./create.js";
import { duplicate } from "./duplicate.js";
import { EditError } from "./edit-error.js";
import { asParentsCommand, setParents } from "./parents.js";
import { updateRedirects } from "./redirects.js";
import { rename } from "./rename.js";
import type { Transaction } from "./transaction.js";
import { editValues } from "./value-batch.js";
import { definingLayerOf } from "./value-commands.js";

/** With `editsDefiningLayer`, a value of a patched asset is changed in the layer that has it, and not in the last. */
export function runCommand(
  project: Project,
  transaction: Transaction,
  command: Exclude<EditCommand, DeleteCommand>,
  editsDefiningLayer: boolean,
): void {
  const textFiles = project.setup.kinds.get(splitWholeAddress(command.id).type)?.textFiles;
  if (textFiles && command.op !== "rename")
    throw new EditError(`${textFiles.noun} can be renamed or removed, and is otherwise edited as text`);
  switch (command.op) {
    case "call":
      throw new EditError("only a running game's objects have methods");
    case "create":
      create(project, transaction, command);
      break;
    case "setParents":
      setParents(project, transaction, command);
      break;
    case "duplicate":
      duplicate(project, transaction, findRecord(project, command.id), command.key.normalize("NFC"));
      break;
    case "rename": {
      const asset = findRecord(project, command.id);
      const key = command.key.normalize("NFC");
      if (key === asset.entry.key) break;
      rename(project, transaction, asset, key);
      const addsRedirect = (command.leavesRedirect ?? asset.type === SCRIPT_TYPE) && !asset.entry.isAbstract;
      updateRedirects(project, transaction, asset.type, asset.entry.key, key, addsRedirect);
      break;
    }
    default: {
      const ofParents = asParentsCommand(project, command);
      if (ofParents) setParents(project, transaction, ofParents);
      else runValueCommands(project, transaction, [command], editsDefiningLayer);
    }
  }
}

/** Runs commands on fields. None of them may inherit the result of an earlier one. */
export function runValueCommands(
  project: Project,
  transaction: Transaction,
  commands: readonly ValueCommand[],
  editsDefiningLayer: boolean,
): void {
  const layerOf = (command: ValueCommand) => (editsDefiningLayer ? definingLayerOf(project, command) : undefined);
  editValues(
    project,
    transaction,
    commands.map((command) => [command, layerOf(command)]),
  );
}
