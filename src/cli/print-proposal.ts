// Prints what `bake init` made of a folder: its types, the files that are in none, and its doubts.

import { extensionOf } from "../adopt/init/not-content.js";
import type { Proposal, TypeSummary } from "../adopt/init/propose.js";
import { type Collection, commonFolder } from "../adopt/init/proposed-type.js";
import type { LeftOutFile } from "../adopt/init/survey.js";
import { count } from "../diagnostics/phrases.js";
import { formatPosition, printable } from "../diagnostics/print.js";
import { groupBy } from "../runtime/format/data/group-by.js";
import { toPointer } from "../runtime/format/data/paths.js";
import { print, printTable } from "./terminal.js";

/** More files than this with one reason and one extension are named by a glob. */
const MAX_LISTED_FILES = 5;
const MAX_DOUBTS = 20;

export function printProposal({ types, leftOut, doubts }: Proposal): void {
  printTable(types.map((type) => ["", type.name, count(type.assets, "asset"), filesOf(type), layoutOf(type)]));
  if (leftOut.length > 0) print("");
  printLeftOut(leftOut);
  if (doubts.length === 0) return;
  const more = doubts.length > MAX_DOUBTS ? [`and ${doubts.length - MAX_DOUBTS} more`] : [];
  print(
    ["\nUnsure:", ...[...doubts.slice(0, MAX_DOUBTS), ...more].map((doubt) => `  - ${printable(doubt)}`)].join("\n"),
  );
}

function filesOf({ sources }: TypeSummary): string {
  const [first, ...more] = sources.flatMap(({ files }) => files);
  return `${first}${more.length > 0 ? ", ..." : ""}`;
}

function layoutOf({ type: { collections, roles }, schema }: TypeSummary): string {
  const [{ file, path, listedIn }] = collections as [Collection];
  const parts = [
    typeof listedIn === "string"
      ? `listed in [${listedIn}]`
      : path.length > 0
        ? `records ${file.sheet ? "in rows" : `at ${toPointer(path)}`}`
        : "one asset a file",
    roles.key && `by ${roles.key.value}`,
    roles.extends && `parent in ${roles.extends.value}`,
    schema && "own schema",
  ];
  return parts.filter((part) => part).join(", ");
}

/** Files that may be content come last, where they are seen. */
export function printLeftOut(files: readonly LeftOutFile[]): void {
  const weightOf = ({ mayBeContent, position }: LeftOutFile) => Number(mayBeContent) + Number(!!position);
  const sorted = files.toSorted((a, b) => weightOf(a) - weightOf(b));
  for (const same of groupBy(sorted, ({ path, reason }) => `${extensionOf(path)} ${reason}`).values()) {
    const [{ path, reason, position }] = same as [LeftOutFile];
    const lines = same.map((each) => `${each.position ? formatPosition(each.position) : each.path}: ${reason}`);
    const folder = commonFolder(same.map((each) => each.path));
    const glob = `${folder === "." ? "" : `${folder}/`}**/*${path.match(/\.[^./]*$/) ?? ""}`;
    const isListed = position || same.length <= MAX_LISTED_FILES;
    const shown = isListed ? lines : [`${count(same.length, "file")} of ${glob}: ${reason}`];
    print(shown.map((line) => printable(`left out ${line}`)).join("\n"));
  }
}
