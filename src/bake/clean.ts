// `bake clean` removes what builds wrote, and nothing else. bake.lock stays, since it is an input that is committed.
import { rmdirSync, rmSync } from "node:fs";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { Disk } from "../files/disk.js";
import { Recorder } from "../files/recorder.js";
import { type ProjectFile, readProjectFile } from "../repo/project-file.js";
import { MANIFEST_FILE } from "../runtime/format/manifest.js";
import { CACHE_FOLDER } from "./cache.js";
import { OutFolder, OWN_FOLDERS } from "./out-folder.js";

/** Removes the cache and the build of every target, and returns the number of build files that were removed. */
export function clean(root: string): number {
  const disk = new Disk(root);
  const recorder = new Recorder(disk);
  const read = (target?: string) => readProjectFile(root, recorder, () => {}, target);
  return [...read().outFolders.keys()].reduce((sum, target) => sum + cleanTarget(disk, recorder, read(target)), 0);
}

function cleanTarget(disk: Disk, recorder: Recorder, file: ProjectFile): number {
  const out = new OutFolder(disk, recorder, file.out);
  const stored = new Set([MANIFEST_FILE, ...out.currentFiles(), ...out.leftovers(() => false)]);
  const generated = Object.values(file.generate).filter((path) => out.ownsGenerated(path));
  generated.push(...out.editorSchemasIn(file.editorSchemas));
  const paths = [...new Set([...Array.from(stored, (name) => out.pathOf(name)), ...generated])].filter((path) =>
    recorder.digest(path),
  );
  for (const path of [...paths, CACHE_FOLDER]) {
    try {
      rmSync(disk.absolute(path), { force: true, recursive: path === CACHE_FOLDER, maxRetries: 5 });
    } catch (cause) {
      throw new Failure(`${path} cannot be removed: ${reasonOf(cause)}`);
    }
  }
  for (const folder of [file.editorSchemas ?? [], [...OWN_FOLDERS, ""].map((name) => out.pathOf(name))].flat()) {
    if (disk.list(folder)?.length === 0) rmdirSync(disk.absolute(folder));
  }
  return paths.length;
}
