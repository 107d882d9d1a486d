// Says how a source applies to one of its files. One glob can match both INI files and tables, and a table has its
// records and their keys in the same places whatever `records` says of the other files.
import type { Format } from "../../formats/format.js";
import { formatOf } from "../../formats/registry.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { Importer } from "../plugins/api.js";
import type { Plugin } from "../plugins/plugin.js";
import type { Source } from "../setup.js";

const forTables = oncePer(
  (source: Source): Source => ({
    ...source,
    steps: ["*"],
    hasKeyField: true,
    options: { ...source.options, records: undefined, listedIn: undefined },
  }),
);

/** Returns the source with the `steps` and the `hasKeyField` that hold for this file. */
export function sourceOfFile(source: Source, file: string): Source {
  return formatOfFile(source, file)?.isTable ? forTables(source) : source;
}

/** Returns whether the file is one asset, and not a collection of them. */
export function isOneAsset(source: Source | undefined, file: string): boolean {
  return !!source && sourceOfFile(source, file).steps.length === 0;
}

/** Returns undefined for a file that an importer reads, whatever its extension. */
export function formatOfFile(source: Source, file: string): Format | undefined {
  return importerOf(source, file) ? undefined : formatOf(file, source.options.format);
}

export function importerOf({ importers, options }: Source, file: string): Plugin<Importer> | undefined {
  if (importers.length === 0 || options.format) return undefined;
  return importers.find(([extension]) => file.toLowerCase().endsWith(extension))?.[1];
}
