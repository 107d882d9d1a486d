// Finds the `encoding` of a file that is known only by its path, as when a position or a change is shown.
import type { Setup } from "../setup.js";

/** Goes by the sources' globs and not by the catalogs, since the file may be one that an edit creates or deletes. */
export function encodingOfFile({ types }: Pick<Setup, "types">, file: string): string | undefined {
  for (const { sources } of types.values())
    for (const { options, glob } of sources) if (options.encoding && glob.covers(file)) return options.encoding;
  return undefined;
}
