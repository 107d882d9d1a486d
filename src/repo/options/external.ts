// The options by which a reference may name an asset that is not in the build.
import { isRelaxed } from "../../schema/validate/severity.js";
import type { SourceOptions, TypeOptions } from "../project-file.js";
import type { RefuseOption } from "./check.js";

/** Tells whether a reference from an asset of the type `from` to the type `to` may name no asset of the build. */
export function mayNameNoAsset(types: Readonly<Record<string, TypeOptions>>, from: string, to: string): boolean {
  const { externalKeys = [], sources = [] } = types[to] ?? {};
  return externalKeys.length > 0 || sources.some(isExternal) || isRelaxed(types[from]?.severity, "unknown-reference");
}

export function checkExternal({ sources = [] }: TypeOptions, refuse: RefuseOption): void {
  const index = sources.findIndex(isExternal);
  if (index <= 0 || !(sources[index] as SourceOptions).overlay) return;
  const message = "an external source can patch only other external sources, and none comes before this one";
  refuse(["sources", index, "overlay"], message, 'to bake its patches, remove "external"');
}

function isExternal(source: string | SourceOptions): boolean {
  return typeof source !== "string" && !!source.external;
}
