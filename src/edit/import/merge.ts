// Merges what a designer has changed in a row with what has changed in the asset since the row was made. A cell is the
// unit: the two sides may change different cells of one object or list, and conflict if they change the same one.
import { isFilled } from "../../analysis/export/columns.js";
import { comparisonText, isSame } from "../../repo/equality.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { withValue } from "../paths.js";
import { type ColumnNode, isSpreadList } from "./columns.js";

/** One value in three versions: as both sides started with it, as the row has it, and as the asset has it now. */
export interface ValueVersions {
  readonly base: unknown;
  readonly row: unknown;
  readonly asset: unknown;
}

export interface MergeConflict extends ValueVersions {
  /** The two paths differ if the asset's list has moved the item. */
  readonly rowPath: Path;
  readonly assetPath: Path;
}

/** Returns the value with the changes of both sides. Where they conflict, the row's is taken. */
export function mergeRow(tree: ColumnNode, versions: ValueVersions): { value: unknown; conflicts: MergeConflict[] } {
  const conflicts: MergeConflict[] = [];
  const merge = (node: ColumnNode | undefined, here: MergeConflict): unknown => {
    const { base, row, asset, rowPath, assetPath } = here;
    if (base === row || isSame(base, row)) return asset;
    if (base === asset || isSame(base, asset) || isSame(row, asset)) return row;
    const mergeAt = (step: string | number, assetStep = step) =>
      merge(node?.inner.get(step), {
        base: childOf(base, step),
        row: childOf(row, step),
        asset: childOf(asset, assetStep),
        rowPath: [...rowPath, step],
        assetPath: [...assetPath, assetStep],
      });
    const all = [base, row, asset];
    if (node && isSpreadList(node) && all.every(Array.isArray)) {
      const moves = changedItems(base as unknown[], row as unknown[], asset as unknown[]);
      if (moves) return moves.reduce((list, [from, to]) => withValue(list, [to], mergeAt(from, to)), asset);
    } else if (node?.inner.size && all.every((value) => value === undefined || isMembers(value))) {
      const merged = [...node.inner.keys()].reduce((object, name) => withValue(object, [name], mergeAt(name)), asset);
      return isFilled(merged) ? merged : isFilled(row) ? undefined : row;
    }
    conflicts.push(here);
    return row;
  };
  return { value: merge(tree, { ...versions, rowPath: [], assetPath: [] }), conflicts };
}

/**
 * Returns the index of each item that the row changes, with the index that the item has in the asset now. Returns
 * undefined if that is in doubt, since a change must not land on another item that has taken its place.
 */
function changedItems(...lists: [unknown[], unknown[], unknown[]]): [number, number][] | undefined {
  const [base, row, asset] = lists.map((list) => list.map((item) => comparisonText(item))) as [
    string[],
    string[],
    string[],
  ];
  if (base.length !== row.length) return undefined;
  const placeOf = (i: number): number => {
    const [before, after] = [base[i] as string, row[i] as string];
    if (asset[i] === before) return i;
    if (base.includes(after) || base.indexOf(before) !== base.lastIndexOf(before)) return -1;
    // An item that the asset already has in its changed form was imported before.
    const found = [before, after].map((text) => asset.indexOf(text)).find((index) => index >= 0);
    return found ?? (asset.length === base.length && !base.includes(asset[i] as string) ? i : -1);
  };
  const moves = [...base.keys()].filter((i) => base[i] !== row[i]).map((i): [number, number] => [i, placeOf(i)]);
  const places = new Set(moves.map(([, to]) => to));
  return places.has(-1) || places.size < moves.length ? undefined : moves;
}
