// Schema text to nodes: checks each keyword, follows references, and rewrites older drafts as 2020-12.
import { error, type Hint, type Report, warning } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { type Path, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import { inPlaceOf, reachable, type SchemaNode } from "../node.js";
import type { SchemaPointer } from "./document.js";
import { isSchema, KEYWORDS, TYPE_NAMES } from "./keywords.js";
import type { SchemaLibrary } from "./library.js";
import { compilePattern, PatternError } from "./patterns.js";

/** The outermost schema that offers each dynamic anchor, on the way to a node. */
type Scope = ReadonlyMap<string, SchemaPointer>;

const SINGLE_SCHEMAS = [
  "not",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "unevaluatedItems",
  "contains",
] as const;

export class Resolver {
  private readonly nodes = new Map<string, SchemaNode>();
  private readonly unfilled: (() => void)[] = [];
  private readonly faulty = new Set<SchemaNode>();
  private readonly acyclic = new Set<SchemaNode>();

  constructor(
    private readonly library: SchemaLibrary,
    private readonly report: Report,
  ) {}

  /** Undefined if the schema, or one that it refers to, has an error. */
  resolve(position: SchemaPointer): SchemaNode | undefined {
    const root = this.nodeAt(position, new Map());
    // A queue, since a long chain of references would overflow the stack.
    for (const fill of this.unfilled) fill();
    this.unfilled.length = 0;
    const nodes = reachable([root]);
    for (const node of nodes) this.refuseCycle(node, new Set());
    return nodes.some((node) => this.faulty.has(node)) ? undefined : root;
  }

  private nodeAt(position: SchemaPointer, outer: Scope): SchemaNode {
    const { document, path } = position;
    const { dynamicAnchors } = document.resourceAt(path);
    const scope = dynamicAnchors.size === 0 ? outer : new Map([...dynamicAnchors, ...outer]);
    const key = [position, ...scope.values()].map(addressOf).join(" ");
    const known = this.nodes.get(key);
    if (known) return known;
    const rangeOf = (...steps: Path) => document.rangeOf([...path, ...steps]);
    const node: SchemaNode = {
      id: this.nodes.size,
      file: document.file,
      rangeOf: rangeOf,
      name: nameOf(position),
      keywords: {},
      allOf: [],
    };
    this.nodes.set(key, node);
    this.unfilled.push(() => this.fill(node, position, scope));
    return node;
  }

  private fill(node: SchemaNode, position: SchemaPointer, scope: Scope): void {
    const { document, path } = position;
    const written = valueAt(document.root, path);
    if (!isMembers(written)) {
      if (written === false) node.never = true;
      if (!isSchema(written)) this.refuse(node, [], `a schema is an object, true or false, and not ${quote(written)}`);
      return;
    }
    const schema = this.soundKeywords(node, written, position);
    for (const [name, value] of Object.entries(schema)) {
      if (!name.startsWith("$") && name !== "__proto__" && !KEYWORDS.get(name)?.holds) node.keywords[name] = value;
    }
    node.formatIsAdvice = document.namesDraft && document.draft >= 2019;
    normaliseLimits(node.keywords);
    for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
      const reference = schema[keyword];
      if (typeof reference === "string") this.addReference(node, keyword, reference, position, scope);
    }
    addSubschemas(node, schema, (...steps) => this.nodeAt({ document, path: [...path, ...steps] }, scope));
  }

  /** The keywords that count. Those that hold the wrong thing are reported. */
  private soundKeywords(node: SchemaNode, written: Members, { document, path }: SchemaPointer): Members {
    const refHidesRules = document.draft <= 7 && typeof written.$ref === "string";
    const sound = Object.entries(written).filter(([name, value]) => {
      const keyword = KEYWORDS.get(name);
      if (!keyword) {
        const [nearest] = name.length > 3 ? nearestNames(name, KEYWORDS.keys(), 1, name.length > 8 ? 2 : 1) : [];
        if (nearest) {
          const message = `${quote(name)} is no keyword, so it does nothing`;
          this.report(
            warning("unknown-keyword", document.rangeOf([...path, name], "name"), message, didYouMean(name, nearest)),
          );
        }
        return true;
      }
      if (refHidesRules && name !== "$ref" && !keyword.isAnnotation) return false;
      if (name === "items" && Array.isArray(value) && document.draft === 2020) {
        return this.refuse(node, [name], '"items" takes one schema in 2020-12', 'a tuple is written "prefixItems"');
      }
      if (name === "pattern" && typeof value === "string")
        return this.checkPattern(node, value, () => node.rangeOf(name));
      if (name === "patternProperties" && isMembers(value)) {
        const isSound = (pattern: string) =>
          this.checkPattern(node, pattern, () => document.rangeOf([...path, name, pattern], "name"));
        return Object.keys(value).map(isSound).every(Boolean);
      }
      if (keyword.accepts(value)) return true;
      const [nearest] = name === "type" ? nearestNames(String(value), TYPE_NAMES, 1, 4) : [];
      return this.refuse(node, [name], `${quote(name)} must be ${keyword.wants}`, didYouMean(String(value), nearest));
    });
    return Object.fromEntries(sound);
  }

  private checkPattern(node: SchemaNode, pattern: string, range: () => SourceRange): boolean {
    try {
      compilePattern(pattern);
      return true;
    } catch (cause) {
      if (!(cause instanceof PatternError)) throw cause;
      this.faulty.add(node);
      const message = `this cannot be used as a regular expression: ${cause.message}`;
      this.report(error("bad-schema", range(), message, cause.hint));
      return false;
    }
  }

  private addReference(node: SchemaNode, keyword: string, reference: string, from: SchemaPointer, scope: Scope): void {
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
    inner.isTarget = true;
    node.allOf.push(inner);
  }

  private refuseCycle(node: SchemaNode, above: Set<SchemaNode>): void {
    if (this.acyclic.has(node)) return;
    if (above.has(node)) {
      this.refuse(node, [], "this schema is defined as itself", "a schema may hold itself only in a field or an item");
      return;
    }
    above.add(node);
    for (const inner of inPlaceOf(node)) this.refuseCycle(inner, above);
    above.delete(node);
    this.acyclic.add(node);
  }

  private refuse(node: SchemaNode, steps: Path, message: string, hint?: Hint): false {
    this.faulty.add(node);
    this.report(error("bad-schema", node.rangeOf(...steps), message, hint));
    return false;
  }
}

function addSubschemas(node: SchemaNode, schema: Members, at: (...steps: Path) => SchemaNode): void {
  const one = (keyword: string) => (schema[keyword] === undefined ? undefined : at(keyword));
  const list = (keyword: string) => (schema[keyword] as unknown[] | undefined)?.map((_, i) => at(keyword, i));
  const entries = (keyword: string) =>
    Object.entries(schema[keyword] ?? {})
      .filter(([, value]) => keyword !== "dependencies" || !Array.isArray(value))
      .map(([name]) => [name, at(keyword, name)] as const);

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

  const dependents = [...entries("dependencies"), ...entries("dependentSchemas")];
  if (dependents.length > 0) node.dependentSchemas = new Map(dependents);
  const needs = Object.entries(schema.dependencies ?? {}).filter(([, value]) => Array.isArray(value));
  if (needs.length > 0) {
    node.keywords.dependentRequired = { ...Object.fromEntries(needs), ...(schema.dependentRequired as object) };
  }
}

/** Draft 4 says `"exclusiveMinimum": true` beside the limit. */
function normaliseLimits(keywords: Members): void {
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const flag = keywords[exclusive];
    if (typeof flag !== "boolean") continue;
    delete keywords[exclusive];
    if (!flag || keywords[inclusive] === undefined) continue;
    keywords[exclusive] = keywords[inclusive];
    delete keywords[inclusive];
  }
}

function addressOf({ document, path }: SchemaPointer): string {
  return `${document.uri}#${toPointer(path)}`;
}

function nameOf({ document, path }: SchemaPointer): string | undefined {
  if (path.length === 0) return /([^/]*?)([._-]schema)?(\.\w+)?$/.exec(document.uri)?.[1];
  return path.at(-2) === "$defs" || path.at(-2) === "definitions" ? String(path.at(-1)) : undefined;
}
