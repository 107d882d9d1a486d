// Reads `x-process`, which says how a linked file is processed. Links carry it as text, so that it can be compared and
// cached. repo/plugins/processors.ts checks the keyword, since only it knows the project's processors.
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { keywordOf, type SchemaNode } from "../node.js";

export const PROCESS_KEYWORD = "x-process";

/** The value of `x-process`: the processor's name, and its options. */
export type Processing = Members & { readonly use: string };

export function isProcessing(value: unknown): value is Processing {
  return isMembers(value) && typeof value.use === "string";
}

/** Returns JSON in which members are sorted, so that the same options in another order give the same text. */
export function processingText(processing: Processing): string {
  return JSON.stringify(processing, (_, value: unknown) => {
    if (typeof value === "bigint") return Number(value);
    return isMembers(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  });
}

const knownText = oncePer(processingText);

/** Returns the `processingText` of the outermost `x-process` among the nodes, if there is one. */
export function processingOf(nodes: readonly SchemaNode[]): string | undefined {
  const value = keywordOf(nodes, PROCESS_KEYWORD);
  return isProcessing(value) ? knownText(value) : undefined;
}
