// Infers schemas from a project's sources. The project is loaded twice with unsaved schemas: first with ones that allow
// anything, to find the records, and then with the inferred ones, to see which fields every asset has.
import { type Diagnostic, isError, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { type FileSystem, projectPath } from "../files/file-system.js";
import { Overlay } from "../files/overlay.js";
import { Recorder } from "../files/recorder.js";
import { toReadableJson } from "../formats/json/write.js";
import type { Catalog } from "../repo/catalog.js";
import type { RecordEntry } from "../repo/catalog-entries.js";
import { Project } from "../repo/project.js";
import type { ProjectFile } from "../repo/project-file.js";
import { type Members, setMember } from "../runtime/format/data/members.js";
import { fromPointer } from "../runtime/format/data/paths.js";
import { AppendedListFinder, type RecordFamily } from "../schema/infer/appended-lists.js";
import { doubtsIn, type FieldDoubt } from "../schema/infer/doubts.js";
import { Inference } from "../schema/infer/infer.js";
import type { InferredSchema } from "../schema/infer/inferred-schema.js";
import { RequiredFieldFinder } from "../schema/infer/required.js";
import { KnownWrappers } from "../schema/infer/wrappers.js";
import { keysOf, samplesOf } from "./infer-samples.js";

export interface SchemaFile {
  readonly file: string;
  /** The names of the types whose schemas are in the file, by each schema's JSON pointer. */
  readonly types: ReadonlyMap<string, readonly string[]>;
}

export interface InferredFiles {
  /** The text of each schema file, by path. The map is empty if some source could not be read. */
  readonly texts: ReadonlyMap<string, string>;
  /** The types that have no records to infer from. */
  readonly emptyTypes: readonly string[];
  /** The diagnostics that a build with these schemas would report. */
  readonly diagnostics: readonly Diagnostic[];
  /** The choices that a programmer should look over, the gravest first. */
  readonly doubts: readonly FieldDoubt[];
}

export function schemaFilesOf(root: string, { types }: ProjectFile): SchemaFile[] {
  const files = new Map<string, Map<string, string[]>>();
  for (const [type, { schema }] of Object.entries(types)) {
    const [, path = "", pointer = ""] = /^(.*?)(?:#(\/.*)?)?$/s.exec(schema) ?? [];
    const inFile = files.get(projectPath(root, path)) ?? new Map<string, string[]>();
    files.set(projectPath(root, path), inFile.set(pointer, [...(inFile.get(pointer) ?? []), type]));
  }
  return Array.from(files, ([file, types]) => ({ file, types }));
}

export async function inferSchemas(
  root: string,
  disk: FileSystem,
  wanted: readonly SchemaFile[],
): Promise<InferredFiles> {
  const load = (texts: Iterable<readonly [string, string]>) => {
    const overlay = new Overlay(disk);
    for (const [file, text] of texts) overlay.unsaved.set(file, Buffer.from(text));
    return new Project(root, new Recorder(overlay)).load();
  };
  const openSchemas = wanted.map(({ file, types }) => [file, fileText([...types.keys()], [], {})] as const);
  const untyped = await load(openSchemas);
  const typesIn = ({ types }: SchemaFile) => [...types.values()].flat();
  const catalogOf = (project: Project, type: string) => project.catalogs.get(type) as Catalog;
  const errors = wanted.flatMap(typesIn).flatMap((type) => unreadableFiles(untyped, type));
  if (errors.length > 0) return { texts: new Map(), emptyTypes: [], diagnostics: sortDiagnostics(errors), doubts: [] };

  const keys = keysOf(untyped);
  const wrappers = new KnownWrappers();
  const samples = new Map(wanted.flatMap(typesIn).map((type) => [type, samplesOf(untyped, type, wrappers)]));
  const isEmpty = (type: string) => catalogOf(untyped, type).records().next().done;
  const drafts = wanted
    .filter((each) => !typesIn(each).every(isEmpty))
    .map(({ file, types }) => {
      const inference = new Inference(keys);
      const forms = Array.from(types, ([pointer, names]): [InferredSchema, string] => [
        inference.records(names.flatMap((type) => samples.get(type) ?? [])),
        pointer,
      ]);
      const text = () => {
        const { schemas, definitions } = inference.shared.write(new Map(forms));
        return [file, fileText([...types.keys()], schemas, definitions)] as const;
      };
      return { types, forms, text };
    });

  // A type with no records keeps its open schema here, so that no diagnostic advises running `bake infer` for it.
  const bound = await load([...openSchemas.filter(([file]) => !disk.read(file)), ...drafts.map(({ text }) => text())]);
  const attendance = new RequiredFieldFinder();
  const appended = new AppendedListFinder();
  const roots = drafts.flatMap(({ types, forms }) =>
    forms.map(([form, pointer]) => [form, types.get(pointer) ?? []] as const),
  );
  for (const [form, types] of roots) {
    for (const type of types) {
      for (const entry of catalogOf(bound, type).records()) {
        if (!entry.isAbstract) attendance.count(form, bound.assets.resolverOf(type).resolve(entry)?.value);
        const family = familyOf(bound, type, entry);
        if (family) appended.compare(form, family);
      }
    }
  }
  attendance.markRequired();
  appended.markAppended();
  return {
    texts: new Map(drafts.map(({ text }) => text())),
    emptyTypes: wanted.flatMap(typesIn).filter(isEmpty),
    diagnostics: bound.diagnostics(),
    doubts: doubtsIn(new Map(roots.map(([form, types]) => [form, types.join("/")]))),
  };
}

function familyOf({ assets, catalogs }: Project, type: string, entry: RecordEntry): RecordFamily | undefined {
  const children = (catalogs.get(type) as Catalog).names.childrenOf(entry);
  if (children.length === 0) return undefined;
  const writtenIn = (each: RecordEntry) => assets.resolverOf(type).record(each)?.value;
  const rangeOf = () => assets.resolverOf(type, true).record(entry)?.traced.node;
  return {
    parent: writtenIn(entry),
    children: children.map(writtenIn),
    templateRange: entry.isAbstract ? rangeOf : undefined,
  };
}

/** Returns the errors that keep a type's records from being read, since a schema that ignores them could be wrong. */
function unreadableFiles(project: Project, type: string): Diagnostic[] {
  const resolver = project.assets.resolverOf(type, true);
  const entries = [...(project.catalogs.get(type) as Catalog).entries()];
  const hiding = entries.filter((entry) => resolver.file(entry).hidesKeys);
  const own = hiding.flatMap(({ diagnostics }) =>
    diagnostics.filter((each) => isError(each) && !NEED_A_SCHEMA.includes(each.code)),
  );
  return hiding.length > 0 && own.length === 0 ? project.setup.diagnostics.filter(isError) : own;
}

/** The codes of errors that the right schema may cure, and that therefore do not stop inference. */
const NEED_A_SCHEMA = ["stray-text", "unknown-field", "repeated-field"];

function fileText(pointers: readonly string[], schemas: readonly Members[], definitions: Members): string {
  const file: Members = { $schema: "https://json-schema.org/draft/2020-12/schema" };
  const put = (pointer: string, schema: Members | undefined) => {
    const target = fromPointer(pointer).reduce((outer, step) => {
      if (!Object.hasOwn(outer, step)) setMember(outer, step, {});
      return outer[step] as Members;
    }, file);
    Object.assign(target, schema);
  };
  for (const [i, pointer] of pointers.entries()) put(pointer, schemas[i]);
  if (Object.keys(definitions).length > 0) put("/$defs", definitions);
  return `${toReadableJson(file)}\n`;
}
