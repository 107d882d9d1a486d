// Reads bake.json, and checks it against the same schema that the package ships for editors.
import projectSchema from "../../bake.schema.json" with { type: "json" };
import { type Diagnostic, error, type Report } from "../diagnostics/diagnostic.js";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { quote } from "../diagnostics/phrases.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import { folderOf, inFolder, PROJECT_FILE, projectFolder, projectPath } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { JsonFile } from "../formats/json/file.js";
import type { ReadOptions } from "../formats/read-options.js";
import type { Path } from "../runtime/format/data/paths.js";
import { type Schema, Schemas } from "../schema/schemas.js";
import { checkOptions } from "./options/check.js";
import { type LanguageOptions, languageOptionsOf, type WrittenLanguages } from "./options/languages.js";
import { outFoldersOf, unknownTarget } from "./target-options.js";

type Scalar = string | number | boolean | null;

export interface SourceOptions extends ReadOptions {
  readonly files: string | readonly string[];
  readonly format?: string;
  readonly records?: string;
  /** An index section's name, or those of the indexes whose sections are not wanted, each after a `!`. */
  readonly listedIn?: string | readonly string[];
  readonly where?: Readonly<Record<string, Scalar | readonly Scalar[]>>;
  readonly duplicates?: "error" | "last";
  readonly transform?: string;
  readonly overlay?: boolean;
  readonly external?: boolean;
}

export interface TargetOptions {
  readonly out?: string;
  readonly packages?: readonly string[];
  readonly types?: readonly string[];
  readonly languages?: readonly string[];
  readonly release?: boolean | { readonly roots?: readonly string[] };
  /** By processor, the options that replace those of `x-process`. */
  readonly processors?: Readonly<Record<string, Record<string, unknown>>>;
}

interface ProcessorOptions {
  readonly module: string;
  readonly together?: boolean;
  readonly timeout?: number;
}

export interface TypeOptions {
  readonly schema: string;
  readonly sources?: readonly (string | SourceOptions)[];
  readonly externalKeys?: readonly string[];
  readonly ignoreCase?: boolean;
  readonly severity?: Readonly<Record<string, "error" | "warning" | "off">>;
}

/** The paths of the project's browser modules, by the names that `x-ui` knows them by. */
export interface StudioOptions {
  readonly widgets?: Readonly<Record<string, string>>;
  readonly previews?: Readonly<Record<string, string>>;
}

/** bake.json as it is written, before defaults are filled in. */
interface WrittenProjectFile {
  readonly out?: string;
  readonly types?: Readonly<Record<string, TypeOptions>>;
  readonly generate?: Readonly<Partial<Record<"ts" | "fbs" | "cs" | "csNamespace" | "schemas", string>>>;
  readonly importers?: Readonly<Record<string, string>>;
  readonly checks?: readonly string[];
  readonly studio?: StudioOptions;
  readonly processors?: ProjectFile["processors"];
  readonly redirects?: ProjectFile["redirects"];
  readonly packages?: ProjectFile["packages"];
  readonly targets?: ProjectFile["targets"];
  readonly languages?: WrittenLanguages;
  readonly scripts?: { readonly sources: readonly string[] };
}

export interface ProjectFile {
  /** The output folder of this build, with a trailing `/`. A target has a folder of its own. */
  readonly out: string;
  /** The output folder of each target. The key `undefined` is the build with no target. */
  readonly outFolders: ReadonlyMap<string | undefined, string>;
  /** The paths of the generated code of every build, with or without a target. */
  readonly generated: readonly string[];
  readonly targets: Readonly<Record<string, TargetOptions>>;
  /** The paths of this build's generated code. C# is written only if bake.json asks for it. */
  readonly generate: { readonly ts: string; readonly fbs: string; readonly cs?: string };
  readonly csNamespace: string;
  /** The folder for editors' copies of the schemas, with a trailing `/`. Only a build with no target writes there. */
  readonly editorSchemas: string | undefined;
  readonly types: Readonly<Record<string, TypeOptions>>;
  /** The path of each importer, by the extension that it reads. */
  readonly importers: Readonly<Record<string, string>>;
  readonly checks: readonly string[];
  readonly studio: StudioOptions;
  readonly processors: Readonly<Record<string, string | ProcessorOptions>>;
  readonly redirects: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly packages: Readonly<
    Record<string, { readonly files: string | readonly string[]; readonly needs?: readonly string[] }>
  >;
  /** The globs of the scripts, or undefined in a project without scripts. */
  readonly scripts: readonly string[] | undefined;
  readonly languages: LanguageOptions | undefined;
  rangeOf(...path: Path): SourceRange;
}

export const GENERATED_NAMES = { ts: "content.ts", fbs: "schema.fbs", cs: "Content.cs" } as const;
export const EDITOR_SCHEMA_SUFFIX = ".schema.json";

/** Tells whether a file is named as an editors' copy of a schema is, even one whose type is gone. */
export function mayBeEditorSchema({ editorSchemas }: ProjectFile, path: string): boolean {
  return editorSchemas !== undefined && path.endsWith(EDITOR_SCHEMA_SUFFIX) && folderOf(path) === editorSchemas;
}

/** Throws a `Failure` if the file is missing or has errors. `wasChecked` says that it was valid when last read. */
export function readProjectFile(
  root: string,
  recorder: Recorder,
  report: Report,
  target?: string,
  wasChecked = false,
): ProjectFile {
  const found: Diagnostic[] = [];
  const json = JsonFile.read(PROJECT_FILE, readOrFail(recorder, PROJECT_FILE) ?? missing(), (each) => found.push(each));
  if (!json) throw new Failure(`${PROJECT_FILE} has errors`, found);
  // The file may have been saved since the caller looked for changes.
  if (!wasChecked || recorder.changed.has(PROJECT_FILE)) assertFitsSchema(root, json);
  const written = json.value as WrittenProjectFile;
  const unusable = checkOptions(written.types ?? {}, json);
  if (unusable.length > 0) throw new Failure(`${PROJECT_FILE} has errors`, unusable);
  found.forEach(report);

  const known = {
    types: written.types ?? {},
    packages: written.packages ?? {},
    targets: written.targets ?? {},
    rangeOf: (...path: Path) => json.rangeOf(path),
  };
  const outFolders = outFoldersOf(root, projectFolder(root, written.out ?? "build"), known);
  const out = outFolders.get(target) ?? unknownTarget(target as string, known);
  // A target's generated files are its own, so `generate` does not move them.
  const pathOf = (kind: keyof typeof GENERATED_NAMES, name: string | undefined) => {
    const path = name === undefined ? written.generate?.[kind] : undefined;
    return path ? projectPath(root, path) : inFolder(outFolders.get(name) as string, GENERATED_NAMES[kind]);
  };
  const pathsOf = (name: string | undefined) => ({
    ts: pathOf("ts", name),
    fbs: pathOf("fbs", name),
    ...(written.generate?.cs && { cs: pathOf("cs", name) }),
  });
  return {
    ...known,
    out,
    outFolders,
    generate: pathsOf(target),
    csNamespace: written.generate?.csNamespace ?? "Baked",
    generated: [...outFolders.keys()].flatMap((name) => Object.values(pathsOf(name))),
    editorSchemas: written.generate?.schemas && projectFolder(root, written.generate.schemas),
    importers: written.importers ?? {},
    checks: written.checks ?? [],
    studio: written.studio ?? {},
    processors: written.processors ?? {},
    redirects: written.redirects ?? {},
    scripts: written.scripts?.sources,
    languages: languageOptionsOf(root, written.languages, known, target),
  };
}

function assertFitsSchema(root: string, json: JsonFile): void {
  const violationsOf = (schema: Schema) => schema.check(json.value, false).pathDiagnostics;
  // Loading all of the schema takes a thirtieth of a small build. Only the hints of errors need the unused options.
  const violations =
    violationsOf(loadSchema(root, namesIn(json.value))).length > 0 ? violationsOf(projectFileSchema(root)) : [];
  if (violations.length > 0) {
    const errors = violations.map(({ code, path, atName, message, hint }) => {
      const text = code === "unknown-field" ? `${PROJECT_FILE} has no option ${quote(path.at(-1))}` : message;
      return error("bad-project", json.rangeOf(path, atName ? "name" : "value"), text, hint);
    });
    throw new Failure(`${PROJECT_FILE} has errors`, errors);
  }
}

/**
 * Reads a file that the whole build needs. Returns undefined if it is missing, and throws a `Failure` if it is
 * unreadable.
 */
export function readOrFail(recorder: Recorder, file: string): Uint8Array | undefined {
  try {
    return recorder.read(file);
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new Failure(`${file} cannot be read: ${reasonOf(cause)}`);
  }
}

function missing(): never {
  throw new Failure(`${PROJECT_FILE} is missing`);
}

let cachedSchema: Schema | undefined;

export function projectFileSchema(root: string): Schema {
  cachedSchema ??= loadSchema(root);
  return cachedSchema;
}

/** With `usedNames`, the schema has only those options, and so accepts the same files if they have no other name. */
function loadSchema(root: string, usedNames?: ReadonlySet<string>): Schema {
  const withoutUnused = (keyword: string, value: object) =>
    keyword === "properties" && usedNames
      ? Object.fromEntries(Object.entries(value).filter(([name]) => usedNames.has(name)))
      : value;
  const read = () => Buffer.from(JSON.stringify(projectSchema, withoutUnused));
  const request = { address: "bake.schema.json", range: () => PROJECT_FILE };
  return new Schemas(root, [request], read, () => {}).loaded[0] as Schema;
}

/** Returns the names of the members at all depths. */
function namesIn(value: unknown, names = new Set<string>()): Set<string> {
  if (typeof value !== "object" || value === null) return names;
  for (const name in value) namesIn((value as Record<string, unknown>)[name], names.add(name));
  return names;
}
