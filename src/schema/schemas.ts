// A set of schemas, ready for use: the one door to loading, shapes, validation and defaults.
import type { Diagnostic, RangeOrFile, Report } from "../diagnostics/diagnostic.js";
import type { Path } from "../runtime/format/data/paths.js";
import { type Naming, namingOf } from "./finish/branch-links.js";
import { Defaults } from "./finish/defaults.js";
import { Finisher, type ValueLink, type Variables } from "./finish/finish.js";
import { type Rule, Rules } from "./finish/rules.js";
import { type ReadFile, SchemaLibrary } from "./load/library.js";
import { Resolver } from "./load/resolver.js";
import { reachable, type SchemaNode } from "./node.js";
import { onePerPlace, type Problem } from "./problem.js";
import { checkAnnotations } from "./shape/check-annotations.js";
import { type Shape, Shapes } from "./shape/shape.js";
import { Explainer } from "./validate/explain.js";
import { approximate } from "./validate/keywords.js";
import { settleLongNumbers } from "./validate/long-numbers.js";
import { Validator } from "./validate/validator.js";

export interface SchemaRequest {
  /** A path from `folder`, with or without a fragment. */
  readonly address: string;
  /** Where the address is written. */
  readonly place: () => RangeOrFile;
}

export interface Checked {
  /** With its defaults. */
  readonly value: unknown;
  readonly problems: readonly Problem[];
  readonly links: readonly ValueLink[];
  /** The values that another branch would make links, and that their own branch lists as plain. */
  readonly listed: readonly Path[];
  readonly variables: readonly Variables[];
  /** Those whose place is in a schema. */
  readonly warnings: readonly Diagnostic[];
}

export class Schemas {
  readonly shapes = new Shapes();
  readonly defaults: Defaults;
  /** In the order of the requests; undefined for one whose errors were reported. */
  readonly loaded: readonly (Schema | undefined)[];

  constructor(folder: string, requests: readonly SchemaRequest[], read: ReadFile, report: Report) {
    const library = new SchemaLibrary(folder, read, report);
    const resolver = new Resolver(library, report);
    // All are opened first, so that any can refer to another by its `$id`.
    const positions = requests.map(({ address, place }) => library.open(address, place));
    const roots = positions.map((position) => position && resolver.resolve(position));
    const sound = roots.filter((root) => !!root);
    for (const node of reachable(sound)) checkAnnotations(node, this.shapes, report);
    const validator = new Validator(sound);
    const explainer = new Explainer(validator, this.shapes);
    this.defaults = new Defaults(sound, validator, explainer, report);
    const rules = new Rules(validator, this.defaults);
    this.loaded = roots.map((root) => root && new Schema(root, this.shapes.of([[root]]), rules, explainer));
  }
}

export class Schema {
  readonly nodes: readonly SchemaNode[];
  /** Some field has another name in sources. */
  readonly renames: boolean;
  readonly setsVariables: boolean;
  readonly hasTargets: boolean;
  private readonly rule: Rule;

  constructor(
    readonly root: SchemaNode,
    readonly shape: Shape,
    private readonly rules: Rules,
    private readonly explainer: Explainer,
  ) {
    this.nodes = reachable([root]);
    this.renames = this.nodes.some(({ keywords }) =>
      ["x-name", "x-was", "x-was-members"].some((each) => keywords[each] !== undefined),
    );
    this.setsVariables = this.nodes.some((node) => node.keywords["x-variables-of"] !== undefined);
    this.hasTargets = this.nodes.some((node) => node.keywords["x-targets"] !== undefined);
    this.rule = rules.of([root]);
  }

  check(written: unknown, hasLongNumbers: boolean): Checked {
    const invalid = this.explainer.problems(this.root, hasLongNumbers ? approximate(written) : written);
    const finisher = new Finisher(this.rules.validator, hasLongNumbers);
    let value = finisher.finish(written, this.rule);
    const tooLong: Problem[] = [];
    if (finisher.hasLongNumbers) value = settleLongNumbers(value, this.shape, tooLong);
    const problems = tooLong.concat(invalid, finisher.problems);
    const { links, listed, variables, warnings } = finisher;
    return {
      value,
      problems: problems.length > 1 ? onePerPlace(problems) : problems,
      links,
      listed,
      variables,
      warnings,
    };
  }

  /** The part of a shape that a value fits, or all of it if the value fits none. */
  fitting(shape: Shape, value: unknown): Shape {
    if (shape.alternatives.length < 2) return shape;
    const comparable = approximate(value);
    const fits = (node: SchemaNode) => this.rules.validator.accepts(node, comparable);
    const alternatives = shape.alternatives.filter(({ nodes }) => nodes.every(fits));
    return alternatives.length > 0 ? shape.shapes.ofAlternatives(alternatives) : shape;
  }

  /** What a value of this shape names. It is for values that `check` never sees, such as those of a template. */
  namingOf(shape: Shape, value: unknown): Naming | undefined {
    const fitting = this.fitting(shape, value).alternatives;
    const comparable = approximate(value);
    const branches = fitting.flatMap(({ nodes }) => this.rules.of(nodes).branches(comparable));
    return namingOf(branches.map(({ nodes }) => nodes));
  }
}
