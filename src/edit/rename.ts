// A rename gives an asset another key: in its own record and its layers, in every record and script that uses it, and
// in the names of its files.

import { posix } from "node:path";
import { type AssetEntry, addressOf } from "../analysis/find.js";
import type { AssetUse } from "../analysis/uses.js";
import { positionOf } from "../diagnostics/diagnostic.js";
import { formatPosition } from "../diagnostics/print.js";
import type { SourceRange, SourceText } from "../diagnostics/source-text.js";
import { splice, type TextEdit } from "../diagnostics/text-edit.js";
import type { Glob } from "../files/glob.js";
import type { Node } from "../formats/document.js";
import type { Catalog } from "../repo/catalog.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { hasOnlyAlias } from "../repo/record-names.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { keyOfFile } from "../repo/sources/record-keys.js";
import { refuseHiddenKey, writtenName } from "./aliases.js";
import { allUsesOf, refuseBadKey } from "./checks.js";
import { EditError } from "./edit-error.js";
import { fileForKey, occurrencesOfKey, partOf, replaceKey } from "./keys.js";
import { withLayers } from "./layers.js";
import { refuseUnlistedName } from "./listings.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import { type FileOccurrences, OpenTexts } from "./open-texts.js";
import { moveSource } from "./project-file.js";
import { editorsFor } from "./shared-values.js";
import type { Transaction } from "./transaction.js";

/** `key` must differ from the asset's key. */
export function rename(project: Project, transaction: Transaction, asset: AssetEntry, key: string): void {
  const { type, entry } = asset;
  refuseBadKey(project, type, key, entry);
  const name = writtenName(entry, key);
  const isInTextFile = (each: AssetEntry) => !!project.assets.kindOf(each.type).textFiles;
  const own = withLayers(project, asset).map(
    (record): OwnRecord => ({
      ...record,
      ownFile: isInTextFile(asset) ? undefined : openFileOf(project, transaction, record),
    }),
  );
  for (const { ownFile } of own) if (ownFile && !ownFile.source.hasKeyField) refuseUnlistedName(ownFile, key);
  // An alias stays when its record's key changes, and so do the children that use it.
  const uses = allUsesOf(project, asset).filter(({ isByAlias }) => !isByAlias || hasOnlyAlias(entry));
  if (!hasOnlyAlias(entry) && uses.some(({ isParent }) => isParent)) refuseHiddenKey(project, asset, key);
  const usesInRecords = uses.filter(({ user }) => !isInTextFile(user));
  refuseInheritedText(project, usesInRecords, asset);
  replaceKeyInTextFiles(project, transaction, uses, key);
  for (const { file, occurrences } of occurrencesByFile(project, transaction, asset, own, usesInRecords, name)) {
    if (occurrences.length === 0) continue;
    const editorOf = editorsFor(project, transaction, file, occurrences.map(partOf));
    replaceKey(file, occurrences, writtenName(entry), name, editorOf);
  }
  for (const record of own) moveFileNamedByKey(project, transaction, record, name);
}

/** The renamed asset's record, or one of its layers. A script has no `ownFile`, since it holds no records. */
interface OwnRecord extends AssetEntry {
  readonly ownFile: OpenFile | undefined;
}

/** Finds where records write the key: in the asset's own record and layers, and in each use. */
function occurrencesByFile(
  project: Project,
  transaction: Transaction,
  asset: AssetEntry,
  own: readonly OwnRecord[],
  uses: readonly AssetUse[],
  name: string,
): Iterable<FileOccurrences> {
  const opened = new OpenTexts(project, transaction);
  for (const { entry, ownFile } of own)
    if (ownFile)
      opened.add(ownFile).occurrences.push(...occurrencesOfKey(ownFile, ownFile.records[entry.index] as SourceRecord));
  const users = uses.map(({ user }) => user);
  for (const use of uses) {
    const { user, traced: written, atName } = use;
    if (!written) throw new EditError(`a default at ${describeUse(use, asset)}; change it there first`);
    const { node } = written;
    // A use that is inherited from another file is a use by a record of that file too, unless a plugin brought it in.
    const inFile = opened.open(node.source, [user]) ?? opened.open(node.source, users);
    if (!inFile) throw new EditError(`${describeUse(use, asset)}, and must be changed by hand`);
    const isNumber = node.kind === "literal" && typeof node.value !== "string";
    const texts = use.written && ([use.written.text.normalize("NFC"), use.written.prefix + name] as const);
    inFile.occurrences.push({ written, atName, isNumber, texts });
  }
  return opened.all();
}

/**
 * Refuses if one written value is a reference in one asset, and plain text in an ancestor or a descendant that matches
 * another branch of the schema. Replacing the key would change that text too.
 */
function refuseInheritedText({ assets, catalogs }: Project, uses: readonly AssetUse[], renamed: AssetEntry): void {
  const usersByNode = new Map<Node, Set<RecordEntry>>();
  const inValues = uses.flatMap((use) => (use.isParent || !use.traced ? [] : { use, node: use.traced.node }));
  for (const { use, node } of inValues) usersByNode.set(node, (usersByNode.get(node) ?? new Set()).add(use.user.entry));
  for (const { use, node } of inValues) {
    const { user, path } = use;
    const catalog = catalogs.get(user.type) as Catalog;
    const users = usersByNode.get(node);
    usersByNode.delete(node);
    // The search spreads from the users of the value to each parent and child that has the same value.
    const relatives = new Set(users);
    for (const entry of relatives) {
      if (!users?.has(entry)) {
        const asset = assets.withPositions(user.type, entry);
        if (!asset || asset.sourceMap.along(asset.value, path).at(-1)?.node !== node) continue;
        const plainUser = addressOf({ type: user.type, entry });
        if (asset.checked)
          throw new EditError(
            `${describeUse(use, renamed)}, and must be changed by hand, since ${plainUser} takes it as plain text`,
          );
      }
      for (const parent of catalog.names.parentsOf(entry)) relatives.add(parent);
      for (const child of catalog.names.childrenOf(entry)) relatives.add(child);
    }
  }
}

function describeUse(use: AssetUse, asset: AssetEntry): string {
  return `${formatPosition(positionOf(use.range))} names ${addressOf(asset)}`;
}

function replaceKeyInTextFiles(
  { assets }: Project,
  transaction: Transaction,
  uses: readonly AssetUse[],
  key: string,
): void {
  const editsBySource = new Map<SourceText, TextEdit[]>();
  for (const { user, range } of uses) {
    const { textFiles } = assets.kindOf(user.type);
    if (!textFiles) continue;
    const { source, start, end } = range as SourceRange;
    const edits = editsBySource.get(source) ?? [];
    edits.push(splice(start, end, textFiles.keyLiteral(key)));
    editsBySource.set(source, edits);
  }
  for (const [source, edits] of editsBySource) transaction.edit(source, edits);
}

/** Moves the asset's file if its name gives the key, or if the file is one record and is merely named after it. */
function moveFileNamedByKey(
  { assets }: Project,
  transaction: Transaction,
  { type, entry, ownFile }: OwnRecord,
  key: string,
): void {
  const { file } = entry.owner;
  const isNamedByKey =
    !ownFile ||
    keyOfFile(ownFile.source, file) !== undefined ||
    (ownFile.source.steps.length === 0 && posix.parse(file).name === writtenName(entry));
  if (!isNamedByKey) return;
  const source = ownFile?.source ?? { glob: assets.kindOf(type).globs[entry.owner.source] as Glob, hasKeyField: false };
  moveSource(transaction, file, fileForKey(transaction, source, file, key, file));
}
