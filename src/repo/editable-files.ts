// The files that an edit may write are bake.json, and the schemas, sources, scripts and translators' files that it names.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Disk } from "../files/disk.js";
import { folderOf, PROJECT_FILE, projectPath } from "../files/file-system.js";
import { Glob } from "../files/glob.js";
import type { SourceTest } from "../files/journal/recover.js";
import { Recorder } from "../files/recorder.js";
import type { Project } from "./project.js";
import { readProjectFile } from "./project-file.js";

/** bake.json is read only when another file is asked about, since the edit in question may be the one that makes it. */
export function sourceTestOf(root: string): SourceTest {
  let isNamed: SourceTest | undefined;
  return (file) => {
    if (file === PROJECT_FILE) return true;
    isNamed ??= readNames(root);
    return isNamed(file);
  };
}

/**
 * Tells whether a project reads the file at an absolute path, or would if it existed. Links are followed on both sides,
 * since a source may be a link to that file.
 */
export function isInputOf({ root, recorder }: Project, path: string): boolean {
  const identify = (file: string) => {
    const stats = statSync(resolve(root, file), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.dev} ${stats.ino}`;
  };
  const folder = dirname(path);
  const real = existsSync(folder) ? join(realpathSync.native(folder), basename(path)) : path;
  const names = [projectPath(root, path), projectPath(realpathSync.native(root), real)];
  if (names.some(sourceTestOf(root))) return true;
  const identity = identify(path);
  return identity !== undefined && [...recorder.seen.keys()].some((file) => identify(file) === identity);
}

function readNames(root: string): SourceTest {
  const { types, scripts = [], languages } = readProjectFile(root, new Recorder(new Disk(root)), () => {});
  const schemas = Object.values(types).map(({ schema }) => projectPath(root, schema.replace(/#(\/.*)?$/s, "")));
  const sources = Object.values(types).flatMap((type) => type.sources ?? []);
  const patterns = [scripts, ...sources.map((source) => [typeof source === "string" ? source : source.files].flat())];
  const globs = patterns.map((each) => new Glob(root, each));
  const isTranslation = (file: string) => folderOf(file) === languages?.folder && /\.pot?$/.test(file);
  return (file) => schemas.includes(file) || isTranslation(file) || globs.some((glob) => glob.covers(file));
}
