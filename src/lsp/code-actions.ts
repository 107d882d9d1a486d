// Offers the quick fixes of the diagnostics in a range. Each kind of fix is one function in `FIXERS`. Editors ask for
// fixes whenever the cursor moves, so an edit that must be tried on the project is made only once it is chosen.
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
import type { CheckedState } from "./scheduler.js";
import type { RequestAnswer } from "./text-requests.js";
import { comparePositions, refusalOf, WorkspaceEditBuilder } from "./workspace-edit.js";

interface OfferedFix {
  readonly title: string;
  /** True if the edit is tried on the project, which may take long in a large one. */
  readonly isPreviewed: boolean;
  /** Throws an `EditError` if the fix cannot be made after all. */
  addTo(edit: WorkspaceEditBuilder): WorkspaceEditBuilder | Promise<WorkspaceEditBuilder>;
}

type Fixer = (view: ProjectView, diagnostic: Diagnostic) => OfferedFix | undefined;

const takeSuggestion: Fixer = (view, { fix = [] }) => {
  const [first] = fix;
  if (!first) return undefined;
  const verb = first.line === first.endLine && first.column === first.endColumn ? "Insert" : "Change to";
  const edits = fix.map((each) => ({ range: view.rangeAt(each), newText: each.text }));
  return {
    title: first.text === "" ? "Remove this" : `${verb} ${quote(first.text)}`,
    isPreviewed: false,
    addTo: (edit) => edit.addRanges(view, first.file, edits),
  };
};

function previewed(find: (project: Project, diagnostic: Diagnostic) => QuickFix | undefined): Fixer {
  return (view, diagnostic) => {
    const { workspace, isUsable } = view.served;
    const fix = isUsable ? find(view.project, diagnostic) : undefined;
    if (!fix) return undefined;
    return {
      title: fix.title,
      isPreviewed: true,
      addTo: async (edit) => edit.addChanges(view, await workspace.preview([fix.edit], { allowsErrors: true })),
    };
  };
}

/** The first that has a fix for a diagnostic is the preferred one. */
const FIXERS: readonly Fixer[] = [takeSuggestion, previewed(missingFieldsFix), previewed(missingAssetFix)];
/** A selection may hold thousands of diagnostics, and a fix may have to check the project. */
const MAX_DIAGNOSTICS = 20;

/** What an action that has no edit yet carries, so that its fix can be found again. */
type FixPlace = Pick<lsp.CodeActionParams, "textDocument" | "range">;

/** Finds each fix only when it is asked for, since a preview in between gives the project new records. */
function* fixesAt(state: CheckedState, { textDocument, range }: FixPlace) {
  const touches = ({ start, end }: lsp.Range) =>
    comparePositions(start, range.end) <= 0 && comparePositions(range.start, end) <= 0;
  const found = filesOf(state, textDocument).flatMap(({ view, file }) =>
    view.served.diagnostics
      .filter((diagnostic) => diagnostic.file === file && touches(view.rangeAt(diagnostic)))
      .map((diagnostic) => ({ view, diagnostic })),
  );
  for (const { view, diagnostic } of found.slice(0, MAX_DIAGNOSTICS)) {
    let rank = 0;
    for (const fixer of FIXERS) {
      const fix = fixer(view, diagnostic);
      if (fix) yield { view, diagnostic, fix, isPreferred: rank++ === 0 };
    }
  }
}

export const codeActions: RequestAnswer<lsp.CodeActionParams, lsp.CodeAction[]> = async (params, state, client) => {
  const only = params.context?.only;
  if (only && !only.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty)) return [];
  const { dataSupport, resolveSupport } = client.textDocument?.codeAction ?? {};
  const asksLater = dataSupport && resolveSupport?.properties.includes("edit");
  const actions = new Map<string, lsp.CodeAction>();
  const tried = new Set<string>();
  for (const { view, diagnostic, fix, isPreferred } of fixesAt(state, params)) {
    const shown = toProtocolDiagnostic(view, diagnostic, client);
    // Each missing field has a diagnostic at the same place, and one fix adds them all.
    const attempt = JSON.stringify([view.served.root, fix.title, shown.range]);
    if (tried.has(attempt)) continue;
    tried.add(attempt);
    const data: FixPlace = { textDocument: params.textDocument, range: shown.range };
    try {
      const made = asksLater && fix.isPreviewed ? { data } : { edit: await editOf(fix, client) };
      // Two projects, or two diagnostics, may lead to the same fix.
      const id = JSON.stringify([fix.title, made]);
      const action = { title: fix.title, kind: CodeActionKind.QuickFix, diagnostics: [shown], isPreferred, ...made };
      if (!actions.has(id)) actions.set(id, action);
    } catch (cause) {
      if (!(cause instanceof EditError)) throw cause;
    }
  }
  return [...actions.values()];
};

export const resolveCodeAction: RequestAnswer<lsp.CodeAction, lsp.CodeAction> = async (action, state, client) => {
  if (!action.data) return action;
  try {
    for (const { fix } of fixesAt(state, action.data as FixPlace))
      if (fix.title === action.title) return { ...action, edit: await editOf(fix, client) };
    throw new EditError("the text has changed, and this fix no longer applies");
  } catch (cause) {
    throw refusalOf(cause);
  }
};

async function editOf(fix: OfferedFix, client: lsp.ClientCapabilities): Promise<lsp.WorkspaceEdit> {
  return (await fix.addTo(new WorkspaceEditBuilder(client))).build();
}
