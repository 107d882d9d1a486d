// `bake ls` lists assets, with optional conditions on their fields and columns of their values.
import { parseField, parseFilter, refuseUnknownField, valuesAt } from "../analysis/filter.js";
import { addressOf, recordsOf } from "../analysis/find.js";
import { toPlainData } from "../analysis/origins.js";
import { positionOf } from "../diagnostics/diagnostic.js";
import { formatLine } from "../diagnostics/print.js";
import { toJson } from "../formats/json/write.js";
import { formatOf } from "../formats/registry.js";
import { valueAt } from "../runtime/format/data/paths.js";
import { openWorkspace } from "./open-workspace.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print, printTable } from "./terminal.js";

export interface LsFlags extends CommonFlags {
  readonly where?: string[];
  readonly show?: string[];
  readonly templates?: boolean;
  readonly external?: boolean;
}

export async function ls(flags: LsFlags, type?: string): Promise<number> {
  const { folder, json, where = [], show = [], templates, external } = flags;
  const { project } = await openWorkspace(folder);
  const records = recordsOf(project, type, external).filter(({ entry }) => templates || !entry.isAbstract);
  const filters = where.map(parseFilter);
  const shapes = [...project.setup.types.values()]
    .filter(({ name }) => type === undefined || name === type)
    .map(({ shape }) => shape);
  for (const path of [...filters.map((filter) => filter.path), ...show.map(parseField)])
    refuseUnknownField(shapes, path);

  const rows = records.flatMap((assetEntry) => {
    const { entry } = assetEntry;
    const value =
      where.length + show.length > 0 ? toPlainData(project.assets.finishedValue(assetEntry.type, entry)) : undefined;
    if (!filters.every(({ accepts }) => accepts(value))) return [];
    const fields = show
      .map(parseField)
      .map((path) => valueAt(value, path) ?? (valuesAt(value, path).length > 0 ? valuesAt(value, path) : null));
    // Finding a line means reading the file, so a file with one record is reported without, unless it is a table.
    const { column: _, ...place } = positionOf(
      entry.owner.records.length > 1 || formatOf(entry.owner.file)?.isTable
        ? project.assets.keyRangeOf(assetEntry.type, entry)
        : entry.owner.file,
    );
    const isExternal = project.catalogs.get(assetEntry.type)?.isExternal(entry.key);
    return { assetEntry, place, fields, isExternal };
  });
  warnOfErrors(project.diagnostics());
  if (json) {
    const listed = rows.map(({ assetEntry: { type, entry }, place, fields, isExternal }) => {
      const values = Object.fromEntries(show.map((field, i) => [field, fields[i]]));
      return {
        type,
        key: entry.key,
        ...place,
        ...(entry.isAbstract && { abstract: true }),
        ...(isExternal && { external: true }),
        ...(show.length > 0 && { values }),
      };
    });
    print(toJson(listed));
  } else {
    printTable(
      rows.map(({ assetEntry, place, fields, isExternal }) => [
        addressOf(assetEntry),
        ...fields.map((value) => (value === null ? "" : toJson(value, ""))),
        formatLine(place),
        [isExternal && "external", assetEntry.entry.isAbstract && "template"].filter(Boolean).join(" "),
      ]),
    );
  }
  return EXIT.done;
}
