// A `Checkout` loads one project at one git revision after another, in memory. The working tree is never changed.
import type { Disk } from "../../files/disk.js";
import { projectPath, ROOT_FOLDER } from "../../files/file-system.js";
import { Git, type LinkKind, type Revision, WORKING_TREE } from "../../files/git/git.js";
import { RealPaths } from "../../files/git/real-paths.js";
import { RevisionFiles, RevisionRecorder } from "../../files/git/revision-files.js";
import { findPluginCode } from "../../repo/plugins/code.js";
import { Project } from "../../repo/project.js";
import type { ProjectSnapshot } from "../../repo/snapshot.js";
import { type AssetEntry, addressOf, recordsOf } from "../find.js";

export class Checkout {
  readonly paths: RealPaths;
  readonly git: Git;
  readonly project: Project;
  /** The addresses of the assets that may differ between the revisions that were visited. */
  readonly touched = new Set<string>();
  /** The plugin files that differ from the working tree's. Only the working tree's plugins are run. */
  readonly plugins = new Set<string>();
  /** The submodules and symbolic links that the project reads through, and that differ from the working tree's. */
  readonly links = new Map<string, LinkKind>();
  private readonly files: RevisionFiles;
  private readonly workingTree: RevisionRecorder;

  constructor(disk: Disk, known: ProjectSnapshot | undefined) {
    this.paths = new RealPaths(disk.root);
    this.git = new Git(this.paths.of(ROOT_FOLDER));
    this.files = new RevisionFiles(disk, this.paths, this.git);
    this.project = new Project(disk.root, new RevisionRecorder(this.files, known?.seen), known?.catalogs);
    this.workingTree = new RevisionRecorder(new RevisionFiles(disk, this.paths, this.git), undefined);
  }

  /** Brings the project to a revision, and returns its assets by address. */
  async visit(revision: Revision): Promise<Map<string, AssetEntry>> {
    const { project } = this;
    const isFirst = !project.isPrepared;
    const changed = this.files.switchTo(revision, [...project.recorder.seen.keys()]);
    project.recorder.refresh(isFirst ? undefined : changed);
    await project.load(isFirst ? undefined : { put: (type, key) => void this.touched.add(`${type}:${key}`) });
    if (revision !== WORKING_TREE) {
      this.notePlugins();
      this.noteLinks(revision);
    }
    const assets = recordsOf(project).filter(({ entry }) => !entry.isAbstract);
    return new Map(assets.map((assetEntry) => [addressOf(assetEntry), assetEntry]));
  }

  private notePlugins(): void {
    const { root, setup, recorder } = this.project;
    for (const plugin of setup.plugins) {
      for (const file of [plugin.file, ...findPluginCode(root, plugin.file, recorder).files])
        if (recorder.digest(file) !== this.workingTree.digest(file)) this.plugins.add(file);
    }
  }

  private noteLinks({ links }: Revision): void {
    const { setup, recorder } = this.project;
    const sources = [...setup.types.values()].flatMap((type) => type.sources);
    const globs = sources.map(({ glob }) => glob).concat(setup.scripts?.glob ?? []);
    for (const [link, kind] of links) {
      if (this.files.isReadThrough(link, recorder.seen.keys(), globs))
        this.links.set(projectPath(this.paths.of(ROOT_FOLDER), link), kind);
    }
  }
}
