// The `packages` of bake.json: which package each file is in, and which other packages it may refer to.
import { type Diagnostic, error, type Hint, note, type RangeOrFile } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { Glob } from "../files/glob.js";
import { nearestNames } from "../runtime/format/data/nearest.js";
import type { Path } from "../runtime/format/data/paths.js";
import { MAIN_PACKAGE } from "../runtime/format/manifest.js";
import type { ProjectFile } from "./project-file.js";

export class Packages {
  /** True if the project has packages besides the main one. */
  readonly areDeclared: boolean;
  /** For each declared package, the packages that it needs, directly or not, apart from the main one. */
  readonly needs = new Map<string, readonly string[]>();
  private readonly globs: readonly (readonly [string, Glob])[];
  private readonly matchesByFile = new Map<string, readonly string[]>();

  /** Throws a `Failure` if a package needs an unknown one, or if packages need each other in a cycle. */
  constructor(
    root: string,
    private readonly file: ProjectFile,
  ) {
    this.globs = Object.entries(file.packages).map(([name, { files }]) => [name, new Glob(root, [files].flat())]);
    this.areDeclared = this.globs.length > 0;
    if (Object.hasOwn(file.packages, MAIN_PACKAGE))
      this.fail([MAIN_PACKAGE], `${quote(MAIN_PACKAGE)} cannot be declared`, "it has all that no package claims");
    for (const [name] of this.globs) this.needsOf(name, []);
  }

  /** Returns the name of the package that a file is in. */
  of(file: string): string {
    return (this.areDeclared && this.packagesMatching(file)[0]) || MAIN_PACKAGE;
  }

  /** Tells whether the package of the file `to` is always loaded when that of the file `from` is. */
  mayReferTo(from: string, to: string): boolean {
    const target = this.of(to);
    return target === MAIN_PACKAGE || target === this.of(from) || !!this.needs.get(this.of(from))?.includes(target);
  }

  /** Returns an error if `from` may not refer to `to`. `what` is the message's name for the thing in `to`. */
  dependencyError(from: string, to: string, what: string, range: RangeOrFile): Diagnostic | undefined {
    if (this.mayReferTo(from, to)) return undefined;
    const [own, target] = [this.of(from), this.of(to)];
    const mayNeed = own !== MAIN_PACKAGE && !this.needs.get(target)?.includes(own);
    const hint = mayNeed
      ? note(this.file.rangeOf("packages", own), `add ${quote(target)} to its "needs"`)
      : `move one of the two, since ${quote(target)} needs ${quote(own)}`;
    const message = `${what} is in the package ${quote(target)}, which ${quote(own)} does not need`;
    return error("wrong-package", range, message, hint);
  }

  /** Returns an error if the globs of two packages match the file. */
  overlapError(file: string): Diagnostic | undefined {
    const [first, second] = this.areDeclared ? this.packagesMatching(file) : [];
    if (second === undefined) return undefined;
    const hint = note(
      this.file.rangeOf("packages", second, "files"),
      "leave it out of one, with a glob that starts with !",
    );
    return error("wrong-package", file, `this file is in the packages ${quote(first)} and ${quote(second)}`, hint);
  }

  private packagesMatching(file: string): readonly string[] {
    let names = this.matchesByFile.get(file);
    if (!names) {
      names = this.globs.filter(([, glob]) => glob.covers(file)).map(([name]) => name);
      this.matchesByFile.set(file, names);
    }
    return names;
  }

  /** Returns all that a package needs. `dependents` is the chain of packages that led here, for finding a cycle. */
  private needsOf(name: string, dependents: readonly string[]): readonly string[] {
    const known = this.needs.get(name);
    if (known) return known;
    const { packages } = this.file;
    const chain = [...dependents, name];
    const all = (packages[name]?.needs ?? []).flatMap((need, i) => {
      if (need === MAIN_PACKAGE) return [];
      if (!Object.hasOwn(packages, need)) {
        const hint = didYouMean(need, nearestNames(need, Object.keys(packages))[0]);
        this.fail([name, "needs", i], `no package is called ${quote(need)}`, hint);
      }
      if (chain.includes(need)) {
        const cycle = [...chain.slice(chain.indexOf(need)), need].map(quote).join(" needs ");
        this.fail([name, "needs", i], `packages need each other in a cycle: ${cycle}`);
      }
      return [need, ...this.needsOf(need, chain)];
    });
    const needs = [...new Set(all)].sort();
    this.needs.set(name, needs);
    return needs;
  }

  private fail(path: Path, message: string, hint?: Hint): never {
    const diagnostic = error("bad-project", this.file.rangeOf("packages", ...path), message, hint);
    throw new Failure(`${PROJECT_FILE} has errors`, [diagnostic]);
  }
}
