// What changed in effect between two revisions. One project is taken from the later to the earlier and back, and an
// incremental update names the assets that may differ.
import { type Diagnostic, isError, locate } from "../../diagnostics/diagnostic.js";
import { compareUtf8, toPointer } from "../../runtime/values.js";
import { INVALID } from "../../schema/problem.js";
import { type Member, tokensIn } from "../../script/syntax/tree.js";
import type { Origin } from "../../tree/provider.js";
import type { Recollection } from "../edit/workspace.js";
import type { Disk } from "../files/disk.js";
import { withFolders } from "../files/overlay.js";
import { Recorder } from "../files/recorder.js";
import { Project } from "../project.js";
import { addressOf, type Found, recordsOf } from "../questions/find.js";
import { trace } from "../questions/origins.js";
import { type Difference, differences } from "./differences.js";
import { type Differences, Git, RevisionFiles } from "./git.js";
import { typesOf, underNewNames } from "./renames.js";

export interface FieldChange extends Difference {
  /** Where the value now comes from, if there is one. */
  readonly origin?: Origin | undefined;
}

export interface AssetChange {
  readonly asset: string;
  readonly kind: "added" | "removed" | "changed";
  readonly file: string;
  readonly line: number;
  readonly isScript: boolean;
  readonly fields: readonly FieldChange[];
}

export interface Comparison {
  readonly assets: readonly AssetChange[];
  /** Those that assets name, and whose content differs. */
  readonly files: readonly string[];
  /** Of the earlier revision, and of the later. */
  readonly errors: readonly (readonly Diagnostic[])[];
  /** Those that differ from the working tree's, which are the ones that ran. */
  readonly plugins: readonly string[];
}

/** Without `to`, the later revision is the working tree. */
export async function compareRevisions(
  disk: Disk,
  known: Recollection | undefined,
  from: string,
  to: string | undefined,
): Promise<Comparison> {
  const git = new Git(disk.root);
  const earlier = git.differences(from);
  const later: Differences = to === undefined ? new Map() : git.differences(to);
  const files = new RevisionFiles(disk, git);
  const project = new Project(disk.root, new Recorder(files, known?.seen), known?.catalogs);
  const touched = new Set<string>();
  const plugins = new Set<string>();
  const visit = async (revision: Differences, isFirst = false) => {
    const paths = files.show(revision);
    project.recorder.refresh(isFirst ? undefined : new Set(paths.flatMap(withFolders)));
    await project.load(isFirst ? undefined : { put: (type, key) => void touched.add(`${type}:${key}`) });
    for (const { file } of project.setup.plugins)
      if (revision.has(file) && project.recorder.digest(file) !== new Recorder(disk).digest(file)) plugins.add(file);
    const assets = recordsOf(project).filter(({ entry }) => !entry.isAbstract);
    return new Map(assets.map((found) => [addressOf(found), found]));
  };

  await visit(later, true);
  const old = await visit(earlier);
  const before = new Map(
    [...touched].flatMap((asset) => (old.has(asset) ? [[asset, comparedValue(project, old.get(asset) as Found)]] : [])),
  );
  const [oldErrors, oldFiles] = [project.diagnostics().filter(isError), linkedFiles(project)];
  const [oldSetup, oldTypes] = [project.setup, typesOf(project)];
  const now = await visit(later);
  const types = project.setup === oldSetup ? undefined : typesOf(project);

  const assets = [...new Set([...old.keys(), ...now.keys()])].sort(compareUtf8).flatMap((asset): AssetChange[] => {
    const found = now.get(asset);
    const { type, entry } = found ?? (old.get(asset) as Found);
    const isScript = !!entry.owner.script;
    if (!found) return [{ asset, kind: "removed", ...locate(entry.owner.file), isScript, fields: [] }];
    const was = underNewNames(before.get(asset), oldTypes.get(type), types?.get(type));
    const changed = before.has(asset) ? differences(was, comparedValue(project, found)) : [];
    if (old.has(asset) && changed.length === 0) return [];
    const { origins = {} } = (!isScript && changed.length > 0 && trace(project, found)) || {};
    const fields = changed.map((each) => ({
      ...each,
      origin: each.after === undefined ? undefined : origins[toPointer(each.path)],
    }));
    return [
      {
        asset,
        kind: old.has(asset) ? "changed" : "added",
        ...locate(project.assets.keyPlaceOf(type, entry)),
        isScript,
        fields,
      },
    ];
  });
  const changedFiles = [...linkedFiles(project)].filter(([path, digest]) => (oldFiles.get(path) ?? digest) !== digest);
  return {
    assets,
    files: changedFiles.map(([path]) => path).sort(),
    errors: [oldErrors, project.diagnostics().filter(isError)],
    plugins: [...plugins],
  };
}

function linkedFiles({ catalogs, assets, recorder }: Project): Map<string, string | null> {
  const links = [...catalogs.values()].flatMap((catalog) => [...catalog.linkedFiles.values()]);
  return new Map(
    links.flatMap(({ link }) => assets.links.findFile(link).path ?? []).map((path) => [path, recorder.digest(path)]),
  );
}

/** A script's is the words of each thing that it declares. */
function comparedValue({ assets, setup }: Project, { type, entry }: Found): unknown {
  if (!assets.isScript(type)) {
    const value = setup.types.get(type)?.schema && assets.finished(type, entry);
    return value === undefined ? INVALID : value;
  }
  const tree = assets.scripts?.parse(entry.owner.file).tree;
  const describe = (member: Member): unknown => {
    if (member.kind === "state") return wordsOf(member.members);
    if (member.kind === "quest") return { ...levelOf(member.members), "is off": member.isOff };
    const words = tree ? tokensIn(tree, member).map(({ text }) => text.replace(/\r\n?/g, "\n")) : [];
    return words.filter((word) => word !== ";" && word !== ",").join(" ");
  };
  const wordsOf = (members: readonly Member[]) =>
    Object.fromEntries(members.map((member) => [member.name.text, describe(member)]));
  const levelOf = (members: readonly Member[]) => ({
    ...wordsOf(members),
    "the first state": members.find(({ kind }) => kind === "state")?.name.text,
  });
  return levelOf(tree?.members ?? []);
}
