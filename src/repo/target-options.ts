// The `targets` of bake.json: their folders, and the names that they use.
import { error, type Hint } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { PROJECT_FILE, projectFolder } from "../files/file-system.js";
import { nearestNames, suggest } from "../runtime/format/data/nearest.js";
import type { Path } from "../runtime/format/data/paths.js";
import { MAIN_PACKAGE } from "../runtime/format/manifest.js";
import type { ProjectFile } from "./project-file.js";

type Known = Pick<ProjectFile, "targets" | "types" | "packages" | "rangeOf">;

/** By target, and under undefined that of the whole project. Throws a `Failure` if bake.json is at fault. */
export function outsOf(
  root: string,
  out: string,
  { targets, types, packages, rangeOf }: Known,
): Map<string | undefined, string> {
  const refuse = (path: Path, message: string, hint?: Hint) => {
    throw new Failure(`${PROJECT_FILE} has errors`, [error("bad-project", rangeOf("targets", ...path), message, hint)]);
  };
  const outs = new Map<string | undefined, string>([[undefined, out]]);
  for (const [name, options] of Object.entries(targets)) {
    const own = projectFolder(root, options.out ?? `${out.slice(0, -1)}-${name}`);
    for (const [other, folder] of outs) {
      if (!own.startsWith(folder) && !folder.startsWith(own)) continue;
      const rival = other === undefined ? "the whole project" : `the target ${quote(other)}`;
      refuse(
        [name, "out"],
        `the target ${quote(name)} shares an out folder with ${rival}`,
        "give each a folder of its own",
      );
    }
    outs.set(name, own);
    const known = { package: [MAIN_PACKAGE, ...Object.keys(packages)], type: Object.keys(types) };
    for (const kind of ["package", "type"] as const) {
      for (const [i, each] of (options[`${kind}s`] ?? []).entries()) {
        if (known[kind].includes(each)) continue;
        refuse(
          [name, `${kind}s`, i],
          `no ${kind} is called ${quote(each)}`,
          didYouMean(each, nearestNames(each, known[kind])[0]),
        );
      }
    }
  }
  return outs;
}

export function unknownTarget(name: string, { targets }: Known): never {
  throw new Failure(`${PROJECT_FILE} has no target called ${quote(name)}${suggest(name, Object.keys(targets))}`);
}
