// Checks the `targets` of bake.json, and works out their output folders.
import { error, type Hint } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { PROJECT_FILE, projectFolder } from "../files/file-system.js";
import { nearestNames, suggest } from "../runtime/format/data/nearest.js";
import type { Path } from "../runtime/format/data/paths.js";
import { MAIN_PACKAGE } from "../runtime/format/manifest.js";
import type { ProjectFile } from "./project-file.js";

type TargetDeclarations = Pick<ProjectFile, "targets" | "types" | "packages" | "rangeOf">;

/**
 * Returns the output folder of each target. The key `undefined` is the build with no target. Throws a `Failure` if two
 * folders overlap, or if a target names an unknown package or type.
 */
export function outFoldersOf(
  root: string,
  out: string,
  { targets, types, packages, rangeOf }: TargetDeclarations,
): Map<string | undefined, string> {
  const fail = (path: Path, message: string, hint?: Hint) => {
    throw new Failure(`${PROJECT_FILE} has errors`, [error("bad-project", rangeOf("targets", ...path), message, hint)]);
  };
  const folders = new Map<string | undefined, string>([[undefined, out]]);
  for (const [name, options] of Object.entries(targets)) {
    const own = projectFolder(root, options.out ?? `${out.slice(0, -1)}-${name}`);
    for (const [other, folder] of folders) {
      if (!own.startsWith(folder) && !folder.startsWith(own)) continue;
      const otherBuild = other === undefined ? "the whole project" : `the target ${quote(other)}`;
      fail(
        [name, "out"],
        `the target ${quote(name)} shares an out folder with ${otherBuild}`,
        "give each a folder of its own",
      );
    }
    folders.set(name, own);
    const known = { package: [MAIN_PACKAGE, ...Object.keys(packages)], type: Object.keys(types) };
    for (const kind of ["package", "type"] as const) {
      for (const [i, each] of (options[`${kind}s`] ?? []).entries()) {
        if (known[kind].includes(each)) continue;
        fail(
          [name, `${kind}s`, i],
          `no ${kind} is called ${quote(each)}`,
          didYouMean(each, nearestNames(each, known[kind])[0]),
        );
      }
    }
  }
  return folders;
}

export function unknownTarget(name: string, { targets }: TargetDeclarations): never {
  throw new Failure(`${PROJECT_FILE} has no target called ${quote(name)}${suggest(name, Object.keys(targets))}`);
}
