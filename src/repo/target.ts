// What one build gets of the project: its packages, types and fields.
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
  private readonly dropped = new Set<string>();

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
      if (types?.includes(type) === false || (shape && this.stripper.strips(shape))) this.dropped.add(type);
  }

  /** All that decides what it gets of a type's assets. */
  get fingerprint(): unknown {
    return [this.name, this.options, [...this.dropped]];
  }

  hasPackage(name: string): boolean {
    return this.packageNames?.has(name) ?? true;
  }

  /** Whether it gets the package that the file is in. */
  hasFile(file: string): boolean {
    return this.hasPackage(this.packages.of(file));
  }

  hasType(type: string): boolean {
    return !this.dropped.has(type);
  }

  /** Whether it gets the type's assets in that file. */
  has(type: string, file: string): boolean {
    return this.hasType(type) && this.hasFile(file);
  }

  /** Its part of an asset, and what that part names. */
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

/** A misspelt name would take a field from the target that was meant, and a misplaced keyword give it to the others. */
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
