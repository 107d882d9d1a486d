// Finds the files that a plugin is made of, so that editing one of them triggers a rebuild.
import { realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix, resolve } from "node:path";
import { digestOf } from "../../files/digest.js";
import { projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { readOrFail } from "../project-file.js";
import { calledImports, pathsOfAddon, pathsOfImport, plainImports, quotedModules } from "./imports.js";
import { namesOfAlias, namesOfFolder, namesOfSubpath } from "./package-manifest.js";

/** A computed name is not looked for in these folders, since the cache and git change theirs all the time. */
const SKIPPED_FOLDER = /(^|\/)(\.\w[^/]*|node_modules)\/$/;
const INSTALLED = /(^|\/)node_modules\//;

export interface PluginCode {
  /** The module and the existing files that it imports, directly or not. */
  readonly files: readonly string[];
  /** Those of `files` that only a linked package or an imported folder leads to. */
  readonly linkedFiles: ReadonlySet<string>;
  /** A hash of the files' paths and contents. */
  readonly version: string;
}

/**
 * Follows a plugin's imports by scanning its text. An installed package is represented by its package.json alone, and a
 * linked one, as in an npm workspace, is followed too. Only a plain import is followed into `outFolders`, since an input
 * there stops the build.
 */
export function findPluginCode(
  root: string,
  file: string,
  recorder: Recorder,
  outFolders: readonly string[] = [],
): PluginCode {
  const wanted = new Set([file]);
  const linkedEntries: string[] = [];
  const files: string[] = [];
  const isOutput = (path: string) => outFolders.some((out) => path.startsWith(out));
  const list = (folder: string) =>
    isOutput(folder) || SKIPPED_FOLDER.test(folder) || recorder.digest(folder)?.startsWith("!/")
      ? []
      : recorder.list(folder);
  // A folder is a package of a kind, so what it leads to may be a source too.
  const pathsOfRelative = (folder: string, name: string): string[] => {
    const path = posix.join(folder, name);
    linkedEntries.push(...pathsOfAddon(path), ...(isFolder(resolve(root, path)) ? pathsInFolder(path) : []));
    return pathsOfImport(folder, name, list);
  };
  const pathsInFolder = (folder: string): string[] => {
    const manifest = posix.join(folder, "package.json");
    if (isOutput(manifest)) return [];
    return [manifest, ...namesOfFolder(textOf(manifest)).flatMap((each) => pathsOfImport(folder, each, list))];
  };
  // The modules of a large package import the same names over and over, and each look-up asks the disk many times.
  const pathsByImport = new Map<string, string[]>();
  const pathsOf = (folder: string, name: string): string[] => {
    const id = `${folder}\0${name}`;
    const paths = pathsByImport.get(id) ?? lookUp(folder, name);
    pathsByImport.set(id, paths);
    return paths;
  };
  const lookUp = (folder: string, name: string): string[] => {
    if (name.startsWith(".")) return pathsOfRelative(folder, name);
    const inPackage = /^(@[\w.-]+\/)?[\w-][\w.-]*(?=\/|$)/.exec(name)?.[0];
    if (!inPackage || isBuiltin(name)) return [];
    const manifest = manifestOfPackage(root, folder, inPackage);
    linkedEntries.push(...pathsInLinked(manifest, `.${name.slice(inPackage.length)}`));
    return [manifest];
  };
  // A package may name a file that it never loads, such as another platform's addon that Git LFS has not fetched.
  const readOrEmpty = (path: string) => {
    try {
      return recorder.read(path);
    } catch {
      return new Uint8Array();
    }
  };
  const textOf = (path: string) => Buffer.from(readOrEmpty(path) ?? []).toString();
  const pathsInLinked = (manifest: string, subpath: string): string[] => {
    const real = resolveLinks(root, manifest);
    if (INSTALLED.test(real)) return [];
    const names = namesOfSubpath(subpath, textOf(manifest));
    return names.flatMap((each) => pathsOfRelative(posix.dirname(real), each));
  };
  const pathsOfAlias = (folder: string, name: string): string[] => {
    const manifest = name.startsWith("#") ? findAbove(root, folder, "package.json") : undefined;
    if (manifest === undefined) return [];
    const names = namesOfAlias(name, textOf(manifest));
    return names.flatMap((each) => pathsOf(posix.dirname(manifest), each));
  };
  const scan = (path: string, bytes: Uint8Array | undefined) => {
    if (!bytes) return;
    files.push(path);
    if (/\.(json|node)$/.test(path)) return;
    const folder = posix.dirname(resolveLinks(root, path));
    const text = Buffer.from(bytes).toString();
    const [plain, called] = [plainImports(text), [...calledImports(text), ...quotedModules(text)]];
    for (const each of plain.flatMap((name) => pathsOf(folder, name))) wanted.add(each);
    const others = [...plain, ...called].flatMap((name) => pathsOfAlias(folder, name));
    for (const each of [...others, ...called.flatMap((name) => pathsOf(folder, name))])
      if (!isOutput(each)) wanted.add(each);
  };
  for (const path of wanted) scan(path, readOrFail(recorder, path));
  // Linked packages come second, so that the files which only they lead to can be told apart.
  const ownCount = files.length;
  const ownPaths = new Set(wanted);
  for (const path of wanted) {
    if (!ownPaths.has(path) && !isOutput(path)) scan(path, readOrEmpty(path));
    for (const entry of linkedEntries.splice(0)) wanted.add(entry);
  }
  return { files, linkedFiles: new Set(files.slice(ownCount)), version: versionOf(files, recorder) };
}

export function versionOf(files: readonly string[], recorder: Recorder): string {
  return digestOf(JSON.stringify(files.map((path) => [path, recorder.digest(path)]))).slice(0, 16);
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** Resolves symbolic links in a module's path, since Node looks for its imports beside the real file. */
function resolveLinks(root: string, path: string): string {
  const real = realPath(resolve(root, path));
  if (!real) return path;
  const inside = projectPath(realPath(root) ?? root, real);
  return inside.startsWith("../") ? projectPath(root, real) : inside;
}

/** Returns the path of the package.json that Node would find, or else of where the project would install it. */
function manifestOfPackage(root: string, folder: string, name: string): string {
  const manifest = `node_modules/${name}/package.json`;
  return findAbove(root, folder, manifest) ?? manifest;
}

/** Returns the path of the nearest file of this name, in a folder or above it. */
function findAbove(root: string, folder: string, name: string): string | undefined {
  for (let above = resolve(root, folder); ; above = resolve(above, "..")) {
    if (realPath(resolve(above, name))) return projectPath(root, resolve(above, name));
    if (above === resolve(above, "..")) return undefined;
  }
}
