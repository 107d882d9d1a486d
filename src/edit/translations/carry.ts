// Carries the contexts of translations along with a rename or a migration, in the template and in every PO file.
import {
  type ContextMover,
  type KeyRename,
  moveContexts,
  moverForMigration,
  moverForRename,
} from "../../locale/merge/contexts.js";
import { poFileOf } from "../../repo/options/languages.js";
import type { Project } from "../../repo/project.js";
import type { Transaction } from "../transaction.js";
import { TranslationFiles } from "./files.js";

/** The project must have the new key already. */
export function carryRename(project: Project, transaction: Transaction, rename: KeyRename): void {
  if (project.setup.file.languages && rename.from !== rename.to)
    carry(project, transaction, moverForRename(project, rename), rename.from);
}

export function carryMigration(project: Project, transaction: Transaction): void {
  if (project.setup.file.languages) carry(project, transaction, moverForMigration(project), "msgctxt");
}

/** A file that cannot be parsed stops the edit only if it has the `clue` in it. */
function carry(project: Project, transaction: Transaction, move: ContextMover, clue: string): void {
  const files = new TranslationFiles(project, transaction);
  const movedFiles = new Map(
    [...transaction.unsaved.keys()].map((file) => [transaction.editsOf(file).movedFrom, file]),
  );
  for (const path of [
    files.templatePath,
    ...files.languages.others.map((language) => poFileOf(files.languages, language)),
  ]) {
    // The template holds nobody's work, and the next update writes it anew.
    const file = files.read(path, (text) => path === files.templatePath || text?.includes(clue) === false);
    if (file) files.edit(file, moveContexts(file, move, movedFiles));
  }
}
