// Checks a command on a value against the asset and its schema, and hands it to the editor.

import { addressOf, type Found, findRecord } from "../analysis/find.js";
import { shown } from "../analysis/origins.js";
import { isSuggestion } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { RecordEntry } from "../repo/catalog.js";
import { isSame } from "../repo/equality.js";
import type { Resolved } from "../repo/inherit/lineage.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { isMembers, mapLeaves } from "../runtime/format/data/members.js";
import { childOf, describePath, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import type { Schema } from "../schema/schemas.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape, shapeAt } from "../schema/shape/walk.js";
import type { ExpectCommand, ValueCommand } from "../tree/commands.js";
import { areEqual } from "../tree/handle.js";
import { OpenFile } from "./open-file.js";
import { OpenRecord } from "./open-record.js";
import { checkedIndex, plainValue, typedPath, withValue } from "./paths.js";
import { OtherFiles } from "./precedents.js";
import { addedErrors, Refused } from "./refused.js";
import type { Transaction } from "./transaction.js";
import { ValueEditor } from "./values.js";

export function openFileOf(project: Project, transaction: Transaction, { type, entry }: Found): OpenFile {
  const source = project.setup.types.get(type)?.sources[entry.owner.source] as Source;
  return new OpenFile(transaction, source, entry.owner.file);
}

export function parentsOf(project: Project, type: string, keys: readonly string[]): Resolved[] {
  return keys.map((key) => {
    const entry = project.catalogs.get(type)?.get(key);
    const parent = entry && project.assets.lineage(type).resolve(entry);
    if (!parent) throw new Refused(`the parent ${quote(key)} ${entry ? "has errors" : "does not exist"}`);
    return parent;
  });
}

/** In the schema's words, which say more than that the text would not read back. */
export function refuseInvalid(schema: Schema | undefined, before: unknown, after: unknown, withWarnings = false): void {
  if (!schema) throw new Refused("the type's schema has errors");
  const errorsOf = (value: unknown) =>
    value === undefined
      ? []
      : schema.check(value, true).pathDiagnostics.filter(({ isWarning }) => withWarnings || !isWarning);
  const told = addedErrors(errorsOf(before), errorsOf(after)).map(({ message, hint }) =>
    isSuggestion(hint) ? `${message}; ${hint.message}` : message,
  );
  if (told.length > 0) throw new Refused(told.join(", and "));
}

export function refuseUnexpected(project: Project, { id, path, value }: ExpectCommand): void {
  const { type, entry } = findRecord(project, id);
  const asset = project.assets.located(type, entry);
  if (areEqual(shown(valueAt(asset?.checked?.value ?? asset?.value, path)), value)) return;
  throw new Refused(`${describePath(path) || id} has just been changed in ${entry.owner.file}; look at it again first`);
}

/** For the changes that would have to be made in each layer. */
export function refusePatched(project: Project, found: Found): void {
  const { type, entry } = found;
  const [layer] = project.assets.kindOf(type).textFiles ? [] : project.assets.lineage(type).layersOf(entry);
  if (layer) throw new Refused(`${layer.owner.file} patches ${addressOf(found)}, so this must be done by hand`);
}

/** The last layer that says anything of the place, or else the asset's own record. */
export function writerOf(project: Project, { id, path }: ValueCommand): RecordEntry {
  const { type, entry } = findRecord(project, id);
  const lineage = project.assets.lineage(type);
  const reaches = (own: unknown, [step, ...rest]: Path): boolean =>
    step !== undefined && isMembers(own) && !(own instanceof Patch)
      ? reaches(childOf(own, step), rest)
      : own !== undefined;
  return lineage.layersOf(entry).findLast((layer) => reaches(lineage.record(layer)?.value, path)) ?? entry;
}

/** Without `layer`, the change goes in the asset's last layer, where no other can undo it. */
export function editValue(
  project: Project,
  transaction: Transaction,
  command: ValueCommand,
  layer?: RecordEntry,
): void {
  const { type, entry } = findRecord(project, command.id);
  const lineage = project.assets.kindOf(type).textFiles ? undefined : project.assets.lineage(type);
  const own = layer ?? lineage?.layersOf(entry).at(-1) ?? entry;
  const parents = own === entry ? parentsOf(project, type, entry.parents) : [lineage?.below(own)];
  if (!parents.every((parent) => !!parent)) throw new Refused(`what ${own.owner.file} patches has errors`);
  const open = () => new OpenRecord(openFileOf(project, transaction, { type, entry: own }), own.index, parents);
  const record = open();
  const { schema } = record.file.source.type;
  if (!schema) throw new Refused("the type's schema has errors");
  const whole = entry.isAbstract ? record.value : schema.check(record.value, true).value;
  const ancestors = own === entry ? entry.parents : [entry.key];
  const otherFiles = new OtherFiles(project, transaction, record.file.source, record.file.file, ancestors);
  const editor = new ValueEditor(transaction, open, whole, otherFiles);
  const path = typedPath(whole, command.path);
  const where = toPointer(path) || "the asset";
  const last = path.at(-1);
  const { keyField } = record.record;

  const explaining = (at: Path, value: unknown, edit: () => void) => {
    const expected = withValue(record.value, at, value, whole);
    if (keyField !== undefined && !isSame(valueAt(expected, [keyField]), valueAt(record.value, [keyField]))) {
      throw new Refused(`${quote(keyField)} holds the asset's key; rename the asset to change it`);
    }
    try {
      edit();
    } catch (cause) {
      if (cause instanceof Refused && !entry.isAbstract) refuseInvalid(schema, record.value, expected, true);
      throw cause;
    }
  };
  const listAt = (at: Path): readonly unknown[] => {
    const list = valueAt(whole, at) ?? [];
    if (!Array.isArray(list)) throw new Refused(`${toPointer(at)} is no list`);
    return list;
  };
  const insert = (at: Path, index: number, value: unknown) => {
    explaining(at, listAt(at).toSpliced(checkedIndex(index, listAt(at), where, true), 0, value), () =>
      editor.insert(at, index, value),
    );
  };

  // In INI and XML, a script's variable that the schema gives no type is text, until the script says what it means.
  const asWritten = (value: unknown) => {
    const isUntyped = (shape: Shape, i: number) =>
      shape.keyword("x-variables-of") && innerShape(shape, {}, path[i] ?? "").types.length === 0;
    const shapes = [...path, ""].map((_, length) => shapeAt(schema.shape, whole, path.slice(0, length)));
    const isText = !record.file.format.rules.isTyped && shapes.some(isUntyped);
    return isText ? mapLeaves(plainValue(value), (leaf) => String(leaf ?? "")) : plainValue(value);
  };

  if (command.op === "set") {
    const value = asWritten(command.value);
    if (typeof last === "number" && valueAt(whole, path) === undefined) insert(path.slice(0, -1), last, value);
    else explaining(path, value, () => editor.set(path, value));
  } else if (command.op === "insert") {
    insert(path, command.index, asWritten(command.value));
  } else if (command.op === "remove") {
    editor.remove(path, checkedIndex(command.index, listAt(path), where));
  } else if (command.op === "move") {
    editor.move(path, checkedIndex(command.index, listAt(path), where), checkedIndex(command.to, listAt(path), where));
  } else if (last === undefined) {
    throw new Refused("the asset itself cannot be unset; delete it");
  } else if (typeof last === "number") {
    if (command.op === "revert") throw new Refused("an item has no inherited value of its own; revert its list");
    editor.remove(path.slice(0, -1), checkedIndex(last, listAt(path.slice(0, -1)), where));
  } else {
    const { trail, own: written } = record.reach(path);
    const isOwn =
      trail.length > path.length && !(written instanceof Patch && valueAt(record.value, path) === undefined);
    if (command.op === "unset" && valueAt(record.value, path) === undefined)
      throw new Refused(`nothing is written or inherited at ${where}`);
    explaining(path, undefined, () =>
      isOwn || command.op === "revert" ? editor.revert(path) : editor.set(path, undefined),
    );
  }
}
