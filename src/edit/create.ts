// The `create` command writes a new record, in the style of the records around it. The record goes at the end of a file
// if its source keeps many in one, and otherwise in a new file.

import { posix } from "node:path";
import { findCatalog, splitWholeAddress } from "../analysis/find.js";
import { either } from "../diagnostics/phrases.js";
import { inFolder, projectPath } from "../files/file-system.js";
import type { NewValue } from "../formats/edit.js";
import { DEFAULT_FORMAT, FORMATS, formatOf } from "../formats/registry.js";
import type { Catalog } from "../repo/catalog.js";
import { areSameRecords, isSame } from "../repo/equality.js";
import { inherit } from "../repo/inherit/resolver.js";
import type { Project } from "../repo/project.js";
import type { DeclaredType, Source } from "../repo/setup.js";
import { keyOfFile, type SourceRecord } from "../repo/sources/read-source.js";
import { isMembers } from "../runtime/format/data/members.js";
import { Fields } from "../schema/bind/fields.js";
import type { CreateCommand } from "../tree/commands.js";
import { nameForParent } from "./aliases.js";
import { refuseBadKey, refuseExisting, refuseInvalid } from "./checks.js";
import { Drafter } from "./drafts.js";
import { EditError } from "./edit-error.js";
import { ExampleFinder, type ExampleScope, scopeOfFile } from "./example-finder.js";
import { rootField } from "./examples.js";
import { asKeyValue, fileForKey } from "./keys.js";
import { indexOf, withListing } from "./listings.js";
import { withoutInheritedItems } from "./merged/whole-lists.js";
import { externalFileError, OpenFile, writeFirst } from "./open-file.js";
import { parentsOf } from "./open-record.js";
import { OtherFiles } from "./other-files.js";
import { parentsField } from "./parents.js";
import { plainValue } from "./paths.js";
import { storedValue } from "./stored-values.js";
import type { Transaction } from "./transaction.js";

/** A record that is about to be written. */
interface NewRecord {
  /** The record's `Type:key`. */
  readonly id: string;
  readonly key: string;
  readonly source: Source;
  readonly value: unknown;
  readonly parents: readonly string[];
  /** Returns the value of an asset that writes `own` and has these parents. */
  readonly resolve: (own: unknown) => unknown;
}

export function create(project: Project, transaction: Transaction, command: CreateCommand): void {
  const { id } = command;
  const { type, key } = splitWholeAddress(id);
  const catalog = findCatalog(project, type);
  refuseBadKey(project, type, key);
  const wanted = command.file === undefined ? undefined : projectPath(project.root, command.file);
  const { source, sibling } = chooseSource(project.setup.types.get(type) as DeclaredType, catalog, wanted);
  const given = withIdentity(plainValue(command.value), source, key);
  const parents = (command.parents ?? []).map((name) => nameForParent(project, type, name));
  const resolved = parentsOf(project, type, parents);
  const mergeShape = source.type.schema?.mergeShape;
  const bare = { keyField: undefined, isAbstract: false, hasPatches: false, hasLongNumbers: true, mergeShape };
  const resolve = (value: unknown) => inherit({ ...bare, value } as SourceRecord, resolved).value;
  const value = mergeShape && command.hasWholeLists ? withoutInheritedItems(given, resolve({}), mergeShape) : given;
  refuseInvalid(source.type.schema, undefined, resolve(value));

  const record: NewRecord = { id, key, source, value, parents, resolve };
  const siblingFile = sibling === undefined ? undefined : new OpenFile(transaction, source, sibling);
  if (source.steps.length > 0) {
    appendRecord(project, transaction, record, siblingFile);
    return;
  }
  if (wanted !== undefined) refuseExisting(transaction, wanted);
  const file = wanted ?? fileForKey(transaction, source, sibling ?? exampleFile(source), key);
  createFile(project, transaction, record, file, siblingFile);
}

/** Writes the record after the last one of a file that holds many. */
function appendRecord(project: Project, transaction: Transaction, given: NewRecord, open: OpenFile | undefined): void {
  const { id, key, source } = given;
  const last = open && (open.records.at(-1)?.traced ?? indexOf(open));
  if (!open || !last)
    throw new EditError(
      `a new ${source.type.name} is written after another, and ${open?.file ?? "its source"} has none yet`,
    );
  const record = asStoredIn(open.format, given);
  // Where names cannot repeat, a record in a map needs a name of its own even if a field holds its key.
  const isNamed = !source.options.key || source.options.listedIn || !open.format.rules.repeatsNames;
  const candidates = draftsOf(project, transaction, record, open, [scopeOfFile(open)]).flatMap((draft) =>
    open.editor.addRecord(last, isNamed ? key : undefined, draft),
  );
  open.change(
    withListing(open, key, candidates),
    (after) => matches(after.at(-1), record) && areSameRecords(after.slice(0, -1), open.records),
    id,
  );
}

/** Writes the record as a file of its own, which is laid out like `sibling` if both have the same format. */
function createFile(
  project: Project,
  transaction: Transaction,
  given: NewRecord,
  file: string,
  sibling: OpenFile | undefined,
): void {
  const { id, key, source } = given;
  const named = keyOfFile(source, file) ?? key;
  if (named !== key)
    throw new EditError(`a file's name is its key here, so ${file} would be ${source.type.name}:${named}`);
  const format = formatOf(file, source.options.format);
  if (!format) throw new EditError(`${file} is not ${either(FORMATS.map(({ label }) => label))}`);
  const record = asStoredIn(format, given);
  const like = sibling?.format === format ? sibling : undefined;
  const editor = like?.editor ?? format.editorOf("", undefined, source.options);
  const drafts = draftsOf(project, transaction, record, { file, format }, []);
  const texts = drafts.flatMap((draft) => editor.wholeFile(draft, like?.read.root));
  const { encoding } = source.options;
  const attempts = Array.from(new Set(texts), (text) => ({
    write: () => transaction.create({ file, text, encoding, format }),
  }));
  writeFirst(transaction, { source, file }, attempts, ([read]) => matches(read, record), id);
}

function asStoredIn(format: OpenFile["format"], record: NewRecord): NewRecord {
  return { ...record, value: storedValue(format, record.source.type.shape, record.value, [], record.value) };
}

/** Drafts the record in the style of its examples, and then plainly, in case that style cannot hold its value. */
function draftsOf(
  project: Project,
  transaction: Transaction,
  { source, value, parents }: NewRecord,
  { file, format }: Pick<OpenFile, "file" | "format">,
  scopes: readonly ExampleScope[],
): NewValue[] {
  const examples = new ExampleFinder(scopes, new OtherFiles(project, transaction, source, file, parents));
  const directives = parents.length > 0 ? [parentsField(project, source, format, parents)] : [];
  return [new Drafter(format, examples), new Drafter(format)].map((drafter) => {
    const draft = drafter.value(value, rootField(source.type.shape));
    return draft.kind === "object" ? { ...draft, fields: [...directives, ...draft.fields] } : draft;
  });
}

function matches(read: SourceRecord | undefined, { key, value, parents, resolve }: NewRecord): boolean {
  if (
    read?.key !== key ||
    !isSame(
      read.parents.map((parent) => parent.key),
      parents,
    )
  )
    return false;
  // Formats spell the operators of a merged list differently, so there only the results can be compared.
  return read.mergeShape && read.hasPatches ? isSame(resolve(read.value), resolve(value)) : isSame(read.value, value);
}

/** Chooses the source for a new record. `sibling` is the file to add the record to, or to model a new file on. */
function chooseSource({ name, sources: all }: DeclaredType, catalog: Catalog, wanted: string | undefined) {
  const sources = all.filter(({ options }) => !options.external);
  const filesOf = (source: Source) => [...catalog.filesOf(source.index).keys()].sort();
  const holds = (source: Source) =>
    source.steps.length > 0 ? filesOf(source).includes(wanted as string) : source.glob.covers(wanted as string);
  const source =
    wanted === undefined ? (sources.find((each) => filesOf(each).length > 0) ?? sources[0]) : sources.find(holds);
  if (!source && wanted !== undefined && all.some(holds)) throw externalFileError(wanted);
  if (!source && sources.length === 0 && all.length > 0)
    throw new EditError(`every source of ${name} is external; give it one of your own in bake.json`);
  if (!source)
    throw new EditError(wanted === undefined ? `${name} has no sources` : `no source of ${name} takes ${wanted}`);
  const alike = filesOf(source).filter((file) => wanted === undefined || posix.extname(file) === posix.extname(wanted));
  return { source, sibling: source.steps.length > 0 ? (wanted ?? alike[0]) : alike[0] };
}

/** Makes up a sibling for a source that has no file yet, from the first extension in the source's glob. */
function exampleFile({ glob, options }: Source): string {
  const extension =
    /\.\{?(\w+)[^./]*$/.exec([options.files].flat()[0] ?? "")?.[1] ?? options.format ?? DEFAULT_FORMAT.name;
  return inFolder(glob.bases[0] ?? "", `example.${extension}`);
}

/** Adds the key field to a value, and the fields that the source's `where` option selects records by. */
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
