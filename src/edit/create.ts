// The `create` command writes a new record, in the style of the records around it. The record goes at the end of a file
// if its source keeps many in one, and otherwise in a new file.

import { findCatalog, splitWholeAddress } from "../analysis/find.js";
import { usesOfKeys } from "../analysis/uses.js";
import { either } from "../diagnostics/phrases.js";
import { projectPath } from "../files/file-system.js";
import { keyNameOf, type WrittenValue } from "../formats/document.js";
import { FORMATS, formatOf } from "../formats/registry.js";
import { areSameRecords } from "../repo/equality.js";
import type { Project } from "../repo/project.js";
import { keyOfFile } from "../repo/sources/record-keys.js";
import type { CreateCommand } from "../tree/commands.js";
import { refuseBadKey, refuseExisting, type TakenPaths } from "./checks.js";
import { EditError, type ExplainRefusal, explained } from "./edit-error.js";
import { scopeOfFile } from "./example-finder.js";
import { type JointEdit, writeTogether } from "./joint-edits.js";
import { fileForKey } from "./keys.js";
import { indexOf, withListing } from "./listings.js";
import { asStoredIn, draftsOf, matches, type NewRecord, newRecord, withIdentity } from "./new-record.js";
import { OpenFile, type RecordsCheck, writeFirst } from "./open-file.js";
import { chooseHome, exampleFile, type Home } from "./record-home.js";
import type { Transaction } from "./transaction.js";

export function create(project: Project, transaction: Transaction, command: CreateCommand): void {
  const wanted = command.file === undefined ? undefined : projectPath(project.root, command.file);
  createAll(project, transaction, splitWholeAddress(command.id).type, [command], wanted);
}

/** Creates records of one type, of which none extends another. With `wanted`, they go in that file. */
export function createAll(
  project: Project,
  transaction: Transaction,
  type: string,
  commands: readonly CreateCommand[],
  wanted?: string,
  explain?: ExplainRefusal<CreateCommand>,
): void {
  const keyOf = ({ id }: CreateCommand) => splitWholeAddress(id).key;
  const catalog = findCatalog(project, type);
  const uses = usesOfKeys(project, type, new Set(commands.map(keyOf)));
  let home: Home | undefined;
  const records = commands.flatMap((command) => {
    const prepare = () => {
      refuseBadKey(project, type, keyOf(command), undefined, false, uses);
      home ??= chooseHome(project, type, wanted);
      return newRecord(project, command, home.source, home.document);
    };
    return explained(command, explain, prepare) ?? [];
  });
  if (!home) return;
  const { source, sibling, newTable } = home;
  const open = (file = sibling) => (file === undefined ? undefined : new OpenFile(transaction, source, file));
  if (newTable !== undefined) {
    const makeTable = (record: NewRecord) => {
      if (!catalog.filesOf(source.index).has(newTable)) refuseExisting(transaction, newTable);
      createFile(project, transaction, record, newTable, open());
      return true;
    };
    // The first record that is not refused makes the file, and the others are added to it.
    const first = records.findIndex((record) => explained(record.command, explain, () => makeTable(record)));
    if (first >= 0) appendRecords(project, transaction, records.slice(first + 1), () => open(newTable), explain);
    return;
  }
  if (source.steps.length > 0) {
    appendRecords(project, transaction, records, open, explain);
    return;
  }
  const taken: TakenPaths = new Map();
  let model: OpenFile | undefined;
  for (const record of records)
    explained(record.command, explain, () => {
      model ??= open();
      if (wanted !== undefined) refuseExisting(transaction, wanted);
      const file =
        wanted ?? fileForKey(transaction, source, sibling ?? exampleFile(source), record.key, undefined, taken);
      createFile(project, transaction, record, file, model);
    });
}

/** Writes the records after the last one of a file that holds many: together if that works, and else fewer at a time. */
function appendRecords(
  project: Project,
  transaction: Transaction,
  records: readonly NewRecord[],
  open: () => OpenFile | undefined,
  explain: ExplainRefusal<CreateCommand> | undefined,
): void {
  for (let done = 0, size = records.length; done < records.length; ) {
    const round = records.slice(done, done + size);
    const { command, value } = round[0] as NewRecord;
    const planned = explained(command, explain, () => planAppending(project, transaction, round, open()));
    if (!planned) return;
    const { file, changes } = planned;
    if (round.length === 1) {
      const { candidates, accepts } = changes[0] as JointEdit;
      const fits: RecordsCheck = (after) => accepts(after.at(-1)) && areSameRecords(after.slice(0, -1), file.records);
      explained(command, explain, () => file.change(candidates, fits, command.id, value));
    } else if (!writeTogether(transaction, file, changes)) {
      size = round.length >> 1;
      continue;
    }
    done += round.length;
    size *= 2;
  }
}

function planAppending(project: Project, transaction: Transaction, records: readonly NewRecord[], file?: OpenFile) {
  const { source } = records[0] as NewRecord;
  const last = file && (file.records.at(-1)?.traced ?? indexOf(file) ?? tableOf(file));
  if (file?.format.isTable && !last) throw new EditError(`${file.file} has no header; name its columns first`);
  if (!file || !last)
    throw new EditError(
      `a new ${source.type.name} is written after another, and ${file?.file ?? "its source"} has none yet`,
    );
  // Where names cannot repeat, a record in a map needs a name of its own even if a field holds its key.
  const isNamed = !source.hasKeyField || source.options.listedIn || !file.format.rules.repeatsNames;
  const changes = records.map((given, i): JointEdit => {
    const record = asStoredIn(file.format, given);
    const name = isNamed ? record.key : undefined;
    const drafts = draftsOf(project, transaction, record, file, [scopeOfFile(file)]);
    const candidates = withListing(
      file,
      record.key,
      drafts.flatMap((draft) => file.editor.addRecord(last, name, draft)),
    );
    return { index: file.records.length + i, candidates, accepts: (read) => matches(read, record) };
  });
  return { file, changes };
}

/** A table's header shows how to write a record, so one can be added to a table that has none. */
function tableOf({ read: { root } }: OpenFile): WrittenValue | undefined {
  return root && keyNameOf(root) !== undefined ? { node: root, members: [] } : undefined;
}

/** Writes the record as a file of its own, which is laid out like `sibling` if both have the same format. */
function createFile(
  project: Project,
  transaction: Transaction,
  given: NewRecord,
  file: string,
  sibling: OpenFile | undefined,
): void {
  const { command, key, source } = given;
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
  const whyNot = () => format.whyUnwritable?.(record.value, source.options);
  writeFirst(transaction, { source, file }, attempts, ([read]) => matches(read, record), command.id, whyNot);
}

/** Returns a function that gives a value the fields that `create` adds to it, so that a caller can check it first. */
export function identityMaker(project: Project, type: string): (value: unknown, key: string) => unknown {
  let home: Home | undefined;
  return (value, key) => {
    home ??= chooseHome(project, type, undefined);
    return withIdentity(value, home.source, key, home.document);
  };
}
