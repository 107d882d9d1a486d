// This file works out which assets' values differ between two git revisions. One project is loaded at the later
// revision, then at the earlier, then at the later again. Loading is incremental, so it names the few assets that need
// comparing.

import { type Diagnostic, isError, positionOf } from "../../diagnostics/diagnostic.js";
import { foldSharedCauses } from "../../diagnostics/shared-causes.js";
import type { Disk } from "../../files/disk.js";
import { type LinkKind, type Revision, WORKING_TREE } from "../../files/git/git.js";
import type { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import type { AssetEntry } from "../find.js";
import { Checkout } from "./checkout.js";
import { differences } from "./differences.js";
import { type FieldChange, fieldChanges } from "./field-changes.js";
import { candidateOf, findRenames, type RenameCandidate, redirectsIn } from "./renamed-assets.js";
import { typesOf, withNewNames } from "./renamed-fields.js";
import type { TranslationChange } from "./translations.js";

/** A rename gives two changes: the old key is removed, and the new key is added with the values that changed. */
export interface AssetChange {
  readonly asset: string;
  readonly kind: "added" | "removed" | "changed";
  readonly renamedFrom?: string | undefined;
  readonly renamedTo?: string | undefined;
  readonly file: string;
  readonly line: number;
  readonly sheet?: string;
  readonly cell?: string;
  /** The asset is edited as text, so a field of it is a declaration, and its value is not worth printing. */
  readonly isTextFile?: boolean;
  readonly fields: readonly FieldChange[];
}

export interface RevisionComparison {
  readonly assets: readonly AssetChange[];
  /** The files that assets link to, and whose content differs. */
  readonly files: readonly string[];
  readonly translations: readonly TranslationChange[];
  /** The errors of the earlier revision, and then those of the later one. */
  readonly errors: readonly (readonly Diagnostic[])[];
  /** The plugin files that differ from the working tree's. Only the working tree's plugins are run. */
  readonly plugins: readonly string[];
  /** The submodules and symbolic links that differ from the working tree's. Only the working tree's are read. */
  readonly links: ReadonlyMap<string, LinkKind>;
}

/** Without `to`, the later revision is the working tree. */
export async function compareRevisions(
  disk: Disk,
  known: ProjectSnapshot | undefined,
  from: string,
  to: string | undefined,
): Promise<RevisionComparison> {
  const checkout = new Checkout(disk, known);
  const { git, project } = checkout;
  const earlier = git.revision(from);
  const later = to === undefined ? WORKING_TREE : git.revision(to);
  const { old, now, oldValues, removed, added, translations } = await visitBoth(checkout, earlier, later);
  const renames = findRenames({ ...old, candidates: removed }, { ...now, candidates: added }, checkout.paths, () =>
    git.renamedFiles(earlier, later),
  );
  const assets = [
    ...changedAssets(project, oldValues, now.assets, renames),
    ...addedAssets(project, added, removed, renames),
    ...removedAssets(removed, renames),
  ];
  const changedFiles = [...now.linkedFiles].filter(
    ([path, digest]) => (old.linkedFiles.get(path) ?? digest) !== digest,
  );
  return {
    assets: assets.sort((a, b) => compareUtf8(a.asset, b.asset)),
    files: changedFiles.map(([path]) => path).sort(),
    translations,
    errors: [old.errors, now.errors],
    plugins: [...checkout.plugins],
    links: checkout.links,
  };
}

/**
 * Collects what the comparison needs of each revision, and leaves the project at the later one. The earlier revision's
 * values are given under the later one's field names, so that a renamed field is not a change.
 */
async function visitBoth(checkout: Checkout, earlier: Revision, later: Revision) {
  const { project } = checkout;
  const laterAssets = await checkout.visit(later);
  const laterUnreadable = filesHidingKeys(project);
  const translations =
    project.setup.file.languages && new (await import("./translations.js")).TranslationComparer(project);

  const old = stateOf(project, await checkout.visit(earlier));
  const touched = [...old.assets]
    .filter(([address]) => checkout.touched.has(address))
    .map(([address, asset]) => ({ address, type: asset.type, value: comparedValue(project, asset) }));
  const removed = candidates(project, old.assets, laterAssets, laterUnreadable);
  const oldTypes = typesOf(project);
  translations?.noteEarlier(old.errors);

  const now = stateOf(project, await checkout.visit(later));
  const added = candidates(project, now.assets, old.assets, old.unreadable);
  const newTypes = now.setup === old.setup ? undefined : typesOf(project);
  const renamed = ({ type, value }: { type: string; value: unknown }) =>
    withNewNames(value, oldTypes.get(type), newTypes?.get(type));
  for (const [address, candidate] of removed) removed.set(address, { ...candidate, value: renamed(candidate) });
  const inBoth = touched.filter(({ address }) => now.assets.has(address));
  const oldValues = new Map(inBoth.map((each) => [each.address, renamed(each)]));
  return { old, now, removed, added, oldValues, translations: translations?.changes(now.errors) ?? [] };
}

function changedAssets(
  project: Project,
  oldValues: ReadonlyMap<string, unknown>,
  assets: ReadonlyMap<string, AssetEntry>,
  renames: ReadonlyMap<string, string>,
): AssetChange[] {
  return [...oldValues].flatMap(([address, oldValue]) => {
    const asset = assets.get(address) as AssetEntry;
    const fields = fieldChanges(project, asset, differences(oldValue, comparedValue(project, asset)), renames);
    return fields.length > 0 ? { asset: address, kind: "changed", fields, ...sourceOf(project, asset) } : [];
  });
}

function addedAssets(
  project: Project,
  added: ReadonlyMap<string, RenameCandidate>,
  removed: ReadonlyMap<string, RenameCandidate>,
  renames: ReadonlyMap<string, string>,
): AssetChange[] {
  return Array.from(added, ([address, asset]) => {
    const renamedFrom = renames.get(address);
    const former = removed.get(renamedFrom ?? "");
    const fields = former ? fieldChanges(project, asset, differences(former.value, asset.value), renames) : [];
    return { asset: address, kind: "added", renamedFrom, fields, ...sourceOf(project, asset) };
  });
}

function removedAssets(removed: ReadonlyMap<string, AssetEntry>, renames: ReadonlyMap<string, string>): AssetChange[] {
  const newAddresses = new Map(Array.from(renames, ([address, former]) => [former, address]));
  return Array.from(removed, ([address, { entry }]) => ({
    asset: address,
    kind: "removed",
    renamedTo: newAddresses.get(address),
    ...positionOf(entry.owner.file),
    fields: [],
  }));
}

function sourceOf({ assets }: Project, { type, entry }: AssetEntry) {
  return { ...positionOf(assets.keyRangeOf(type, entry)), isTextFile: !!assets.kindOf(type).textFiles };
}

function comparedValue({ assets }: Project, { type, entry }: AssetEntry): unknown {
  return assets.kindOf(type).comparedValue(assets, entry);
}

/** Copies what is needed of the current revision, before the project is loaded at another. */
function stateOf(project: Project, assets: ReadonlyMap<string, AssetEntry>) {
  return {
    assets,
    setup: project.setup,
    errors: foldSharedCauses(project.diagnostics()).filter(isError),
    linkedFiles: linkedFiles(project),
    redirects: redirectsIn(project),
    unreadable: filesHidingKeys(project),
  };
}

/**
 * Returns the assets that the other revision lacks. An asset whose file cannot be read there may exist, so it is left
 * out.
 */
function candidates(
  project: Project,
  own: ReadonlyMap<string, AssetEntry>,
  other: ReadonlyMap<string, AssetEntry>,
  unreadableInOther: ReadonlySet<string>,
): Map<string, RenameCandidate> {
  const lacking = [...own].filter(
    ([address, { entry }]) => !other.has(address) && !unreadableInOther.has(entry.owner.file),
  );
  return new Map(
    lacking.map(([address, asset]) => [address, candidateOf(project, asset, comparedValue(project, asset))]),
  );
}

function filesHidingKeys({ catalogs }: Project): Set<string> {
  const entries = [...catalogs.values()].flatMap((catalog) => [...catalog.entriesWithDiagnostics]);
  return new Set(entries.flatMap((entry) => ("hidesKeys" in entry && entry.hidesKeys ? entry.file : [])));
}

function linkedFiles({ catalogs, assets, recorder }: Project): Map<string, string | null> {
  const links = [...catalogs.values()].flatMap((catalog) => [...catalog.linkedFiles.values()]);
  return new Map(
    links.flatMap(({ link }) => assets.links.findFile(link).path ?? []).map((path) => [path, recorder.digest(path)]),
  );
}
