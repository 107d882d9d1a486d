// The quick fixes that write more than a suggested word: one adds the fields that a record lacks, and one makes the
// asset that a name lacks. Each is an edit for `Workspace.preview`. It may leave errors for the designer to mend, such
// as a text that must match a pattern, so it is previewed with `allowsErrors`.
import { type AssetEntry, addressOf } from "../analysis/find.js";
import { usesBy } from "../analysis/uses.js";
import { type Diagnostic, type Position, positionOf } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { inFolder } from "../files/file-system.js";
import type { Project } from "../repo/project.js";
import { isOneAsset } from "../repo/sources/source-of-file.js";
import { describePath } from "../runtime/format/data/paths.js";
import type { ValueCommand } from "../tree/commands.js";
import { refuseBadKey, refuseExisting } from "./checks.js";
import { create, identityMaker } from "./create.js";
import { EditError } from "./edit-error.js";
import { withValue } from "./paths.js";
import { SimplestValues } from "./simplest-values.js";
import type { Transaction } from "./transaction.js";
import { editValues, type LayerCommand } from "./value-batch.js";
import type { EditFunction } from "./workspace.js";

export interface QuickFix {
  readonly title: string;
  readonly edit: EditFunction;
}

/** An empty text cannot be written everywhere, since an empty cell of a table is no value. */
const BLANKS = ["", "?"];
/** A table that lacks a column has one diagnostic for all its rows. An editor asks for fixes as the cursor moves. */
const MAX_RECORDS = 1000;

export function missingFieldsFix(project: Project, diagnostic: Diagnostic): QuickFix | undefined {
  const assets = diagnostic.code === "missing-field" ? assetsWith(project, diagnostic) : [];
  if (assets.length > MAX_RECORDS) return undefined;
  const commandsWith = (blank: string) =>
    assets.flatMap((asset): LayerCommand[] => {
      const resolver = project.assets.resolverOf(asset.type);
      const { schema } = resolver.type;
      const layer = [asset.entry, ...resolver.layersOf(asset.entry)].findLast(
        ({ owner }) => owner.file === diagnostic.file,
      );
      const value = resolver.resolve(asset.entry)?.value;
      if (!schema || !layer || value === undefined) return [];
      const added = new SimplestValues(project, schema, blank).missingIn(value);
      return added.map((field) => [{ op: "set", id: addressOf(asset), ...field }, layer]);
    });
  const commands = commandsWith(BLANKS[0] as string);
  const names = [...new Set(commands.map(([{ path }]) => quote(describePath(path))))];
  if (names.length === 0) return undefined;
  return {
    title: `Add the missing ${names.length > 1 ? "fields" : "field"} ${either(names, "and")}`,
    edit(_, transaction) {
      const again = commandsWith(BLANKS[1] as string);
      const refused = new Map<ValueCommand, EditError>();
      const note = (command: ValueCommand, cause: EditError) => void refused.set(command, cause);
      editValues(project, transaction, commands, note);
      const retried = again.filter((_, i) => refused.has(commands[i]?.[0] as ValueCommand));
      editValues(project, transaction, retried, note);
      if (transaction.unsaved.size === 0) throw [...refused.values()][0] ?? new EditError("no field can be added");
    },
  };
}

/** A reference that allows several types gets an asset of the first. */
export function missingAssetFix(project: Project, diagnostic: Diagnostic): QuickFix | undefined {
  if (diagnostic.code !== "unknown-reference" && diagnostic.code !== "unknown-parent") return undefined;
  const [user] = assetsWith(project, diagnostic);
  const use = user && usesBy(project, user).find(({ range }) => isSamePosition(positionOf(range), diagnostic));
  const [key, type] = use?.reference ?? [];
  if (key === undefined || type === undefined || project.catalogs.get(type)?.get(key)) return undefined;
  return {
    title: `Create the ${type} ${quote(key)}`,
    edit: (_, transaction) =>
      project.assets.kindOf(type).textFiles
        ? createScript(project, transaction, type, key)
        : createAsset(project, transaction, type, key, diagnostic.file),
  };
}

/** The new record goes in the file `near`, if that holds many of its type. */
function createAsset(project: Project, transaction: Transaction, type: string, key: string, near: string): void {
  const { schema, sources } = project.assets.resolverOf(type).type;
  if (!schema) throw new EditError("the type's schema has errors");
  const holdsMany = sources.some(
    (source) =>
      !source.options.external &&
      !isOneAsset(source, near) &&
      project.catalogs.get(type)?.files[source.index]?.get(near)?.records.length,
  );
  for (const blank of BLANKS) {
    const simplest = new SimplestValues(project, schema, blank);
    const bare = schema.shape.object || schema.shape.isAny ? {} : simplest.of(schema.shape);
    const added = simplest.missingIn(identityMaker(project, type)(bare, key));
    const value = added.reduce((outer, field) => withValue(outer, field.path, field.value), bare);
    try {
      const file = holdsMany ? near : undefined;
      create(project, transaction, { op: "create", id: `${type}:${key}`, value, file, mayBeInvalid: true });
      return;
    } catch (cause) {
      if (!(cause instanceof EditError) || blank === BLANKS.at(-1)) throw cause;
    }
  }
}

function createScript(project: Project, transaction: Transaction, type: string, key: string): void {
  refuseBadKey(project, type, key);
  const [glob] = project.assets.kindOf(type).globs;
  const file = glob?.bases.map((base) => inFolder(base, `${key}.zephyr`)).find((path) => glob.covers(path));
  if (!file || key.split("/").some((step) => /^\.*$|[\\:\0]/.test(step)))
    throw new EditError(`no source of scripts would take one called ${quote(key)}`);
  refuseExisting(transaction, file);
  transaction.create({ file, text: "" });
}

/** Returns the records and scripts that have the diagnostic. */
function assetsWith({ catalogs }: Project, diagnostic: Diagnostic): AssetEntry[] {
  const isIt = (each: Diagnostic) => each.code === diagnostic.code && isSamePosition(each, diagnostic);
  return [...catalogs].flatMap(([type, { entriesWithDiagnostics }]) =>
    [...entriesWithDiagnostics]
      .filter(({ diagnostics }) => diagnostics.some(isIt))
      .flatMap((holder) => ("key" in holder ? [holder] : holder.records))
      .map((entry) => ({ type, entry })),
  );
}

function isSamePosition(a: Position, b: Position): boolean {
  return a.file === b.file && a.line === b.line && a.column === b.column;
}
