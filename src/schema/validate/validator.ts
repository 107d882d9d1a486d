// Asks ajv whether a value is valid. Nodes are written back out as 2020-12 schemas, and each is compiled only when it
// is first asked about, since compiling is slow.

import {
  Ajv2020,
  type AnySchema,
  type ErrorObject,
  type KeywordDefinition,
  type ValidateFunction,
} from "ajv/dist/2020.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { compilePattern } from "../load/patterns.js";
import { inPlaceSubschemasOf, reachable, type SchemaNode, subschemasOf } from "../node.js";
import { ChoiceIndex, MAX_UNINDEXED_BRANCHES } from "./choice-index.js";
import { CUSTOM_KEYWORDS, isListed, listedValuesOf } from "./keywords.js";
import { FORMATS, rulesOf } from "./rules.js";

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

/** An object with more fields than this is checked member by member, so that unused fields are never compiled. */
const MAX_COMPILED_FIELDS = 1000;

/** These keywords stand for long ones that the validator checks itself. The value of each is the function to call. */
const LONG_KEYWORDS = ["anyOf", "oneOf", "properties"].map(
  (name): KeywordDefinition => ({ keyword: `long:${name}`, errors: false, compile: (test) => test }),
);

export class Validator {
  private readonly ajv: Ajv2020;
  private readonly compiled = new Map<SchemaNode | string, ValidateFunction>();
  /** The targets of `$ref`s that have been written. Those in `unadded` are given to ajv before the next compilation. */
  private readonly added = new Set<SchemaNode>();
  private readonly unadded: SchemaNode[] = [];
  /** The nodes of which ajv must know what they evaluate, for an `unevaluatedProperties` or `unevaluatedItems`. */
  private readonly tracked: ReadonlySet<SchemaNode>;
  private readonly ownRules = oncePer((node: SchemaNode) => {
    const { required: _, dependentRequired: __, ...rules } = rulesOf(node);
    return this.compileRules(rules);
  });
  /** Returns the test of one of many branches or fields. Compiling is slow, so those with equal rules share code. */
  private readonly testOf = oncePer((node: SchemaNode): ((value: unknown) => boolean) => {
    if (node.never || subschemasOf(node).length > 0) return (value) => this.accepts(node, value);
    const values = listedValuesOf(node);
    const { enum: _, listedValues: __, ...rules } = rulesOf(node);
    const validate = this.compileRules(rules);
    return (value) => (!values || isListed(values, value)) && validate(value);
  });

  constructor(roots: readonly SchemaNode[]) {
    const nodes = reachable(roots);
    this.ajv = new Ajv2020({
      meta: false,
      validateSchema: false,
      strict: false,
      logger: false,
      messages: false,
      // This option slows every look-up, so it is on only if a field is called `constructor` or the like.
      ownProperties: nodes.some((node) => namesIn(node).some((name) => name in Object.prototype)),
      code: { optimize: false, regExp: Object.assign((text: string) => compilePattern(text), { code: "pattern" }) },
      formats: FORMATS,
      keywords: [...CUSTOM_KEYWORDS, ...LONG_KEYWORDS],
    });
    // Tracking what was evaluated makes longer code for every schema, so it is on only if some schema needs it.
    const closing = nodes.filter((node) => node.unevaluatedProperties || node.unevaluatedItems);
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

  /** Returns the first branches of a choice that accept the value, up to `limit` of them. */
  matching(branches: readonly SchemaNode[], value: unknown, limit = branches.length): SchemaNode[] {
    const isLong = branches.length > MAX_UNINDEXED_BRANCHES;
    const found: SchemaNode[] = [];
    for (const branch of isLong ? ChoiceIndex.of(branches).candidates(value) : branches) {
      if (found.length === limit) break;
      if (isLong ? this.testOf(branch)(value) : this.accepts(branch, value)) found.push(branch);
    }
    return found;
  }

  /** Returns the branch that a value which fits none was meant for, if the validator has had to work that out. */
  meantBranch(_branches: readonly SchemaNode[], _value: unknown): SchemaNode | undefined {
    return undefined;
  }

  /** Whether each value is valid under the node at the same index. One compilation serves for all the nodes. */
  acceptsEach(nodes: readonly SchemaNode[], values: readonly unknown[]): boolean {
    return nodes.length === 0 || this.compile({ prefixItems: nodes.map((node) => this.refer(node)) })(values) === true;
  }

  acceptsFormat(format: string, text: string): boolean {
    return this.compileRules({ format })(text);
  }

  /** Returns those of a node's `then`, `else` and `dependentSchemas` that apply to the value. */
  activeConditionals({ condition, dependentSchemas }: SchemaNode, value: unknown): SchemaNode[] {
    const branch = condition?.if && (this.accepts(condition.if, value) ? condition.met : condition.unmet);
    const dependents = [...(dependentSchemas ?? [])].filter(([name]) => isMembers(value) && Object.hasOwn(value, name));
    return [...(branch ? [branch] : []), ...dependents.map(([, inner]) => inner)];
  }

  /** Returns ajv's error for the first of a node's own rules that the value breaks. Members are not looked at. */
  ownError(node: SchemaNode, value: unknown): ErrorObject | undefined {
    const validate = this.ownRules(node);
    return validate(value) ? undefined : validate.errors?.[0];
  }

  /** Returns ajv's error from the last call of `accepts` with this node. */
  lastError(node: SchemaNode): ErrorObject | undefined {
    const first = this.compiled.get(node)?.errors?.[0];
    return first && { ...first, keyword: first.keyword.replace("long:", "") };
  }

  private acceptsFields({ properties }: SchemaNode, value: Members): boolean {
    return Object.entries(value).every(([name, member]) => {
      const field = properties?.get(name);
      return !field || member === undefined || this.testOf(field)(member);
    });
  }

  compileRules(rules: Members): ValidateFunction {
    const key = JSON.stringify(rules);
    let validate = this.compiled.get(key);
    if (!validate) {
      validate = this.compile(rules);
      this.compiled.set(key, validate);
    }
    return validate;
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
    // An error of `unevaluatedProperties` gets its place from ajv, so then ajv must walk the members itself.
    if (fields.length > MAX_COMPILED_FIELDS && !this.ajv.opts.unevaluated) {
      schema["long:properties"] = (value: unknown) => !isMembers(value) || this.acceptsFields(node, value);
      if (node.additionalProperties) schema.properties = Object.fromEntries(fields.map(([name]) => [name, true]));
    } else if (fields.length > MAX_FIELDS_AT_ONCE) {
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

  /** Writes a choice as a call of `matching`, which compiles and tries only the branches that the value could fit. */
  private writeLongChoice(keyword: "anyOf" | "oneOf", branches: readonly SchemaNode[], isTracked: boolean): AnySchema {
    const test = (value: unknown) => this.matching(branches, value, keyword === "oneOf" ? 2 : 1).length === 1;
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
