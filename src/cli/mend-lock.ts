// `bake mend-lock` joins the two sides of a merge conflict in bake.lock, and then builds.
import { BuildLock } from "../bake/build-lock.js";
import { hasText, stageProjectFile } from "../bake/publish/project-files.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { Disk } from "../files/disk.js";
import { Recorder } from "../files/recorder.js";
import { Staging } from "../files/staging.js";
import { locateProject } from "../repo/locate-project.js";
import { readText } from "../repo/sources/read-source.js";
import { LOCK_FILE } from "../schema/layout/lock.js";
import { type ConflictSide, mendLock } from "../schema/layout/mend.js";
import { build } from "./build.js";
import { type CommonFlags, printWaiting } from "./report.js";
import { print } from "./terminal.js";

/** The build at the end brings bake.lock in step with the merged schemas. */
export async function mend(flags: CommonFlags & { keep?: ConflictSide }): Promise<number> {
  const root = locateProject(flags.folder);
  const lock = await BuildLock.take(root, printWaiting);
  try {
    const diagnostics: Diagnostic[] = [];
    const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
    const source = readText(LOCK_FILE, new Recorder(new Disk(root)), report);
    const mended = source && mendLock(source.text, flags.keep, report);
    if (!mended)
      throw new Failure(
        `${LOCK_FILE} cannot be mended; restore it from version control, and merge again`,
        diagnostics.slice(0, 1),
      );
    const staging = new Staging(root);
    if (!hasText(root, LOCK_FILE, mended.text)) stageProjectFile(staging, root, LOCK_FILE, mended.text);
    staging.commit();
    print(mended.moves.join("\n") || "no slot was contested");
  } finally {
    lock.release();
  }
  return build(flags, false);
}
