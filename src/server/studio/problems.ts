// Diagnostics, each with the asset that it is about.
import { causeOf, type Diagnostic, isError, positionOf, sortDiagnostics } from "../../diagnostics/diagnostic.js";
import type { FileEntry } from "../../repo/catalog.js";
import type { Project } from "../../repo/project.js";
import { rangeOfValue } from "../../schema/bind/source-map.js";
import type { AssetDiagnostic, Summary } from "./api.js";

const MOST_PROBLEMS = 300;

/** `project` is undefined if it cannot be read. `more` are the watcher's, which alone knows of the lock. */
export function problemsOf(
  project: Project | undefined,
  more: readonly Diagnostic[],
): Pick<Summary, "problems" | "errors" | "warnings"> {
  const all = sortDiagnostics([...(project?.diagnostics() ?? []), ...more]);
  const errors = all.filter(isError);
  const first = [...errors, ...all.filter((each) => !isError(each))].slice(0, MOST_PROBLEMS);
  const owners = project && first.length > 0 ? ownersOf(project, first) : undefined;
  const story = (owners && project?.assets.scripts?.story) || [];
  const questAt = ({ file, line }: Diagnostic) =>
    story.find((quest) => quest.file === file && quest.line <= line && line <= quest.lastLine);
  const problems = first.map(
    (each): AssetDiagnostic => ({ ...each, id: owners?.get(causeOf(each)), quest: questAt(each)?.name }),
  );
  return { problems, errors: errors.length, warnings: all.length - errors.length };
}

function ownersOf(project: Project, wanted: readonly Diagnostic[]): Map<string, string | undefined> {
  const owners = new Map<string, string | undefined>(wanted.map((each) => [causeOf(each), undefined]));
  for (const [type, { entriesWithDiagnostics: troubled }] of project.catalogs) {
    for (const entry of troubled) {
      for (const diagnostic of entry.diagnostics.filter((each) => owners.has(causeOf(each)))) {
        const [key, file] =
          "owner" in entry ? [entry.key, entry.owner.file] : [keyAt(project, type, entry, diagnostic), entry.file];
        // Of all that inherit a bad value, the one that has it written.
        if (key !== undefined && (!owners.get(causeOf(diagnostic)) || file === diagnostic.file))
          owners.set(causeOf(diagnostic), `${type}:${key}`);
      }
    }
  }
  return owners;
}

/** The last record that starts before it. */
function keyAt(
  { assets }: Project,
  type: string,
  { records }: FileEntry,
  { line, column }: Diagnostic,
): string | undefined {
  if (records.length <= 1) return records[0]?.key;
  return records.findLast((entry) => {
    const site = assets.lineage(type, true).record(entry)?.site;
    const start = site && positionOf(rangeOfValue(site));
    return start && (start.line < line || (start.line === line && start.column <= column));
  })?.key;
}
