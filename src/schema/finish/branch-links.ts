// What a value names when it matches several branches of an `anyOf`, and they disagree on `x-ref` or `x-file`.
//
// Validation cannot settle this, because it does not know which assets exist: "none" is valid in both branches of
// `anyOf: [{ const: "none" }, { type: "string", "x-ref": "Unit" }]`.
import { keywordOf, referencedTypesOf, type SchemaNode } from "../node.js";
import { listsValues } from "../shape/alternatives.js";

/** What the schema says that a value names. */
export interface Naming {
  /** The types that the asset may have. */
  readonly targets?: readonly string[];
  /** The folder that the file is below. */
  readonly folder?: string;
  /** Set where the value matches several branches, so that the asset or a file is enough. */
  readonly choice?: {
    /** Every branch's folder. The first that has the file counts. */
    readonly folders: readonly string[];
    /** Some branch takes the value as it is, so it need name nothing. */
    readonly mayBePlain: boolean;
  };
}

/** How closely a branch describes its values. */
const CLOSENESS = { silent: 0, byType: 1, byPattern: 2, byList: 3 } as const;

export function hasLinkKeyword({ keywords }: SchemaNode): boolean {
  return keywords["x-ref"] !== undefined || keywords["x-file"] !== undefined;
}

/** Each of `branches` is all the nodes that hold if the value takes that branch. Undefined if it names nothing. */
export function namingOf(branches: readonly (readonly SchemaNode[])[]): Naming | undefined {
  const linking = branches.filter((nodes) => nodes.some(hasLinkKeyword));
  if (linking.length === 0) return undefined;
  // What all the branches share, such as a `type` beside the `anyOf`, does not speak for one of them.
  const isShared = (node: SchemaNode) => branches.every((nodes) => nodes.includes(node));
  const closenessOf = (some: typeof branches) =>
    Math.max(CLOSENESS.silent, ...some.flatMap((nodes) => nodes.filter((node) => !isShared(node)).map(closeness)));
  const asLink = Math.max(CLOSENESS.byType, closenessOf(linking));
  const asPlain = closenessOf(branches.filter((nodes) => !linking.includes(nodes)));
  if (asPlain === CLOSENESS.byList && asLink < asPlain) return undefined;

  const targets = [...new Set(linking.flatMap(referencedTypesOf))];
  const folders = [...new Set(linking.flatMap((nodes) => (keywordOf(nodes, "x-file") as string | undefined) ?? []))];
  const mayBePlain = asPlain >= asLink;
  const hasChoice = mayBePlain || (linking.length > 1 && folders.length + Math.min(targets.length, 1) > 1);
  return {
    targets: targets.length > 0 ? targets : undefined,
    folder: folders[0],
    choice: hasChoice ? { folders, mayBePlain } : undefined,
  };
}

function closeness(node: SchemaNode): number {
  const { pattern, format, type } = node.keywords;
  if (listsValues(node)) return CLOSENESS.byList;
  if (pattern !== undefined || format !== undefined) return CLOSENESS.byPattern;
  return type === undefined ? CLOSENESS.silent : CLOSENESS.byType;
}
