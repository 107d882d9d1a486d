// `bake set`, `unset`, `new`, `rm` and `rename`.
import { resolve } from "node:path";
import { structuredPatch } from "diff";
import { splitWholeAddress } from "../analysis/find.js";
import { Failure } from "../diagnostics/failure.js";
import { addedErrors, EditError } from "../edit/edit-error.js";
import { dropField, rewriteFormerNames } from "../edit/migrate/migrate.js";
import { runMigration } from "../edit/migrate/module.js";
import type { EditedFile, EditFunction } from "../edit/workspace.js";
import { decodeSource } from "../formats/encoding.js";
import { isMembers } from "../runtime/format/data/members.js";
import type { Command } from "../tree/commands.js";
import { parseValue, pathOf } from "./arguments.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, paintFor, print, printDiagnostics, printError } from "./terminal.js";

export interface EditFlags extends CommonFlags {
  readonly dryRun?: boolean;
}

export interface NewFlags extends EditFlags {
  readonly from?: string;
  readonly extends?: string[];
  readonly file?: string;
}

export function set(flags: EditFlags, id: string, pointer: string, json: string): Promise<number> {
  return edit(flags, [{ op: "set", id, path: pathOf(pointer), value: parseValue(json) }]);
}

export function unset(flags: EditFlags, id: string, pointer: string): Promise<number> {
  return edit(flags, [{ op: "unset", id, path: pathOf(pointer) }]);
}

export function create(flags: NewFlags, id: string, json = "{}"): Promise<number> {
  const value = parseValue(json);
  if (flags.from === undefined)
    return edit(flags, [{ op: "create", id, value, parents: flags.extends, file: flags.file }]);
  const { type, key } = splitWholeAddress(id);
  if (!isMembers(value)) throw new Failure("with --from, the value is an object of the fields to change");
  const changes = Object.entries(value).map(
    ([name, member]): Command => ({ op: "set", id, path: [name], value: member }),
  );
  return edit(flags, [{ op: "duplicate", id: `${type}:${flags.from}`, key }, ...changes]);
}

export function remove(flags: EditFlags, ...ids: string[]): Promise<number> {
  return edit(
    flags,
    ids.map((id) => ({ op: "delete", id })),
  );
}

export function rename(flags: EditFlags & { redirect?: boolean }, id: string, key: string): Promise<number> {
  const prefix = `${splitWholeAddress(id).type}:`;
  return edit(flags, [
    { op: "rename", id, key: key.startsWith(prefix) ? key.slice(prefix.length) : key, leavesRedirect: flags.redirect },
  ]);
}

/** The module comes before the drops, so that it can still read what they take away. */
export function migrate(flags: EditFlags & { drop?: string[]; with?: string }): Promise<number> {
  const { drop = [], with: module } = flags;
  const own: EditFunction[] =
    module === undefined
      ? []
      : [(project, transaction) => runMigration(project, transaction, resolve(flags.folder, module))];
  return edit(flags, [
    rewriteFormerNames,
    ...own,
    ...drop.map(
      (field): EditFunction =>
        (project, transaction) =>
          dropField(project, transaction, field),
    ),
  ]);
}

async function edit({ folder, dryRun }: EditFlags, commands: readonly (Command | EditFunction)[]): Promise<number> {
  const workspace = await openWorkspace(folder);
  try {
    const before = workspace.project.diagnostics();
    const changes = await (dryRun ? workspace.preview(commands) : workspace.apply(commands));
    printDiagnostics(addedErrors(before, workspace.project.diagnostics()));
    const steps = withMovesJoined(changes);
    print(steps.map(dryRun ? diffOf : summaryOf).join("\n") || "nothing to change");
    return EXIT.done;
  } catch (cause) {
    if (!(cause instanceof EditError)) throw cause;
    printDiagnostics(cause.diagnostics);
    printError(`${paintFor("stderr")("red", "nothing was changed:")} ${cause.message}`);
    return EXIT.contentErrors;
  }
}

/** Joins a moved file with the deletion of its old name. Moves come last, since `git apply` takes all that follows such a header for the same file. */
function withMovesJoined(changes: readonly EditedFile[]): EditedFile[] {
  const moves = changes.flatMap((change) => {
    const old = change.movedFrom && changes.find(({ file }) => file === change.movedFrom);
    return old ? { ...change, before: old.before } : [];
  });
  const moved = new Set(moves.flatMap(({ file, movedFrom }) => [file, movedFrom]));
  return [...changes.filter(({ file }) => !moved.has(file)), ...moves];
}

function summaryOf({ file, movedFrom: from, before, after }: EditedFile): string {
  return from ? `moved   ${from} to ${file}` : `${!before ? "created" : after ? "changed" : "deleted"} ${file}`;
}

function diffOf({ file, movedFrom: from = file, before, after }: EditedFile): string {
  const paint = paintFor("stdout");
  const textOf = (bytes: Uint8Array | undefined) =>
    (bytes && decodeSource(file, bytes, () => {})?.text.replace(/\r(?!\n)/g, "\n")) ?? "";
  const { hunks } = structuredPatch(from, file, textOf(before), textOf(after), undefined, undefined, { context: 3 });
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    paint("cyan", `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`),
    ...lines.map((line) => (line[0] === "+" ? paint("green", line) : line[0] === "-" ? paint("red", line) : line)),
  ]);
  const moved = from === file ? [] : [`diff --git a/${from} b/${file}`, `rename from ${from}`, `rename to ${file}`];
  const names = [`--- ${before ? `a/${from}` : "/dev/null"}`, `+++ ${after ? `b/${file}` : "/dev/null"}`];
  return [...[...moved, ...(body.length > 0 ? names : [])].map((line) => paint("bold", line)), ...body].join("\n");
}
