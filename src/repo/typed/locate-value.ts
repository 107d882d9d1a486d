// Finds where a value of an asset was written, when the asset was evaluated without a source map. Most assets have no
// diagnostic, and most others have few, so this work is done for each reported path and not for the whole file.

import type { SourceRange } from "../../diagnostics/source-text.js";
import { type GroupNode, isGroup, type Member } from "../../formats/document.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { rangeOfValue, type TracedValue } from "../../schema/bind/source-map.js";
import { type Assets, rangeAtPath } from "../assets.js";
import type { RecordEntry } from "../catalog-entries.js";
import type { ResolvedRecord } from "../inherit/resolver.js";
import type { DeclaredType, Source } from "../setup.js";

/** Returns where the value at a path was written or, if it was not, where its nearest container was. `missing` is a field that it lacks. */
export type Locate = (path: Path, atName?: boolean, missing?: string) => SourceRange;

export function locatorOf(assets: Assets, type: DeclaredType, entry: RecordEntry, resolved: ResolvedRecord): Locate {
  return (path, atName = false, missing) => {
    const own = ownRange(assets, type, entry, resolved, path, atName);
    if (own) return own;
    // A file that changed since it was read cannot be resolved again. The recorder notes that, and the build repeats.
    const { record, value } = assets.resolverOf(type.name, true).resolve(entry) ?? resolved;
    return rangeAtPath({ record, value, sourceMap: assets.sourceMap }, path, atName, missing);
  };
}

/**
 * Follows the path in the record's own text, which needs no binding. Returns undefined unless the record is plain data
 * that stands in the asset as it is written, and has all of the path that the asset has.
 */
function ownRange(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  { record, value }: ResolvedRecord,
  path: Path,
  atName: boolean,
): SourceRange | undefined {
  const resolver = assets.resolverOf(type.name);
  const { locate } = resolver.file(entry.owner);
  const inherits = entry.parents.length > 0;
  const { renames } = (type.sources[entry.owner.source] as Source).binding;
  if (!locate || renames || record.hasPatches || (inherits && record.mergeShape)) return undefined;
  if (resolver.layersOf(entry).length > 0 || !resolver.record(entry)) return undefined;

  let traced: TracedValue | undefined = locate(entry.index);
  let [own, merged] = [record.value, value];
  let depth = 0;
  for (const step of path) {
    if (childOf(merged, step) === undefined) break;
    [own, merged] = [childOf(own, step), childOf(merged, step)];
    traced = own === undefined ? undefined : writtenChild(traced, step);
    if (!traced) return undefined;
    depth += 1;
  }
  // An object or a list that is not the record's own may be the result of a parent's operator.
  return depth === 0 || own === merged ? rangeOfValue(traced, atName || depth < path.length) : undefined;
}

/** Without this index, a diagnostic at each member of a large map would take quadratic time. */
const membersByName = new WeakMap<GroupNode, ReadonlyMap<string, Member>>();

function writtenChild({ node }: TracedValue, step: string | number): TracedValue | undefined {
  const item = node.kind === "list" ? node.items[Number(step)] : undefined;
  if (!isGroup(node)) return item && { node: item, members: [] };
  const members = membersByName.get(node) ?? new Map(node.members.map((member) => [member.name, member]));
  membersByName.set(node, members);
  const member = members.get(String(step));
  return member && { node: member.value, members: [member] };
}
