// A `FinishPlan` says what finish.ts has to do for a value under one set of schemas. Plans are worked out once and
// cached, so that finishing an asset does not search the schemas again.

import { oncePer } from "../../runtime/format/data/once-per.js";
import {
  declaredNames,
  flatten,
  inPlaceSubschemasOf,
  itemSchemas,
  keyOfNodes,
  keywordOf,
  memberSchemas,
  nodesLeadingTo,
  reachable,
  type SchemaNode,
} from "../node.js";
import { isTextFormat, type Test, testOfRule } from "../validate/rules.js";
import type { Validator } from "../validate/validator.js";
import { hasLinkKeyword, type LinkSpec, linkSpecOf } from "./branch-links.js";
import type { Defaults, FieldDefault } from "./defaults.js";
import { isProcessing, PROCESS_KEYWORD } from "./processing.js";

/** The limit on cached plans for members, since a map may have any number of keys. */
const MAX_CACHED_NAMES = 10_000;
/**
 * Choices multiply the ways in which a value can match. Past this many ways, the matching branches of a further `anyOf`
 * are treated as one.
 */
const MAX_BRANCHES = 64;

export class FinishPlans {
  private readonly known = new Map<string, FinishPlan>();
  private readonly linkingChoices = new Map<SchemaNode, boolean>();
  /** The nodes under which some value, or a part of it, needs finishing. */
  readonly withWork: ReadonlySet<SchemaNode>;

  constructor(
    roots: readonly SchemaNode[],
    readonly validator: Validator,
    readonly defaults: Defaults,
  ) {
    this.withWork = nodesLeadingTo(roots, needsFinishing);
  }

  of(schemas: readonly SchemaNode[]): FinishPlan {
    const key = keyOfNodes(schemas);
    let plan = this.known.get(key);
    if (!plan) {
      plan = new FinishPlan(this, flatten(schemas));
      this.known.set(key, plan);
    }
    return plan;
  }

  hasLinksInAnyOf(node: SchemaNode): boolean {
    if (!node.anyOf) return false;
    const hasLinks = this.linkingChoices.get(node) ?? reachable(node.anyOf).some(shapesLinks);
    this.linkingChoices.set(node, hasLinks);
    return hasLinks;
  }
}

export class FinishPlan {
  /** Whether there is nothing to do for the value or anything inside it. */
  readonly hasNoWork: boolean;
  /** Whether there is nothing to do for a value that is no object or list, whichever branches it matches. */
  private readonly skipsScalars: boolean;
  /** Whether the schemas that apply depend on the value, so that `narrow` must be called first. */
  readonly hasChoices: boolean;
  /** Whether an `anyOf` here has `x-ref`, `x-file` or `x-process` in a branch, at any depth. */
  readonly hasLinksInAnyOf: boolean;
  readonly linkSpec: LinkSpec | undefined;
  /** The sibling field that names the script whose variables the value sets. */
  readonly variablesOf: string | undefined;
  /** A string's `format`, if breaking it gives a warning and not an error. */
  readonly advisedFormat: { readonly name: string; readonly test: Test } | undefined;
  /** Whether the schema has `properties` and says nothing of other members, which then get a warning. */
  readonly ignoresOthers: boolean;
  /** Whether the schema has `properties` but no `type` or `enum`. A value that is no object then gets a warning. */
  readonly impliesObject: boolean;
  readonly tupleLength: number;
  /** The nodes that have choices, and the result of `narrow` by the key of the nodes that a value took from them. */
  private readonly choosing: readonly SchemaNode[];
  private readonly narrowed = new Map<string, FinishPlan>();
  private readonly members = new Map<string, FinishPlan | null>();
  private readonly items: FinishPlan[] = [];
  private cached: { defaults?: FieldDefault[]; names?: FinishPlan } = {};

  constructor(
    private readonly plans: FinishPlans,
    readonly nodes: readonly SchemaNode[],
  ) {
    const some = (test: (node: SchemaNode) => unknown) => nodes.some(test);
    this.hasNoWork = !some((node) => plans.withWork.has(node));
    this.skipsScalars = !some(worksOnScalars);
    this.choosing = nodes.filter((node) => node.anyOf || node.oneOf || node.condition || node.dependentSchemas);
    this.hasChoices = this.choosing.length > 0;
    this.hasLinksInAnyOf = some((node) => plans.hasLinksInAnyOf(node));
    this.linkSpec = some(hasLinkKeyword) ? linkSpecOf([nodes]) : undefined;
    this.variablesOf = keywordOf(nodes, "x-variables-of") as string | undefined;
    const format = nodes.find(advisesFormat)?.keywords.format as string | undefined;
    this.advisedFormat = format === undefined ? undefined : { name: format, test: testOfRule("format", format) };
    this.ignoresOthers = some((node) => node.properties) && !some(describesOthers);
    this.impliesObject = some((node) => node.properties) && !some(({ keywords: k }) => k.type || k.enum);
    this.tupleLength = nodes.reduce((most, node) => Math.max(most, node.prefixItems?.length ?? 0), 0);
  }

  /** Returns the plan for the branches that the value matches, or undefined if it matches no branch of some choice. */
  narrow(value: unknown): FinishPlan | undefined {
    const { validator } = this.plans;
    const taken = new Set<SchemaNode>();
    let matches = true;
    const take = (node: SchemaNode) => taken.add(node);
    const takeMatching = (branches: readonly SchemaNode[], limit: number) => {
      const found = validator.matching(branches, value, limit);
      matches &&= found.length > 0;
      // A format that is only advice lets any text match, and its warning is wrong if another branch takes the text.
      const fitting = found.length > 1 && typeof value === "string" ? found.filter((each) => fits(each, value)) : [];
      (fitting.length > 0 ? fitting : found).forEach(take);
    };
    const choose = (node: SchemaNode) => {
      if (node.oneOf) takeMatching(node.oneOf, 1);
      if (node.anyOf) takeMatching(node.anyOf, node.anyOf.length);
      if (node.condition || node.dependentSchemas) validator.activeConditionals(node, value).forEach(take);
    };
    this.choosing.forEach(choose);
    // This loop also visits what it adds, so it follows the choices inside the branches that were taken.
    taken.forEach((node) => {
      node.allOf.forEach(take);
      choose(node);
    });
    if (!matches) return undefined;
    const added = [...taken];
    const key = keyOfNodes(added);
    let plan = this.narrowed.get(key);
    if (!plan) {
      plan = this.plans.of([...new Set([...this.nodes, ...added])]);
      this.narrowed.set(key, plan);
    }
    return plan;
  }

  /** Narrows as `narrow` does, but returns a separate plan for each matching branch of an `anyOf` that has links. */
  branches(value: unknown): FinishPlan[] {
    if (!this.hasChoices) return [this];
    const { plans } = this;
    const matching = (branches: readonly SchemaNode[] = []) => plans.validator.matching(branches, value);
    const ways = [{ nodes: new Set(this.nodes), settled: new Set<SchemaNode>() }];
    for (const { nodes, settled } of ways) {
      for (const node of nodes) {
        if (settled.has(node)) continue;
        settled.add(node);
        const conditionals = plans.validator.activeConditionals(node, value);
        for (const inner of [...node.allOf, ...matching(node.oneOf).slice(0, 1), ...conditionals]) nodes.add(inner);
        // The nodes may have come from one alternative of a shape, which has taken its branch already.
        const matched = node.anyOf?.some((branch) => nodes.has(branch)) ? [] : matching(node.anyOf);
        const others = plans.hasLinksInAnyOf(node) && ways.length < MAX_BRANCHES ? matched.splice(1) : [];
        for (const other of others) ways.push({ nodes: new Set([...nodes, other]), settled: new Set(settled) });
        for (const inner of matched) nodes.add(inner);
      }
    }
    return ways.map(({ nodes }) => plans.of([...nodes]));
  }

  /** Returns the plan for a member, or null if no schema applies to it. */
  member(name: string): FinishPlan | null {
    let plan = this.members.get(name);
    if (plan === undefined) {
      const schemas = memberSchemas(this.nodes, name);
      plan = schemas.length > 0 ? this.plans.of(schemas) : null;
      if (this.members.size < MAX_CACHED_NAMES) this.members.set(name, plan);
    }
    return plan;
  }

  item(index: number): FinishPlan {
    const at = Math.min(index, this.tupleLength);
    this.items[at] ??= this.plans.of(itemSchemas(this.nodes, at));
    return this.items[at];
  }

  /** Whether finishing would do nothing with the value. */
  skips(value: unknown): boolean {
    return this.hasNoWork || (this.skipsScalars && typeof value !== "object");
  }

  /** The plan for the members' names, from `propertyNames`. */
  get names(): FinishPlan {
    this.cached.names ??= this.plans.of(this.nodes.flatMap((node) => node.propertyNames ?? []));
    return this.cached.names;
  }

  get defaults(): readonly FieldDefault[] {
    this.cached.defaults ??= declaredNames(this.nodes).flatMap(
      (name) => this.plans.defaults.of(this.nodes, name) ?? [],
    );
    return this.cached.defaults;
  }
}

function shapesLinks(node: SchemaNode): boolean {
  return hasLinkKeyword(node) || isProcessing(node.keywords[PROCESS_KEYWORD]);
}

function describesOthers(node: SchemaNode): boolean {
  return !!(node.additionalProperties || node.unevaluatedProperties || node.propertyNames);
}

function advisesFormat({ formatIsAdvice, keywords }: SchemaNode): boolean {
  return !!formatIsAdvice && isTextFormat(keywords.format);
}

/** A branch with a link counts as fitting, since `linkSpecOf` weighs it against the others. */
function fits(branch: SchemaNode, text: string): boolean {
  const nodes = flatten([branch]);
  const advising = nodes.find(advisesFormat);
  return !advising || nodes.some(hasLinkKeyword) || !!testOfRule("format", advising.keywords.format)(text);
}

const worksOnScalars = oncePer((node: SchemaNode): boolean => {
  const { keywords, properties } = node;
  if (hasLinkKeyword(node) || advisesFormat(node) || keywords["x-variables-of"] !== undefined) return true;
  return (!!properties && !keywords.type) || inPlaceSubschemasOf(node).some(worksOnScalars);
});

function needsFinishing(node: SchemaNode): boolean {
  const { keywords, properties } = node;
  if (properties && (!describesOthers(node) || !keywords.type)) return true;
  return (
    advisesFormat(node) ||
    hasLinkKeyword(node) ||
    keywords.default !== undefined ||
    keywords["x-variables-of"] !== undefined
  );
}
