// A target of bake.json, which decides the packages, types and fields that its build includes.
import { error, type Report } from "../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../diagnostics/phrases.js";
import { nearestNames } from "../runtime/format/data/nearest.js";
import { valueAt } from "../runtime/format/data/paths.js";
import { MAIN_PACKAGE } from "../runtime/format/manifest.js";
import type { Schema, SchemaCheckResult } from "../schema/schemas.js";
import type { Shape } from "../schema/shape/shape.js";
import { misplacedTargets, Stripper } from "../schema/shape/strip.js";
import type { Packages } from "./packages.js";
import type { ProjectFile, TargetOptions } from "./project-file.js";

export class Target {
  readonly stripper: Stripper;
  readonly options: TargetOptions;
  private readonly packageNames: ReadonlySet<string> | undefined;
  private readonly droppedTypes = new Set<string>();

  constructor(
    readonly name: string,
    file: ProjectFile,
    private readonly packages: Packages,
    shapes: ReadonlyMap<string, Shape | undefined>,
  ) {
    this.stripper = new Stripper(name);
    this.options = file.targets[name] as TargetOptions;
    const { packages: chosen, types } = this.options;
    this.packageNames =
      chosen && new Set([MAIN_PACKAGE, ...chosen.flatMap((each) => [each, ...(packages.needs.get(each) ?? [])])]);
    for (const [type, shape] of shapes)
      if (types?.includes(type) === false || (shape && this.stripper.strips(shape))) this.droppedTypes.add(type);
  }

  /** Everything that decides which parts of an asset the target includes, as data to be hashed. */
  get fingerprint(): unknown {
    return [this.name, this.options, [...this.droppedTypes]];
  }

  hasPackage(name: string): boolean {
    return this.packageNames?.has(name) ?? true;
  }

  /** Tells whether the target includes the package that the file is in. */
  hasFile(file: string): boolean {
    return this.hasPackage(this.packages.of(file));
  }

  hasType(type: string): boolean {
    return !this.droppedTypes.has(type);
  }

  /** Tells whether the target includes the assets of that type in that file. */
  has(type: string, file: string): boolean {
    return this.hasType(type) && this.hasFile(file);
  }

  /** Returns the part of an asset that the target includes, with only the links in that part. */
  partOf(
    { schema, name }: { schema: Schema; name: string },
    file: string,
    checked: SchemaCheckResult,
  ): SchemaCheckResult {
    if (!this.has(name, file)) return { ...checked, value: undefined, links: [] };
    if (!schema.hasTargets) return checked;
    const value = this.stripper.strip(checked.value, schema.shape);
    return { ...checked, value, links: checked.links.filter(({ path }) => valueAt(value, path) !== undefined) };
  }
}

/**
 * Checks a schema's `x-targets`. A misspelt name would take a field from the target that was meant, and a misplaced
 * keyword would give the field to every target.
 */
export function checkTargets({ nodes, shape, hasTargets }: Schema, { targets }: ProjectFile, report: Report): void {
  const known = Object.keys(targets);
  if (known.length === 0 || !hasTargets) return;
  for (const node of misplacedTargets(shape)) {
    const hint = 'put it on a field that is no tag, of an object or a list whose "type" is stated';
    report(error("bad-schema", node.rangeOf("x-targets"), '"x-targets" can leave nothing out here', hint));
  }
  for (const node of nodes) {
    for (const name of [node.keywords["x-targets"] ?? []].flat() as string[]) {
      const hint = () => didYouMean(name, nearestNames(name, known)[0]);
      if (!known.includes(name))
        report(error("bad-schema", node.rangeOf("x-targets"), `bake.json has no target called ${quote(name)}`, hint()));
    }
  }
}
