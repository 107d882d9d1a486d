// `bake set`, `unset`, `new`, `rm`, `rename` and `migrate` change sources. Each turns its arguments into commands for a
// workspace, and prints which files changed.

import { resolve } from "node:path";
import { splitWholeAddress } from "../analysis/find.js";
import { Failure } from "../diagnostics/failure.js";
import { addedErrors, EditError } from "../edit/edit-error.js";
import { dropField, rewriteFormerNames } from "../edit/migrate/migrate.js";
import { runMigration } from "../edit/migrate/module.js";
import { carryMigration } from "../edit/translations/carry.js";
import type { EditedFile, EditFunction } from "../edit/workspace.js";
import { isMembers } from "../runtime/format/data/members.js";
import type { Command } from "../tree/commands.js";
import { parseValue, pathOf } from "./arguments.js";
import { openWorkspace } from "./open-workspace.js";
import { printChanges } from "./print-changes.js";
import type { CommonFlags } from "./report.js";
import { EXIT, paintFor, printDiagnostics, printError } from "./terminal.js";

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
  // The copy's values must hold without the overlays too, so they do not go in the last layer as those of `set` do.
  return edit(flags, [{ op: "duplicate", id: `${type}:${flags.from}`, key }, ...changes], { editsDefiningLayer: true });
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

/** The `--with` module runs before the drops, so that it can still read the fields that they remove. */
export function migrate(flags: EditFlags & { drop?: string[]; with?: string }): Promise<number> {
  const { drop = [], with: module } = flags;
  const own: EditFunction[] =
    module === undefined
      ? []
      : [(project, transaction) => runMigration(project, transaction, resolve(flags.folder, module))];
  const steps = [
    rewriteFormerNames,
    ...own,
    ...drop.map(
      (field): EditFunction =>
        (project, transaction) =>
          dropField(project, transaction, field),
    ),
    carryMigration,
  ];
  return edit(flags, steps, { module });
}

interface EditOptions {
  /** A migration's own code, which may give another result each time that it runs. */
  readonly module?: string | undefined;
  readonly editsDefiningLayer?: boolean;
}

/** Runs commands as one edit, and prints the changes or why they were refused. */
export async function edit(
  { folder, dryRun }: EditFlags,
  commands: readonly (Command | EditFunction)[],
  { module, editsDefiningLayer = false }: EditOptions = {},
): Promise<number> {
  const workspace = await openWorkspace(folder);
  workspace.editsDefiningLayer = editsDefiningLayer;
  try {
    const before = workspace.project.diagnostics();
    if (module !== undefined && workspace.gate.warnOfKeptEdit())
      throw new EditError(`${module} may have been applied already; look at the files before you run it again`);
    const report = (changes: readonly EditedFile[]) => {
      printDiagnostics(addedErrors(before, workspace.project.diagnostics()));
      printChanges(changes, !!dryRun);
    };
    const title = module === undefined ? undefined : `\`bake migrate --with ${module}\``;
    const changes = await (dryRun
      ? workspace.preview(commands)
      : workspace.apply(commands, { title, onSaved: report }));
    if (dryRun || changes.length === 0) report(changes);
    return EXIT.done;
  } catch (cause) {
    if (!(cause instanceof EditError)) throw cause;
    printDiagnostics(cause.diagnostics);
    printError(`${paintFor("stderr")("red", "nothing was changed:")} ${cause.message}`);
    return EXIT.contentErrors;
  }
}
