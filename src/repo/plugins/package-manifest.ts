// Finds the modules that a package.json may give for a name. Every condition counts, since naming one module too many
// only costs a rebuild.
import { isMembers, type Members } from "../../runtime/format/data/members.js";

/** Returns the names that `imports` gives for a name such as `#codecs/ogg`. */
export function namesOfAlias(alias: string, manifest: string): string[] {
  const { imports } = membersOf(manifest);
  return isMembers(imports) ? targetsOf(alias, imports) : [];
}

/** Returns the relative names of the modules that a package gives for a subpath, such as `.` or `./codecs/ogg`. */
export function namesOfSubpath(subpath: string, manifest: string): string[] {
  const { exports } = membersOf(manifest);
  if (exports === undefined || exports === null) return subpath === "." ? namesOfFolder(manifest) : [subpath];
  const hasSubpaths = isMembers(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  return targetsOf(subpath, hasSubpaths ? exports : { ".": exports });
}

/** Returns the relative names of the modules that `require` tries for a folder. `manifest` may be empty. */
export function namesOfFolder(manifest: string): string[] {
  const { main } = membersOf(manifest);
  return [...(typeof main === "string" ? [`./${main}`, `./${main}/index`] : []), "./index"];
}

function targetsOf(name: string, targetsByKey: Members): string[] {
  return Object.entries(targetsByKey).flatMap(([key, targets]) => {
    const [start = "", end] = key.split("*");
    if (end === undefined) return key === name ? leavesOf(targets) : [];
    if (!name.startsWith(start) || !name.endsWith(end)) return [];
    const middle = name.slice(start.length, name.length - end.length);
    return leavesOf(targets).map((target) => target.split("*").join(middle));
  });
}

function leavesOf(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(leavesOf);
}

function membersOf(manifest: string): Members {
  try {
    const parsed: unknown = JSON.parse(manifest.replace(/^\ufeff/, ""));
    return isMembers(parsed) ? parsed : {};
  } catch {
    // Node reports a broken package.json when the module is loaded.
    return {};
  }
}
