// Asks ajv whether a value is valid. Nodes are written back out as 2020-12 schemas, and each is compiled only when it
// is first asked about, since compiling is slow.
import { Ajv2020, type AnySchema, type ErrorObject, type Format, type ValidateFunction } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import type { NumberType } from "../../runtime/format/model.js";
import { BYTE_WIDTHS, holdsNumber, INTEGER_RANGES, isIntegerType } from "../../runtime/format/numbers.js";
import { compilePattern } from "../load/patterns.js";
import { reachable, type SchemaNode } from "../node.js";
import { isNumberFormat } from "../shape/shape.js";
import { CUSTOM_KEYWORDS, canonicalText, withoutBigInts } from "./keywords.js";

/** The keywords that are passed to ajv as they are. */
const PLAIN_RULES = [
  ...["type", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern"],
  ...["minItems", "maxItems", "minProperties", "maxProperties", "required", "dependentRequired"],
];

/**
 * The formats for strings. ajv-formats also has OpenAPI's formats for numbers, which are left out because some of their
 * names mean something else here.
 */
const TEXT_FORMATS = new Map(
  Object.entries(fullFormats).filter(([, format]) => format !== true && Object(format).type !== "number"),
);

/**
 * Fields go to ajv in groups of this size. It nests the code for each field inside that for the one before, so
 * thousands would overflow the stack.
 */
const MAX_FIELDS_AT_ONCE = 100;

const NUMBER_FORMATS = Object.keys(BYTE_WIDTHS)
  .filter(isNumberFormat)
  .map((type): [string, Format] => [type, { type: "number", validate: rangeCheck(type) }]);

function rangeCheck(type: NumberType): (value: number) => boolean {
  if (!isIntegerType(type)) return (value) => holdsNumber(type, value);
  // ajv sees only rounded numbers, so long-numbers.ts checks the exact ends of a 64-bit range.
  const [min, max] = INTEGER_RANGES[type].map(Number) as [number, number];
  return (value) => Number.isInteger(value) && value >= min && value <= max;
}

export function isTextFormat(format: unknown): format is string {
  return TEXT_FORMATS.has(format as string);
}

export class Validator {
  private readonly ajv: Ajv2020;
  private readonly compiled = new Map<SchemaNode | string, ValidateFunction>();
  /** The targets of `$ref`s that have been written. Those in `unadded` are given to ajv before the next compilation. */
  private readonly added = new Set<SchemaNode>();
  private readonly unadded: SchemaNode[] = [];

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
      formats: Object.fromEntries([...TEXT_FORMATS, ...NUMBER_FORMATS]),
      keywords: [...CUSTOM_KEYWORDS],
    });
    // Tracking what was evaluated makes longer code for every schema, so it is on only if some schema needs it.
    this.ajv.opts.unevaluated = nodes.some((node) => node.unevaluatedProperties || node.unevaluatedItems);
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

  /** Whether each value is valid under the node at the same index. One compilation serves for all the nodes. */
  acceptsEach(nodes: readonly SchemaNode[], values: readonly unknown[]): boolean {
    return nodes.length === 0 || this.compile({ prefixItems: nodes.map((node) => this.refer(node)) })(values) === true;
  }

  acceptsFormat(format: string, text: string): boolean {
    return this.errorOf({ format }, text) === undefined;
  }

  /** Returns those of a node's `then`, `else` and `dependentSchemas` that apply to the value. */
  activeConditionals({ condition, dependentSchemas }: SchemaNode, value: unknown): SchemaNode[] {
    const branch = condition?.if && (this.accepts(condition.if, value) ? condition.met : condition.unmet);
    const dependents = [...(dependentSchemas ?? [])].filter(([name]) => isMembers(value) && Object.hasOwn(value, name));
    return [...(branch ? [branch] : []), ...dependents.map(([, inner]) => inner)];
  }

  /** Returns ajv's error for the first of a node's own rules that the value breaks. Members are not looked at. */
  ownError(node: SchemaNode, value: unknown): ErrorObject | undefined {
    const { required: _, dependentRequired: __, ...rules } = rulesOf(node);
    return this.errorOf(rules, value);
  }

  /** Returns ajv's error from the last call of `accepts` with this node. */
  lastError(node: SchemaNode): ErrorObject | undefined {
    return this.compiled.get(node)?.errors?.[0];
  }

  private errorOf(rules: Members, value: unknown): ErrorObject | undefined {
    const key = JSON.stringify(rules);
    let validate = this.compiled.get(key);
    if (!validate) {
      validate = this.compile(rules);
      this.compiled.set(key, validate);
    }
    return validate(value) ? undefined : validate.errors?.[0];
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
}

const APPLICATORS = [
  ...(["allOf", "anyOf", "oneOf", "not", "additionalProperties", "unevaluatedProperties", "propertyNames"] as const),
  ...(["prefixItems", "items", "unevaluatedItems", "contains"] as const),
];

/** Returns a node's keywords that hold no schema, in the form that ajv is to see. */
function rulesOf({ keywords, formatIsAdvice }: SchemaNode): Members {
  const rules: Members = {};
  for (const name of PLAIN_RULES) if (keywords[name] !== undefined) rules[name] = withoutBigInts(keywords[name]);
  const { format, multipleOf, uniqueItems } = keywords;
  if (isNumberFormat(format) || (isTextFormat(format) && !formatIsAdvice)) rules.format = format;
  if (multipleOf !== undefined) rules.decimalMultiple = Number(multipleOf);
  if (uniqueItems) rules.distinctItems = true;
  const listed = withoutBigInts(keywords.enum) as unknown[] | undefined;
  const constant = "const" in keywords ? [withoutBigInts(keywords.const)] : undefined;
  const values = listed ?? constant;
  if (listed && constant) rules.listedValues = constant.filter((value) => isListed(listed, value));
  else if (values?.length && values.every((value) => typeof value !== "object" || value === null)) rules.enum = values;
  else if (values) rules.listedValues = values;
  return rules;
}

function isListed(values: readonly unknown[], value: unknown): boolean {
  return values.map(canonicalText).includes(canonicalText(value));
}

/** Returns every member's name that a node mentions. */
function namesIn({ properties, dependentSchemas, keywords }: SchemaNode): string[] {
  const needs = Object.entries(keywords.dependentRequired ?? {}).flat(2);
  return [...(properties?.keys() ?? []), ...(dependentSchemas?.keys() ?? []), ...needs, keywords.required ?? []].flat();
}
