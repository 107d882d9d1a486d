// These functions keep edits right where a record has an alias, or where a type ignores the case of its keys.
import { type AssetEntry, addressOf, findCatalog, findRecord } from "../analysis/find.js";
import { quote } from "../diagnostics/phrases.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import { aliasOfKey, hasOnlyAlias, keyOfAlias } from "../repo/record-names.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { EditError } from "./edit-error.js";
import type { OpenFile } from "./open-file.js";

/** Returns a rename or a duplication with the key that its record will have. A template may be given a bare alias. */
export function withFullKey<T extends { id: string; key: string }>(project: Project, command: T): T {
  const { entry } = findRecord(project, command.id);
  return hasOnlyAlias(entry) ? { ...command, key: keyOfAlias(aliasOfKey(command.key)) } : command;
}

/** Returns the text that gives a record this key. For a template that has only an alias, the text is the alias. */
export function writtenName(entry: RecordEntry, key = entry.key): string {
  return hasOnlyAlias(entry) ? aliasOfKey(key) : key;
}

/** Returns the name to write for a parent. It is the parent's alias if it has one, since the game may know no other. */
export function nameForParent(project: Project, type: string, given: string): string {
  const { names } = findCatalog(project, type);
  const parent = names.parent(given);
  return parent?.alias === undefined ? given : names.nameAsParent(parent);
}

/** Refuses a new key or alias that is another record's, or that would take another record's children. */
export function refuseTakenName(project: Project, type: string, name: string, isAlias: boolean, renamed?: RecordEntry) {
  const { names } = findCatalog(project, type);
  const isOther = (entry: RecordEntry | undefined) => !!entry && entry.key !== renamed?.key;
  if (isAlias && names.withAlias(name).some(isOther))
    throw new EditError(`another ${type} has the alias ${quote(name)} already`);
  const twin = names.inAnyCase(isAlias ? keyOfAlias(name) : name).find(isOther);
  if (twin) throw new EditError(`another ${type} is called ${quote(twin.key)} already, and ${type} ignores case`);
  for (const child of names.childrenNaming(name)) {
    const isTaken = (written: string) =>
      isAlias
        ? written === name || (names.fold(written) === names.fold(name) && names.parent(written)?.key !== written)
        : written === name && names.withAlias(name).length === 0;
    const parent = child.parents.find((written) => isTaken(written) && isOther(names.parent(written)));
    if (parent !== undefined)
      throw new EditError(`the parent ${quote(parent)} of ${type}:${child.key} would come to mean this ${type}`);
  }
}

/** Refuses a new key by which children could not name the asset, because an alias comes first. */
export function refuseHiddenKey(project: Project, asset: AssetEntry, key: string): void {
  const entry = findCatalog(project, asset.type).names.aliased(key);
  if (!entry || entry.key === asset.entry.key) return;
  const other = addressOf({ type: asset.type, entry });
  throw new EditError(`${quote(key)} is the alias of ${other}, which the children of ${addressOf(asset)} would extend`);
}

/** Takes the alias off one of a file's records. */
export function removeAlias(file: OpenFile, index: number): void {
  const record = file.records[index] as SourceRecord;
  if (!record.alias) return;
  const written = { node: record.alias.member.value, members: [record.alias.member] };
  const wanted = file.records.with(index, { ...record, alias: undefined });
  file.refuseDerived(written);
  file.change(file.editor.remove(written), (records) => areSameRecords(records, wanted), "a copy without the alias");
}
