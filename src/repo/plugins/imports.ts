// Scans a module's text for the files that it may import. Naming one too many only costs a rebuild, and missing one
// leaves a stale result.
import { posix } from "node:path";
import { inFolder, ROOT_FOLDER } from "../../files/file-system.js";

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const CALL =
  /\b(?:import|require|Worker)\s*\(\s*(?:\/\*.*?\*\/\s*)?(new\s+URL\s*\(\s*)?(["'`])((?:(?!\2).)+)\2(\s*\+)?/g;
const MODULE_PATH = /["'](\.\.?\/[^"'*\n]+\.[cm]?js)["']/g;
const JSON_PATH = /["'](\.\.?\/[^"'*\n]+\.json)["']/g;
const CODE_EXTENSION = /\.([cm]?[jt]s|json|node)$/;
/** Stands for a part of a name that is worked out as the module runs. */
const ANY = "*";

type ListFolder = (folder: string) => readonly string[];

/** Returns the names that a module imports as plain strings. */
export function plainImports(text: string): string[] {
  return Array.from(text.matchAll(IMPORT), ([, name = ""]) => name);
}

/** Returns the names that a module's calls import in any form, with `ANY` in place of each computed part. */
export function calledImports(text: string): string[] {
  return Array.from(text.matchAll(CALL), ([, url, , written = "", plus]) => {
    const name = (written.replace(/\$\{.*?\}/g, ANY) + (plus ? ANY : "")).replace(/\?.*/, "");
    return url && /^\w[^:]*$/.test(name) ? `./${name}` : name;
  });
}

/** Returns the relative paths of modules that a text quotes anywhere, since a variable may carry one to an import. */
export function quotedModules(text: string): string[] {
  return Array.from(text.matchAll(MODULE_PATH), ([, name = ""]) => name);
}

/** Returns the relative paths of JSON that a module quotes, if it makes a `require` that it may call by any name. */
export function requiredJson(text: string): string[] {
  return text.includes("createRequire") ? Array.from(text.matchAll(JSON_PATH), ([, name = ""]) => name) : [];
}

/** Returns the paths that a relative name may mean, whether they exist or not. */
export function pathsOfImport(folder: string, name: string, list: ListFolder): string[] {
  const path = posix.join(folder, name);
  if (!name.includes(ANY))
    return CODE_EXTENSION.test(name) ? [path] : [".js", ".json", "/index.js"].map((end) => posix.normalize(path + end));
  // JSON that only happens to match is more likely to be content than code.
  return filesMatching(path, list).filter((each) => CODE_EXTENSION.test(name) || /\.[cm]?[jt]s$/.test(each));
}

/** Returns the native addon that `require` tries for a path with no extension. */
export function pathsOfAddon(path: string): string[] {
  return CODE_EXTENSION.test(path) || path.includes(ANY) ? [] : [`${path}.node`];
}

function filesMatching(pattern: string, list: ListFolder): string[] {
  const steps = pattern.split("/");
  let paths = [ROOT_FOLDER];
  for (const [i, step] of steps.entries()) {
    const end = i < steps.length - 1 ? "/" : "";
    const parts = step.split(ANY).map((part) => part.replace(/\W/g, "\\$&"));
    const extension = CODE_EXTENSION.test(pattern) ? "" : "(\\.\\w+)?";
    const matcher = new RegExp(`^${parts.join("[^/]*")}${end || extension}$`);
    const namesIn = (folder: string) =>
      parts.length > 1 || !end ? list(folder).filter((name) => matcher.test(name)) : [step + end];
    paths = paths.flatMap((folder) => namesIn(folder).map((name) => inFolder(folder, name)));
  }
  return paths;
}
