// Decides what a value links to when it matches several branches of an `anyOf` that disagree on `x-ref` or `x-file`.
//
// Validation cannot settle this, because it does not know which assets exist: "none" is valid in both branches of
// `anyOf: [{ const: "none" }, { type: "string", "x-ref": "Unit" }]`.
import { keywordOf, referencedTypesOf, referencePrefixesOf, type SchemaNode, strictOf } from "../node.js";
import { listsValues } from "../shape/alternatives.js";
import { processingOf } from "./processing.js";

/** What the schema says that a value links to: an asset, a file, or either. */
export interface LinkSpec {
  /** The types that the asset may have. */
  readonly targets?: readonly string[];
  /** The texts that may come before the key, each with the types of the branch that allows it. */
  readonly prefixes?: readonly { readonly text: string; readonly targets: readonly string[] }[];
  /** The folder that the file is below. */
  readonly folder?: string;
  /** The folder and the `processingOf` of each branch that names a file. It is set only if one has `x-process`. */
  readonly processings?: readonly { readonly folder: unknown; readonly text: string | undefined }[];
  /** This is set if the value matches several branches, so that it need only satisfy one of them. */
  readonly choice?: {
    /** The folders of all the branches. The first folder that has the file is the one that counts. */
    readonly folders: readonly string[];
    /** Whether some branch accepts the value as plain data, so that it is no error if it links to nothing. */
    readonly mayBePlain: boolean;
  };
}

/** How specific a branch is about its values. When a link's branch and a plain one both match, this decides. */
const SPECIFICITY = { none: 0, byType: 1, byPattern: 2, byList: 3 } as const;

export function hasLinkKeyword({ keywords }: SchemaNode): boolean {
  return keywords["x-ref"] !== undefined || keywords["x-file"] !== undefined;
}

/**
 * Returns what a value links to, or undefined if it is plain data. Each of `branches` has all the nodes that hold if
 * the value takes that branch.
 */
export function linkSpecOf(branches: readonly (readonly SchemaNode[])[]): LinkSpec | undefined {
  const linking = branches.filter((nodes) => nodes.some(hasLinkKeyword));
  if (linking.length === 0) return undefined;
  // A node that all the branches share, such as a `type` beside the `anyOf`, makes none of them more specific.
  const isShared = (node: SchemaNode) => branches.every((nodes) => nodes.includes(node));
  const specificityOf = (some: typeof branches) =>
    Math.max(SPECIFICITY.none, ...some.flatMap((nodes) => nodes.filter((node) => !isShared(node)).map(specificity)));
  const asLink = Math.max(SPECIFICITY.byType, specificityOf(linking));
  const asPlain = specificityOf(branches.filter((nodes) => !linking.includes(nodes)));
  if (asPlain === SPECIFICITY.byList && asLink < asPlain) return undefined;

  const targets = [...new Set(linking.flatMap(referencedTypesOf))];
  const folders = [...new Set(linking.flatMap((nodes) => (keywordOf(nodes, "x-file") as string | undefined) ?? []))];
  const prefixes = linking.flatMap((nodes) =>
    referencePrefixesOf(nodes).map((text) => ({ text, targets: referencedTypesOf(nodes) })),
  );
  const processings = linking.some(processingOf)
    ? linking.map((nodes) => ({ folder: keywordOf(nodes, "x-file"), text: processingOf(nodes) }))
    : undefined;
  const mayBePlain = asPlain >= asLink;
  const hasChoice = mayBePlain || (linking.length > 1 && folders.length + Math.min(targets.length, 1) > 1);
  return {
    targets: targets.length > 0 ? targets : undefined,
    prefixes: prefixes.length > 0 ? prefixes : undefined,
    folder: folders[0],
    processings,
    choice: hasChoice ? { folders, mayBePlain } : undefined,
  };
}

function specificity(node: SchemaNode): number {
  const { pattern, format, type } = strictOf(node).keywords;
  if (listsValues(strictOf(node))) return SPECIFICITY.byList;
  if (pattern !== undefined || format !== undefined) return SPECIFICITY.byPattern;
  return type === undefined ? SPECIFICITY.none : SPECIFICITY.byType;
}
