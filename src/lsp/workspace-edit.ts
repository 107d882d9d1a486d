// Gathers changes to the projects' files into one `WorkspaceEdit`, in a form that the editor can apply. The server
// writes nothing itself. What the editor cannot do is refused with an `EditError`.
import { existsSync } from "node:fs";
import type * as lsp from "vscode-languageserver";
import { LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { asFailure } from "../diagnostics/failure.js";
import { formatPosition } from "../diagnostics/print.js";
import { SourceText } from "../diagnostics/source-text.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import { EditError } from "../edit/edit-error.js";
import type { EditedFile } from "../edit/workspace.js";
import { areSameBytes } from "../files/journal/states.js";
import { decodeFile, isTextFile } from "../formats/file-text.js";
import type { ProjectView } from "./project-view.js";

type FileOperation = lsp.CreateFile | lsp.RenameFile | lsp.DeleteFile;

/** A change that the editor cannot make, though a command could. */
export class EditorLimitError extends EditError {}

/** How many of the errors behind a refusal are named. */
const MAX_CAUSES = 3;

/** Returns the answer that tells the user why an edit was refused. Any other cause is returned as it is. */
export function refusalOf(cause: unknown): unknown {
  const refusal = cause instanceof EditError ? cause : asFailure(cause);
  if (!refusal) return cause;
  const causes = refusal.diagnostics.slice(0, MAX_CAUSES).map((each) => `${formatPosition(each)}: ${each.message}`);
  return new ResponseError(LSPErrorCodes.RequestFailed, [refusal.message, ...causes].join("\n"));
}

export class WorkspaceEditBuilder {
  /** The edits of each file, by its real path, since two projects may change one file. */
  private readonly edited = new Map<
    string,
    { textDocument: lsp.OptionalVersionedTextDocumentIdentifier; edits: lsp.TextEdit[] }
  >();
  private readonly operations = new Map<string, FileOperation>();

  constructor(private readonly client: lsp.ClientCapabilities) {}

  /** Tells whether the edit so far changes or moves a file. */
  changes(view: ProjectView, file: string): boolean {
    const realPath = view.realPathOf(file);
    return this.edited.has(realPath) || this.operations.has(realPath);
  }

  /** Adds what `Workspace.preview` returned. */
  addChanges(view: ProjectView, changes: readonly EditedFile[]): this {
    const byFile = new Map(changes.map((change) => [change.file, change]));
    const moved = new Set(changes.map(({ movedFrom }) => movedFrom));
    for (const { file, movedFrom, edits, after, options } of changes) {
      const from = movedFrom ?? file;
      const before = byFile.get(from)?.before;
      const operate = (operation: FileOperation) => this.operations.set(view.realPathOf(from), operation);
      if (!after) {
        if (!moved.has(file)) operate({ kind: "delete", uri: view.uriToMove(file) });
        continue;
      }
      if (!before) operate({ kind: "create", uri: view.uriOfPath(file) });
      if (movedFrom && !existsSync(view.realPathOf(movedFrom)))
        throw new EditError(`${movedFrom} has to move, so save it first`);
      if (movedFrom) operate({ kind: "rename", oldUri: view.uriToMove(movedFrom), newUri: view.uriOfPath(file) });
      if (areSameBytes(before, after)) continue;
      if (!isTextFile(file, options)) throw new EditorLimitError(`${from} must change too, and is no text file`);
      this.addEdits(view, (before && decodeFile(from, before, () => {}, options)) ?? new SourceText(from, ""), edits);
    }
    return this;
  }

  addEdits(view: ProjectView, source: SourceText, edits: readonly TextEdit[]): this {
    return this.addRanges(
      view,
      source.file,
      edits.map((edit) => view.editIn(source, edit)),
    );
  }

  addRanges(view: ProjectView, file: string, edits: readonly lsp.TextEdit[]): this {
    const [realPath, document] = [view.realPathOf(file), view.documentOf(file)];
    if (document && document.text !== view.textOf(file)?.text)
      throw new EditorLimitError(`the editor shows ${file} in another encoding than the build reads it in`);
    const textDocument = { uri: view.uriOf(file), version: document?.version ?? null };
    const known = this.edited.get(realPath) ?? { textDocument, edits: [] };
    const earlier = new Set(known.edits.map((edit) => JSON.stringify(edit)));
    known.edits = [...known.edits, ...edits.filter((edit) => !earlier.has(JSON.stringify(edit)))];
    if (earlier.size > 0 && haveOverlap(known.edits))
      throw new EditorLimitError(`the projects that share ${file} would change it in different ways`);
    this.edited.set(realPath, known);
    return this;
  }

  /** A new file is made before it is filled, and a file is edited before it is moved, while its URI still holds. */
  build(): lsp.WorkspaceEdit {
    const { documentChanges, resourceOperations = [] } = this.client.workspace?.workspaceEdit ?? {};
    const [edited, operations] = [[...this.edited.values()], [...this.operations.values()]];
    const beyond = operations.find(({ kind }) => !resourceOperations.includes(kind));
    if (beyond) throw new EditorLimitError(`this editor cannot ${beyond.kind} a file`);
    if (!documentChanges && operations.length === 0)
      return { changes: Object.fromEntries(edited.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
    const creations = operations.filter(({ kind }) => kind === "create");
    return { documentChanges: [...creations, ...edited, ...operations.filter(({ kind }) => kind !== "create")] };
  }
}

export function comparePositions(a: lsp.Position, b: lsp.Position): number {
  return a.line - b.line || a.character - b.character;
}

function haveOverlap(edits: readonly lsp.TextEdit[]): boolean {
  const ranges = edits.map(({ range }) => range).sort((a, b) => comparePositions(a.start, b.start));
  return ranges.slice(1).some(({ start }, i) => comparePositions(start, (ranges[i] as lsp.Range).end) < 0);
}
