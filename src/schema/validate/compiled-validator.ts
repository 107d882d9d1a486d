// Asks ajv whether a value is valid, where that depends on which members and items a schema's branches evaluated. Nodes
// are written back out as 2020-12 schemas, and each is compiled only when it is first asked about.

import type { Ajv2020, AnySchema, ErrorObject, KeywordDefinition, ValidateFunction } from "ajv/dist/2020.js";
import { compilePattern } from "../load/patterns.js";
import { inPlaceSubschemasOf, needsEvaluated, reachable, type SchemaNode } from "../node.js";
import { MAX_UNINDEXED_BRANCHES } from "./choice-index.js";
import { loadAjv } from "./load-ajv.cjs";
import { FORMATS, rulesOf, testOfRule } from "./rules.js";

/**
 * Fields go to ajv in groups of this size. It nests the code for each field inside that for the one before, so
 * thousands would overflow the stack.
 */
const MAX_FIELDS_AT_ONCE = 100;

/**
 * `unevaluatedProperties` and `unevaluatedItems` see only the branches that ajv tries itself, so under them a choice
 * stays ajv's, in groups of at most this size. It nests the code of branches as it does that of fields.
 */
const MAX_BRANCHES_AT_ONCE = 500;

const OWN_KEYWORDS: readonly KeywordDefinition[] = [
  // These stand for long choices. The value of each is the function to call.
  ...["long:anyOf", "long:oneOf"].map(
    (keyword): KeywordDefinition => ({ keyword, errors: false, compile: (test) => test }),
  ),
  ownRule("decimalMultiple", "number"),
  ownRule("distinctItems", "array"),
  ownRule("listedValues"),
];

function ownRule(keyword: string, type?: "number" | "array"): KeywordDefinition {
  return { keyword, type, errors: false, compile: (rule) => testOfRule(keyword, rule) };
}

/** Picks the branches of the choices that are too long for ajv, or are relaxed. */
interface BranchMatcher {
  matching(branches: readonly SchemaNode[], value: unknown, limit: number): readonly SchemaNode[];
}

export class CompiledValidator {
  private readonly ajv: Ajv2020;
  private readonly compiled = new Map<SchemaNode, ValidateFunction>();
  /** The targets of `$ref`s that have been written. Those in `unadded` are given to ajv before the next compilation. */
  private readonly added = new Set<SchemaNode>();
  private readonly unadded: SchemaNode[] = [];
  /** The nodes of which ajv must know what they evaluate, for an `unevaluatedProperties` or `unevaluatedItems`. */
  private readonly tracked: ReadonlySet<SchemaNode>;

  constructor(
    nodes: readonly SchemaNode[],
    private readonly matcher: BranchMatcher,
  ) {
    this.ajv = new (loadAjv())({
      meta: false,
      validateSchema: false,
      strict: false,
      logger: false,
      messages: false,
      // This option slows every look-up, so it is on only if a field is called `constructor` or the like.
      ownProperties: nodes.some((node) => namesIn(node).some((name) => name in Object.prototype)),
      code: { optimize: false, regExp: Object.assign((text: string) => compilePattern(text), { code: "pattern" }) },
      formats: FORMATS,
      keywords: [...OWN_KEYWORDS],
    });
    // Tracking what was evaluated makes longer code for every schema, so it is on only if some schema needs it.
    const closing = nodes.filter(needsEvaluated);
    this.tracked = new Set(reachable(closing, inPlaceSubschemasOf));
    this.ajv.opts.unevaluated = closing.length > 0;
    // The resolver has followed dynamic references already.
    this.ajv.opts.dynamicRef = false;
  }

  accepts(node: SchemaNode, value: unknown): boolean {
    let validate = this.compiled.get(node);
    if (!validate) {
      validate = this.compile(this.write(node));
      this.compiled.set(node, validate);
    }
    return validate(value) === true;
  }

  /** Returns ajv's first error, or undefined if the value is valid. */
  firstError(node: SchemaNode, value: unknown): ErrorObject | undefined {
    const first = this.accepts(node, value) ? undefined : this.compiled.get(node)?.errors?.[0];
    return first && { ...first, keyword: first.keyword.replace("long:", "") };
  }

  private compile(schema: AnySchema): ValidateFunction {
    for (const node of this.unadded) this.ajv.addSchema(this.write(node), `n${node.id}`);
    this.unadded.length = 0;
    return this.ajv.compile(schema as object);
  }

  /** Writes a subschema. The target of a `$ref` stays a reference, which is what lets a schema be recursive. */
  private refer(node: SchemaNode): AnySchema {
    if (!node.isRefTarget || node.never) return this.write(node);
    if (!this.added.has(node)) this.unadded.push(node);
    this.added.add(node);
    return { $ref: `n${node.id}` };
  }

  private write(node: SchemaNode): AnySchema {
    if (node.never) return false;
    const schema = rulesOf(node);
    const put = (keyword: string, inner: SchemaNode | readonly SchemaNode[] | undefined) => {
      if (Array.isArray(inner) && inner.length > 0) schema[keyword] = inner.map((each) => this.refer(each));
      else if (inner && !Array.isArray(inner)) schema[keyword] = this.refer(inner as SchemaNode);
    };
    const named = (entries: Iterable<readonly [string, SchemaNode]>) =>
      Object.fromEntries(Array.from(entries, ([name, inner]) => [name, this.refer(inner)]));

    for (const keyword of APPLICATORS) put(keyword, node[keyword]);
    for (const keyword of ["anyOf", "oneOf"] as const) {
      const branches = node[keyword] ?? [];
      const isTracked = this.tracked.has(node);
      const isShort = branches.length <= (isTracked ? MAX_BRANCHES_AT_ONCE : MAX_UNINDEXED_BRANCHES);
      // Relaxed branches overlap, so only `matching` can tell which of them counts.
      if (isShort && !branches.some(({ strict }) => strict)) put(keyword, branches);
      else schema.allOf = [...((schema.allOf as unknown[]) ?? []), this.writeLongChoice(keyword, branches, isTracked)];
    }
    put("if", node.condition?.if);
    put("then", node.condition?.met);
    put("else", node.condition?.unmet);
    if (node.contains) {
      const { minContains, maxContains } = node.keywords;
      Object.assign(schema, { minContains, maxContains });
    }
    if (node.dependentSchemas) schema.dependentSchemas = named(node.dependentSchemas);
    const fields = [...(node.properties ?? [])];
    if (fields.length > MAX_FIELDS_AT_ONCE) {
      const parts = [];
      for (let at = 0; at < fields.length; at += MAX_FIELDS_AT_ONCE)
        parts.push({ properties: named(fields.slice(at, at + MAX_FIELDS_AT_ONCE)) });
      schema.allOf = [...((schema.allOf as unknown[]) ?? []), ...parts];
      schema.properties = Object.fromEntries(fields.map(([name]) => [name, true]));
    } else if (node.properties) {
      schema.properties = named(fields);
    }
    const patterns = node.patternProperties?.map((entry) => [entry.pattern, entry.node] as const) ?? [];
    // ajv ignores a property called `__proto__`, so that one is checked through a pattern.
    const proto = node.properties?.get("__proto__");
    if (proto) patterns.push(["^(?:__proto__)$", proto]);
    if (patterns.length > 0) schema.patternProperties = named(patterns);
    return schema;
  }

  /** Writes a choice as a call of `matching`, which tries only the branches that the value could fit. */
  private writeLongChoice(keyword: "anyOf" | "oneOf", branches: readonly SchemaNode[], isTracked: boolean): AnySchema {
    const limit = keyword === "oneOf" ? 2 : 1;
    const test = (value: unknown) => this.matcher.matching(branches, value, limit).length === 1;
    if (!isTracked) return { [`long:${keyword}`]: test };
    const groups = [];
    for (let at = 0; at < branches.length; at += MAX_BRANCHES_AT_ONCE)
      groups.push({ anyOf: branches.slice(at, at + MAX_BRANCHES_AT_ONCE).map((branch) => this.refer(branch)) });
    return { [`long:${keyword}`]: test, anyOf: groups };
  }
}

const APPLICATORS = [
  ...(["allOf", "not", "additionalProperties", "unevaluatedProperties", "propertyNames"] as const),
  ...(["prefixItems", "items", "unevaluatedItems", "contains"] as const),
];

/** Returns every member's name that a node mentions. */
function namesIn({ properties, dependentSchemas, keywords }: SchemaNode): string[] {
  const needs = Object.entries(keywords.dependentRequired ?? {}).flat(2);
  return [...(properties?.keys() ?? []), ...(dependentSchemas?.keys() ?? []), ...needs, keywords.required ?? []].flat();
}
