// Answers for the whole project what a name in one text stands for: where it is declared, and where it is used.
import type { RangeOrFile } from "../../diagnostics/diagnostic.js";
import { rangeAtPath } from "../../repo/assets.js";
import type { FileLink } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import { type AssetEntry, findCatalog } from "../find.js";
import { usesOf } from "../uses.js";
import type { NameTarget } from "./text-service.js";

/** An asset is declared by its record, and by each layer that patches it. */
export function declarationsOfTarget(project: Project, target: NameTarget): readonly RangeOrFile[] {
  if (target.kind === "declared") return target.declarations;
  if (target.kind === "file") return [target.file];
  const { type, entry } = target.asset;
  return findCatalog(project, type)
    .stackOf(entry)
    .map((record) => project.assets.keyRangeOf(type, record));
}

/** A use that several assets inherit is listed once for each. */
export function usesOfTarget(project: Project, target: NameTarget): readonly RangeOrFile[] {
  if (target.kind === "declared") return target.uses();
  return target.kind === "file"
    ? usesOfFile(project, target.file)
    : usesOf(project, target.asset).map(({ range }) => range);
}

function usesOfFile({ assets, catalogs }: Project, file: string): RangeOrFile[] {
  const leadsThere = (link: FileLink) => assets.links.findFile(link).path === file;
  return [...catalogs].flatMap(([type, catalog]) =>
    [...catalog.records()].flatMap((entry) => {
      const asset = entry.files.some(leadsThere) ? assets.withPositions(type, entry) : undefined;
      if (!asset?.checked) return [];
      return asset.checked.links.flatMap(({ folder, text, path, atName, origin }) => {
        if (folder === undefined || !leadsThere([folder, text])) return [];
        return origin ? origin.node.rangeOf("default") : rangeAtPath(asset, path, atName);
      });
    }),
  );
}

/** Returns the records and scripts that a file holds. */
export function assetsIn(project: Project, file: string): AssetEntry[] {
  if (!project.isPrepared) return [];
  return [...project.catalogs].flatMap(([type, { files }]) =>
    files.flatMap((entries) => entries.get(file)?.records.map((entry) => ({ type, entry })) ?? []),
  );
}

/** Returns the file's only asset, or else the smallest record whose text has the offset. */
export function assetAt(project: Project, file: string, offset: number): AssetEntry | undefined {
  const all = assetsIn(project, file);
  if (all.length === 1) return all[0];
  let found: { asset: AssetEntry; size: number } | undefined;
  for (const asset of all) {
    if (project.assets.kindOf(asset.type).textFiles) continue;
    const traced = project.assets.resolverOf(asset.type, true).record(asset.entry)?.traced;
    if (!traced) continue;
    const [start, end] = [Math.min(traced.node.start, traced.members[0]?.start ?? offset + 1), traced.node.end];
    if (start <= offset && offset <= end && (!found || end - start < found.size)) found = { asset, size: end - start };
  }
  return found?.asset;
}
