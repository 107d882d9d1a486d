// Writes a depfile: a Make rule that lists what the manifest was made from, so that ninja and make know when to run
// bake.
import { statSync, utimesSync } from "node:fs";
import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Disk } from "../files/disk.js";
import { folderOf, inFolder, ROOT_FOLDER } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { Staging } from "../files/staging.js";
import { MANIFEST_FILE } from "../runtime/format/manifest.js";

/** Matches a path that ninja or make would misread, however it is escaped. */
const UNESCAPABLE = /[\t\n\r"%&'*;<=>?[\]^`|]|\\(?![ #:])|^~|\)$/;
/** This file never exists. It is listed in place of a path that cannot be escaped, so that bake always runs. */
const ALWAYS_STALE = "bake-always-runs";

/** The paths in the depfile are relative to the working folder, as the build tool's own are. */
export function writeDepfile(depfile: string, disk: Disk, inputs: Recorder, out: string): void {
  // A file that was looked for and not found is replaced by its nearest existing folder, which changes when it appears.
  const existing = (path: string): string =>
    path === ROOT_FOLDER || timeOf(disk.absolute(path)) !== undefined ? path : existing(folderOf(path));
  const read = [...inputs.seen].flatMap(([path, { digest }]) => {
    if (digest === null) return path.startsWith("node_modules/") ? [] : existing(path);
    return digest.startsWith("!") ? existing(path) : path;
  });
  const inputPaths = [...new Set(read)].sort();
  const paths = inputPaths.map((path) => disk.absolute(path));
  // bake's own code is an input too, so that an upgrade causes a build.
  paths.push(fileURLToPath(import.meta.url));
  const manifest = disk.absolute(inFolder(out, MANIFEST_FILE));
  // A folder keeps its final slash. Without it make would try to compile content/weapons from a content/weapons.c.
  const escaped = paths.map((path, i) => escapePath(path) + (inputPaths[i]?.endsWith("/") ? "/" : ""));
  const names = [...new Set(escaped.map((name) => (UNESCAPABLE.test(name) ? ALWAYS_STALE : name)))];
  const staging = new Staging(process.cwd());
  // The empty rules keep make from stopping at a file that has been deleted.
  staging.write(
    depfile,
    `${escapePath(manifest)}:${names.map((name) => ` \\\n  ${name}`).join("")}\n\n${names.map((name) => `${name}:\n`).join("")}`,
  );
  staging.commit();
  // An edit that changes no output leaves the manifest older than its inputs, and make would then run bake every time.
  const built = timeOf(manifest) ?? 0;
  if (paths.some((path) => (timeOf(path) ?? 0) >= built)) utimesSync(manifest, new Date(), new Date(Date.now() + 1));
  // A file that was edited during the build may be older than the manifest, so the manifest is backdated to force a
  // run.
  inputs.refresh();
  if (inputs.hasChanges) utimesSync(manifest, new Date(), 1);
}

/** Returns undefined for a path that is missing or cannot be reached, as when its links lead in a circle. */
function timeOf(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
}

function escapePath(path: string): string {
  return (relative(process.cwd(), path).replaceAll(sep, "/") || ".")
    .replace(/[ #]|(?<!^[a-z]):/gi, "\\$&")
    .replaceAll("$", "$$$$");
}
