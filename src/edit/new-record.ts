import { splitWholeAddress } from "../analysis/find.js";
import type { Node } from "../formats/document.js";
import type { NewValue } from "../formats/edit.js";
import { isSame } from "../repo/equality.js";
import { inherit } from "../repo/inherit/resolver.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { keyFieldOf } from "../repo/sources/record-keys.js";
import { isMembers } from "../runtime/format/data/members.js";
import type { CreateCommand } from "../tree/commands.js";
import { nameForParent } from "./aliases.js";
import { refuseInvalid } from "./checks.js";
import { Drafter } from "./drafts.js";
import { ExampleFinder, type ExampleScope } from "./example-finder.js";
import { rootField } from "./examples.js";
import { asKeyValue } from "./keys.js";
import { withoutInheritedItems } from "./merged/whole-lists.js";
import type { OpenFile } from "./open-file.js";
import { parentsOf } from "./open-record.js";
import { OtherFiles } from "./other-files.js";
import { parentsField } from "./parents.js";
import { plainValue } from "./paths.js";
import { storedValue, withoutUnwritableDefaults } from "./stored-values.js";
import type { Transaction } from "./transaction.js";

/** A record that is about to be written. */
export interface NewRecord {
  readonly command: CreateCommand;
  readonly key: string;
  readonly source: Source;
  readonly value: unknown;
  readonly parents: readonly string[];
  /** Returns the value of an asset that writes `own` and has these parents. */
  readonly resolve: (own: unknown) => unknown;
}

export function newRecord(project: Project, command: CreateCommand, source: Source, document?: Node): NewRecord {
  const { type, key } = splitWholeAddress(command.id);
  const given = withIdentity(plainValue(command.value), source, key, document);
  const parents = (command.parents ?? []).map((name) => nameForParent(project, type, name));
  const resolved = parentsOf(project, type, parents);
  const mergeShape = source.type.schema?.mergeShape;
  const bare = { keyField: undefined, isAbstract: false, hasPatches: false, hasLongNumbers: true, mergeShape };
  const resolve = (value: unknown) => inherit({ ...bare, value } as SourceRecord, resolved).value;
  const value = mergeShape && command.hasWholeLists ? withoutInheritedItems(given, resolve({}), mergeShape) : given;
  if (!command.mayBeInvalid) refuseInvalid(source.type.schema, undefined, resolve(value));
  return { command, key, source, value, parents, resolve };
}

export function asStoredIn(format: OpenFile["format"], record: NewRecord): NewRecord {
  const { source, resolve } = record;
  const value = withoutUnwritableDefaults(format, source, record.value, [], resolve);
  return { ...record, value: storedValue(format, source.type.shape, value, [], value) };
}

/** Drafts the record in the style of its examples, and then plainly, in case that style cannot hold its value. */
export function draftsOf(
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

export function matches(read: SourceRecord | undefined, { key, value, parents, resolve }: NewRecord): boolean {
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

/** Adds the key field to a value, and the fields that the source's `where` option selects records by. */
export function withIdentity(value: unknown, source: Source, key: string, document?: Node): unknown {
  if (!isMembers(value)) return value;
  const field = keyFieldOf(source, document);
  const keyed = field ? { [field.name]: asKeyValue(key, !!field.shape?.number && !field.shape.has("string")) } : {};
  const chosen = Object.entries(source.options.where ?? {}).map(([name, values]) => [name, [values].flat()[0]]);
  return { ...keyed, ...Object.fromEntries(chosen), ...value, ...keyed };
}
