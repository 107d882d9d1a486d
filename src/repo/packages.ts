// Which package each file is in, and what each package may refer to.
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
  /** There is more than the main one. */
  readonly areDeclared: boolean;
  /** Of each declared package: all that it needs, directly or not, apart from the main one. */
  readonly needs = new Map<string, readonly string[]>();
  private readonly globs: readonly (readonly [string, Glob])[];
  private readonly claims = new Map<string, readonly string[]>();

  /** Throws a `Failure` for an unknown name, or a cycle. */
  constructor(
    root: string,
    private readonly file: ProjectFile,
  ) {
    this.globs = Object.entries(file.packages).map(([name, { files }]) => [name, new Glob(root, [files].flat())]);
    this.areDeclared = this.globs.length > 0;
    if (Object.hasOwn(file.packages, MAIN_PACKAGE))
      this.refuse([MAIN_PACKAGE], `${quote(MAIN_PACKAGE)} cannot be declared`, "it has all that no package claims");
    for (const [name] of this.globs) this.needsOf(name, []);
  }

  of(file: string): string {
    return (this.areDeclared && this.claimsOf(file)[0]) || MAIN_PACKAGE;
  }

  /** Whether whatever is in the file `to` is loaded whenever that in `from` is. */
  reaches(from: string, to: string): boolean {
    const target = this.of(to);
    return target === MAIN_PACKAGE || target === this.of(from) || !!this.needs.get(this.of(from))?.includes(target);
  }

  /** `what` names that which is in the file `to`. */
  reachFault(from: string, to: string, what: string, place: RangeOrFile): Diagnostic | undefined {
    if (this.reaches(from, to)) return undefined;
    const [own, target] = [this.of(from), this.of(to)];
    const mayNeed = own !== MAIN_PACKAGE && !this.needs.get(target)?.includes(own);
    const hint = mayNeed
      ? note(this.file.rangeOf("packages", own), `add ${quote(target)} to its "needs"`)
      : `move one of the two, since ${quote(target)} needs ${quote(own)}`;
    const message = `${what} is in the package ${quote(target)}, which ${quote(own)} does not need`;
    return error("wrong-package", place, message, hint);
  }

  claimFault(file: string): Diagnostic | undefined {
    const [first, second] = this.areDeclared ? this.claimsOf(file) : [];
    if (second === undefined) return undefined;
    const hint = note(
      this.file.rangeOf("packages", second, "files"),
      "leave it out of one, with a glob that starts with !",
    );
    return error("wrong-package", file, `this file is in the packages ${quote(first)} and ${quote(second)}`, hint);
  }

  private claimsOf(file: string): readonly string[] {
    let claims = this.claims.get(file);
    if (!claims) {
      claims = this.globs.filter(([, glob]) => glob.covers(file)).map(([name]) => name);
      this.claims.set(file, claims);
    }
    return claims;
  }

  /** `open` are the packages whose needs have led here. */
  private needsOf(name: string, open: readonly string[]): readonly string[] {
    const known = this.needs.get(name);
    if (known) return known;
    const { packages } = this.file;
    const line = [...open, name];
    const all = (packages[name]?.needs ?? []).flatMap((need, i) => {
      if (need === MAIN_PACKAGE) return [];
      if (!Object.hasOwn(packages, need)) {
        const hint = didYouMean(need, nearestNames(need, Object.keys(packages))[0]);
        this.refuse([name, "needs", i], `no package is called ${quote(need)}`, hint);
      }
      if (line.includes(need)) {
        const cycle = [...line.slice(line.indexOf(need)), need].map(quote).join(" needs ");
        this.refuse([name, "needs", i], `packages need each other in a cycle: ${cycle}`);
      }
      return [need, ...this.needsOf(need, line)];
    });
    const needs = [...new Set(all)].sort();
    this.needs.set(name, needs);
    return needs;
  }

  private refuse(path: Path, message: string, hint?: Hint): never {
    const fault = error("bad-project", this.file.rangeOf("packages", ...path), message, hint);
    throw new Failure(`${PROJECT_FILE} has errors`, [fault]);
  }
}
