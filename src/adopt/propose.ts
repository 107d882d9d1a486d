// A bake.json for a folder that has content already: which files make a type, and where their records are.
import { posix } from "node:path";
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { Glob } from "../files/glob.js";
import type { Recorder } from "../files/recorder.js";
import { type GroupNode, isAttribute, isGroup, type Node } from "../formats/document.js";
import type { Format } from "../formats/format.js";
import { readDocument } from "../formats/read.js";
import { FORMATS, formatOf } from "../formats/registry.js";
import type { SourceOptions, TypeOptions } from "../repo/project-file.js";
import { readText } from "../repo/sources/read-source.js";
import { toPointer } from "../runtime/format/data/paths.js";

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
const KEY_NAMES = ["id", "key", "name"];

interface Survey {
  readonly file: string;
  /** Its source's options, but for `files`. */
  readonly options: Omit<SourceOptions, "files">;
  /** Files of one type agree in this. */
  readonly kind: string;
  /** The names of its records' fields. */
  readonly names: ReadonlySet<string>;
  readonly keys: readonly unknown[];
}

export interface Proposal {
  readonly types: Record<string, TypeOptions>;
  /** The first error of each file that looks like content, and could not be read. */
  readonly unread: readonly Diagnostic[];
}

export function proposeTypes(root: string, recorder: Recorder): Proposal {
  const excluded = [...NOT_CONTENT.map((name) => `!**/${name}`), ...NOT_CONTENT_FOLDERS.map((name) => `!${name}/**`)];
  const files = new Glob(root, [`**/*.{${[...FORMAT_BY_EXTENSION.keys()]}}`, ...excluded]).files(recorder, () => {});
  const unread: Diagnostic[] = [];
  const documents = files.flatMap((file) => {
    const format = FORMAT_BY_EXTENSION.get(posix.extname(file).slice(1).toLowerCase()) as Format;
    const found: Diagnostic[] = [];
    const text = readText(file, recorder, (fault) => found.push(fault));
    const document = text && readDocument(text, format, (fault) => found.push(fault));
    // `.tsx` is TypeScript too.
    if (!document && !file.endsWith(".tsx")) unread.push(...found.filter(isError).slice(0, 1));
    return document && !isSchema(document) ? { file, format, document, found: recordsIn(document, []) } : [];
  });
  // Where each level's folder has its `units.ini`, their keys repeat, and a file is best taken whole.
  const namesakes = new Map<string, typeof documents>();
  for (const each of documents)
    namesakes.set(posix.basename(each.file), [...(namesakes.get(posix.basename(each.file)) ?? []), each]);
  const surveys = [...namesakes].flatMap(([name, all]) => {
    const keys = all.flatMap(({ found }) => found?.keys ?? []);
    const isPerFolder = all.length > 1 && (all.some(({ found }) => !found) || new Set(keys).size < keys.length);
    return all.map(({ file, format, document, found }) =>
      survey(file, format, document, isPerFolder ? undefined : found, isPerFolder ? name : undefined),
    );
  });

  const types: Record<string, TypeOptions> = {};
  for (const group of groupAlike(surveys.sort((a, b) => (a.file < b.file ? -1 : 1)))) {
    const stem = typeNameOf(group);
    let name = stem;
    for (let number = 2; Object.keys(types).some((other) => other.toLowerCase() === name.toLowerCase()); number += 1)
      name = stem + number;
    const { options } = group[0] as Survey;
    const matched = globsOf(
      group.map(({ file }) => file),
      files,
    );
    const source =
      Object.keys(options).length === 0 && typeof matched === "string" ? matched : { files: matched, ...options };
    types[name] = { schema: `schemas/${name.toLowerCase()}.schema.json`, sources: [source] };
  }
  return { types, unread };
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

function survey(
  file: string,
  format: Format,
  document: Node,
  found: ReturnType<typeof recordsIn>,
  sharedName: string | undefined,
): Survey {
  const options = { ...(!formatOf(file) && { format: format.name }), ...found?.options };
  const kind = JSON.stringify([options, sharedName, !found && document.kind === "element" && document.tag]);
  return { file, options, kind, names: namesOf(found?.records ?? [document]), keys: found?.keys ?? [] };
}

function namesOf(records: readonly Node[]): Set<string> {
  return new Set(records.flatMap((record) => (isGroup(record) ? record.members.map(({ name }) => name) : [])));
}

/** Undefined if the node looks like one asset. */
function recordsIn(
  node: Node,
  path: readonly string[],
): (Pick<Survey, "options" | "keys"> & { records: readonly Node[] }) | undefined {
  const keyed = (step: string, records: readonly Node[]) => {
    const key = keyFieldOf(records);
    if (key === undefined) return undefined;
    return {
      options: { records: toPointer([...path, step]), key },
      records,
      keys: records.flatMap((record) => textsOf(record, key)),
    };
  };
  if (node.kind === "list") return keyed("*", node.items);
  if (!isGroup(node)) return undefined;
  const members = node.members.filter(({ name }) => name !== "$schema");
  const values = members.map(({ value }) => value);
  const [first] = members;
  if (!first) return undefined;
  // Anything else in the file would be left out of the build.
  if (members.every(({ name }) => name === first.name) && node.rules.repeatsNames && !isAttribute(first)) {
    const isWrapper = members.length === 1 && node.kind === "element";
    return (
      (isWrapper ? recordsIn(first.value, [...path, first.name]) : undefined) ??
      (members.length > 1 || node.kind === "element" ? keyed(first.name, values) : undefined)
    );
  }
  if (members.length === 1)
    return first.value.kind === "list" ? recordsIn(first.value, [...path, first.name]) : undefined;
  if (node.kind === "element" || !areMostlyDistinct(members.map(({ name }) => name)) || !areAlike(values))
    return undefined;
  return { options: { records: toPointer([...path, "*"]) }, records: values, keys: members.map(({ name }) => name) };
}

/** A few repeats are slips, which the build will point out. */
function areMostlyDistinct(keys: readonly unknown[]): boolean {
  const repeats = keys.length - new Set(keys).size;
  return repeats === 0 || (keys.length > 2 && repeats <= Math.max(1, keys.length / 20));
}

function areAlike(records: readonly Node[]): boolean {
  if (!records.every(isGroup)) return false;
  const sharing = (record: GroupNode, i: number) =>
    overlap(namesOf([record]), namesOf([records.at(i - 1) as Node])) >= 0.5;
  return records.filter(sharing).length >= records.length / 2;
}

/** The share of the smaller set that is in the other. */
function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((name) => b.has(name)).length / Math.max(1, Math.min(a.size, b.size));
}

function textsOf(record: Node, field: string): unknown[] {
  const values = isGroup(record) ? record.members.filter(({ name }) => name === field).map(({ value }) => value) : [];
  return values.map((value) =>
    value.kind === "literal" ? value.value : value.kind === "text" ? value.text : isGroup(value) && value.text?.text,
  );
}

function keyFieldOf(records: readonly Node[]): string | undefined {
  const names = [...namesOf(records.slice(0, 1))];
  return KEY_NAMES.flatMap((wanted) => names.filter((name) => name.toLowerCase() === wanted)).find((name) => {
    const keys = records.map((record) => textsOf(record, name));
    return keys.every(([key, second]) => (key || key === 0) && second === undefined) && areMostlyDistinct(keys.flat());
  });
}

/** Files of one type are read alike, have like fields and no key in common, and are below one folder. */
function groupAlike(surveys: readonly Survey[]): Survey[][] {
  const groups: { members: Survey[]; names: Set<string>; keys: Set<unknown> }[] = [];
  for (const each of surveys) {
    let group = groups.findLast(
      ({ members, names, keys }) => !each.keys.some((key) => keys.has(key)) && belongs(each, members, names),
    );
    if (!group) {
      group = { members: [], names: new Set(), keys: new Set() };
      groups.push(group);
    }
    group.members.push(each);
    for (const name of each.names) group.names.add(name);
    for (const key of each.keys) group.keys.add(key);
  }
  return groups.map(({ members }) => members);
}

function belongs(
  { file, kind, options: { records }, names }: Survey,
  members: readonly Survey[],
  known: ReadonlySet<string>,
): boolean {
  const first = members[0] as Survey;
  const folder = posix.dirname(file);
  const isNear = first.file.split("/")[0] === file.split("/")[0] || posix.dirname(first.file) === folder;
  if (first.kind !== kind || !isNear) return false;
  if (posix.basename(first.file) === posix.basename(file)) return true;
  // An element's name says what it is. Lists without one are the same kind of thing only if they differ little.
  if (records)
    return (
      !records.endsWith("*") ||
      [...names].filter((name) => known.has(name)).length >= 0.75 * Math.max(names.size, known.size)
    );
  const isNeighbour = folder !== "." && members.some((member) => posix.dirname(member.file) === folder);
  return isNeighbour ? names.size === 0 || overlap(known, names) > 0 : overlap(known, names) >= 0.7;
}

function commonFolder(files: readonly string[]): string {
  return files.reduce(
    (folder, file) => {
      let shared = folder;
      while (shared !== "." && !file.startsWith(`${shared}/`)) shared = posix.dirname(shared);
      return shared;
    },
    posix.dirname(files[0] as string),
  );
}

function globsOf(files: readonly string[], all: readonly string[]): string | string[] {
  const literal = (file: string) => file.replace(/[[\]{}*?!]/g, "\\$&");
  if (files.length === 1) return literal(files[0] as string);
  const folder = commonFolder(files);
  const prefix = folder === "." ? "" : `${folder}/`;
  const isDeep = files.some((file) => posix.dirname(file) !== folder);
  const extensions = [...new Set(files.map((file) => posix.extname(file).slice(1).toLowerCase()))].sort();
  const own = new Set(files);
  const names = new Set(files.map((file) => posix.basename(file)));
  const [name = ""] = names;
  const isCaught = (file: string) =>
    (isDeep ? file.startsWith(prefix) : posix.dirname(file) === folder) &&
    (names.size > 1 || names.has(posix.basename(file))) &&
    extensions.includes(posix.extname(file).slice(1).toLowerCase());
  const strays = all.filter((file) => !own.has(file) && isCaught(file));
  // A listed file's key is its name alone, so a list will do only if those differ.
  if ((strays.length >= files.length || folder === ".") && names.size === files.length) return files.map(literal);
  const tail = names.size === 1 ? literal(name) : `*.${extensions.length > 1 ? `{${extensions}}` : extensions[0]}`;
  const glob = `${literal(prefix)}${isDeep ? "**/" : ""}${tail}`;
  return strays.length === 0 ? glob : [glob, ...strays.map((file) => `!${literal(file)}`)];
}

function typeNameOf(group: readonly Survey[]): string {
  const { file, options } = group[0] as Survey;
  const folder = commonFolder(group.map((each) => each.file));
  const isAlone = group.every((each) => posix.basename(each.file) === posix.basename(file)) || folder === ".";
  const word =
    options.records?.split("/").findLast((step) => step !== "*") ||
    (isAlone ? posix.parse(file).name : posix.basename(folder));
  const singular =
    isAlone && !options.records ? word : word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, "");
  return singular.replace(/(?:^|[^\p{L}\d]+)(.?)/gu, (_, first: string) => first.toUpperCase()) || "Asset";
}
