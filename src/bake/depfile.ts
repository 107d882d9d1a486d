// A Make rule that says what the manifest was made from, so that ninja and make know when to run bake.
import { statSync, utimesSync } from "node:fs";
import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Disk } from "../files/disk.js";
import { folderOf, inFolder, ROOT_FOLDER } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { Staging } from "../files/staging.js";
import { MANIFEST_FILE } from "../runtime/format/manifest.js";

/** What ninja or make would misread. A file that never exists stands in for such a name, so that bake always runs. */
const UNSPELLABLE = /[\t\n\r"%&'*;<=>?[\]^`|]|\\(?![ #:])|^~|\)$/;
const ALWAYS = "bake-always-runs";

/** Its paths start at the working folder, as the build tool's do. */
export function writeDepfile(depfile: string, disk: Disk, inputs: Recorder, out: string): void {
  const timeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  // What was looked for and not found will show as a change to the nearest folder that exists.
  const existing = (path: string): string =>
    path === ROOT_FOLDER || timeOf(disk.absolute(path)) !== undefined ? path : existing(folderOf(path));
  const read = [...inputs.seen].flatMap(([path, { digest }]) =>
    digest !== null ? path : path.startsWith("node_modules/") ? [] : existing(path),
  );
  const paths = [...new Set(read)].sort().map((path) => disk.absolute(path));
  paths.push(fileURLToPath(import.meta.url));
  const manifest = disk.absolute(inFolder(out, MANIFEST_FILE));
  const names = [...new Set(paths.map(spelt).map((name) => (UNSPELLABLE.test(name) ? ALWAYS : name)))];
  const staging = new Staging(process.cwd());
  // The empty rules keep make from stopping at a file that has been deleted.
  staging.write(
    depfile,
    `${spelt(manifest)}:${names.map((name) => ` \\\n  ${name}`).join("")}\n\n${names.map((name) => `${name}:\n`).join("")}`,
  );
  staging.commit();
  // An edit that changes no output must not leave the manifest looking stale for good.
  const built = timeOf(manifest) ?? 0;
  if (paths.some((path) => (timeOf(path) ?? 0) >= built)) utimesSync(manifest, new Date(), new Date(Date.now() + 1));
  // Nor may an edit during the build hide behind it.
  inputs.refresh();
  if (inputs.hasChanges) utimesSync(manifest, new Date(), 1);
}

function spelt(path: string): string {
  return (relative(process.cwd(), path).replaceAll(sep, "/") || ".")
    .replace(/[ #]|(?<!^[a-z]):/gi, "\\$&")
    .replaceAll("$", "$$$$");
}
