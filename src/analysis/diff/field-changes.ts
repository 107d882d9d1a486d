// This file adds two facts to each changed value of an asset: where the value now comes from, and whether it only
// changed because the asset that it refers to was renamed.
import { isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import type { Origin } from "../../runtime/format/data/origin.js";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { AssetEntry } from "../find.js";
import { trace } from "../origins.js";
import type { ValueDifference } from "./differences.js";

export interface FieldChange extends ValueDifference {
  /** Where the value now comes from. A removed value has no origin. */
  readonly origin?: Origin | undefined;
  /** The value is a reference that leads to the same asset as before, under that asset's new key. */
  readonly followsRename: boolean;
}

/** `renames` maps the new address of each renamed asset to its former one. */
export function fieldChanges(
  project: Project,
  assetEntry: AssetEntry,
  changed: readonly ValueDifference[],
  renames: ReadonlyMap<string, string>,
): FieldChange[] {
  if (changed.length === 0) return [];
  const { origins = {} } = trace(project, assetEntry) ?? {};
  const following = new Set(renames.size > 0 ? changesFollowingRenames(project, assetEntry, changed, renames) : []);
  return changed.map((each) => ({
    ...each,
    origin: each.after === undefined ? undefined : origins[toPointer(each.path)],
    followsRename: following.has(each),
  }));
}

function changesFollowingRenames(
  { assets }: Project,
  { type, entry }: AssetEntry,
  changed: readonly ValueDifference[],
  renames: ReadonlyMap<string, string>,
): ValueDifference[] {
  // An item that was taken out of a list may have the same path as one that changed.
  const byPointer = (all: readonly ValueDifference[]) => new Map(all.map((each) => [toPointer(each.path), each]));
  const present = byPointer(changed.filter(({ after }) => after !== undefined));
  const absent = byPointer(changed.filter(({ after }) => after === undefined));
  return (assets.withPositions(type, entry)?.checked?.links ?? []).flatMap((link) => {
    const key = link.text.normalize("NFC");
    const target = assets.links.typeOf([key, ...(link.targets ?? [])]);
    const oldKey = renames.get(`${target}:${key}`)?.slice(`${target}:`.length);
    const change = present.get(toPointer(link.atName ? [...link.path.slice(0, -1), link.text] : link.path));
    if (oldKey === undefined || !change) return [];
    if (!link.atName)
      return change.before !== undefined && String(change.before).normalize("NFC") === oldKey ? change : [];
    // When the key is a member's name, a rename shows as one removed member and one added member.
    const oldPath: Path = [...link.path.slice(0, -1), oldKey];
    const removed = absent.get(toPointer(oldPath));
    return removed && change.before === undefined && isSame(removed.before, change.after) ? [removed, change] : [];
  });
}
