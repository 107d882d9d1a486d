// Each change of a record has its whole file read before and after, so thousands of changes in one large record would
// take minutes. This file writes a run of them together, if each only replaces a written scalar where it stands. The
// text comes out as it would if they were made one by one.
import type { TextEdit } from "../diagnostics/text-edit.js";
import { isDerived, type Node, type WrittenValue } from "../formats/document.js";
import type { Scalar } from "../formats/edit.js";
import { spellingAt } from "../formats/spelling.js";
import { isSame } from "../repo/equality.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../runtime/format/data/paths.js";
import { shapeAt } from "../schema/shape/walk.js";
import { Drafter } from "./drafts.js";
import { EditError } from "./edit-error.js";
import { ExampleFinder, scopeOfFile } from "./example-finder.js";
import { rootField, schemaFieldAt } from "./examples.js";
import type { OpenRecord } from "./open-record.js";
import { type PathValue, typedPath, withValues } from "./paths.js";

/** How any other string is quoted and escaped may depend on the rest of the file, which the run changes. */
const PLAIN_WORD = /^[a-z][\w./-]*$/i;

/** Writes as many of the first `changes` as can go together, and returns how many that is, which may be none. */
export function replaceScalars(open: () => OpenRecord, changes: Iterable<PathValue>): number {
  try {
    const record = open();
    const run = [...plannedRun(record, changes)];
    if (run[0]) record.change([run.flatMap(({ edits }) => edits)], run[0].path, withValues(record.value, run));
    return run.length;
  } catch (cause) {
    // The caller then makes the changes one by one, which tries other ways to write them, and says what is wrong.
    if (cause instanceof EditError) return 0;
    throw cause;
  }
}

/** Returns the parts in which two values differ, going into objects with the same names and lists of one length. */
export function changesBetween(path: Path, old: unknown, value: unknown): PathValue[] {
  const within = (steps: Path) =>
    steps.flatMap((step) => changesBetween([...path, step], childOf(old, step), childOf(value, step)));
  if (Array.isArray(old) && Array.isArray(value) && old.length === value.length) return within([...value.keys()]);
  if (isMembers(old) && isMembers(value) && isSame(Object.keys(old).sort(), Object.keys(value).sort()))
    return within(Object.keys(value));
  return isSame(old, value) ? [] : [{ path, value }];
}

/** Yields each change with its text edits, up to one that is no replacement or that depends on an earlier one. */
function* plannedRun(
  record: OpenRecord,
  changes: Iterable<PathValue>,
): Generator<PathValue & { readonly edits: readonly TextEdit[] }> {
  const { format, editor, source } = record.file;
  const { schema } = source.type;
  // Without a schema nothing can check the values, and a single command refuses them with that reason.
  if (!schema) return;
  // In a table, a file with aliases or a list that merges, one change may decide how the next is written.
  if (format.isTable || editor.atOriginals || schema.mergeShape) return;
  const examples = new ExampleFinder([scopeOfFile(record.file)]);
  const drafter = new Drafter(format, examples);
  const replaced = new Set<Node>();
  for (const { path: given, value } of changes) {
    const old = valueAt(record.value, given);
    if (!isPlain(old) || !isPlain(value) || typeof old !== typeof value || isSame(old, value)) return;
    const path = typedPath(record.value, given);
    const written = replaceableAt(record, path);
    if (!written || replaced.has(written.node)) return;
    const field = schemaFieldAt(rootField(source.type.shape), record.value, path);
    const spelling = spellingAt(written.node, old);
    if (typeof value !== "string") {
      // A number is spelled like its field's first examples, so the file must be read again once one has changed.
      if (!spelling || examples.inFile("spelling", field).some(({ node }) => replaced.has(node))) return;
    }
    const [edits] = editor.setScalar(written, value, old, drafter.spelling(value, field, spelling));
    if (!edits) return;
    replaced.add(written.node);
    yield { path, value, edits };
  }
}

function isPlain(value: unknown): value is Scalar {
  return typeof value === "string" ? PLAIN_WORD.test(value) : typeof value === "boolean" || Number.isFinite(value);
}

/** Returns the scalar that the record itself types at a path, unless it is the key or a union's tag. */
function replaceableAt(record: OpenRecord, path: Path): WrittenValue | undefined {
  const { chain, own } = record.follow(path);
  const written = chain[path.length];
  if (!written || typeof own === "object" || isDerived(written)) return undefined;
  const isDefault = written.members[0]?.defaultedIn !== undefined;
  const isKey = path[0] === record.record.keyField;
  const isTag =
    shapeAt(record.file.source.type.shape, record.value, path.slice(0, -1)).taggedUnion?.tag === path.at(-1);
  return isDefault || isKey || isTag ? undefined : written;
}
