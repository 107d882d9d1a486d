// Finds the files that a plugin is made of, so that editing one of them triggers a rebuild.
import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix, resolve } from "node:path";
import { digestOf } from "../../files/digest.js";
import { projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { readOrFail } from "../project-file.js";

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

export interface PluginCode {
  /** The module and the existing files that it imports, directly or not. */
  readonly files: readonly string[];
  /** A hash of the files' paths and contents. */
  readonly version: string;
}

/** Follows a plugin's imports by scanning its text. An npm package is represented by its package.json alone. */
export function findPluginCode(root: string, file: string, recorder: Recorder): PluginCode {
  const wanted = new Set([file]);
  const files: string[] = [];
  for (const path of wanted) {
    const bytes = readOrFail(recorder, path);
    if (!bytes) continue;
    files.push(path);
    if (path.endsWith(".json")) continue;
    const folder = posix.dirname(resolveLinks(root, path));
    for (const [, name = ""] of Buffer.from(bytes).toString().matchAll(IMPORT)) {
      const inPackage = /^(@[\w.-]+\/)?[\w-][\w.-]*(?=\/|$)/.exec(name)?.[0];
      if (inPackage && !isBuiltin(name)) wanted.add(manifestOfPackage(root, folder, inPackage));
      if (!name.startsWith(".")) continue;
      for (const end of /\.([cm]?[jt]s|json)$/.test(name) ? [""] : [".js", ".json", "/index.js"])
        wanted.add(posix.join(folder, name) + end);
    }
  }
  return { files, version: digestOf(JSON.stringify(files.map((path) => [path, recorder.digest(path)]))).slice(0, 16) };
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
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
  for (let above = resolve(root, folder); ; above = resolve(above, "..")) {
    if (realPath(resolve(above, manifest))) return projectPath(root, resolve(above, manifest));
    if (above === resolve(above, "..")) return manifest;
  }
}
