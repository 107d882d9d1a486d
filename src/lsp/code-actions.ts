// Offers the quick fixes of the diagnostics in a range. Each kind of fix is one function in `FIXERS`.
import type * as lsp from "vscode-languageserver";
import { CodeActionKind } from "vscode-languageserver";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import { EditError } from "../edit/edit-error.js";
import { missingAssetFix, missingFieldsFix, type QuickFix } from "../edit/quick-fixes.js";
import type { Project } from "../repo/project.js";
import { filesOf } from "./cursor.js";
import { toProtocolDiagnostic } from "./diagnostics.js";
import type { ProjectView } from "./project-view.js";
import type { RequestAnswer } from "./text-requests.js";
import { comparePositions, WorkspaceEditBuilder } from "./workspace-edit.js";

/**
 * Adds the edits of one fix to `edit` and returns its title, or returns undefined if it has none for the diagnostic. It
 * may call `view.served.workspace.preview`. A fix that throws an `EditError` is not offered.
 */
type Fixer = (
  view: ProjectView,
  diagnostic: Diagnostic,
  edit: WorkspaceEditBuilder,
) => string | undefined | Promise<string | undefined>;

const takeSuggestion: Fixer = (view, { fix = [] }, edit) => {
  const [first] = fix;
  if (!first) return undefined;
  for (const each of fix) edit.addRanges(view, each.file, [{ range: view.rangeAt(each), newText: each.text }]);
  if (first.text === "") return "Remove this";
  return `${first.line === first.endLine && first.column === first.endColumn ? "Insert" : "Change to"} ${quote(first.text)}`;
};

function previewed(find: (project: Project, diagnostic: Diagnostic) => QuickFix | undefined): Fixer {
  return async (view, diagnostic, edit) => {
    const fix = view.served.isUsable ? find(view.project, diagnostic) : undefined;
    if (fix) edit.addChanges(view, await view.served.workspace.preview([fix.edit], { allowsErrors: true }));
    return fix?.title;
  };
}

/** The first that has a fix for a diagnostic is the preferred one. */
const FIXERS: readonly Fixer[] = [takeSuggestion, previewed(missingFieldsFix), previewed(missingAssetFix)];
/** A selection may hold thousands of diagnostics, and a fix may have to check the project. */
const MAX_DIAGNOSTICS = 20;

export const codeActions: RequestAnswer<lsp.CodeActionParams, lsp.CodeAction[]> = async (params, state, client) => {
  const only = params.context?.only;
  if (only && !only.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty)) return [];
  const touches = ({ start, end }: lsp.Range) =>
    comparePositions(start, params.range.end) <= 0 && comparePositions(params.range.start, end) <= 0;
  const found = filesOf(state, params.textDocument).flatMap(({ view, file }) =>
    view.served.diagnostics
      .filter((diagnostic) => diagnostic.file === file && touches(view.rangeAt(diagnostic)))
      .map((diagnostic) => ({ view, diagnostic })),
  );
  // Two projects, or two diagnostics, may lead to the same fix.
  const actions = new Map<string, lsp.CodeAction>();
  for (const { view, diagnostic } of found.slice(0, MAX_DIAGNOSTICS)) {
    for (const action of await fixesOf(view, diagnostic, client)) {
      const id = JSON.stringify(action.edit);
      if (!actions.has(id)) actions.set(id, action);
    }
  }
  return [...actions.values()];
};

async function fixesOf(view: ProjectView, diagnostic: Diagnostic, client: lsp.ClientCapabilities) {
  const actions: lsp.CodeAction[] = [];
  for (const fixer of FIXERS) {
    try {
      const edit = new WorkspaceEditBuilder(client);
      const title = await fixer(view, diagnostic, edit);
      if (title === undefined) continue;
      const diagnostics = [toProtocolDiagnostic(view, diagnostic, client)];
      const isPreferred = actions.length === 0;
      actions.push({ title, kind: CodeActionKind.QuickFix, diagnostics, isPreferred, edit: edit.build() });
    } catch (cause) {
      if (!(cause instanceof EditError)) throw cause;
    }
  }
  return actions;
}
