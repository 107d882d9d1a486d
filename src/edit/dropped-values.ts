// Finds the values that an asset drops with `unset`, in its own record or in a layer that patches it. An editor shows
// each of them, so that it can be reverted.
import type { AssetEntry } from "../analysis/find.js";
import type { TracedAsset } from "../analysis/origins.js";
import { positionOf } from "../diagnostics/diagnostic.js";
import type { Project } from "../repo/project.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { rangeOfValue, type SourceMap, type TracedValue } from "../schema/bind/source-map.js";
import { partsOf } from "./merged/list-parts.js";

/** Gives each dropped value the origin of its `unset`, also where a default has taken the value's place. */
export function withDroppedValues(project: Project, { type, entry }: AssetEntry, asset: TracedAsset): TracedAsset {
  const resolver = project.assets.resolverOf(type, true);
  const parents = project.catalogs.get(type)?.names.parentsOf(entry).reverse() ?? [];
  const origins = { ...asset.origins };
  for (const record of [entry, ...resolver.layersOf(entry)]) {
    for (const [path, traced] of unsetsIn(
      resolver.record(record)?.value,
      resolver.resolve(entry)?.value,
      [],
      project.assets.sourceMap,
    )) {
      const isWrittenAgain = valueAt(resolver.resolve(entry)?.value, path) !== undefined;
      if (isWrittenAgain) continue;
      const overrides = parents.find((parent) => valueAt(resolver.resolve(parent)?.value, path) !== undefined)?.key;
      origins[toPointer(path)] = {
        kind: "own",
        operator: "unset",
        ...(overrides !== undefined && { overrides }),
        ...positionOf(rangeOfValue(traced)),
      };
    }
  }
  return { value: asset.value, origins };
}

function unsetsIn(own: unknown, merged: unknown, path: Path, sourceMap: SourceMap): [Path, TracedValue][] {
  if (Array.isArray(merged)) {
    // An item that is merged with an inherited one has another index there, and is found by where it is written.
    const indexes = new Map(merged.map((_, i) => [sourceMap.get(merged, i), i]));
    return partsOf(own).added.flatMap((list) =>
      list.flatMap((item, i) => {
        const at = indexes.get(sourceMap.get(list, i));
        return at === undefined ? [] : unsetsIn(item, merged[at], [...path, at], sourceMap);
      }),
    );
  }
  const last = own instanceof Patch ? own.steps.at(-1) : undefined;
  if (last) return last.operator === "unset" ? [[path, last.traced]] : [];
  return isMembers(own)
    ? Object.entries(own).flatMap(([name, inner]) => unsetsIn(inner, childOf(merged, name), [...path, name], sourceMap))
    : [];
}
