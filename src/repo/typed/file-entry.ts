// Makes a catalog's entry from a source file that has been read.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { addRecord, EMPTY, type FileEntry } from "../catalog-entries.js";
import { applySeverity } from "../options/severity.js";
import type { Source } from "../setup.js";
import type { SourceFile } from "../sources/read-source.js";
import { keyOfFile } from "../sources/record-keys.js";

/** Returns what is kept of a file's diagnostics. An external file's warnings are never reported. */
function diagnosticsOf({ options, type }: Source, { diagnostics }: SourceFile): readonly Diagnostic[] {
  return options.external ? diagnostics.filter(isError) : applySeverity(diagnostics, type.severity);
}

export function entryOf(source: Source, path: string, file: SourceFile): FileEntry {
  const { records, hidesKeys } = file;
  const diagnostics = diagnosticsOf(source, file);
  // A file that cannot be read still holds the key that its name gives.
  const named = !hidesKeys || source.options.where ? undefined : keyOfFile(source, path);
  const written = named === undefined ? records : [{ key: named, alias: undefined, isAbstract: false, parents: EMPTY }];
  const entry: FileEntry = {
    source: source.index,
    file: path,
    records: [],
    diagnostics: diagnostics.length > 0 ? diagnostics : EMPTY,
    hidesKeys: hidesKeys && (named === undefined || source.options.alias !== undefined),
  };
  for (const { key, alias, isAbstract, parents } of written)
    addRecord(entry, key, isAbstract, parents.length > 0 ? parents.map((parent) => parent.key) : EMPTY, alias?.key);
  return entry;
}
