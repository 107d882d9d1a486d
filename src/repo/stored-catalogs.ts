// Catalogs as JSON, for the cache. Rows are lists, and what is empty is left off, since there is one for every file.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Catalog, type FileEntry, NOTHING, type RecordEntry } from "./catalog.js";

type RecordRow = string | Omit<RecordEntry, "owner" | "index">;
type FileRow = [
  source: number,
  file: string,
  records: RecordRow[],
  more?: [readonly Diagnostic[], boolean, readonly string[]],
];

export type StoredCatalogs = [type: string, fingerprint: string, files: FileRow[]][];

export function storeCatalogs(catalogs: ReadonlyMap<string, Catalog>): StoredCatalogs {
  return Array.from(catalogs, ([type, catalog]) => [type, catalog.fingerprint, Array.from(catalog.entries(), fileRow)]);
}

function fileRow({ source, file, records, diagnostics, hidesKeys, reads }: FileEntry): FileRow {
  const rows = records.map(recordRow);
  return hidesKeys || diagnostics.length + reads.length > 0
    ? [source, file, rows, [diagnostics, hidesKeys, reads]]
    : [source, file, rows];
}

function recordRow({ key, isAbstract, parents, diagnostics, references, files, isVolatile }: RecordEntry): RecordRow {
  const isBare =
    !isAbstract && !isVolatile && parents.length + diagnostics.length + references.length + files.length === 0;
  return isBare ? key : { key, isAbstract, parents, diagnostics, references, files, isVolatile };
}

const BARE = {
  isAbstract: false,
  parents: NOTHING,
  diagnostics: NOTHING,
  references: NOTHING,
  files: NOTHING,
  isVolatile: false,
};

export function restoreCatalogs(stored: StoredCatalogs): Map<string, Catalog> {
  const catalogs = new Map<string, Catalog>();
  for (const [type, fingerprint, rows] of stored) {
    const catalog = new Catalog(fingerprint);
    catalogs.set(type, catalog);
    for (const [source, file, records, [diagnostics, hidesKeys, reads] = [NOTHING, false, NOTHING]] of rows) {
      const owner: FileEntry = { source, file, records: [], diagnostics, hidesKeys, reads };
      for (const row of records) {
        const { isAbstract, parents, diagnostics, references, files, isVolatile } =
          typeof row === "string" ? BARE : row;
        const key = typeof row === "string" ? row : row.key;
        const index = owner.records.length;
        owner.records.push({ owner, index, key, isAbstract, parents, diagnostics, references, files, isVolatile });
      }
      catalog.add(owner);
    }
  }
  return catalogs;
}
