// The third stage of a build lays the blobs of changed assets into the packs of the `PackStore`. It writes no file.
import type { Project } from "../../repo/project.js";
import { MAIN_PACKAGE } from "../../runtime/format/manifest.js";
import type { OutFolder } from "../out-folder.js";
import type { BuildPlan } from "../plan.js";
import type { BakedAssets } from "../result.js";
import type { EncodedType } from "./asset-encoder.js";
import type { PackStore } from "./pack-store.js";
import type { BlobChanges } from "./repack.js";
import { TableSlots } from "./table-slots.js";

export interface PackResult {
  readonly baked: readonly BakedAssets[];
  /** The types of which an old pack could not be read. All their assets must be evaluated again. */
  readonly damagedTypes: readonly string[];
}

export function pack(
  project: Project,
  { setup, model, layoutHashes }: BuildPlan,
  encodedTypes: ReadonlyMap<string, EncodedType>,
  store: PackStore,
  out: OutFolder,
): PackResult {
  // A type keeps its packs while its schema has errors, so that they are there to compare with once it is mended.
  store.keepOnly((type) => layoutHashes.has(type) || (setup.types.has(type) && !setup.types.get(type)?.schema));
  const baked: BakedAssets[] = [];
  const damagedTypes: string[] = [];
  const tables = new TableSlots(model);
  for (const [type, { entry, blobs, isComplete, reasons, depth }] of encodedTypes) {
    const changes = groupByPackage(project, type, blobs);
    const packed = { name: type, entrySlots: tables.of(entry), depthOfChanges: depth };
    const keys = store.update(packed, layoutHashes.get(type) as string, changes, isComplete, out);
    if (!keys) damagedTypes.push(type);
    else if (keys.length > 0) baked.push({ type, keys, reasons });
  }
  return { baked, damagedTypes };
}

/** Groups blobs by the package of each asset's source file. An asset that is gone counts as in the main package. */
function groupByPackage({ setup, catalogs }: Project, type: string, blobs: BlobChanges): Map<string, BlobChanges> {
  if (!setup.packages.areDeclared) return new Map(blobs.size > 0 ? [[MAIN_PACKAGE, blobs]] : []);
  const groups = new Map<string, Map<string, Uint8Array | undefined>>();
  for (const [key, blob] of blobs) {
    const entry = catalogs.get(type)?.get(key);
    const file = entry && catalogs.get(type)?.packageFileOf(entry);
    const name = file === undefined ? MAIN_PACKAGE : setup.packages.of(file);
    groups.set(name, (groups.get(name) ?? new Map()).set(key, blob));
  }
  return groups;
}
