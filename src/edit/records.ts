// Making, copying and deleting whole records.
import { posix } from "node:path";
import { addressOf, type Found, findCatalog, splitWholeAddress } from "../analysis/find.js";
import { error } from "../diagnostics/diagnostic.js";
import { either, quote } from "../diagnostics/phrases.js";
import { inFolder, projectPath } from "../files/file-system.js";
import type { Draft, DraftField } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import { DEFAULT_FORMAT, FORMATS, formatOf } from "../formats/registry.js";
import type { Catalog } from "../repo/catalog.js";
import { areSameRecords, isSame } from "../repo/equality.js";
import { inherit } from "../repo/inherit/lineage.js";
import type { Project } from "../repo/project.js";
import type { DeclaredType, Source } from "../repo/setup.js";
import { keyOfFile, type SourceRecord } from "../repo/sources/read-source.js";
import { isMembers } from "../runtime/format/data/members.js";
import { Fields } from "../schema/bind/fields.js";
import type { CreateCommand } from "../tree/commands.js";
import { Drafter } from "./drafts.js";
import { rootSlot } from "./examples.js";
import { allUsesOf, asKeyValue, fileForKey, refuseExisting, refuseTaken, replaceKey, spotsOfKey } from "./keys.js";
import { OpenFile, writeFirst } from "./open-file.js";
import { plainValue } from "./paths.js";
import { OtherFiles, Precedents, scopeOfFile } from "./precedents.js";
import { Refused } from "./refused.js";
import type { Transaction } from "./transaction.js";
import { openFileOf, parentsOf, refuseInvalid, refusePatched } from "./value-commands.js";

export function create(project: Project, transaction: Transaction, command: CreateCommand): void {
  const { type, key } = splitWholeAddress(command.id);
  const catalog = findCatalog(project, type);
  refuseTaken(project, type, key);
  const wanted = command.file === undefined ? undefined : projectPath(project.root, command.file);
  const { source, sibling } = chooseSource(project.setup.types.get(type) as DeclaredType, catalog, wanted);
  const value = withIdentity(plainValue(command.value), source, key);
  const parents = command.parents ?? [];
  const record = {
    value,
    keyField: undefined,
    isAbstract: false,
    hasPatches: false,
    hasLongNumbers: true,
  } as SourceRecord;
  refuseInvalid(source.type.schema, undefined, inherit(record, parentsOf(project, type, parents)).value);
  const isIt = (made: SourceRecord | undefined) =>
    made?.key === key && isSame([made.value, made.parents.map((parent) => parent.key)], [value, parents]);

  // The plain draft is for a value that the style of its examples cannot hold.
  const draftsFor = (file: string, format: Format, open?: OpenFile) => {
    const otherFiles = new OtherFiles(project, transaction, source, file, parents);
    const styled = new Drafter(format, new Precedents(open ? [scopeOfFile(open)] : [], otherFiles));
    return [styled, new Drafter(format)].map((drafter) =>
      withParents(drafter.value(value, rootSlot(source.type.shape)), parents, source, format),
    );
  };

  const like = sibling === undefined ? undefined : new OpenFile(transaction, source, sibling);
  if (source.steps.length > 0) {
    const last = like?.records.at(-1);
    if (!like || !last)
      throw new Refused(`a new ${type} is written after another, and ${sibling ?? "its source"} has none yet`);
    const ways = draftsFor(like.file, like.format, like).flatMap((draft) =>
      like.editor.addRecord(last.site, source.options.key ? undefined : key, draft),
    );
    like.change(
      ways,
      (records) => isIt(records.at(-1)) && areSameRecords(records.slice(0, -1), like.records),
      command.id,
    );
    return;
  }
  if (wanted !== undefined) refuseExisting(transaction, wanted);
  const file = wanted ?? fileForKey(transaction, source, sibling ?? exampleFile(source), key);
  const named = keyOfFile(source, file) ?? key;
  if (named !== key) throw new Refused(`a file's name is its key here, so ${file} would be ${type}:${named}`);
  const format = formatOf(file, source.options.format);
  if (!format) throw new Refused(`${file} is not ${either(FORMATS.map(({ label }) => label))}`);
  const model = like?.read.format === format ? like : undefined;
  const editor = model?.editor ?? format.editorOf("", undefined, source.options);
  const texts = draftsFor(file, format).flatMap((draft) => editor.wholeFile(draft, model?.read.root));
  const attempts = Array.from(new Set(texts), (text) => ({ write: () => transaction.create(file, text) }));
  writeFirst(transaction, { source, file }, attempts, ([made]) => isIt(made), command.id);
}

function chooseSource({ name, sources }: DeclaredType, catalog: Catalog, wanted: string | undefined) {
  const filesOf = (source: Source) => [...catalog.filesOf(source.index).keys()].sort();
  const holds = (source: Source) =>
    source.steps.length > 0 ? filesOf(source).includes(wanted as string) : source.glob.covers(wanted as string);
  const source =
    wanted === undefined ? (sources.find((each) => filesOf(each).length > 0) ?? sources[0]) : sources.find(holds);
  if (!source)
    throw new Refused(wanted === undefined ? `${name} has no sources` : `no source of ${name} takes ${wanted}`);
  const alike = filesOf(source).filter((file) => wanted === undefined || posix.extname(file) === posix.extname(wanted));
  return { source, sibling: source.steps.length > 0 ? (wanted ?? alike[0]) : alike[0] };
}

/** For a source that has no file yet, by the first extension in its glob. */
function exampleFile({ glob, options }: Source): string {
  const extension =
    /\.\{?(\w+)[^./]*$/.exec([options.files].flat()[0] ?? "")?.[1] ?? options.format ?? DEFAULT_FORMAT.name;
  return inFolder(glob.bases[0] ?? "", `example.${extension}`);
}

/** With its key, and the fields by which its source takes it. */
function withIdentity(value: unknown, { options, type }: Source, key: string): unknown {
  if (!isMembers(value)) return value;
  const field =
    options.key === undefined
      ? undefined
      : ((type.shape.object && Fields.of(type.shape.object).exactly(options.key)) ?? {
          name: options.key,
          shape: undefined,
        });
  const keyed = field ? { [field.name]: asKeyValue(key, !!field.shape?.number && !field.shape.has("string")) } : {};
  const chosen = Object.entries(options.where ?? {}).map(([name, values]) => [name, [values].flat()[0]]);
  return { ...keyed, ...Object.fromEntries(chosen), ...value, ...keyed };
}

function withParents(draft: Draft, parents: readonly string[], { options, type }: Source, format: Format): Draft {
  if (parents.length === 0 || draft.kind !== "object") return draft;
  const name = options.extends ?? `${format.rules.directivePrefix}extends`;
  const directive: DraftField = {
    name,
    xml: "attribute",
    value: new Drafter(format).value(parents.length > 1 ? parents : parents[0], rootSlot(type.shape.shapes.any)),
  };
  return { ...draft, fields: [directive, ...draft.fields] };
}

export function duplicate(project: Project, transaction: Transaction, found: Found, key: string): void {
  const { type, entry } = found;
  refuseTaken(project, type, key);
  refusePatched(project, found);
  const original = openFileOf(project, transaction, found);
  const { source, records } = original;
  const record = records[entry.index] as SourceRecord;
  const isWhole = source.steps.length === 0;
  const file = isWhole ? fileForKey(transaction, source, original.file, key) : original.file;
  if (isWhole) {
    transaction.create(file, original.text, original.file);
  } else {
    const ways = original.editor.addRecord(
      record.site,
      source.options.key || !spotsOfKey(original, record)[0]?.atName ? undefined : key,
    );
    original.change(
      ways,
      (after) => areSameRecords(after, records.toSpliced(entry.index, 0, record), [entry.key, key]),
      `a copy of ${addressOf(found)}`,
    );
  }
  const changed = new OpenFile(transaction, source, file);
  const copy = changed.records[isWhole ? 0 : entry.index + 1] as SourceRecord;
  if (copy.key !== key) replaceKey(changed, spotsOfKey(changed, copy), entry.key, key);
}

export function remove(project: Project, transaction: Transaction, found: Found): void {
  refusePatched(project, found);
  const uses = allUsesOf(project, found).filter(({ user }) => user.entry !== found.entry);
  if (uses.length > 0) {
    const users = either([...new Set(uses.map(({ user }) => addressOf(user)))], "and");
    const told = uses.map(({ user, place, isParent }) =>
      error(
        isParent ? "unknown-parent" : "unknown-reference",
        place,
        `${addressOf(user)} ${isParent ? "extends" : "names"} ${quote(found.entry.key)}`,
      ),
    );
    throw new Refused(`${addressOf(found)} is used by ${users}`, told);
  }
  const { index, owner } = found.entry;
  if (project.assets.kindOf(found.type).textFiles) {
    transaction.delete(owner.file);
    return;
  }
  const open = openFileOf(project, transaction, found);
  const rest = open.records.toSpliced(index, 1);
  if (open.source.steps.length === 0) transaction.delete(open.file);
  else
    open.change(
      open.editor.remove((open.records[index] as SourceRecord).site),
      (records) => areSameRecords(records, rest),
      `the deletion of ${addressOf(found)}`,
    );
}
