// One project as the server keeps it: checked over the editor's unsaved text, and following the disk.
import { Checker, diagnosticsOfFailure } from "../bake/checker.js";
import { lastSnapshot } from "../bake/last-snapshot.js";
import { DiskWatch, type DiskWatchListener } from "../bake/watch/disk-watch.js";
import { type Diagnostic, error } from "../diagnostics/diagnostic.js";
import { asFailure, reasonOf } from "../diagnostics/failure.js";
import { type PreviewWorkspace, Workspace } from "../edit/workspace.js";
import { Disk } from "../files/disk.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { withFolders } from "../files/overlay.js";
import { PathIndex } from "../files/path-index.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import type { OpenDocuments } from "./documents.js";
import { UnsavedFiles } from "./unsaved-files.js";

export interface ProjectListener extends DiskWatchListener {
  /** Called when files have changed on disk. It resolves once the server has had its turn to call `update`. */
  onDiskChange(): Promise<void>;
  onBug(cause: unknown): void;
}

/** A check may bring a new setup or new links, under which the documents are other bytes or other files. */
const MAX_CHECKS = 5;

export class ServedProject {
  readonly workspace: PreviewWorkspace;
  readonly paths: PathIndex;
  readonly files: UnsavedFiles;
  private readonly checker: Checker;
  private readonly watch: DiskWatch;
  private readonly loop: Promise<void>;
  private checks = 0;
  /** Why the last check stopped, if it did. */
  private failure: readonly Diagnostic[] | undefined;
  /** The last setup that could be loaded. */
  private setup: Setup | undefined;

  /** `root` is the real path of the project's folder, and `shownRoot` is the path by which the editor knows it. */
  constructor(
    readonly root: string,
    readonly shownRoot: string,
    private readonly listener: ProjectListener,
  ) {
    const disk = new Disk(root);
    const known = lastSnapshot(root);
    const checker = new Checker(known);
    this.checker = checker;
    this.paths = new PathIndex(root);
    this.files = new UnsavedFiles(disk, this.paths);
    this.workspace = Workspace.forEditor(disk, known, { files: this.files, load: (project) => checker.check(project) });
    const { recorder } = this.project;
    for (const path of recorder.seen.keys()) this.paths.note(path);
    recorder.listeners.add((path) => this.paths.note(path));
    recorder.refresh();
    this.watch = new DiskWatch(root, () => ({ inputs: recorder }), listener);
    this.loop = this.followDisk().catch(listener.onBug);
  }

  get project(): Project {
    return this.workspace.project;
  }

  get diagnostics(): readonly Diagnostic[] {
    return this.failure ?? this.checker.diagnostics;
  }

  /** False while bake.json is broken, or after a check that stopped halfway. */
  get isUsable(): boolean {
    return !this.failure;
  }

  /** Checks the project over these documents if anything that it reads has changed, and returns whether it did. */
  async update(documents: OpenDocuments): Promise<boolean> {
    const { recorder } = this.project;
    const before = this.checks;
    while (this.checks < before + MAX_CHECKS) {
      if (this.paths.update()) this.watch.watchFoldersOf(this.paths.folders);
      recorder.refresh(this.files.show(documents, this.setup));
      if (this.checks > 0 && !recorder.hasChanges) break;
      await this.check();
    }
    return this.checks > before;
  }

  /** Looks at a file at once, and does not wait for the system's event. */
  lookAt(realPath: string): void {
    this.project.recorder.refresh(this.paths.pathsOf(realPath).flatMap(withFolders));
  }

  async close(): Promise<void> {
    this.watch.stop();
    await this.loop;
    await this.watch.close();
  }

  private async check(): Promise<void> {
    const { project } = this;
    try {
      await this.workspace.reload([]);
      this.failure = undefined;
      this.setup = project.setup;
    } catch (cause) {
      const failure = asFailure(cause);
      if (!failure) this.listener.onBug(cause);
      this.failure = failure
        ? diagnosticsOfFailure(failure, "bad-project", PROJECT_FILE)
        : [error("bad-project", PROJECT_FILE, `this is a bug in gamebake, not in your content: ${reasonOf(cause)}`)];
      // An update that stopped halfway may have left any catalog wrong.
      if (project.isPrepared) for (const type of [...project.catalogs.keys()]) project.reset(type, "a check failed");
    }
    this.checks += 1;
  }

  private async followDisk(): Promise<void> {
    const { watch, project } = this;
    await watch.listen();
    watch.watchFoldersOf(this.paths.folders);
    let tidied = 0;
    for (let turn = await watch.nextTurn(); turn; turn = await watch.nextTurn()) {
      if (turn.isRescanned) this.paths.checkLinks();
      if (watch.hasChanges) {
        await watch.waitForSaves();
        await this.listener.onDiskChange();
      } else if (turn.isRescanned && turn.isIdle && this.isUsable && tidied !== this.checks) {
        tidied = this.checks;
        project.forgetUnused();
      }
    }
  }
}
