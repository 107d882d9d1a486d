// The entry to this folder. `Schemas` loads a project's JSON Schemas together, and each `Schema` validates values and
// fills in their defaults.

import type { Diagnostic, RangeOrFile, Report } from "../diagnostics/diagnostic.js";
import type { Path } from "../runtime/format/data/paths.js";
import { MAY_DANGLE } from "../runtime/format/model.js";
import { type LinkSpec, linkSpecOf } from "./finish/branch-links.js";
import { Defaults } from "./finish/defaults.js";
import { Finisher, type ScriptVariablesField, type ValueLink } from "./finish/finish.js";
import { type FinishPlan, FinishPlans } from "./finish/plans.js";
import { type ReadFile, SchemaLibrary } from "./load/library.js";
import { SchemaResolver } from "./load/resolver.js";
import { reachable, referencedTypesOf, type SchemaNode, strictOf } from "./node.js";
import { onePerLocation, type PathDiagnostic } from "./path-diagnostic.js";
import { checkAnnotations } from "./shape/check-annotations.js";
import { checkMergeRules } from "./shape/merge-rule.js";
import { type Shape, Shapes } from "./shape/shape.js";
import { Explainer } from "./validate/explain.js";
import { approximate } from "./validate/keywords.js";
import { settleLongNumbers } from "./validate/long-numbers.js";
import { Relaxer } from "./validate/relax.js";
import type { RelaxedRules } from "./validate/relaxed-rules.js";
import { RelaxedValidator } from "./validate/relaxed-validator.js";
import { isRelaxed, type Severity } from "./validate/severity.js";
import { Validator } from "./validate/validator.js";

export interface SchemaRequest {
  /** The schema file's path from the project's folder, with or without a `#` fragment. */
  readonly address: string;
  /** Returns where the address is written. It is called only for an error, since finding a range takes time. */
  readonly range: () => RangeOrFile;
  readonly severity?: Severity | undefined;
  /** Tells whether this schema's references to a type may name no asset of the build. */
  readonly mayDangle?: (type: string) => boolean;
}

export interface SchemaCheckResult {
  /** The value with its defaults filled in. */
  readonly value: unknown;
  readonly pathDiagnostics: readonly PathDiagnostic[];
  readonly links: readonly ValueLink[];
  /** The paths of values that one branch lists as plain constants, though another branch would make them links. */
  readonly plainConstantPaths: readonly Path[];
  readonly variables: readonly ScriptVariablesField[];
  /** The warnings that point into a schema instead of the value, such as for a default that cannot be applied. */
  readonly schemaWarnings: readonly Diagnostic[];
}

export class Schemas {
  readonly shapes = new Shapes();
  readonly defaults: Defaults;
  /** The schema for each request, in order. It is undefined if the schema's errors were reported. */
  readonly loaded: readonly (Schema | undefined)[];

  constructor(folder: string, requests: readonly SchemaRequest[], read: ReadFile, report: Report) {
    const library = new SchemaLibrary(folder, read, report);
    const resolver = new SchemaResolver(library, report);
    // All files are opened before any is resolved, so that each can refer to another by its `$id`.
    const pointers = requests.map(({ address, range }) => library.open(address, range));
    const roots = pointers.map((pointer) => pointer && resolver.resolve(pointer));
    const validRoots = roots.filter((root) => !!root);
    for (const node of reachable(validRoots)) checkAnnotations(node, this.shapes, report);
    checkMergeRules(validRoots, this.shapes, report);
    const relaxer = requests.some(({ severity }) => severity) ? new Relaxer(validRoots, this.shapes) : undefined;
    const used = requests.map(({ severity, mayDangle }, i) => {
      const written = roots[i];
      const root = written && severity ? relaxer?.relax(written, severity) : written;
      if (root && mayDangle) markDangling(root, mayDangle, isRelaxed(severity, "unknown-reference"));
      return root;
    });
    const allRoots = [...validRoots, ...used.filter((root) => !!root)];
    const relaxed = relaxer && new RelaxedValidator(allRoots);
    const validator = relaxed ?? new Validator(allRoots);
    const explainer = new Explainer(validator, this.shapes);
    this.defaults = new Defaults(allRoots, explainer, report);
    const plans = new FinishPlans(allRoots, validator, this.defaults);
    this.loaded = used.map((root, i) => {
      const severity = requests[i]?.severity;
      const relaxation = relaxed && severity && { severity, rules: relaxed.rules };
      return root && new Schema(root, this.shapes.of([[root]]), plans, explainer, relaxation);
    });
  }
}

/** Marks the references that may dangle. With `onlyCopies`, the nodes that a strict type may share are left alone. */
function markDangling(root: SchemaNode, mayDangle: (type: string) => boolean, onlyCopies: boolean): void {
  for (const node of reachable([root]))
    if ((node.strict || !onlyCopies) && referencedTypesOf([node]).some(mayDangle)) node.keywords[MAY_DANGLE] = true;
}

export class Schema {
  readonly nodes: readonly SchemaNode[];
  /** Whether sources may write some field or enum member under another name, by `x-name` or a former name. */
  readonly hasRenames: boolean;
  readonly setsVariables: boolean;
  readonly hasTargets: boolean;
  /** The shape if some list has `x-merge`. Other types inherit without looking at their schema. */
  readonly mergeShape: Shape | undefined;
  /** Whether some reference has an `x-ref-prefix`. */
  readonly hasPrefixes: boolean;
  readonly plan: FinishPlan;

  constructor(
    readonly root: SchemaNode,
    readonly shape: Shape,
    private readonly plans: FinishPlans,
    private readonly explainer: Explainer,
    private readonly relaxation?: { readonly severity: Severity; readonly rules: RelaxedRules },
  ) {
    this.nodes = reachable([root]);
    this.hasRenames = this.nodes.some(
      ({ keywords }) => (keywords["x-name"] ?? keywords["x-was"] ?? keywords["x-was-members"]) !== undefined,
    );
    this.setsVariables = this.nodes.some((node) => node.keywords["x-variables-of"] !== undefined);
    this.hasTargets = this.nodes.some((node) => node.keywords["x-targets"] !== undefined);
    this.hasPrefixes = this.nodes.some((node) => node.keywords["x-ref-prefix"] !== undefined);
    this.mergeShape = this.nodes.some((node) => node.keywords["x-merge"] !== undefined) ? shape : undefined;
    this.plan = plans.of([root]);
  }

  /**
   * Validates a value and fills in its defaults. `hasLongNumbers` says that it may hold numbers beyond 2^53 - 1, and
   * `isInherited` that it shares parts with other values, which nothing changes.
   */
  check(written: unknown, hasLongNumbers: boolean, isInherited = false): SchemaCheckResult {
    const comparable = hasLongNumbers ? approximate(written) : written;
    const isValid = isInherited && this.plans.validator.acceptsInherited(this.root, comparable);
    const invalid = isValid ? [] : this.explainer.diagnose(this.root, comparable);
    const finisher = new Finisher(hasLongNumbers);
    let value = finisher.finish(written, this.plan);
    const tooLong: PathDiagnostic[] = [];
    if (finisher.hasLongNumbers) value = settleLongNumbers(value, this.shape, tooLong);
    const warnings = this.withSeverity(finisher.pathDiagnostics, comparable);
    const pathDiagnostics = tooLong.length + invalid.length > 0 ? tooLong.concat(invalid, warnings) : warnings;
    const { links, plainConstantPaths: listed, variables, schemaWarnings } = finisher;
    return {
      value,
      pathDiagnostics: pathDiagnostics.length > 1 ? onePerLocation(pathDiagnostics) : pathDiagnostics,
      links,
      plainConstantPaths: listed,
      variables,
      schemaWarnings,
    };
  }

  /** Adds the relaxed rules that a value breaks to its warnings, and gives each the level that `severity` asks for. */
  private withSeverity(warnings: readonly PathDiagnostic[], value: unknown): readonly PathDiagnostic[] {
    if (!this.relaxation) return warnings;
    const { root } = this;
    const { severity, rules } = this.relaxation;
    const isQuiet = !Object.values(severity).includes("warning");
    return [...(isQuiet ? [] : rules.brokenBy([root], value, [])), ...warnings].flatMap((each) =>
      severity[each.code] === "off" ? [] : { ...each, isWarning: severity[each.code] !== "error" },
    );
  }

  /** Returns the alternatives of a shape that a value fits, or the whole shape if the value fits none. */
  narrowToValue(shape: Shape, value: unknown): Shape {
    if (shape.alternatives.length < 2) return shape;
    const comparable = approximate(value);
    const fits = (node: SchemaNode) => this.plans.validator.accepts(node, comparable);
    const fitting = shape.alternatives.filter(({ nodes }) => nodes.every(fits));
    const exact = this.relaxation ? fitting.filter(({ nodes }) => nodes.map(strictOf).every(fits)) : [];
    const alternatives = exact.length > 0 ? exact : fitting;
    return alternatives.length > 0 ? shape.shapes.ofAlternatives(alternatives) : shape;
  }

  allows(shape: Shape, value: unknown): boolean {
    const comparable = approximate(value);
    return shape.alternatives.some(({ nodes }) =>
      nodes.every((node) => this.plans.validator.accepts(node, comparable)),
    );
  }

  /** Returns the shape together with those of its `then`, `else` and `dependentSchemas` that apply to a value. */
  withConditionals(shape: Shape, value: unknown): Shape {
    if (!shape.object?.conditional.length) return shape;
    const comparable = approximate(value);
    const holding = (node: SchemaNode) => [...node.allOf, ...this.plans.validator.activeConditionals(node, comparable)];
    return shape.shapes.ofAlternatives(
      shape.alternatives.map((each) => ({ ...each, nodes: reachable(each.nodes, holding) })),
    );
  }

  /** Returns what a value of this shape links to. It is for values that `check` never sees, such as a template's. */
  linkSpecOf(shape: Shape, value: unknown): LinkSpec | undefined {
    const fitting = this.narrowToValue(shape, value).alternatives;
    const comparable = approximate(value);
    const branches = fitting.flatMap(({ nodes }) => this.plans.of(nodes).branches(comparable));
    return linkSpecOf(branches.map(({ nodes }) => nodes));
  }
}
