// An asset that overlays patch is written in several records. A command on the whole asset must reach them all, since
// a layer that is left behind would become an asset of its own.
import { type AssetEntry, findCatalog } from "../analysis/find.js";
import type { Project } from "../repo/project.js";
import { EditError } from "./edit-error.js";

/** Returns the asset's own record, and then its layers. */
export function withLayers({ assets }: Project, asset: AssetEntry): AssetEntry[] {
  const { type, entry } = asset;
  const layers = assets.kindOf(type).textFiles ? [] : assets.resolverOf(type).layersOf(entry);
  return [asset, ...layers.map((layer) => ({ type, entry: layer }))];
}

/** Refuses if one of the `layers` has no successor under the new key, since its glob does not match the new file. */
export function refuseLostLayers(project: Project, key: string, layers: readonly AssetEntry[]): void {
  for (const { type, entry } of layers) {
    const records = findCatalog(project, type).recordsWithKey(key.normalize("NFC"));
    if (!records.some(({ owner }) => owner.source === entry.owner.source))
      throw new EditError(`the source of ${entry.owner.file} in bake.json would not take a file for ${type}:${key}`);
  }
}
