// Copies a schema without the rules that a type's `severity` relaxes. Validation, defaults, layout and generated code
// all read the copy, so they agree on what a value may be. The original stays as it is, since a strict type may share
// it. `if`, `not` and `contains` go on using the original too, since they ask a question and demand nothing.
import type { DiagnosticCode } from "../../diagnostics/codes.js";
import type { Members } from "../../runtime/format/data/members.js";
import { flatten, memberSchemas, nodesLeadingTo, reachable, type SchemaNode } from "../node.js";
import type { Shapes } from "../shape/shape.js";
import { isTextFormat } from "./rules.js";
import { isRelaxed, type Severity } from "./severity.js";

/** The keywords that each code's relaxation always drops. `relaxedParts` has those that depend on the node. */
const DROPPED_KEYWORDS: Readonly<Partial<Record<DiagnosticCode, readonly string[]>>> = {
  "missing-field": ["required", "dependentRequired"],
  "out-of-range": ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
  constraint: [
    ...["minLength", "maxLength", "pattern", "multipleOf"],
    ...["minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"],
  ],
  "not-allowed": [],
  "unknown-field": [],
  "unknown-reference": [],
};

export class Relaxer {
  /** The copies by relaxed codes, so that types which relax the same codes go on sharing their definitions. */
  private readonly copiesByCodes = new Map<string, Map<SchemaNode, SchemaNode>>();
  private readonly nodes: readonly SchemaNode[];
  private nextId: number;
  /** The tags that each node requires. A union's member is stored by its tag, so the tag stays required. */
  private readonly requiredTags = new Map<SchemaNode, Set<string>>();
  /** The nodes that list the values of a tag. */
  private readonly tagNodes = new Set<SchemaNode>();
  /** The nodes that describe only the keys of a map, which are stored as text even if the node lists them. */
  private readonly keyNodes: ReadonlySet<SchemaNode>;
  private readonly tracksItems: boolean;

  constructor(
    private readonly roots: readonly SchemaNode[],
    shapes: Shapes,
  ) {
    this.nodes = reachable(roots);
    this.nextId = this.nodes.reduce((highest, { id }) => Math.max(highest, id), 0) + 1;
    this.keyNodes = new Set(this.nodes.flatMap((node) => node.propertyNames ?? []).filter((node) => !node.isRefTarget));
    this.tracksItems = this.nodes.some((node) => node.unevaluatedItems);
    for (const node of this.nodes)
      if (flatten([node]).some(({ anyOf, oneOf }) => anyOf || oneOf)) this.noteTag(node, shapes);
  }

  /** Returns the relaxed copy of one of the roots. Parts that have no relaxed rule are shared with the original. */
  relax(root: SchemaNode, severity: Severity): SchemaNode {
    const codes = (Object.keys(DROPPED_KEYWORDS) as DiagnosticCode[]).filter((code) => isRelaxed(severity, code));
    const copies = this.copiesByCodes.get(String(codes)) ?? this.copyAll(codes);
    this.copiesByCodes.set(String(codes), copies);
    return copies.get(root) ?? root;
  }

  private noteTag(choice: SchemaNode, shapes: Shapes): void {
    const shape = shapes.of([[choice]]);
    const { tag, required } = shape.taggedUnion ?? {};
    if (tag === undefined) return;
    for (const { nodes } of shape.only("object").alternatives) {
      for (const node of reachable(memberSchemas(nodes, tag))) this.tagNodes.add(node);
      for (const node of required ? nodes : [])
        this.requiredTags.set(node, (this.requiredTags.get(node) ?? new Set<string>()).add(tag));
    }
  }

  private copyAll(codes: readonly DiagnosticCode[]): Map<SchemaNode, SchemaNode> {
    const changes = new Map(this.nodes.map((node) => [node, this.relaxedParts(node, codes)]));
    const copies = new Map<SchemaNode, SchemaNode>();
    for (const node of nodesLeadingTo(this.roots, (each) => !!changes.get(each)))
      copies.set(node, {
        ...node,
        keywords: { ...node.keywords },
        ...changes.get(node),
        id: this.nextId++,
        strict: node,
      });
    for (const copy of copies.values())
      Object.assign(
        copy,
        withSubschemas(copy, (node) => copies.get(node) ?? node),
      );
    return copies;
  }

  /** Returns the members in which a node's copy differs from it, or undefined if the node needs no copy of its own. */
  private relaxedParts(node: SchemaNode, codes: readonly DiagnosticCode[]): Partial<SchemaNode> | undefined {
    const written = node.keywords;
    const dropped = codes.flatMap((code) => DROPPED_KEYWORDS[code] ?? []);
    const added: Members = {};
    const parts: Partial<SchemaNode> = {};
    if (codes.includes("missing-field")) {
      const tags = (written.required as string[] | undefined)?.filter((name) => this.requiredTags.get(node)?.has(name));
      if (tags?.length) added.required = tags;
    }
    if (codes.includes("constraint")) {
      if (isTextFormat(written.format) && !node.formatIsAdvice) dropped.push("format");
      // `unevaluatedItems` would refuse the items that only `contains` describes.
      if (node.contains && !this.tracksItems) parts.contains = undefined;
    }
    if (codes.includes("not-allowed") && Array.isArray(written.enum) && !this.tagNodes.has(node)) {
      const areNumbers = written.enum.length > 0 && written.enum.every((value) => typeof value === "number");
      if (areNumbers || this.keyNodes.has(node)) dropped.push("enum");
      if (areNumbers) added.type = written.type ?? (written.enum.every(Number.isSafeInteger) ? "integer" : "number");
    }
    if (codes.includes("unknown-field")) {
      if (node.additionalProperties?.never) parts.additionalProperties = undefined;
      if (node.unevaluatedProperties?.never) parts.unevaluatedProperties = undefined;
    }
    const kept = Object.entries(written).filter(([keyword]) => !dropped.includes(keyword));
    // A reference loses no rule here, but is copied so that it can be marked as one that may dangle.
    const mayDangle = codes.includes("unknown-reference") && written["x-ref"] !== undefined;
    if (!mayDangle && kept.length === Object.keys(written).length && Object.keys(parts).length === 0) return undefined;
    return { ...parts, keywords: { ...Object.fromEntries(kept), ...added } };
  }
}

/** Returns the members of a node that hold the subschemas which a value must meet, with each subschema replaced. */
function withSubschemas(node: SchemaNode, replace: (inner: SchemaNode) => SchemaNode): Partial<SchemaNode> {
  const one = (inner: SchemaNode | undefined) => inner && replace(inner);
  const named = (map: Map<string, SchemaNode> | undefined) =>
    map && new Map(Array.from(map, ([name, inner]) => [name, replace(inner)]));
  const { condition } = node;
  return {
    subschemas: undefined,
    allOf: node.allOf.map(replace),
    anyOf: node.anyOf?.map(replace),
    oneOf: node.oneOf?.map(replace),
    condition: condition && { if: condition.if, met: one(condition.met), unmet: one(condition.unmet) },
    dependentSchemas: named(node.dependentSchemas),
    properties: named(node.properties),
    patternProperties: node.patternProperties?.map((entry) => ({ ...entry, node: replace(entry.node) })),
    additionalProperties: one(node.additionalProperties),
    unevaluatedProperties: one(node.unevaluatedProperties),
    propertyNames: one(node.propertyNames),
    prefixItems: node.prefixItems?.map(replace),
    items: one(node.items),
    unevaluatedItems: one(node.unevaluatedItems),
  };
}
