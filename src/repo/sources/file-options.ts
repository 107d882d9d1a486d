// Finds how to read a file that is known only by its path, as when a position or a change is shown.
import type { FileOptions } from "../../formats/format.js";
import type { SourceOptions } from "../project-file.js";
import type { Setup } from "../setup.js";

/** Goes by the sources' globs and not by the catalogs, since the file may be one that an edit creates or deletes. */
export function sourcesOfFile({ types }: Pick<Setup, "types">, file: string): SourceOptions[] {
  const sources = [...types.values()].flatMap((type) => type.sources);
  return sources.filter(({ glob }) => glob.covers(file)).map(({ options }) => options);
}

/** Returns the options under which all of a file is decoded, whichever parts of it its sources read. */
export function optionsOfFile(setup: Pick<Setup, "types">, file: string): FileOptions {
  const sources = sourcesOfFile(setup, file);
  const first = (option: "encoding" | "format") => sources.find((each) => each[option])?.[option];
  return { encoding: first("encoding"), format: first("format"), isWhole: true };
}
