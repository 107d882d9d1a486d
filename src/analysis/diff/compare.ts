// What changed in effect between two revisions. One project is taken from the later to the earlier and back, and an
// incremental update names the assets that may differ.
import { type Diagnostic, isError, positionOf } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../files/disk.js";
import { type LinkKind, WORKING_TREE } from "../../files/git/git.js";
import type { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import type { AssetEntry } from "../find.js";
import { Checkout } from "./checkout.js";
import { differences } from "./differences.js";
import { type FieldChange, fieldChanges } from "./field-changes.js";
import { candidateOf, findRenames, type RenameCandidate, redirectsIn } from "./renamed-assets.js";
import { typesOf, withNewNames } from "./renamed-fields.js";

/** A rename is two of these: the old key is removed, and the new one is added with the values that changed. */
export interface AssetChange {
  readonly asset: string;
  readonly kind: "added" | "removed" | "changed";
  readonly renamedFrom?: string | undefined;
  readonly renamedTo?: string | undefined;
  readonly file: string;
  readonly line: number;
  /** The asset is edited as text, so a field of it is a declaration, and its value is not worth printing. */
  readonly isTextFile?: boolean;
  readonly fields: readonly FieldChange[];
}

export interface RevisionComparison {
  readonly assets: readonly AssetChange[];
  /** Those that assets name, and whose content differs. */
  readonly files: readonly string[];
  /** Of the earlier revision, and of the later. */
  readonly errors: readonly (readonly Diagnostic[])[];
  /** The files of plugins that differ from the working tree's, which are the ones that ran. */
  readonly plugins: readonly string[];
  /** The submodules and symbolic links that differ from the working tree's, which are the ones that were read. */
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

  const laterAssets = await checkout.visit(later);
  const laterHidden = filesHidingKeys(project);
  const old = stateOf(project, await checkout.visit(earlier));
  const before = new Map<string, unknown>();
  for (const [asset, found] of old.assets)
    if (checkout.touched.has(asset)) before.set(asset, comparedValue(project, found));
  const removed = candidates(project, old.assets, laterAssets, laterHidden);
  const oldTypes = typesOf(project);

  const now = stateOf(project, await checkout.visit(later));
  const added = candidates(project, now.assets, old.assets, old.hidden);
  const types = now.setup === old.setup ? undefined : typesOf(project);
  const translate = (type: string, value: unknown) => withNewNames(value, oldTypes.get(type), types?.get(type));
  for (const [asset, each] of removed) removed.set(asset, { ...each, value: translate(each.type, each.value) });
  const renames = findRenames({ ...old, candidates: removed }, { ...now, candidates: added }, checkout.paths, () =>
    git.renamedFiles(earlier, later),
  );

  const assets: AssetChange[] = [];
  const report = (found: AssetEntry, change: Pick<AssetChange, "asset" | "kind" | "renamedFrom" | "fields">) => {
    const place = positionOf(project.assets.keyPlaceOf(found.type, found.entry));
    assets.push({ ...change, ...place, isTextFile: !!project.assets.kindOf(found.type).textFiles });
  };
  const fieldsOf = (found: AssetEntry, was: unknown, is: unknown) =>
    fieldChanges(project, found, differences(was, is), renames);
  for (const [asset, value] of before) {
    const found = now.assets.get(asset);
    const fields = found ? fieldsOf(found, translate(found.type, value), comparedValue(project, found)) : [];
    if (found && fields.length > 0) report(found, { asset, kind: "changed", fields });
  }
  for (const [asset, found] of added) {
    const renamedFrom = renames.get(asset);
    const former = removed.get(renamedFrom ?? "");
    const fields = former ? fieldsOf(found, former.value, found.value) : [];
    report(found, { asset, kind: "added", renamedFrom, fields });
  }
  const successors = new Map([...renames].map(([asset, former]) => [former, asset]));
  for (const [asset, { entry }] of removed) {
    const { file } = entry.owner;
    const renamedTo = successors.get(asset);
    assets.push({ asset, kind: "removed", renamedTo, ...positionOf(file), fields: [] });
  }

  const changedFiles = [...now.linkedFiles].filter(
    ([path, digest]) => (old.linkedFiles.get(path) ?? digest) !== digest,
  );
  return {
    assets: assets.sort((a, b) => compareUtf8(a.asset, b.asset)),
    files: changedFiles.map(([path]) => path).sort(),
    errors: [old.errors, now.errors],
    plugins: [...checkout.plugins],
    links: checkout.links,
  };
}

function comparedValue({ assets }: Project, { type, entry }: AssetEntry): unknown {
  return assets.kindOf(type).comparedValue(assets, entry);
}

/** What must be kept of a revision, since the project moves on. */
function stateOf(project: Project, assets: ReadonlyMap<string, AssetEntry>) {
  return {
    assets,
    setup: project.setup,
    errors: project.diagnostics().filter(isError),
    linkedFiles: linkedFiles(project),
    redirects: redirectsIn(project),
    hidden: filesHidingKeys(project),
  };
}

/** The assets that the other revision lacks. One whose file cannot be read there is not known to be lacking. */
function candidates(
  project: Project,
  own: ReadonlyMap<string, AssetEntry>,
  other: ReadonlyMap<string, AssetEntry>,
  hiddenInOther: ReadonlySet<string>,
): Map<string, RenameCandidate> {
  const lacking = [...own].filter(([asset, { entry }]) => !other.has(asset) && !hiddenInOther.has(entry.owner.file));
  return new Map(lacking.map(([asset, found]) => [asset, candidateOf(project, found, comparedValue(project, found))]));
}

function filesHidingKeys({ catalogs }: Project): Set<string> {
  const troubled = [...catalogs.values()].flatMap((catalog) => [...catalog.entriesWithDiagnostics]);
  return new Set(troubled.flatMap((entry) => ("hidesKeys" in entry && entry.hidesKeys ? entry.file : [])));
}

function linkedFiles({ catalogs, assets, recorder }: Project): Map<string, string | null> {
  const links = [...catalogs.values()].flatMap((catalog) => [...catalog.linkedFiles.values()]);
  return new Map(
    links.flatMap(({ link }) => assets.links.findFile(link).path ?? []).map((path) => [path, recorder.digest(path)]),
  );
}
