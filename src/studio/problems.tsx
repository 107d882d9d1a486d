// The Problems tab, and the list of diagnostics that other views share. Each diagnostic links to its field or its line.
import type { AssetDiagnostic } from "../server/studio/api.js";
import { placeOf } from "./place.js";
import { useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";

export function ProblemsPage() {
  const { summary } = useSession();
  if (!summary) return null;
  const { diagnostics, errors, warnings } = summary;
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  return (
    <main className="page">
      <h1>
        {diagnostics.length === 0 ? "No problems" : `${counted(errors, "error")}, ${counted(warnings, "warning")}`}
      </h1>
      {errors > 0 && <p className="quiet">Games keep the last good build until the errors are mended.</p>}
      <DiagnosticList diagnostics={diagnostics} />
      {errors + warnings > diagnostics.length && <p className="quiet">These are the first {diagnostics.length}.</p>}
    </main>
  );
}

interface ListProps {
  readonly diagnostics: readonly AssetDiagnostic[];
  /** This is false for the diagnostics of a file that is not in the project. */
  readonly hasLinks?: boolean;
}

export function DiagnosticList({ diagnostics, hasLinks = true }: ListProps) {
  return (
    <ul className="problems">
      {diagnostics.map((diagnostic) => (
        <li key={JSON.stringify(diagnostic)}>
          <a href={hasLinks ? hrefOfDiagnostic(diagnostic) : undefined} className={diagnostic.severity}>
            <span className="tag">{diagnostic.severity}</span>
            <span>
              {diagnostic.message}
              {diagnostic.notes.map((note) => (
                <small key={JSON.stringify(note)}>
                  {note.file ? `${note.message} (${placeOf(note)})` : note.message}
                </small>
              ))}
            </span>
            <span className="quiet">
              {diagnostic.quest ?? diagnostic.id}
              <small>{placeOf(diagnostic)}</small>
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function hrefOfDiagnostic({ id, quest, file, line, column, sheet }: AssetDiagnostic): string {
  const position = Object.entries({ line: String(line), column: String(column), ...(sheet && { sheet }) });
  if (quest) return hrefOf("quest", quest, position);
  return id ? hrefOf("asset", id, [["file", file], ...position]) : hrefOf("file", file, position);
}
