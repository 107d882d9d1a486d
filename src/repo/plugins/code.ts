// Finds the files that a plugin is made of, so that editing one of them triggers a rebuild.
import { posix } from "node:path";
import { digestOf } from "../../files/digest.js";
import type { Recorder } from "../../files/recorder.js";
import { readOrFail } from "../project-file.js";
import { ImportResolver } from "./import-resolver.js";
import { calledImports, plainImports, quotedModules, requiredJson } from "./imports.js";

export interface PluginCode {
  /** The module and the existing files that it imports, directly or not. */
  readonly files: readonly string[];
  /** Those of `files` that only a linked package, an imported folder or a renamed `require` leads to. */
  readonly indirectFiles: ReadonlySet<string>;
  /** A hash of the files' paths and contents. */
  readonly version: string;
}

/**
 * Follows a plugin's imports by scanning its text. Only a plain import is followed into `outFolders`, since an input
 * there stops the build.
 */
export function findPluginCode(
  root: string,
  file: string,
  recorder: Recorder,
  outFolders: readonly string[] = [],
): PluginCode {
  const isOutput = (path: string) => outFolders.some((out) => path.startsWith(out));
  const resolver = new ImportResolver(root, recorder, isOutput);
  const files: string[] = [];
  const [direct, indirect] = [new Set([file]), new Set<string>()];
  const scan = (path: string, bytes: Uint8Array | undefined, wanted: Set<string>) => {
    if (!bytes) return;
    files.push(path);
    if (/\.(json|node)$/.test(path)) return;
    const folder = resolver.folderOf(path);
    const text = Buffer.from(bytes).toString();
    const [plain, called] = [plainImports(text), [...calledImports(text), ...quotedModules(text)]];
    const ofPlain = plain.map((name) => resolver.pathsOf(folder, name));
    const ofOthers = [
      ...[...plain, ...called].flatMap((name) => resolver.pathsOfAlias(folder, name)),
      ...called.map((name) => resolver.pathsOf(folder, name)),
    ];
    for (const each of ofPlain.flatMap((paths) => paths.direct)) wanted.add(each);
    for (const each of ofOthers.flatMap((paths) => paths.direct)) if (!isOutput(each)) wanted.add(each);
    for (const each of [...ofPlain, ...ofOthers].flatMap((paths) => paths.indirect)) indirect.add(each);
    for (const name of requiredJson(text)) indirect.add(posix.join(folder, name));
  };
  for (const path of direct) scan(path, readOrFail(recorder, path), direct);
  const directCount = files.length;
  for (const path of indirect)
    if (!direct.has(path) && !isOutput(path)) scan(path, resolver.readOrEmpty(path), indirect);
  return { files, indirectFiles: new Set(files.slice(directCount)), version: versionOf(files, recorder) };
}

export function versionOf(files: readonly string[], recorder: Recorder): string {
  return digestOf(JSON.stringify(files.map((path) => [path, recorder.digest(path)]))).slice(0, 16);
}
