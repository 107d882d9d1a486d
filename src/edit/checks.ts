// These checks stop an edit that would be wrong or incomplete. Each `refuse` function throws an `EditError` that says
// why, and otherwise does nothing.
import { type AssetEntry, addressOf, findRecord, splitWholeAddress } from "../analysis/find.js";
import { toPlainData } from "../analysis/origins.js";
import { type AssetUse, errorsHidingUses, targetOf, usesOf, usesOfKey } from "../analysis/uses.js";
import { type Diagnostic, isError, isSuggestion, positionOf, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import { formatPosition } from "../diagnostics/print.js";
import { folderOf, inFolder } from "../files/file-system.js";
import type { Project } from "../repo/project.js";
import { describePath, valueAt } from "../runtime/format/data/paths.js";
import type { Schema } from "../schema/schemas.js";
import type { EditCommand, ExpectCommand } from "../tree/commands.js";
import { areEqual } from "../tree/handle.js";
import { addedErrors, BreakingEditError, EditError } from "./edit-error.js";
import type { Transaction } from "./transaction.js";

/** Refuses a key that the type has already, or that would change what an existing reference leads to. */
export function refuseTaken(project: Project, type: string, key: string): void {
  if (project.catalogs.get(type)?.get(key)) throw new EditError(`there is a ${type} called ${quote(key)} already`);
  // A reference that allows several types leads to the first of them that has the key.
  const captured = usesOfKey(project, type, key).find(
    (use) => use.reference.indexOf(type, 1) < use.reference.indexOf(targetOf(project, use)?.type ?? "", 1),
  );
  if (captured)
    throw new EditError(
      `the ${quote(key)} at ${formatPosition(positionOf(captured.range))} would come to mean this ${type}`,
    );
}

/** Returns every use of the asset. Refuses if a file that cannot be read may hold one more. */
export function allUsesOf(project: Project, asset: AssetEntry): AssetUse[] {
  const hiding = sortDiagnostics(errorsHidingUses(project, asset));
  if (hiding.length > 0) throw new EditError(`a file that cannot be read may use ${addressOf(asset)}`, hiding);
  return usesOf(project, asset);
}

/** Refuses a path that exists in any letter case, since Windows and macOS could not check out both files. */
export function refuseExisting(transaction: Transaction, file: string, leaving?: string): void {
  const folded = (path: string) => path.normalize("NFC").toLowerCase();
  const paths = transaction.list(folderOf(file))?.map((name) => inFolder(folderOf(file), name));
  const existing = paths?.find((path) => path !== leaving && folded(path) === folded(file));
  if (existing) throw new EditError(`there is a file ${existing} already`);
}

/** Refuses a value that has schema errors which the value `before` did not have. */
export function refuseInvalid(schema: Schema | undefined, before: unknown, after: unknown, withWarnings = false): void {
  if (!schema) throw new EditError("the type's schema has errors");
  const errorsOf = (value: unknown) =>
    value === undefined
      ? []
      : schema.check(value, true).pathDiagnostics.filter(({ isWarning }) => withWarnings || !isWarning);
  const messages = addedErrors(errorsOf(before), errorsOf(after)).map(({ message, hint }) =>
    isSuggestion(hint) ? `${message}; ${hint.message}` : message,
  );
  if (messages.length > 0) throw new EditError(messages.join(", and "));
}

/** Refuses if the value is no longer the one that the command's sender saw. */
export function refuseUnexpected(project: Project, { id, path, value }: ExpectCommand): void {
  const { type, entry } = findRecord(project, id);
  const asset = project.assets.withPositions(type, entry);
  if (areEqual(toPlainData(valueAt(asset?.checked?.value ?? asset?.value, path)), value)) return;
  throw new EditError(
    `${describePath(path) || id} has just been changed in ${entry.owner.file}; look at it again first`,
  );
}

/** Refuses an asset that another layer patches, since the change would have to be made in each layer. */
export function refusePatched(project: Project, asset: AssetEntry): void {
  const { type, entry } = asset;
  const [layer] = project.assets.kindOf(type).textFiles ? [] : project.assets.resolverOf(type).layersOf(entry);
  if (layer) throw new EditError(`${layer.owner.file} patches ${addressOf(asset)}, so this must be done by hand`);
}

/** Refuses a command after which its asset is not in the project, because no source's glob matches the new file. */
export function refuseLost(project: Project, transaction: Transaction, command: EditCommand): void {
  const { type, key } = splitWholeAddress(command.id);
  const newKey = "key" in command ? command.key.normalize("NFC") : key;
  if (command.op === "delete" || project.catalogs.get(type)?.get(newKey)) return;
  const [file] = [...transaction.unsaved].findLast(([, bytes]) => bytes) ?? [];
  throw new EditError(`no source of ${type} in bake.json would take ${file}`);
}

export function countUses(project: Project, id: string): number {
  return usesOf(project, findRecord(project, id)).length;
}

/**
 * Refuses a rename after which the asset has fewer uses. A schema may list a word such as "none" beside a reference,
 * and a field that holds this word names no asset.
 */
export function refuseUnlinked(project: Project, { id, key }: { id: string; key: string }, usesBefore: number): void {
  if (usesBefore === 0 || countUses(project, `${splitWholeAddress(id).type}:${key}`) >= usesBefore) return;
  throw new EditError(`a field that names ${id} would take ${quote(key)} as a plain value, and not as its key`);
}

/** Refuses if the project now has errors that are not among those `before` the edit. */
export function refuseNewErrors(project: Project, before: readonly Diagnostic[]): void {
  // A script's paired calls are added one at a time, so a pair must be allowed to stay open between two edits.
  const added = addedErrors(before, project.diagnostics().filter(isError)).filter(({ code }) => code !== "left-open");
  if (added.length > 0) throw new BreakingEditError(added);
}
