// The files that a plugin is made of, so that editing one is a change like any other.
import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix, resolve } from "node:path";
import { digestOf } from "../../files/digest.js";
import { projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { readOrFail } from "../project-file.js";

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

export interface PluginParts {
  /** The module and what it imports by relative paths, as far as they exist. */
  readonly files: readonly string[];
  readonly version: string;
}

/** A package counts by its package.json. */
export function partsOfPlugin(root: string, file: string, recorder: Recorder): PluginParts {
  const wanted = new Set([file]);
  const files: string[] = [];
  for (const path of wanted) {
    const bytes = readOrFail(recorder, path);
    if (!bytes) continue;
    files.push(path);
    if (path.endsWith(".json")) continue;
    const folder = posix.dirname(behindLinks(root, path));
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

export function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

/** Node looks for a module's imports beside the file that a link leads to. */
function behindLinks(root: string, path: string): string {
  const real = realPath(resolve(root, path));
  if (!real) return path;
  const inside = projectPath(realPath(root) ?? root, real);
  return inside.startsWith("../") ? projectPath(root, real) : inside;
}

/** The nearest one, as Node finds it; else where the project would install it. */
function manifestOfPackage(root: string, folder: string, name: string): string {
  const manifest = `node_modules/${name}/package.json`;
  for (let above = resolve(root, folder); ; above = resolve(above, "..")) {
    if (realPath(resolve(above, manifest))) return projectPath(root, resolve(above, manifest));
    if (above === resolve(above, "..")) return manifest;
  }
}
