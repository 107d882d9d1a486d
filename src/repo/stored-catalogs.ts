// Converts catalogs to and from JSON for the cache. There is a row for every file, so rows are lists with empty parts
// left off, which keeps the cache small.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Catalog } from "./catalog.js";
import { addRecord, EMPTY, type FileEntry, type RecordEntry, type ScriptFacts } from "./catalog-entries.js";
import type { SourceRole } from "./external-records.js";
import type { KeyRules } from "./record-names.js";

/** The members that most records leave at their defaults. */
type RareMembers = Pick<
  RecordEntry,
  "isAbstract" | "diagnostics" | "files" | "missingTargets" | "needsRecheck" | "alias" | "inexactReferences"
>;
type RecordRow =
  | string
  | [
      key: string,
      parents: RecordEntry["parents"],
      references: RecordEntry["references"],
      more?: Partial<RareMembers> & Pick<RecordEntry, "texts">,
    ];
type FileRow = [
  source: number,
  file: string,
  records: RecordRow[],
  more?: [readonly Diagnostic[], boolean, ScriptFacts?],
];

export type StoredCatalogs = [
  type: string,
  fingerprint: string,
  reads: string[],
  files: FileRow[],
  keyRules: KeyRules | null,
  roles: readonly SourceRole[],
][];

export function storeCatalogs(catalogs: ReadonlyMap<string, Catalog>): StoredCatalogs {
  return Array.from(catalogs, ([type, catalog]) => [
    type,
    catalog.fingerprint,
    [...catalog.reads],
    Array.from(catalog.entries(), fileRow),
    catalog.names.rules ?? null,
    catalog.external?.roles ?? EMPTY,
  ]);
}

function fileRow({ source, file, records, diagnostics, hidesKeys, script }: FileEntry): FileRow {
  const rows = records.map(recordRow);
  if (script) return [source, file, rows, [diagnostics, hidesKeys, script]];
  return hidesKeys || diagnostics.length > 0 ? [source, file, rows, [diagnostics, hidesKeys]] : [source, file, rows];
}

function recordRow(record: RecordEntry): RecordRow {
  const { key, isAbstract, parents, diagnostics, references, files, missingTargets, needsRecheck } = record;
  const { alias, inexactReferences, texts } = record;
  if (
    isAbstract ||
    needsRecheck ||
    missingTargets ||
    alias ||
    inexactReferences ||
    diagnostics.length + files.length > 0
  )
    return [
      key,
      parents,
      references,
      { isAbstract, diagnostics, files, missingTargets, needsRecheck, alias, inexactReferences, texts },
    ];
  if (texts) return [key, parents, references, { texts }];
  return parents.length + references.length > 0 ? [key, parents, references] : key;
}

export function restoreCatalogs(stored: StoredCatalogs): Map<string, Catalog> {
  const catalogs = new Map<string, Catalog>();
  for (const [type, fingerprint, reads, rows, keyRules, roles] of stored) {
    const catalog = new Catalog(fingerprint, keyRules ?? undefined, roles);
    catalogs.set(type, catalog);
    for (const path of reads) catalog.reads.add(path);
    for (const row of rows) catalog.add(fileEntryOf(row));
  }
  return catalogs;
}

/** Rows are read by index, since destructuring makes an iterator for each until V8 optimises it. */
function fileEntryOf(fileRow: FileRow): FileEntry {
  const rare = fileRow[3];
  const owner: FileEntry = {
    source: fileRow[0],
    file: fileRow[1],
    records: [],
    diagnostics: rare?.[0] ?? EMPTY,
    hidesKeys: rare?.[1] ?? false,
    script: rare?.[2],
  };
  for (const row of fileRow[2]) {
    if (typeof row === "string") {
      addRecord(owner, row, false, EMPTY);
      continue;
    }
    const record = addRecord(owner, row[0], false, row[1]);
    record.references = row[2];
    if (row[3]) Object.assign(record, row[3]);
  }
  return owner;
}
