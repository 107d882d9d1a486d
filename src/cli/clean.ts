// `bake clean` removes the output and the cache. It takes the build lock, so that it never removes files under a
// running build.
import { BuildLock } from "../bake/build-lock.js";
import { clean as removeOutput } from "../bake/clean.js";
import { count } from "../diagnostics/phrases.js";
import { EditGate } from "../repo/edit-gate.js";
import { locateProject } from "../repo/locate-project.js";
import { type CommonFlags, printWaiting } from "./report.js";
import { EXIT, print } from "./terminal.js";

export async function clean({ folder }: CommonFlags): Promise<number> {
  const root = locateProject(folder);
  await new EditGate(root).pass();
  const lock = await BuildLock.take(root, printWaiting);
  try {
    print(`removed ${count(removeOutput(root), "file")} and the cache`);
  } finally {
    lock.release();
  }
  return EXIT.done;
}
