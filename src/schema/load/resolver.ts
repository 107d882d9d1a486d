// Turns the JSON of schemas into `SchemaNode`s. It follows references, and rewrites older drafts as 2020-12.
import { error, type Hint, isError, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { inPlaceSubschemasOf, reachable, type SchemaNode } from "../node.js";
import { validKeywordsOf } from "./check-keywords.js";
import type { SchemaPointer } from "./document.js";
import { isSchema, KEYWORDS } from "./keywords.js";
import type { SchemaLibrary } from "./library.js";
import { compilePattern } from "./patterns.js";

/** For each dynamic anchor, the outermost schema that declares it on the way to a node. `$dynamicRef` goes there. */
type DynamicScope = ReadonlyMap<string, SchemaPointer>;

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];

const SINGLE_SCHEMAS = [
  "not",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "unevaluatedItems",
  "contains",
] as const;

export class SchemaResolver {
  private readonly nodes = new Map<string, SchemaNode>();
  private readonly unfilled: (() => void)[] = [];
  /** The nodes that have an error. A schema that reaches one cannot be used. */
  private readonly faulty = new Set<SchemaNode>();
  private readonly acyclic = new Set<SchemaNode>();

  constructor(
    private readonly library: SchemaLibrary,
    private readonly report: Report,
  ) {}

  /** Returns a schema's node, or undefined if the schema or one that it refers to has an error. */
  resolve(pointer: SchemaPointer): SchemaNode | undefined {
    const root = this.nodeAt(pointer, new Map());
    // Nodes are filled from a queue, since recursion along a long chain of references would overflow the stack.
    for (const fill of this.unfilled) fill();
    this.unfilled.length = 0;
    const nodes = reachable([root]);
    const above = new Set<SchemaNode>();
    for (const node of nodes) if (inPlaceSubschemasOf(node).length > 0) this.refuseCycle(node, above);
    return nodes.some((node) => this.faulty.has(node)) ? undefined : root;
  }

  /** Returns the node for a schema, which is empty until the queue fills it. One schema gets a node for each scope. */
  private nodeAt(pointer: SchemaPointer, outer: DynamicScope, address = addressOf(pointer)): SchemaNode {
    const { document, path } = pointer;
    const { dynamicAnchors } = document.resourceAt(path);
    const scope = dynamicAnchors.size === 0 ? outer : new Map([...dynamicAnchors, ...outer]);
    const key = scope.size === 0 ? address : [address, ...Array.from(scope.values(), addressOf)].join(" ");
    const known = this.nodes.get(key);
    if (known) return known;
    const rangeOf = (...steps: Path) => document.rangeOf([...path, ...steps]);
    const node: SchemaNode = {
      id: this.nodes.size,
      file: document.file,
      rangeOf,
      name: nameOf(pointer),
      keywords: {},
      allOf: [],
      // Every node gets every member, in one order, so that V8 gives them all one layout and reads them quickly.
      never: undefined,
      isRefTarget: undefined,
      formatIsAdvice: undefined,
      anyOf: undefined,
      oneOf: undefined,
      not: undefined,
      condition: undefined,
      dependentSchemas: undefined,
      properties: undefined,
      patternProperties: undefined,
      additionalProperties: undefined,
      unevaluatedProperties: undefined,
      propertyNames: undefined,
      prefixItems: undefined,
      items: undefined,
      unevaluatedItems: undefined,
      contains: undefined,
      subschemas: undefined,
      strict: undefined,
    };
    this.nodes.set(key, node);
    this.unfilled.push(() => this.fill(node, pointer, scope, address));
    return node;
  }

  private fill(node: SchemaNode, pointer: SchemaPointer, scope: DynamicScope, address: string): void {
    const { document, path } = pointer;
    const written = valueAt(document.root, path);
    if (!isMembers(written)) {
      if (written === false) node.never = true;
      if (!isSchema(written)) this.refuse(node, `a schema is an object, true or false, and not ${quote(written)}`);
      return;
    }
    const schema = validKeywordsOf(written, pointer, (diagnostic) => {
      if (isError(diagnostic)) this.faulty.add(node);
      this.report(diagnostic);
    });
    let hasSubschemas = false;
    for (const name in schema) {
      if (KEYWORDS.get(name)?.holds) hasSubschemas = true;
      else if (name[0] !== "$" && name !== "__proto__") node.keywords[name] = schema[name];
    }
    node.formatIsAdvice = document.namesDraft && document.draft >= 2019;
    normaliseLimit(node.keywords, "exclusiveMinimum", "minimum");
    normaliseLimit(node.keywords, "exclusiveMaximum", "maximum");
    for (const keyword of REFERENCES) {
      const reference = schema[keyword];
      if (typeof reference === "string") this.addReference(node, keyword, reference, pointer, scope);
    }
    if (!hasSubschemas) return;
    addSubschemas(node, schema, (...steps) =>
      this.nodeAt({ document, path: path.concat(steps) }, scope, address + addressSteps(steps)),
    );
  }

  private addReference(
    node: SchemaNode,
    keyword: string,
    reference: string,
    from: SchemaPointer,
    scope: DynamicScope,
  ): void {
    let target = this.library.follow(reference, from.document.resourceAt(from.path), () => node.rangeOf(keyword));
    if (!target) {
      this.faulty.add(node);
      return;
    }
    const anchor = reference.slice(reference.indexOf("#") + 1);
    if (keyword !== "$ref" && target.document.resourceAt(target.path).dynamicAnchors.has(anchor)) {
      target = scope.get(anchor) ?? target;
    }
    const inner = this.nodeAt(target, scope);
    inner.isRefTarget = true;
    node.allOf.push(inner);
  }

  /** Reports a schema that includes itself for the same value, on which validation would never end. */
  private refuseCycle(node: SchemaNode, above: Set<SchemaNode>): void {
    if (this.acyclic.has(node)) return;
    if (above.has(node)) {
      this.refuse(node, "this schema is defined as itself", "a schema may hold itself only in a field or an item");
      return;
    }
    above.add(node);
    for (const inner of inPlaceSubschemasOf(node)) this.refuseCycle(inner, above);
    above.delete(node);
    this.acyclic.add(node);
  }

  private refuse(node: SchemaNode, message: string, hint?: Hint): void {
    this.faulty.add(node);
    this.report(error("bad-schema", node.rangeOf(), message, hint));
  }
}

function addSubschemas(node: SchemaNode, schema: Members, at: (...steps: Path) => SchemaNode): void {
  const one = (keyword: string) => (schema[keyword] === undefined ? undefined : at(keyword));
  const list = (keyword: string) => (schema[keyword] as unknown[] | undefined)?.map((_, i) => at(keyword, i));
  const entries = (keyword: string) =>
    Object.keys(schema[keyword] ?? {})
      .filter((name) => keyword !== "dependencies" || !Array.isArray((schema.dependencies as Members)[name]))
      .map((name) => [name, at(keyword, name)] as const);

  node.allOf.push(...(list("allOf") ?? []));
  node.anyOf = list("anyOf");
  node.oneOf = list("oneOf");
  for (const keyword of SINGLE_SCHEMAS) node[keyword] = one(keyword);
  if (schema.if !== undefined) node.condition = { if: one("if"), met: one("then"), unmet: one("else") };
  if (schema.properties) node.properties = new Map(entries("properties"));
  if (schema.patternProperties) {
    node.patternProperties = entries("patternProperties").map(([pattern, inner]) => {
      return { pattern, regExp: compilePattern(pattern), node: inner };
    });
  }
  const isTuple = Array.isArray(schema.items);
  node.prefixItems = list(isTuple ? "items" : "prefixItems");
  node.items = one(isTuple ? "additionalItems" : "items");

  if (!schema.dependencies && !schema.dependentSchemas) return;
  const dependents = [...entries("dependencies"), ...entries("dependentSchemas")];
  if (dependents.length > 0) node.dependentSchemas = new Map(dependents);
  const needs = Object.entries(schema.dependencies ?? {}).filter(([, value]) => Array.isArray(value));
  if (needs.length > 0) {
    node.keywords.dependentRequired = { ...Object.fromEntries(needs), ...(schema.dependentRequired as object) };
  }
}

/** Rewrites draft 4's `"minimum": 1, "exclusiveMinimum": true` as `"exclusiveMinimum": 1`, and the maximum alike. */
function normaliseLimit(keywords: Members, exclusive: string, inclusive: string): void {
  const flag = keywords[exclusive];
  if (typeof flag !== "boolean") return;
  delete keywords[exclusive];
  if (!flag || keywords[inclusive] === undefined) return;
  keywords[exclusive] = keywords[inclusive];
  delete keywords[inclusive];
}

/** Returns a text that only this schema has. A subschema's address is its parent's, followed by the steps to it. */
function addressOf({ document, path }: SchemaPointer): string {
  return document.uri + addressSteps(path);
}

/** Each step has its length before it, so that no name needs escaping. */
function addressSteps(steps: Path): string {
  return steps.reduce<string>((text, step) => `${text} ${String(step).length}:${step}`, "");
}

function nameOf({ document, path }: SchemaPointer): string | undefined {
  if (path.length === 0) return /([^/]*?)([._-]schema)?(\.\w+)?$/.exec(document.uri)?.[1];
  return path.at(-2) === "$defs" || path.at(-2) === "definitions" ? String(path.at(-1)) : undefined;
}
