// Loads all that is needed before any content can be read: bake.json, the schemas and the plugins.

import { type Diagnostic, error, type RangeOrFile, type Report } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { inFolder, ROOT_FOLDER } from "../files/file-system.js";
import { Glob } from "../files/glob.js";
import type { Recorder } from "../files/recorder.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { BindOptions } from "../schema/bind/binder.js";
import { type Schema, Schemas } from "../schema/schemas.js";
import type { Shape } from "../schema/shape/shape.js";
import type { Severity } from "../schema/validate/severity.js";
import type { AssetKind } from "./asset-kind.js";
import { mayNameNoAsset } from "./options/external.js";
import { adjustSchemaWarnings } from "./options/severity.js";
import { Packages } from "./packages.js";
import type { Check, Importer, Transform } from "./plugins/api.js";
import { loadPlugins } from "./plugins/configured.js";
import type { Plugin } from "./plugins/plugin.js";
import type { DeclaredProcessor } from "./plugins/processors.js";
import { type ProjectFile, readOrFail, readProjectFile, type SourceOptions } from "./project-file.js";
import type { KeyRules } from "./record-names.js";
import { scriptKind } from "./scripts/kind.js";
import { Target } from "./target.js";
import { declareType } from "./typed/declare.js";
import { typedKind } from "./typed/kind.js";

/** One of the `types` of bake.json. */
export interface DeclaredType {
  readonly name: string;
  /** The schema, or undefined while it has errors. The sources are then read only for their keys. */
  readonly schema: Schema | undefined;
  readonly shape: Shape;
  readonly severity: Severity | undefined;
  readonly sources: readonly Source[];
  readonly keyRules: KeyRules | undefined;
  /** The fingerprint changes whenever the same files could give different assets. */
  readonly fingerprint: string;
}

/** One of a type's `sources` in bake.json. */
export interface Source {
  readonly type: DeclaredType;
  /** The source's index among those of its type. */
  readonly index: number;
  readonly options: SourceOptions;
  readonly glob: Glob;
  /** The steps of the `records` path. There are none if each file is one asset. */
  readonly steps: readonly string[];
  /** True if a field holds each record's key. Like `steps`, it differs for a table: ask `sourceOfFile` about a file. */
  readonly hasKeyField: boolean;
  readonly binding: BindOptions;
  readonly root: string;
  /** Each importer with its extension, the longest extension first. */
  readonly importers: readonly (readonly [string, Plugin<Importer>])[];
  readonly transform: Plugin<Transform> | undefined;
  /** Returns where bake.json declares the source. */
  readonly range: () => RangeOrFile;
}

export interface ScriptSetup {
  readonly glob: Glob;
  /** The compiler is imported only for a project that has scripts, since its parser takes a while to build. */
  readonly compiler: typeof import("../script/compile.js");
  readonly fingerprint: string;
}

export interface Setup {
  readonly scripts: ScriptSetup | undefined;
  /** The code that finds assets' texts, which is imported only for a project that has languages. */
  readonly texts: typeof import("./texts/asset-texts.js") | undefined;
  readonly root: string;
  readonly file: ProjectFile;
  readonly packages: Packages;
  /** The build's target, or undefined for a build of the whole project. */
  readonly target: Target | undefined;
  readonly schemas: Schemas;
  readonly types: ReadonlyMap<string, DeclaredType>;
  /** The kind of asset of each type, by name. The declared types come first, and then the scripts. */
  readonly kinds: ReadonlyMap<string, AssetKind>;
  readonly checks: readonly Plugin<Check>[];
  readonly plugins: readonly (Plugin<Importer> | Plugin<Transform> | Plugin<Check>)[];
  readonly processors: ReadonlyMap<string, DeclaredProcessor>;
  /** The paths of the plugins' modules, which Node reads from the disk itself. */
  readonly pluginCode: ReadonlySet<string>;
  /** The files of `pluginCode` that no plugin imports directly, such as a linked package's. They may be sources too. */
  readonly indirectCode: ReadonlySet<string>;
  readonly diagnostics: readonly Diagnostic[];
  /** The files that the setup was made from, and those that were looked for and missing. */
  readonly reads: ReadonlySet<string>;
}

/** `wasLoaded` says that an earlier process has loaded a setup from the same files, and so has checked bake.json. */
export async function loadSetup(
  root: string,
  recorder: Recorder,
  targetName?: string,
  wasLoaded = false,
): Promise<Setup> {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const [{ file, schemas }, reads] = recorder.track(() => {
    const file = readProjectFile(root, recorder, report, targetName, wasLoaded);
    const requests = Object.entries(file.types).map(([name, { schema, severity }]) => ({
      address: schema.replaceAll("\\", "/"),
      range: () => file.rangeOf("types", name, "schema"),
      severity,
      mayDangle: (target: string) => mayNameNoAsset(file.types, name, target),
    }));
    return { file, schemas: new Schemas(root, requests, (path) => readOrFail(recorder, path), report) };
  });

  const { importers, transforms, ...otherPlugins } = await loadPlugins(root, file, recorder, reads, report);

  const packages = new Packages(root, file);
  const shapes = new Map(Object.keys(file.types).map((name, i) => [name, schemas.loaded[i]?.shape]));
  const target = targetName === undefined ? undefined : new Target(targetName, file, packages, shapes);
  const scripts = await loadScripts(root, file, target);
  const typeNames = [...Object.keys(file.types), ...(scripts ? [SCRIPT_TYPE] : [])];
  const context = { root, file, recorder, reads, target, schemas, importers, transforms, typeNames, report };
  const types = Object.keys(file.types).map((name, i) => declareType(name, schemas.loaded[i], context));
  const texts = file.languages && (await import("./texts/asset-texts.js"));
  for (const { schema } of types) if (schema) texts?.checkMarks(schema, report);

  const kinds = [...types.map(typedKind), ...(scripts ? [scriptKind(scripts)] : [])];
  const bases = kinds.flatMap(({ globs }) => globs.flatMap((glob) => glob.bases));
  for (const input of [...reads, ...bases, ...(file.languages ? [file.languages.folder] : [])])
    assertOutsideOutput(file, input);
  return {
    root,
    file,
    packages,
    target,
    schemas,
    types: new Map(types.map((type) => [type.name, type])),
    kinds: new Map(kinds.map((kind) => [kind.type, kind])),
    scripts,
    texts,
    ...otherPlugins,
    diagnostics: adjustSchemaWarnings(diagnostics, types),
    reads,
  };
}

async function loadScripts(
  root: string,
  file: ProjectFile,
  target: Target | undefined,
): Promise<ScriptSetup | undefined> {
  if (!file.scripts) return undefined;
  if (Object.hasOwn(file.types, SCRIPT_TYPE)) {
    const message = `in a project with scripts, no type can be called ${SCRIPT_TYPE}`;
    throw new Failure(message, [error("bad-project", file.rangeOf("types", SCRIPT_TYPE), message)]);
  }
  return {
    glob: new Glob(root, file.scripts),
    compiler: await import("../script/compile.js"),
    fingerprint: JSON.stringify([file.scripts, file.packages, target?.fingerprint, !!file.languages]),
  };
}

/** Throws a `Failure` if an input is inside an output folder, since that folder may be deleted at any time. */
export function assertOutsideOutput(file: ProjectFile, input: string): void {
  for (const [target, out] of file.outFolders) {
    const isAbove = out === ROOT_FOLDER || /^(\.\.\/)+$/.test(out);
    if (!isAbove && !input.startsWith(inFolder(out, ""))) continue;
    const message = `the out folder holds ${input}, which is no output`;
    const range = target === undefined ? file.rangeOf("out") : file.rangeOf("targets", target, "out");
    throw new Failure(message, [error("bad-project", range, message, "give the build a folder of its own")]);
  }
}
