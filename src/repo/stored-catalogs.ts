// Catalogs as JSON, for the cache. Rows are lists, and what is empty is left off, since there is one for every file.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { addRecord, Catalog, type FileEntry, NOTHING, type RecordEntry, type ScriptFacts } from "./catalog.js";

type Rare = Pick<RecordEntry, "isAbstract" | "diagnostics" | "files" | "passedOver" | "isVolatile">;
type RecordRow =
  string | [key: string, parents: RecordEntry["parents"], references: RecordEntry["references"], rare?: Rare];
type FileRow = [
  source: number,
  file: string,
  records: RecordRow[],
  more?: [readonly Diagnostic[], boolean, ScriptFacts?],
];

export type StoredCatalogs = [type: string, fingerprint: string, reads: string[], files: FileRow[]][];

export function storeCatalogs(catalogs: ReadonlyMap<string, Catalog>): StoredCatalogs {
  return Array.from(catalogs, ([type, catalog]) => [
    type,
    catalog.fingerprint,
    [...catalog.reads],
    Array.from(catalog.entries(), fileRow),
  ]);
}

function fileRow({ source, file, records, diagnostics, hidesKeys, script }: FileEntry): FileRow {
  const rows = records.map(recordRow);
  if (script) return [source, file, rows, [diagnostics, hidesKeys, script]];
  return hidesKeys || diagnostics.length > 0 ? [source, file, rows, [diagnostics, hidesKeys]] : [source, file, rows];
}

function recordRow(record: RecordEntry): RecordRow {
  const { key, isAbstract, parents, diagnostics, references, files, passedOver, isVolatile } = record;
  if (isAbstract || isVolatile || passedOver || diagnostics.length + files.length > 0)
    return [key, parents, references, { isAbstract, diagnostics, files, passedOver, isVolatile }];
  return parents.length + references.length > 0 ? [key, parents, references] : key;
}

export function restoreCatalogs(stored: StoredCatalogs): Map<string, Catalog> {
  const catalogs = new Map<string, Catalog>();
  for (const [type, fingerprint, reads, rows] of stored) {
    const catalog = new Catalog(fingerprint);
    catalogs.set(type, catalog);
    for (const path of reads) catalog.reads.add(path);
    for (const [source, file, records, [diagnostics, hidesKeys, script] = [NOTHING, false]] of rows) {
      const owner: FileEntry = { source, file, records: [], diagnostics, hidesKeys, script };
      for (const row of records) {
        const [key, parents, references, rare] = typeof row === "string" ? [row, NOTHING, NOTHING] : row;
        const record = addRecord(owner, key, false, parents);
        record.references = references;
        if (rare) Object.assign(record, rare);
      }
      catalog.add(owner);
    }
  }
  return catalogs;
}
