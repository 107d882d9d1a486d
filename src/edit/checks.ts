// These checks stop an edit that would be wrong or incomplete. Each `refuse` function throws an `EditError` that says
// why, and otherwise does nothing.

import { type AssetEntry, addressOf, findRecord, splitWholeAddress } from "../analysis/find.js";
import { toPlainData } from "../analysis/origins.js";
import {
  type AssetUse,
  errorsHidingKeys,
  errorsHidingUses,
  targetOf,
  usesOf,
  usesOfKey,
  usesOfKeys,
} from "../analysis/uses.js";
import { type Diagnostic, error, isSuggestion, positionOf, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { formatPosition } from "../diagnostics/print.js";
import { folderOf, inFolder } from "../files/file-system.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { hasOnlyAlias } from "../repo/record-names.js";
import { describePath, valueAt } from "../runtime/format/data/paths.js";
import type { Schema } from "../schema/schemas.js";
import type { EditCommand, ExpectCommand } from "../tree/commands.js";
import { areEqual } from "../tree/handle.js";
import { refuseTakenName, writtenName } from "./aliases.js";
import { addedErrors, BreakingEditError, EditError } from "./edit-error.js";
import type { Transaction } from "./transaction.js";

/**
 * Refuses a key that is blank, that the type has already, or that would change what a reference leads to. `from` is
 * the record that is renamed or, with `isCopy`, copied. A caller with many keys passes the `uses` of them all.
 */
export function refuseBadKey(
  project: Project,
  type: string,
  key: string,
  from?: RecordEntry,
  isCopy = false,
  uses?: readonly AssetUse[],
): void {
  const name = from ? writtenName(from, key) : key;
  if (/^[\s\p{Default_Ignorable_Code_Point}]*$/u.test(name)) throw new EditError("a key cannot be blank");
  if (name !== name.trim()) throw new EditError(`a key cannot start or end with white space, as ${quote(name)} does`);
  if (project.catalogs.get(type)?.get(key)) throw new EditError(`another ${type} is called ${quote(key)} already`);
  refuseTakenName(project, type, name, !!from && hasOnlyAlias(from), isCopy ? undefined : from);
  // A reference that allows several types leads to the first of them that has the key.
  const captured = (uses ?? usesOfKey(project, type, key)).find(
    (use) =>
      use.reference[0] === key &&
      use.reference.indexOf(type, 1) < use.reference.indexOf(targetOf(project, use)?.type ?? "", 1),
  );
  if (captured)
    throw new EditError(
      `the ${quote(key)} at ${formatPosition(positionOf(captured.range))} would come to mean this ${type}`,
    );
}

/** Returns every use of the asset. Refuses if a file that cannot be read, and is not `ignored`, may hold one more. */
export function allUsesOf(project: Project, asset: AssetEntry, ignored?: ReadonlySet<string>): AssetUse[] {
  const hiding = sortDiagnostics(errorsHidingUses(project, asset).filter(({ file }) => !ignored?.has(file)));
  if (hiding.length > 0) throw new EditError(`a file that cannot be read may use ${addressOf(asset)}`, hiding);
  return usesOf(project, asset);
}

/** The records and whole files that an edit takes away or replaces. Their uses of an asset go with them. */
interface Leaving {
  readonly records?: ReadonlySet<RecordEntry>;
  readonly files: ReadonlySet<string>;
}

/** Refuses to take these assets away if anything that stays refers to one of them or extends it. */
export function refuseUsed(project: Project, assets: readonly AssetEntry[], { records, files }: Leaving): void {
  const stays = ({ user: { entry }, range }: AssetUse) =>
    !records?.has(entry) && !files.has(entry.owner.file) && !files.has(positionOf(range).file);
  // One search for each type finds the few assets that need a search of their own.
  const suspects = new Set<RecordEntry | undefined>();
  const hiddenTypes = new Set<string>();
  for (const type of new Set(assets.map((asset) => asset.type))) {
    const keys = new Set(assets.filter((asset) => asset.type === type).map(({ entry }) => entry.key));
    if (errorsHidingKeys(project, type, keys).some(({ file }) => !files.has(file))) hiddenTypes.add(type);
    for (const use of usesOfKeys(project, type, keys).filter(stays)) suspects.add(targetOf(project, use)?.entry);
  }
  for (const asset of assets.filter(({ type, entry }) => hiddenTypes.has(type) || suspects.has(entry))) {
    const uses = allUsesOf(project, asset, files).filter(stays);
    if (uses.length === 0) continue;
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
}

/** The paths in each folder, by their folded forms. A caller that makes many files keeps one, to list a folder once. */
export type TakenPaths = Map<string, Map<string, string>>;

/** Refuses a path that exists in any letter case, since Windows and macOS could not check out both files. */
export function refuseExisting(
  transaction: Transaction,
  file: string,
  leaving?: string,
  taken: TakenPaths = new Map(),
): void {
  const folded = (path: string) => path.normalize("NFC").toLowerCase();
  const folder = folderOf(file);
  const list = () =>
    transaction
      .list(folder)
      ?.map((name) => inFolder(folder, name))
      .filter((path) => path !== leaving);
  const paths = taken.get(folder) ?? new Map(list()?.map((path) => [folded(path), path]));
  const existing = paths.get(folded(file));
  if (existing) throw new EditError(`there is a file ${existing} already`);
  taken.set(folder, paths.set(folded(file), file));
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

/** Refuses a command after which its asset is not in the project, because no source's glob matches the new file. */
export function refuseLost(project: Project, transaction: Transaction, command: EditCommand): void {
  const { type, key } = splitWholeAddress(command.id);
  const newKey = "key" in command ? command.key.normalize("NFC") : key;
  if (project.catalogs.get(type)?.names.addressed(newKey)) return;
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

/** Refuses if the project has errors `after` the edit that are not among those `before` it. */
export function refuseNewErrors(before: readonly Diagnostic[], after: readonly Diagnostic[]): void {
  // A script's paired calls are added one at a time, so a pair must be allowed to stay open between two edits.
  const added = addedErrors(before, after).filter(({ code }) => code !== "left-open");
  if (added.length > 0) throw new BreakingEditError(added);
}
