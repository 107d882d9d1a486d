// What finishing does at one place, worked out once for each set of schemas that can apply there.
import {
  declaredNames,
  flatten,
  itemSchemas,
  keyOfNodes,
  keywordOf,
  memberSchemas,
  reachable,
  type SchemaNode,
} from "../node.js";
import { isTextFormat, type Validator } from "../validate/validator.js";
import { hasLinkKeyword, type Naming, namingOf } from "./branch-links.js";
import type { Default, Defaults } from "./defaults.js";

const MOST_NAMES_KEPT = 10_000;
/** Choices multiply. Past this many ways to match them, the branches of a further one all hold together. */
const MOST_BRANCHES = 64;

export class Rules {
  private readonly known = new Map<string, Rule>();
  private readonly linkingChoices = new Map<SchemaNode, boolean>();

  constructor(
    readonly validator: Validator,
    readonly defaults: Defaults,
  ) {}

  of(schemas: readonly SchemaNode[]): Rule {
    const key = keyOfNodes(schemas);
    let rule = this.known.get(key);
    if (!rule) {
      rule = new Rule(this, flatten(schemas));
      this.known.set(key, rule);
    }
    return rule;
  }

  hasLinksInAnyOf(node: SchemaNode): boolean {
    if (!node.anyOf) return false;
    const hasLinks = this.linkingChoices.get(node) ?? reachable(node.anyOf).some(hasLinkKeyword);
    this.linkingChoices.set(node, hasLinks);
    return hasLinks;
  }
}

export class Rule {
  /** There is nothing to do here or below. */
  readonly isIdle: boolean;
  readonly hasChoices: boolean;
  /** An `anyOf` here has `x-ref` or `x-file` in a branch, at any depth. */
  readonly hasLinksInAnyOf: boolean;
  readonly naming: Naming | undefined;
  /** The sibling field that names the script whose variables the value sets. */
  readonly variablesOf: string | undefined;
  readonly advisedFormat: string | undefined;
  /** The schema has `properties`, and says nothing of other members. */
  readonly ignoresOthers: boolean;
  /** The schema has `properties`, and no keyword that says the value is an object. */
  readonly impliesObject: boolean;
  readonly tupleLength: number;
  private readonly members = new Map<string, Rule | null>();
  private readonly items: Rule[] = [];
  private cached: { defaults?: Default[]; names?: Rule } = {};

  constructor(
    private readonly rules: Rules,
    readonly nodes: readonly SchemaNode[],
  ) {
    const some = (test: (node: SchemaNode) => unknown) => nodes.some(test);
    this.isIdle = !reachable(nodes).some(needsFinishing);
    this.hasChoices = some((node) => node.anyOf || node.oneOf || node.condition || node.dependentSchemas);
    this.hasLinksInAnyOf = some((node) => rules.hasLinksInAnyOf(node));
    this.naming = namingOf([nodes]);
    this.variablesOf = keywordOf(nodes, "x-variables-of") as string | undefined;
    this.advisedFormat = nodes.find(advisesFormat)?.keywords.format as string | undefined;
    this.ignoresOthers = some((node) => node.properties) && !some(speaksOfOthers);
    this.impliesObject = some((node) => node.properties) && !some(({ keywords: k }) => k.type || k.enum);
    this.tupleLength = Math.max(0, ...nodes.map((node) => node.prefixItems?.length ?? 0));
  }

  /** The rule of the branches that the value matches; undefined if it is invalid under some choice. */
  narrow(value: unknown): Rule | undefined {
    const { validator } = this.rules;
    let matches = true;
    const matching = (branches: readonly SchemaNode[] | undefined, most: number) => {
      const found: SchemaNode[] = [];
      for (const branch of branches ?? [])
        if (found.length < most && validator.accepts(branch, value)) found.push(branch);
      if (branches && found.length === 0) matches = false;
      return found;
    };
    const active = new Set(this.nodes);
    for (const node of active) {
      for (const inner of node.allOf) active.add(inner);
      if (node.oneOf) for (const inner of matching(node.oneOf, 1)) active.add(inner);
      if (node.anyOf) for (const inner of matching(node.anyOf, node.anyOf.length)) active.add(inner);
      if (node.condition || node.dependentSchemas) {
        for (const inner of validator.activeConditionals(node, value)) active.add(inner);
      }
    }
    return matches ? this.rules.of([...active]) : undefined;
  }

  /** Like `narrow`, but with a rule for each matching branch of an `anyOf` that has links. */
  branches(value: unknown): Rule[] {
    if (!this.hasChoices) return [this];
    const { rules } = this;
    const matching = (branches: readonly SchemaNode[] = []) =>
      branches.filter((branch) => rules.validator.accepts(branch, value));
    const ways = [{ nodes: new Set(this.nodes), settled: new Set<SchemaNode>() }];
    for (const { nodes, settled } of ways) {
      for (const node of nodes) {
        if (settled.has(node)) continue;
        settled.add(node);
        const conditionals = rules.validator.activeConditionals(node, value);
        for (const inner of [...node.allOf, ...matching(node.oneOf).slice(0, 1), ...conditionals]) nodes.add(inner);
        // The nodes may have come from one alternative of a shape, which has taken its branch already.
        const matched = node.anyOf?.some((branch) => nodes.has(branch)) ? [] : matching(node.anyOf);
        const others = rules.hasLinksInAnyOf(node) && ways.length < MOST_BRANCHES ? matched.splice(1) : [];
        for (const other of others) ways.push({ nodes: new Set([...nodes, other]), settled: new Set(settled) });
        for (const inner of matched) nodes.add(inner);
      }
    }
    return ways.map(({ nodes }) => rules.of([...nodes]));
  }

  /** Null if no schema applies to the member. */
  member(name: string): Rule | null {
    let rule = this.members.get(name);
    if (rule === undefined) {
      const schemas = memberSchemas(this.nodes, name);
      rule = schemas.length > 0 ? this.rules.of(schemas) : null;
      if (this.members.size < MOST_NAMES_KEPT) this.members.set(name, rule);
    }
    return rule;
  }

  item(index: number): Rule {
    const at = Math.min(index, this.tupleLength);
    this.items[at] ??= this.rules.of(itemSchemas(this.nodes, at));
    return this.items[at];
  }

  /** The rule for members' names. */
  get names(): Rule {
    this.cached.names ??= this.rules.of(this.nodes.flatMap((node) => node.propertyNames ?? []));
    return this.cached.names;
  }

  get defaults(): readonly Default[] {
    this.cached.defaults ??= declaredNames(this.nodes).flatMap(
      (name) => this.rules.defaults.of(this.nodes, name) ?? [],
    );
    return this.cached.defaults;
  }
}

function speaksOfOthers(node: SchemaNode): boolean {
  return !!(node.additionalProperties || node.unevaluatedProperties || node.propertyNames);
}

function advisesFormat({ formatIsAdvice, keywords }: SchemaNode): boolean {
  return !!formatIsAdvice && isTextFormat(keywords.format);
}

function needsFinishing(node: SchemaNode): boolean {
  const { keywords, properties } = node;
  if (properties && (!speaksOfOthers(node) || !keywords.type)) return true;
  return (
    advisesFormat(node) ||
    ["default", "x-ref", "x-file", "x-variables-of"].some((keyword) => keywords[keyword] !== undefined)
  );
}
