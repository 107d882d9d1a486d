// The project as the studio has it: a workspace beside the watcher's own project, which is told what the watcher sees.
import type { Watch } from "../../bake/watch/watch.js";
import { SourceProvider } from "../../edit/source-provider.js";
import { Workspace } from "../../edit/workspace.js";
import { Disk } from "../../files/disk.js";
import { questionsOf, type StudioQueries } from "./questions.js";

export class StudioWorkspace {
  readonly sources: SourceProvider;
  readonly questions: StudioQueries;

  private constructor(
    readonly workspace: Workspace,
    readonly disk: Disk,
    private readonly changed: Set<string>,
  ) {
    workspace.isFollowed = true;
    workspace.editsInPlace = true;
    this.sources = new SourceProvider(workspace, false);
    this.questions = questionsOf(workspace.project, disk);
  }

  /** Throws a `Failure` if bake.json is at fault. */
  static async open(watch: Watch): Promise<StudioWorkspace> {
    const disk = new Disk(watch.root);
    const changed = new Set<string>();
    const { listeners } = watch.project.recorder;
    const note = (path: string) => void changed.add(path);
    listeners.add(note);
    try {
      return new StudioWorkspace(await Workspace.open(disk, watch.snapshot()), disk, changed);
    } catch (cause) {
      listeners.delete(note);
      throw cause;
    }
  }

  async catchUp(): Promise<void> {
    const paths = [...this.changed];
    this.changed.clear();
    await this.sources.reload(paths);
  }
}
