// Proposes the `types` of a bake.json for a folder that already has content. The steps are to find each file's records,
// to group the files into types, and to give each type a name and a glob.
import { posix } from "node:path";
import { type Diagnostic, isError, type Report } from "../diagnostics/diagnostic.js";
import { Glob } from "../files/glob.js";
import type { Recorder } from "../files/recorder.js";
import { isGroup, type Node } from "../formats/document.js";
import type { Format } from "../formats/format.js";
import { readDocument } from "../formats/read.js";
import { FORMATS, formatOf } from "../formats/registry.js";
import type { TypeOptions } from "../repo/project-file.js";
import { readText } from "../repo/sources/read-source.js";
import { type FoundRecords, fieldNamesOf, findRecords } from "./find-records.js";
import { commonFolder, globsOf } from "./globs.js";
import { type FileProfile, groupFiles } from "./group-files.js";

const NOT_CONTENT = [
  "package.json",
  "package-lock.json",
  "{ts,js}config*.json",
  "biome.json",
  "manifest.json",
  "composer.json",
  "pom.xml",
  "AndroidManifest.xml",
];
const NOT_CONTENT_FOLDERS = ["build", "dist", "out", "target", "obj", "Library", "Temp"];
const FORMAT_BY_EXTENSION = new Map(
  FORMATS.flatMap((format) => [format.name, ...format.otherExtensions].map((extension) => [extension, format])),
);

interface ContentDocument {
  readonly file: string;
  readonly format: Format;
  readonly document: Node;
  /** The file's records, or undefined if the whole file looks like one asset. */
  readonly found: FoundRecords | undefined;
}

export interface Proposal {
  readonly types: Record<string, TypeOptions>;
  /** The first error of each file that looks like content but could not be read. */
  readonly readErrors: readonly Diagnostic[];
}

export function proposeTypes(root: string, recorder: Recorder): Proposal {
  const excluded = [...NOT_CONTENT.map((name) => `!**/${name}`), ...NOT_CONTENT_FOLDERS.map((name) => `!${name}/**`)];
  const files = new Glob(root, [`**/*.{${[...FORMAT_BY_EXTENSION.keys()]}}`, ...excluded]).files(recorder, () => {});
  const { documents, errors } = readDocuments(files, recorder);
  const types: Record<string, TypeOptions> = {};
  for (const group of groupFiles(profileFiles(documents))) {
    const stem = typeNameOf(group);
    let name = stem;
    for (let number = 2; Object.keys(types).some((other) => other.toLowerCase() === name.toLowerCase()); number += 1)
      name = stem + number;
    const { options } = group[0] as FileProfile;
    const matched = globsOf(
      group.map(({ file }) => file),
      files,
    );
    const source =
      Object.keys(options).length === 0 && typeof matched === "string" ? matched : { files: matched, ...options };
    types[name] = { schema: `schemas/${name.toLowerCase()}.schema.json`, sources: [source] };
  }
  return { types, readErrors: errors };
}

/** Reads the files, and leaves out those that are JSON Schemas or cannot be read. */
function readDocuments(files: readonly string[], recorder: Recorder) {
  const errors: Diagnostic[] = [];
  const documents = files.flatMap((file): ContentDocument | [] => {
    const format = FORMAT_BY_EXTENSION.get(posix.extname(file).slice(1).toLowerCase()) as Format;
    const diagnostics: Diagnostic[] = [];
    const report: Report = (diagnostic) => diagnostics.push(diagnostic);
    const text = readText(file, recorder, report);
    const document = text && readDocument(text, format, report);
    // A `.tsx` file that cannot be read is probably TypeScript, and not a broken tile set.
    if (!document && !file.endsWith(".tsx")) errors.push(...diagnostics.filter(isError).slice(0, 1));
    return document && !isSchema(document) ? { file, format, document, found: findRecords(document, []) } : [];
  });
  return { documents, errors };
}

function isSchema(document: Node): boolean {
  return (
    isGroup(document) &&
    document.members.some(
      ({ name, value }) =>
        name === "$schema" && value.kind === "literal" && String(value.value).includes("json-schema.org"),
    )
  );
}

function profileFiles(documents: readonly ContentDocument[]): FileProfile[] {
  const byName = new Map<string, ContentDocument[]>();
  for (const each of documents) {
    const name = posix.basename(each.file);
    byName.set(name, [...(byName.get(name) ?? []), each]);
  }
  const profiles = [...byName].flatMap(([name, sameName]) => {
    // If each level's folder has its own `units.ini`, the keys inside them repeat, so each file is taken as one asset.
    const keys = sameName.flatMap(({ found }) => found?.keys ?? []);
    const isPerFolder =
      sameName.length > 1 && (sameName.some(({ found }) => !found) || new Set(keys).size < keys.length);
    return sameName.map((each) => (isPerFolder ? profileOf({ ...each, found: undefined }, name) : profileOf(each)));
  });
  return profiles.sort((a, b) => (a.file < b.file ? -1 : 1));
}

function profileOf({ file, format, document, found }: ContentDocument, sharedName?: string): FileProfile {
  const options = { ...(!formatOf(file) && { format: format.name }), ...found?.options };
  const layout = JSON.stringify([options, sharedName, !found && document.kind === "element" && document.tag]);
  return { file, options, layout, names: fieldNamesOf(found?.records ?? [document]), keys: found?.keys ?? [] };
}

/** Names a type after its records' element, its file or its folder, in PascalCase. */
function typeNameOf(group: readonly FileProfile[]): string {
  const { file, options } = group[0] as FileProfile;
  const folder = commonFolder(group.map((each) => each.file));
  const isAlone = group.every((each) => posix.basename(each.file) === posix.basename(file)) || folder === ".";
  const word =
    options.records?.split("/").findLast((step) => step !== "*") ||
    (isAlone ? posix.parse(file).name : posix.basename(folder));
  const singular =
    isAlone && !options.records ? word : word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, "");
  return singular.replace(/(?:^|[^\p{L}\d]+)(.?)/gu, (_, first: string) => first.toUpperCase()) || "Asset";
}
