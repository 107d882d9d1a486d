// The kind of asset that bake.json's `types` declare: records in source files, described by a schema.

import { type Diagnostic, isError, warning } from "../../diagnostics/diagnostic.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import type { AssetKind } from "../asset-kind.js";
import type { Catalog } from "../catalog.js";
import { adjustWarnings } from "../options/severity.js";
import type { DeclaredType, Source } from "../setup.js";
import { fileIncludes, noFilesWarning } from "../sources/read-source.js";
import { errorsHidingNeededKeys } from "./external-faults.js";
import { TypeUpdate } from "./update.js";
import { keysUsedBy, possibleUsers, refersTo } from "./uses.js";

export function typedKind(declared: DeclaredType): AssetKind {
  const { name, schema, sources, fingerprint } = declared;
  return {
    type: name,
    fingerprint,
    keyRules: declared.keyRules,
    globs: sources.map(({ glob }) => glob),
    sourceRoles: sources.map(({ options: { external, overlay } }) => ({ external, overlay })),

    startUpdate: (catalog, context, plan) => new TypeUpdate(declared, catalog, context, plan),
    diagnostics: (assets, catalog) => {
      const ofSources = sources.flatMap((source) => emptySourceWarning(source, catalog) ?? []);
      return [...adjustWarnings(ofSources, declared.severity), ...errorsHidingNeededKeys(assets, name, catalog)];
    },
    keyRange: (assets, entry) => assets.resolverOf(name, true).record(entry)?.keyRange ?? entry.owner.file,
    isEntryPoint: () => false,
    comparedValue(assets, entry) {
      const value = schema && assets.finishedValue(name, entry);
      return value === undefined ? INVALID : value;
    },

    keysUsedBy: (assets, entry) => keysUsedBy(assets, name, entry),
    possibleUsers: (assets, catalog, type, keys) => possibleUsers(assets, name, catalog, type, keys),
    errorsHidingUses(assets, catalog, type, keys) {
      if (name !== type && schema && !refersTo(schema, type)) return [];
      const { names } = assets.catalogs.get(type) as Catalog;
      const aliases = name === type ? [...keys].flatMap((key) => catalog.get(key)?.alias ?? []) : [];
      const texts = [...keys, ...aliases];
      return [...catalog.entries()].flatMap((entry) => {
        const isHiding =
          !schema || (entry.diagnostics.some(isError) && assets.resolverOf(name, true).file(entry).hidesKeys);
        const options = sources[entry.source]?.options;
        if (
          !isHiding ||
          !fileIncludes(entry.file, assets.recorder, texts, { options, fold: (text) => names.fold(text) })
        )
          return [];
        return (schema ? entry.diagnostics : assets.setup.diagnostics).filter(isError);
      });
    },
  };
}

function emptySourceWarning(source: Source, catalog: Catalog): Diagnostic | undefined {
  const entries = catalog.filesOf(source.index);
  for (const entry of entries.values()) if (entry.records.length > 0 || entry.hidesKeys) return undefined;
  if (entries.size === 0) return noFilesWarning(source.range());
  const hint = 'check its "records" and "where"; in XML, a path starts below the root element';
  return warning("no-records", source.range(), "this source finds no record in its files", hint);
}
