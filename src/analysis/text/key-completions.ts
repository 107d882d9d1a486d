// Chooses the keys to offer where a text names an asset. A type may have any number of assets, so the list is bounded,
// and the work does not grow with the project.
import type { Catalog } from "../../repo/catalog.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import type { AssetEntry } from "../find.js";

/** The most items in one list of completions. */
export const MAX_COMPLETIONS = 500;

export interface KeyChoices {
  readonly assets: readonly AssetEntry[];
  /** True if some were left out, so that the editor should ask again when more is typed. */
  readonly isIncomplete: boolean;
}

/**
 * Returns the records of the types that `accepts` takes, which by default are the assets without the templates. If
 * there are few, all are returned, since editors match more loosely than by prefix. Otherwise the first of those are
 * returned whose keys start with `typed`, in any letter case.
 */
export function keysToOffer(
  { catalogs }: Project,
  types: readonly string[],
  typed: string,
  accepts: (entry: RecordEntry, catalog: Catalog) => boolean = ({ isAbstract }) => !isAbstract,
): KeyChoices {
  const startingWith = (prefix: string) => {
    const assets: AssetEntry[] = [];
    for (const type of types) {
      const catalog = catalogs.get(type);
      if (!catalog) continue;
      for (const key of catalog.keysStartingWith(prefix)) {
        const entry = catalog.get(key) as RecordEntry;
        if (accepts(entry, catalog) && assets.push({ type, entry }) > MAX_COMPLETIONS) return assets;
      }
    }
    return assets;
  };
  const all = startingWith("");
  return all.length <= MAX_COMPLETIONS
    ? { assets: all, isIncomplete: false }
    : { assets: startingWith(typed.normalize("NFC")).slice(0, MAX_COMPLETIONS), isIncomplete: true };
}
