// A `SchemaNode` is a JSON Schema with its references followed, in one form whatever its draft. Nodes make a graph,
// which may have cycles. The functions here walk that graph.

import type { SourceRange } from "../diagnostics/source-text.js";
import type { Members } from "../runtime/format/data/members.js";
import { oncePer } from "../runtime/format/data/once-per.js";

export interface SchemaNode {
  readonly id: number;
  /** The schema's file, relative to bake.json. */
  readonly file: string;
  /** Returns the range of the schema in its file, or that of the value which the steps lead to. */
  readonly rangeOf: (...keyword: (string | number)[]) => SourceRange;
  /** The schema's name in `$defs` or `definitions`, or the file's name if it is the root of a file. */
  readonly name: string | undefined;
  /** The keywords whose values hold no schema, except those that start with `$`. */
  readonly keywords: Members;
  /** Whether this is the schema `false`, which accepts no value. */
  never?: boolean;
  /** Whether some `$ref` leads to this node. */
  isRefTarget?: boolean;
  /** Whether a string that breaks its `format` gets only a warning, as in a file that names draft 2019-09 or later. */
  formatIsAdvice?: boolean;
  /** The schemas that must also hold. The target of a `$ref` is put first among them. */
  readonly allOf: SchemaNode[];
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
  not?: SchemaNode;
  /** The keywords `if`, `then` and `else`. A member called `then` would make the object look like a promise. */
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
  /** What `subschemasOf` has returned. A copy with other subschemas must clear it. */
  subschemas?: readonly SchemaNode[];
  /** The node as it is written, if this is a copy without the rules that a type's `severity` relaxes. */
  readonly strict?: SchemaNode;
}

export function strictOf(node: SchemaNode): SchemaNode {
  return node.strict ?? node;
}

/** Returns a node's `then`, `else` and `dependentSchemas`, which apply to some values and not to others. */
export function conditionalsOf({ condition, dependentSchemas }: SchemaNode): SchemaNode[] {
  return [condition?.met, condition?.unmet, ...(dependentSchemas?.values() ?? [])].filter((node) => !!node);
}

/** Returns the subschemas that apply to the value itself, rather than to its members or items. */
export function inPlaceSubschemasOf(node: SchemaNode): readonly SchemaNode[] {
  if (!node.anyOf && !node.oneOf && !node.not && !node.condition && !node.dependentSchemas) return node.allOf;
  const { allOf, anyOf = [], oneOf = [], not, condition } = node;
  return [...allOf, ...anyOf, ...oneOf, not, condition?.if, ...conditionalsOf(node)].filter((inner) => !!inner);
}

/** Returns all of a node's subschemas. The list is kept, since setting up a project walks its graph many times. */
export function subschemasOf(node: SchemaNode): readonly SchemaNode[] {
  if (node.subschemas) return node.subschemas;
  const found = inPlaceSubschemasOf(node).slice();
  if (node.properties) for (const inner of node.properties.values()) found.push(inner);
  if (node.patternProperties) for (const entry of node.patternProperties) found.push(entry.node);
  if (node.prefixItems) for (const inner of node.prefixItems) found.push(inner);
  if (node.additionalProperties) found.push(node.additionalProperties);
  if (node.unevaluatedProperties) found.push(node.unevaluatedProperties);
  if (node.propertyNames) found.push(node.propertyNames);
  if (node.items) found.push(node.items);
  if (node.unevaluatedItems) found.push(node.unevaluatedItems);
  if (node.contains) found.push(node.contains);
  node.subschemas = found;
  return found;
}

/** Returns the nodes and all that `next` leads to from them, nearest first. */
export function reachable(nodes: Iterable<SchemaNode>, next = subschemasOf): SchemaNode[] {
  const found = new Set(nodes);
  // `forEach` also visits what is added on the way, and costs less than `for...of` in code that is not yet optimised.
  found.forEach((node) => {
    const inner = next(node);
    for (let at = 0; at < inner.length; at += 1) found.add(inner[at] as SchemaNode);
  });
  return [...found];
}

/** Returns those of the nodes under `roots` that pass the test, or have a subschema at any depth that does. */
export function nodesLeadingTo(roots: readonly SchemaNode[], test: (node: SchemaNode) => boolean): Set<SchemaNode> {
  const nodes = reachable(roots);
  const passing = nodes.filter(test);
  if (passing.length === 0) return new Set();
  const outer = new Map(nodes.map((node) => [node, [] as SchemaNode[]]));
  for (const node of nodes) for (const inner of subschemasOf(node)) outer.get(inner)?.push(node);
  return new Set(reachable(passing, (node) => outer.get(node) ?? []));
}

/** Returns the nodes with all that they include through `allOf` and `$ref`, outermost first. */
export function flatten(nodes: readonly SchemaNode[]): SchemaNode[] {
  if (nodes.length === 1 && nodes[0]?.allOf.length === 0) return nodes.slice();
  return reachable(nodes, (node) => node.allOf);
}

/** Returns a key by which to cache what was worked out for a list of nodes. */
export function keyOfNodes(nodes: readonly SchemaNode[]): string {
  let key = "";
  for (let at = 0; at < nodes.length; at += 1) key += `${nodes[at]?.id},`;
  return key;
}

/** Returns the schemas that one node's own keywords give a member, without those of the nodes that it includes. */
export function ownMemberSchemas(node: SchemaNode, name: string): SchemaNode[] {
  return addMemberSchemas([], node, name);
}

function addMemberSchemas(found: SchemaNode[], node: SchemaNode, name: string): SchemaNode[] {
  const before = found.length;
  const declared = node.properties?.get(name);
  if (declared) found.push(declared);
  if (node.patternProperties)
    for (const entry of node.patternProperties) if (entry.regExp.test(name)) found.push(entry.node);
  if (found.length === before && node.additionalProperties) found.push(node.additionalProperties);
  return found;
}

/**
 * Returns the schemas that a member must meet under flattened nodes. `unevaluatedProperties` applies only if no other
 * keyword could take the member.
 */
export function memberSchemas(nodes: readonly SchemaNode[], name: string): SchemaNode[] {
  const found: SchemaNode[] = [];
  for (let at = 0; at < nodes.length; at += 1) addMemberSchemas(found, nodes[at] as SchemaNode, name);
  if (found.length > 0) return found;
  const closing = nodes.filter((node) => node.unevaluatedProperties && !mayEvaluate(node, name));
  return closing.map((node) => node.unevaluatedProperties as SchemaNode);
}

/** Whether the node must know which members or items its branches have evaluated. */
export function needsEvaluated(node: SchemaNode): boolean {
  return !!(node.unevaluatedProperties || node.unevaluatedItems);
}

/** Whether some branch of `node` has a schema for the member. */
function mayEvaluate(node: SchemaNode, name: string): boolean {
  const { names, open } = evaluatorsOf(node);
  return (
    names.has(name) ||
    open.some((inner) => ownMemberSchemas(inner, name).length > 0 || (inner !== node && inner.unevaluatedProperties))
  );
}

/** The names that a node's branches declare, and those of its branches that may take other names too. */
const evaluatorsOf = oncePer((node: SchemaNode) => {
  const branches = reachable([node], inPlaceSubschemasOf);
  return {
    names: new Set(branches.flatMap((inner) => [...(inner.properties?.keys() ?? [])])),
    open: branches.filter(
      (inner) => inner.patternProperties || inner.additionalProperties || inner.unevaluatedProperties,
    ),
  };
});

/** Returns the schemas that an item must meet under flattened nodes. */
export function itemSchemas(nodes: readonly SchemaNode[], index: number): SchemaNode[] {
  return nodes.flatMap((node) => node.prefixItems?.[index] ?? node.items ?? []);
}

/** Returns the names in `properties`. An included schema's come before those of the schema that includes it. */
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

/** Returns a keyword's value in the first of the nodes that has it. */
export function keywordOf(nodes: readonly SchemaNode[], keyword: string): unknown {
  for (let at = 0; at < nodes.length; at += 1) {
    const value = nodes[at]?.keywords[keyword];
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Whether one of the nodes lists the field in `required`. */
export function requires(nodes: readonly SchemaNode[], name: string): boolean {
  return nodes.some((node) => node.keywords.required !== undefined && requiredNamesOf(node).has(name));
}

const requiredNamesOf = oncePer(({ keywords }: SchemaNode) => new Set(keywords.required as string[] | undefined));

/** Returns the asset types that `x-ref` names. */
export function referencedTypesOf(nodes: readonly SchemaNode[]): string[] {
  return [keywordOf(nodes, "x-ref") ?? []].flat() as string[];
}

/** Returns the texts that `x-ref-prefix` allows before a key. */
export function referencePrefixesOf(nodes: readonly SchemaNode[]): string[] {
  return ([keywordOf(nodes, "x-ref-prefix") ?? []].flat() as string[]).map((prefix) => prefix.normalize("NFC"));
}

export interface SourceNames {
  /** Each field's name in sources, which `x-name` may change. */
  readonly byField: ReadonlyMap<string, string>;
  readonly all: readonly string[];
}

/** The results of `sourceNamesOf`, by the first node and then by the key of all the nodes. */
const knownSourceNames = oncePer((_: SchemaNode) => new Map<string, SourceNames>());

/** Returns the names in sources of the fields that some branch declares. There must be at least one node. */
export function sourceNamesOf(nodes: readonly SchemaNode[]): SourceNames {
  const known = knownSourceNames(nodes[0] as SchemaNode);
  let names = known.get(keyOfNodes(nodes));
  if (!names) {
    const fields = reachable(nodes, inPlaceSubschemasOf).flatMap((node) => [...(node.properties ?? [])]);
    const byField = new Map(
      fields.map(([name, inner]) => [name, String(keywordOf(flatten([inner]), "x-name") ?? name)]),
    );
    names = { byField, all: [...byField.values()] };
    known.set(keyOfNodes(nodes), names);
  }
  return names;
}
