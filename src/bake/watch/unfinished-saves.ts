// Excel saves a workbook by renaming the old file away, and only then renaming the new one in. A build in between would
// find the workbook's assets gone, so the watcher waits for such a file to come back.
import { folderOf } from "../../files/file-system.js";
import { pathBelow } from "../../files/glob.js";
import { isTemporaryOfSave } from "../../files/junk.js";
import type { Recorder } from "../../files/recorder.js";

/** Returns the files that have just gone from a folder in which a save is under way. */
export function filesBeingSaved(inputs: Recorder): string[] {
  const { seen, changed } = inputs;
  const isGone = (path: string) => seen.get(path)?.digest === null;
  const folders = [...changed].flatMap((path) => (path.endsWith("/") ? path : isGone(path) ? folderOf(path) : []));
  return [...new Set(folders)].flatMap((folder) => {
    const isListed = seen.get(folder)?.digest?.startsWith("!/") === false;
    const names = isListed ? inputs.list(folder) : [];
    if (!names.some(isTemporaryOfSave)) return [];
    const listed = new Set(names);
    const known = [...seen.keys()].filter((path) => !path.endsWith("/") && folderOf(path) === folder);
    return known.filter((path) => (isGone(path) ? changed.has(path) : !listed.has(pathBelow(folder, path))));
  });
}
