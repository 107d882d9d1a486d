// Puts into words what `init` was unsure of in a type, so that a programmer knows where to look first.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { count, either, quote } from "../../diagnostics/phrases.js";
import { formatPosition } from "../../diagnostics/print.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import type { FoundTypes } from "./find-types.js";
import { inheritanceDoubts } from "./inheritance-doubts.js";
import { missedRecords } from "./missed-records.js";
import type { ProposedType } from "./proposed-type.js";
import { directiveIn } from "./read-options.js";
import { placeOf } from "./records.js";
import { encodingSampleOf } from "./sources.js";
import type { ContentFile } from "./survey.js";
import { doubtsOfTables } from "./table-types.js";

/** One file may read well in a code page that garbles the next, so several are quoted. */
const MAX_ENCODING_SAMPLES = 4;

export function doubtsOfFiles(files: readonly ContentFile[], { unbaked }: FoundTypes): string[] {
  const encodings = groupBy(
    files.filter(({ encoding }) => encoding),
    ({ encoding }) => encoding,
  );
  const parts = groupBy([...unbaked.values()].flat(), ({ name }) => name);
  return [
    ...skippedLinesIn(files),
    ...doubtsOfTables(files),
    ...Array.from(parts, ([name, same]) => {
      const places = either(
        same.map(({ range }) => placeOf(range)),
        "and",
      );
      return `${quote(name)} is outside the records, and is not baked: at ${places}`;
    }),
    ...Array.from(encodings, ([encoding, same]) => {
      const samples = same
        .filter((_, i) => i % Math.ceil(same.length / MAX_ENCODING_SAMPLES) === 0)
        .map(encodingSampleOf);
      return `${encoding} is a guess for ${count(same.length, "file")}, by which ${either(samples, "and")}`;
    }),
  ];
}

function skippedLinesIn(files: readonly ContentFile[]): string[] {
  const all = files.flatMap((file) => file.skipped);
  const byWord = groupBy(all, directiveIn);
  // A word in capitals that starts only one or two lines is more likely a slip than a directive.
  const directiveOf = (line: Diagnostic) =>
    (byWord.get(directiveIn(line))?.length ?? 0) > 2 ? directiveIn(line) : undefined;
  return Array.from(groupBy(all, directiveOf), ([word, same]) => {
    const lines = `${count(same.length, "line")} ${word === undefined ? "with no meaning" : `with ${word}`}`;
    const advice = word === undefined ? "" : "; the values that it gives in the game are missing without an importer";
    return `${lines} ${same.length === 1 ? "is" : "are"} skipped, as at ${formatPosition(same[0] as Diagnostic)}${advice}`;
  });
}

export function doubtsOfTypes(names: ReadonlyMap<ProposedType, string>, found: FoundTypes): string[] {
  const types = [...names];
  const variants = types.filter(([{ variant }]) => variant !== undefined);
  const folders = [...new Set(variants.map(([{ variant }]) => (variant ? quote(variant) : "the folder above")))];
  const advice = 'if one patches another, make them one type, with "overlay" on the later source';
  return [
    ...types.flatMap(([type, name]) => inheritanceDoubts(type, name)),
    ...(variants.length > 0 ? [`${either(folders, "and")} repeat keys, so each has its own types; ${advice}`] : []),
    ...missedRecords(found),
  ];
}
