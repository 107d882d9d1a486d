// Answers a rename with the edits and moves that it needs, in every project that has the renamed thing.
import type * as lsp from "vscode-languageserver";
import { addressOf } from "../analysis/find.js";
import { writtenName } from "../edit/aliases.js";
import { EditError } from "../edit/edit-error.js";
import { cursorAt } from "./cursor.js";
import { type ProjectTarget, targetsAt } from "./navigation.js";
import type { RequestAnswer } from "./text-requests.js";
import { EditorLimitError, refusalOf, WorkspaceEditBuilder } from "./workspace-edit.js";

export const prepareRename: RequestAnswer<lsp.PrepareRenameParams, lsp.PrepareRenameResult | null> = (
  params,
  state,
) => {
  const cursor = cursorAt(state, params);
  const name = cursor?.service.nameAt(cursor.offset);
  if (!cursor || !name || name.target.kind === "file") return null;
  const { source } = cursor.service;
  const { range, target } = name;
  // A reference may be written with a prefix or in another case, and what is renamed is the key.
  const placeholder =
    target.kind === "asset" ? writtenName(target.asset.entry) : source.text.slice(range.start, range.end);
  return { range: cursor.view.rangeIn(source, range), placeholder };
};

export const rename: RequestAnswer<lsp.RenameParams, lsp.WorkspaceEdit | null> = async (params, state, client) => {
  const targets = targetsAt(state, params);
  if (targets.length === 0) return null;
  const edit = new WorkspaceEditBuilder(client);
  try {
    for (const target of targets) await addRename(edit, target, params.newName);
    return edit.build();
  } catch (cause) {
    const isForCommand = cause instanceof EditorLimitError && targets[0]?.target.kind === "asset";
    throw refusalOf(isForCommand ? new EditError(`${cause.message}; save your files, and use \`bake rename\``) : cause);
  }
};

async function addRename(edit: WorkspaceEditBuilder, { view, target }: ProjectTarget, name: string): Promise<void> {
  if (target.kind === "file") throw new EditError("a linked file cannot be renamed from here");
  if (target.kind === "asset") {
    const command = { op: "rename", id: addressOf(target.asset), key: name } as const;
    // A mod follows a rename in its base game, whose files it could not change by itself.
    const unlocks = (file: string) => edit.changes(view, file);
    edit.addChanges(view, await view.served.workspace.preview([command], { unlocks }));
    return;
  }
  const editsByFile = target.rename(name);
  if (typeof editsByFile === "string") throw new EditError(editsByFile);
  for (const [file, edits] of editsByFile) {
    const source = view.textOf(file);
    if (!source) throw new EditError(`${file} cannot be read`);
    edit.addEdits(view, source, edits);
  }
}
