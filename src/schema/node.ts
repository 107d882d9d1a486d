// A schema with its references followed, in one form whatever its draft. Nodes make a graph, which may have cycles.
import type { SourceRange } from "../diagnostics/source-text.js";
import type { Members } from "../runtime/format/data/members.js";

export interface SchemaNode {
  readonly id: number;
  /** Relative to bake.json. */
  readonly file: string;
  /** Where the schema, or one of its keywords, is written. */
  readonly rangeOf: (...keyword: (string | number)[]) => SourceRange;
  /** The name that it has in `$defs`, or its file's. */
  readonly name: string | undefined;
  /** Every keyword that holds no schema. */
  readonly keywords: Members;
  /** The schema `false`. */
  never?: boolean;
  /** Some `$ref` leads here. */
  isTarget?: boolean;
  /** From 2019-09 on, a string's `format` is a remark rather than a rule. */
  formatIsAdvice?: boolean;
  /** What `$ref` names comes first. */
  readonly allOf: SchemaNode[];
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
  not?: SchemaNode;
  condition?: { if?: SchemaNode; met?: SchemaNode; unmet?: SchemaNode };
  dependentSchemas?: Map<string, SchemaNode>;
  properties?: Map<string, SchemaNode>;
  patternProperties?: { readonly pattern: string; readonly regExp: RegExp; readonly node: SchemaNode }[];
  additionalProperties?: SchemaNode;
  unevaluatedProperties?: SchemaNode;
  propertyNames?: SchemaNode;
  prefixItems?: SchemaNode[];
  items?: SchemaNode;
  unevaluatedItems?: SchemaNode;
  contains?: SchemaNode;
}

/** The subschemas that apply to the value only if it is a certain way. */
export function conditionalsOf({ condition, dependentSchemas }: SchemaNode): SchemaNode[] {
  return [condition?.met, condition?.unmet, ...(dependentSchemas?.values() ?? [])].filter((node) => !!node);
}

/** The subschemas that apply to the value itself. */
export function inPlaceOf(node: SchemaNode): SchemaNode[] {
  const { allOf, anyOf = [], oneOf = [], not, condition } = node;
  return [...allOf, ...anyOf, ...oneOf, not, condition?.if, ...conditionalsOf(node)].filter((inner) => !!inner);
}

export function subschemasOf(node: SchemaNode): SchemaNode[] {
  return [
    ...inPlaceOf(node),
    ...(node.properties?.values() ?? []),
    ...(node.patternProperties?.map((entry) => entry.node) ?? []),
    ...(node.prefixItems ?? []),
    node.additionalProperties,
    node.unevaluatedProperties,
    node.propertyNames,
    node.items,
    node.unevaluatedItems,
    node.contains,
  ].filter((inner) => !!inner);
}

/** The nodes, and all that `next` leads to from them, nearest first. */
export function reachable(nodes: Iterable<SchemaNode>, next = subschemasOf): SchemaNode[] {
  const found = new Set(nodes);
  for (const node of found) for (const inner of next(node)) found.add(inner);
  return [...found];
}

/** The nodes with all that they include through `allOf` and `$ref`, outermost first. */
export function flatten(nodes: Iterable<SchemaNode>): SchemaNode[] {
  return reachable(nodes, (node) => node.allOf);
}

export function keyOfNodes(nodes: readonly SchemaNode[]): string {
  return nodes.map((node) => node.id).join();
}

/** The schemas that a member must meet, under one node. */
export function schemasOfMember(node: SchemaNode, name: string): SchemaNode[] {
  const declared = node.properties?.get(name);
  const found = declared ? [declared] : [];
  for (const entry of node.patternProperties ?? []) if (entry.regExp.test(name)) found.push(entry.node);
  return found.length === 0 && node.additionalProperties ? [node.additionalProperties] : found;
}

/** The same under flattened nodes, where `unevaluatedProperties` takes what no other keyword could. */
export function memberSchemas(nodes: readonly SchemaNode[], name: string): SchemaNode[] {
  const found = nodes.flatMap((node) => schemasOfMember(node, name));
  if (found.length > 0) return found;
  const closing = nodes.filter((node) => node.unevaluatedProperties && !mayEvaluate(node, name));
  return closing.map((node) => node.unevaluatedProperties as SchemaNode);
}

/** Whether some branch of `node` has a schema for the member. */
export function mayEvaluate(node: SchemaNode, name: string): boolean {
  return reachable([node], inPlaceOf).some(
    (inner) => schemasOfMember(inner, name).length > 0 || (inner !== node && inner.unevaluatedProperties),
  );
}

/** The schemas that an item must meet, under flattened nodes. */
export function itemSchemas(nodes: readonly SchemaNode[], index: number): SchemaNode[] {
  return nodes.flatMap((node) => node.prefixItems?.[index] ?? node.items ?? []);
}

/** The names in `properties`, with those of included schemas before those of the schema that includes them. */
export function declaredNames(nodes: readonly SchemaNode[]): string[] {
  const names = new Set<string>();
  const seen = new Set<SchemaNode>();
  const add = (node: SchemaNode) => {
    if (seen.has(node)) return;
    seen.add(node);
    node.allOf.forEach(add);
    for (const name of node.properties?.keys() ?? []) names.add(name);
  };
  nodes.forEach(add);
  return [...names];
}

/** The first of the nodes' values for a keyword. */
export function keywordOf(nodes: readonly SchemaNode[], keyword: string): unknown {
  return nodes.find((node) => node.keywords[keyword] !== undefined)?.keywords[keyword];
}

/** Whether one of the nodes lists the field in `required`. */
export function requires(nodes: readonly SchemaNode[], name: string): boolean {
  return nodes.some((node) => (node.keywords.required as string[] | undefined)?.includes(name));
}

/** Returns the asset types that `x-ref` names. */
export function referencedTypesOf(nodes: readonly SchemaNode[]): string[] {
  return [keywordOf(nodes, "x-ref") ?? []].flat() as string[];
}

/** Each field that some branch declares, with its name in sources. */
export function fieldsInSources(nodes: readonly SchemaNode[]): Map<string, string> {
  const fields = reachable(nodes, inPlaceOf).flatMap((node) => [...(node.properties ?? [])]);
  return new Map(fields.map(([name, inner]) => [name, String(keywordOf(flatten([inner]), "x-name") ?? name)]));
}
