// The studio's own copy of the project. Edits are tried on unsaved files, which the watcher's project must never see,
// so the studio has a workspace beside it, and reloads the paths that the watcher saw change.
import type { ProjectWatcher } from "../../bake/watch/watcher.js";
import { SourceProvider } from "../../edit/source-provider.js";
import { Workspace } from "../../edit/workspace.js";
import { Disk } from "../../files/disk.js";
import { queriesOf, type StudioQueries } from "./queries.js";
import type { StudioTexts } from "./texts/queries.js";

export class StudioWorkspace {
  readonly sources: SourceProvider;
  readonly queries: StudioQueries;
  private loadedTexts: Promise<StudioTexts> | undefined;

  private constructor(
    readonly workspace: Workspace,
    readonly disk: Disk,
    private readonly changedPaths: Set<string>,
  ) {
    workspace.isWatched = true;
    workspace.editsDefiningLayer = true;
    this.sources = new SourceProvider(workspace, false);
    this.queries = queriesOf(workspace.project, disk);
  }

  /** Opens a workspace from a snapshot of the watcher's project. Throws a `Failure` if bake.json has an error. */
  static async open(watch: ProjectWatcher): Promise<StudioWorkspace> {
    const disk = new Disk(watch.root);
    const changedPaths = new Set<string>();
    const { listeners } = watch.project.recorder;
    const onChange = (path: string) => void changedPaths.add(path);
    listeners.add(onChange);
    try {
      return new StudioWorkspace(await Workspace.open(disk, watch.snapshot()), disk, changedPaths);
    } catch (cause) {
      listeners.delete(onChange);
      throw cause;
    }
  }

  /** Only a project with languages loads the code for its texts. */
  texts(): Promise<StudioTexts> {
    this.loadedTexts ??= import("./texts/queries.js").then(
      ({ StudioTexts }) => new StudioTexts(this.workspace.project),
    );
    return this.loadedTexts;
  }

  /** Reloads the paths that the watcher has seen change since the last call. */
  async catchUp(): Promise<void> {
    const paths = [...this.changedPaths];
    this.changedPaths.clear();
    await this.sources.reload(paths);
  }
}
