// Follows the content for `vite build --watch`. Vite's watcher cannot follow globs, or files that do not exist yet. So
// ours bakes, and then rewrites one file that Vite's watches.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { BuildRun } from "../../bake/result.js";
import type { WatchReport } from "../../bake/watch/result.js";
import { ProjectWatcher, type WatchSettings } from "../../bake/watch/watcher.js";
import { reasonOf } from "../../diagnostics/failure.js";

export class Rebuilds {
  /** The file that changes after each bake. It is not in .bake, since Vite loses it for good if that is deleted. */
  readonly signalFile: string;
  private readonly watcher: ProjectWatcher;
  private readonly started: Promise<void>;
  private report: WatchReport | undefined;

  constructor(private readonly settings: WatchSettings) {
    this.watcher = new ProjectWatcher(settings, (report) => {
      this.report = report;
      this.signal();
    });
    this.signalFile = join(mkdtempSync(join(realpathSync(tmpdir()), "gamebake-")), "baked");
    this.started = this.watcher.start();
  }

  /** Returns the latest bake, or throws the failure that prevented it. */
  async latest(): Promise<BuildRun> {
    await this.started;
    const report = this.report as WatchReport;
    if ("failure" in report) throw report.failure;
    return report.run;
  }

  async close(): Promise<void> {
    await this.started;
    await this.watcher.close();
    rmSync(dirname(this.signalFile), { recursive: true, force: true });
  }

  private signal(): void {
    try {
      writeFileSync(this.signalFile, `${Date.now()}\n`);
    } catch (cause) {
      this.settings.onNotice?.(`Vite cannot be told to build again: ${reasonOf(cause)}`);
    }
  }
}
