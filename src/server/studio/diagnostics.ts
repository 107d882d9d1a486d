// Lists the project's diagnostics for the studio, each with the asset and the quest that it is about, so that the page
// can link to them.
import {
  causeOf,
  type Diagnostic,
  isError,
  type Position,
  positionOf,
  sortDiagnostics,
} from "../../diagnostics/diagnostic.js";
import type { FileEntry } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import { rangeOfValue } from "../../schema/bind/source-map.js";
import type { ProjectQuest } from "../../script/quests/quest-graph.js";
import type { AssetDiagnostic, Summary } from "./api.js";

const MOST_DIAGNOSTICS = 300;

/**
 * `project` is undefined if it cannot be read. `watcherDiagnostics` are those that only the watcher finds, such as the
 * diagnostics of bake.lock.
 */
export function diagnosticsSummaryOf(
  project: Project | undefined,
  watcherDiagnostics: readonly Diagnostic[],
): Pick<Summary, "diagnostics" | "errors" | "warnings"> {
  const all = sortDiagnostics([...(project?.diagnostics() ?? []), ...watcherDiagnostics]);
  const errors = all.filter(isError);
  const listed = [...errors, ...all.filter((each) => !isError(each))].slice(0, MOST_DIAGNOSTICS);
  const owners = project && listed.length > 0 ? ownersOf(project, listed) : undefined;
  const questAt = project && owners && questFinderOf(project);
  const diagnostics = listed.map(
    (each): AssetDiagnostic => ({ ...each, id: owners?.get(causeOf(each)), quest: questAt?.(each) }),
  );
  return { diagnostics, errors: errors.length, warnings: all.length - errors.length };
}

/** Returns a function that gives the name of the quest that a line is in. */
export function questFinderOf({ assets }: Project): (position: Position) => string | undefined {
  let quests: readonly ProjectQuest[] | undefined;
  return ({ file, line }) => {
    quests ??= assets.scripts?.quests;
    return quests?.find((quest) => quest.file === file && quest.line <= line && line <= quest.lastLine)?.name;
  };
}

/** Maps the cause of each diagnostic to the id of its asset. */
function ownersOf(project: Project, wanted: readonly Diagnostic[]): Map<string, string | undefined> {
  const owners = new Map<string, string | undefined>(wanted.map((each) => [causeOf(each), undefined]));
  for (const [type, { entriesWithDiagnostics }] of project.catalogs) {
    for (const entry of entriesWithDiagnostics) {
      for (const diagnostic of entry.diagnostics.filter((each) => owners.has(causeOf(each)))) {
        const [key, file] =
          "owner" in entry ? [entry.key, entry.owner.file] : [keyAt(project, type, entry, diagnostic), entry.file];
        // Several assets may inherit one bad value. The asset whose file has the value is preferred.
        if (key !== undefined && (!owners.get(causeOf(diagnostic)) || file === diagnostic.file))
          owners.set(causeOf(diagnostic), `${type}:${key}`);
      }
    }
  }
  return owners;
}

/** Returns the key of the last record in the file that starts at or before the diagnostic. */
function keyAt(
  { assets }: Project,
  type: string,
  { records }: FileEntry,
  { sheet, line, column }: Diagnostic,
): string | undefined {
  if (records.length <= 1) return records[0]?.key;
  return records.findLast((entry) => {
    const root = assets.resolverOf(type, true).record(entry)?.traced;
    const start = root && positionOf(rangeOfValue(root));
    return start && start.sheet === sheet && (start.line < line || (start.line === line && start.column <= column));
  })?.key;
}
