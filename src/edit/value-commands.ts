// These functions run the commands on values: set, unset, revert, insert, remove and move. They check a command's path
// and value against the asset and its schema, and leave the text to `ValueEditor`.

import { type AssetEntry, findRecord } from "../analysis/find.js";
import { quote } from "../diagnostics/phrases.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import { isSame } from "../repo/equality.js";
import type { ResolvedRecord } from "../repo/inherit/resolver.js";
import type { Project } from "../repo/project.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import type { Schema } from "../schema/schemas.js";
import type { ValueCommand } from "../tree/commands.js";
import { refuseInvalid } from "./checks.js";
import { withDefaultAlong } from "./default-values.js";
import { EditError } from "./edit-error.js";
import { MergingEditor } from "./merged/merging-editor.js";
import { type OpenFile, openFileOf } from "./open-file.js";
import { OpenRecord, parentsOf } from "./open-record.js";
import { OtherFiles } from "./other-files.js";
import { checkedIndex, plainValue, typedPath, withValue } from "./paths.js";
import { storedValue, withoutUnwritableDefaults } from "./stored-values.js";
import type { Transaction } from "./transaction.js";
import { ValueEditor } from "./value-editor.js";

/** Returns the last layer that writes anything at the command's path, or else the first record that is not external. */
export function definingLayerOf(project: Project, { id, path }: ValueCommand): RecordEntry {
  const { first, writing } = layersAt(project, id, path);
  return writing.at(-1) ?? first;
}

/** Returns an asset's first record that is not external, and those of its records that write anything at a path. */
export function layersAt(project: Project, id: string, path: Path): { first: RecordEntry; writing: RecordEntry[] } {
  const { type, entry } = findRecord(project, id);
  const resolver = project.assets.resolverOf(type);
  const writes = (own: unknown, [step, ...rest]: Path): boolean =>
    step !== undefined && isMembers(own) && !(own instanceof Patch)
      ? writes(childOf(own, step), rest)
      : own !== undefined;
  const external = project.catalogs.get(type)?.external;
  const [first = entry, ...layers] = [entry, ...resolver.layersOf(entry)].filter((each) => !external?.has(each));
  return { first, writing: [first, ...layers].filter((layer) => writes(resolver.record(layer)?.value, path)) };
}

/** The record in which an asset's values are changed, and what that record inherits. */
export interface EditedLayer extends AssetEntry {
  /** The asset's own record. */
  readonly own: RecordEntry;
  readonly parents: readonly ResolvedRecord[];
  /** Commands give a list with `x-merge` without its inherited items, which is how a migration sees it. */
  readonly isAsWritten?: boolean;
}

/** Without `layer`, a change goes in the asset's last layer, so that none overrides it. */
export function editedLayerOf(project: Project, { type, entry }: AssetEntry, layer?: RecordEntry): EditedLayer {
  const resolver = project.assets.kindOf(type).textFiles ? undefined : project.assets.resolverOf(type);
  const edited = layer ?? resolver?.layersOf(entry).at(-1) ?? entry;
  // A patch in a later layer inherits from the layers below it, as a record does from its parents.
  const parents = edited === entry ? parentsOf(project, type, entry.parents) : [resolver?.beforeLayer(edited)];
  if (!parents.every((parent) => !!parent)) throw new EditError(`what ${edited.owner.file} patches has errors`);
  return { type, entry: edited, own: entry, parents };
}

/** Runs a command on a value. Given a `shared` file, it writes nothing, and throws its first `PlannedChange`. */
export function editValue(
  project: Project,
  transaction: Transaction,
  command: ValueCommand,
  layer: EditedLayer,
  shared?: OpenFile,
): void {
  const target = openTarget(project, transaction, layer, command.path, shared);
  if (layer.isAsWritten && target.editor instanceof MergingEditor) {
    const value = command.op === "set" ? valueToStore(target, command.path, command.value) : undefined;
    if (target.editor.setAsWritten(command.path, value)) return;
  }
  const path = typedPath(target.withDefaults, command.path);
  const where = toPointer(path) || "the asset";
  const checked = (index: number) => checkedIndex(index, listAt(target, path), where);
  if (command.op === "set") set(target, path, valueToStore(target, path, command.value), where);
  else if (command.op === "insert")
    insert(target, path, command.index, valueToStore(target, path, command.value), where);
  else if (command.op === "remove") removeItem(target, path, checked(command.index));
  else if (command.op === "move") target.editor.move(path, checked(command.index), checked(command.to));
  else unset(target, path, command.op === "revert", where);
}

/** The record that a command changes, as it is before the change. */
interface Target {
  readonly record: OpenRecord;
  readonly schema: Schema;
  readonly isTemplate: boolean;
  /** The record's value with the schema's defaults. A template gets no defaults. */
  readonly withDefaults: unknown;
  readonly editor: ValueEditor;
}

function openTarget(
  project: Project,
  transaction: Transaction,
  layer: EditedLayer,
  path: Path,
  shared: OpenFile | undefined,
): Target {
  const { entry: edited, own: entry, parents } = layer;
  const open = () => new OpenRecord(shared ?? openFileOf(project, transaction, layer), edited.index, parents, !!shared);
  const record = open();
  const { source, file } = record.file;
  const { schema } = source.type;
  if (!schema) throw new EditError("the type's schema has errors");
  const withDefaults = entry.isAbstract ? record.value : schema.check(record.value, true).value;
  const otherFiles = new OtherFiles(project, transaction, source, file, edited === entry ? entry.parents : [entry.key]);
  // A path that counts the record's own items cannot be checked against a merged list, which may have fewer.
  const typed = layer.isAsWritten && schema.mergeShape ? path : typedPath(withDefaults, path);
  const defaults = withDefaultAlong(schema, record.value, withDefaults, typed);
  const editor = new (schema.mergeShape ? MergingEditor : ValueEditor)(transaction, open, defaults, otherFiles);
  return { record, schema, isTemplate: entry.isAbstract, withDefaults, editor };
}

function set(target: Target, path: Path, value: unknown, where: string): void {
  const last = path.at(-1);
  const appends = typeof last === "number" && valueAt(target.withDefaults, path) === undefined;
  if (appends) insert(target, path.slice(0, -1), last, value, where);
  else runChecked(target, path, value, () => target.editor.set(path, writableAt(target, path, value)));
}

/** Returns the value without what the format cannot hold and the defaults give anyway, which may be all of it. */
function writableAt({ record: { file, value: old }, withDefaults }: Target, path: Path, value: unknown): unknown {
  if (!file.format.whyUnwritable?.(value, file.source.options)) return value;
  const whole = withValue(old, path, value, withDefaults);
  return valueAt(withoutUnwritableDefaults(file.format, file.source, whole, path), path);
}

/** Where the format has no empty list, a list goes with its last item, unless a default's items would then show. */
function removeItem(target: Target, path: Path, index: number): void {
  const { record, schema, editor } = target;
  const { format, source } = record.file;
  const isLast = listAt(target, path).length === 1 && typeof path.at(-1) === "string";
  const mayGo = isLast && format.whyUnwritable?.([], source.options);
  const left = mayGo ? valueAt(schema.check(withValue(record.value, path, undefined), true).value, path) : undefined;
  if (mayGo && isSame(left ?? [], [])) runChecked(target, path, undefined, () => editor.set(path, undefined));
  else editor.remove(path, index);
}

function insert(target: Target, path: Path, index: number, value: unknown, where: string): void {
  const list = listAt(target, path);
  const longer = list.toSpliced(checkedIndex(index, list, where, true), 0, value);
  runChecked(target, path, longer, () => target.editor.insert(path, index, value));
}

/** Removes the record's own value. If it has none, `unset` drops the inherited value, and `revert` does nothing. */
function unset(target: Target, path: Path, isRevert: boolean, where: string): void {
  const { record, editor } = target;
  const last = path.at(-1);
  if (last === undefined) throw new EditError("the asset itself cannot be unset; delete it");
  if (typeof last === "number" && !(isRevert && editor.inheritsItem(path))) {
    if (isRevert) throw new EditError("an item has no inherited value of its own; revert its list");
    const listPath = path.slice(0, -1);
    removeItem(target, listPath, checkedIndex(last, listAt(target, listPath), where));
    return;
  }
  const isAbsent = valueAt(record.value, path) === undefined;
  if (isAbsent && !isRevert) throw new EditError(`nothing is written or inherited at ${where}`);
  const removesOwn = isRevert || editor.writes(path);
  const after = typeof last === "number" ? valueAt(record.value, path) : undefined;
  runChecked(target, path, after, () => (removesOwn ? editor.revert(path) : editor.set(path, undefined)));
}

/**
 * Runs an edit that should leave `value` at `path`, unless that would change the asset's key. If the edit fails and the
 * value breaks the schema, the schema's message is reported, since it says more than that the text did not read back.
 */
function runChecked(target: Target, path: Path, value: unknown, edit: () => void): void {
  const { record, schema, isTemplate, withDefaults } = target;
  const { keyField } = record.record;
  const expected = withValue(record.value, path, value, withDefaults);
  if (keyField !== undefined && !isSame(valueAt(expected, [keyField]), valueAt(record.value, [keyField])))
    throw new EditError(`${quote(keyField)} holds the asset's key; rename the asset to change it`);
  try {
    edit();
  } catch (cause) {
    if (cause instanceof EditError && !isTemplate) refuseInvalid(schema, record.value, expected, true);
    throw cause;
  }
}

function listAt({ withDefaults }: Target, path: Path): readonly unknown[] {
  const list = valueAt(withDefaults, path) ?? [];
  if (!Array.isArray(list)) throw new EditError(`${toPointer(path)} is no list`);
  return list;
}

function valueToStore({ record, schema, withDefaults }: Target, path: Path, value: unknown): unknown {
  return storedValue(record.file.format, schema.shape, withDefaults, path, plainValue(value));
}
