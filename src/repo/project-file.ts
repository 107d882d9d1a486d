// bake.json, checked against the schema that the package ships for editors.
import projectSchema from "../../bake.schema.json" with { type: "json" };
import { type Diagnostic, error, type Report } from "../diagnostics/diagnostic.js";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import type { Span } from "../diagnostics/source-text.js";
import type { ReadOptions } from "../formats/document.js";
import { JsonFile } from "../formats/json/file.js";
import type { Format } from "../formats/read.js";
import type { Path } from "../runtime/values.js";
import { type Schema, Schemas } from "../schema/schemas.js";
import { inFolder, projectFolder, projectPath } from "./files/file-system.js";
import type { Recorder } from "./files/recorder.js";
import { PROJECT_FILE } from "./locate-project.js";

type Scalar = string | number | boolean | null;

export interface SourceOptions extends ReadOptions {
  readonly files: string | readonly string[];
  readonly format?: Format;
  readonly records?: string;
  readonly key?: string;
  readonly where?: Readonly<Record<string, Scalar | readonly Scalar[]>>;
  readonly ignore?: readonly string[];
  readonly extends?: string;
  readonly abstract?: string;
  readonly duplicates?: "error" | "last";
  readonly transform?: string;
}

export interface TypeOptions {
  readonly schema: string;
  readonly sources?: readonly (string | SourceOptions)[];
}

interface Written {
  readonly out?: string;
  readonly types?: Readonly<Record<string, TypeOptions>>;
  readonly generate?: { readonly ts?: string; readonly fbs?: string };
  readonly importers?: Readonly<Record<string, string>>;
  readonly checks?: readonly string[];
  readonly redirects?: ProjectFile["redirects"];
  readonly packages?: ProjectFile["packages"];
  readonly scripts?: { readonly sources: readonly string[] };
}

export interface ProjectFile {
  /** A folder's path, with its `/`. */
  readonly out: string;
  readonly generate: { readonly ts: string; readonly fbs: string };
  readonly types: Readonly<Record<string, TypeOptions>>;
  /** Modules, by the extension that each reads. */
  readonly importers: Readonly<Record<string, string>>;
  readonly checks: readonly string[];
  readonly redirects: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly packages: Readonly<
    Record<string, { readonly files: string | readonly string[]; readonly needs?: readonly string[] }>
  >;
  /** Their globs. */
  readonly scripts: readonly string[] | undefined;
  spanOf(...path: Path): Span;
}

export const GENERATED_NAMES = { ts: "content.ts", fbs: "schema.fbs" } as const;

/** Throws a `Failure` if the file is missing or has errors. */
export function readProjectFile(root: string, recorder: Recorder, report: Report): ProjectFile {
  const found: Diagnostic[] = [];
  const json = JsonFile.read(PROJECT_FILE, readOrFail(recorder, PROJECT_FILE) ?? missing(), (each) => found.push(each));
  if (!json) throw new Failure(`${PROJECT_FILE} has errors`, found);
  const problems = ownSchema(root).check(json.value, false).problems;
  if (problems.length > 0) {
    const errors = problems.map(({ path, atName, message, hint }) => {
      const text = message.replace("the schema has no field", `${PROJECT_FILE} has no option`);
      return error("bad-project", json.spanOf(path, atName ? "name" : "value"), text, hint);
    });
    throw new Failure(`${PROJECT_FILE} has errors`, errors);
  }
  found.forEach(report);

  const written = json.value as Written;
  const out = projectFolder(root, written.out ?? "build");
  const generated = (path: string | undefined, name: string) => (path ? projectPath(root, path) : inFolder(out, name));
  return {
    out,
    generate: {
      ts: generated(written.generate?.ts, GENERATED_NAMES.ts),
      fbs: generated(written.generate?.fbs, GENERATED_NAMES.fbs),
    },
    types: written.types ?? {},
    importers: written.importers ?? {},
    checks: written.checks ?? [],
    redirects: written.redirects ?? {},
    packages: written.packages ?? {},
    scripts: written.scripts?.sources,
    spanOf: (...path) => json.spanOf(path),
  };
}

/** For the files without which nothing can be built. */
export function readOrFail(recorder: Recorder, file: string): Uint8Array | undefined {
  try {
    return recorder.read(file);
  } catch (cause) {
    throw new Failure(`${file} cannot be read: ${reasonOf(cause)}`);
  }
}

function missing(): never {
  throw new Failure(`${PROJECT_FILE} is missing`);
}

let own: Schema | undefined;

function ownSchema(root: string): Schema {
  const request = { address: "bake.schema.json", place: () => PROJECT_FILE };
  own ??= new Schemas(
    root,
    [request],
    () => Buffer.from(JSON.stringify(projectSchema)),
    () => {},
  ).loaded[0];
  return own as Schema;
}
