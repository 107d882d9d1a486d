// Proposes a bake.json for a folder that already has content. `proposeProject` calls the steps in order.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { count } from "../../diagnostics/phrases.js";
import { formatPosition } from "../../diagnostics/print.js";
import type { FileSystem } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import type { Catalog } from "../../repo/catalog.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { doubtsOfFiles, doubtsOfTypes } from "./doubts.js";
import { findTypes } from "./find-types.js";
import { GlobWriter } from "./globs.js";
import { nameTypes } from "./names.js";
import { describeOutsideParents, optionsForUnknownParents, withParentsOfOtherTypes } from "./outside-parents.js";
import { OwnSchemas } from "./own-schemas.js";
import { type Collection, type ProposedType, pathsOf } from "./proposed-type.js";
import { type ProposedSource, sourcesOf } from "./sources.js";
import { SCHEMA_PATH } from "./starter.js";
import { type LeftOutFile, surveyFolder } from "./survey.js";
import type { TypeEntry } from "./trial.js";
import { toCommentedJson } from "./write.js";

export interface TypeSummary {
  readonly name: string;
  readonly assets: number;
  readonly sources: readonly ProposedSource[];
  readonly type: ProposedType;
  /** The game's own schema, if one fits. */
  readonly schema: string | undefined;
}

export interface Proposal {
  /** The text of bake.json. */
  readonly text: string;
  readonly types: readonly TypeSummary[];
  readonly leftOut: readonly LeftOutFile[];
  /** What to look over, the gravest first. */
  readonly doubts: readonly string[];
}

export async function proposeProject(root: string, disk: FileSystem): Promise<Proposal> {
  const survey = surveyFolder(root, new Recorder(disk));
  const found = findTypes(survey.files);
  const names = nameTypes(found.types);
  const globs = new GlobWriter(survey.paths);
  const siblings = siblingFilesOf(found.types);
  const apart = [...names]
    .sort(([, a], [, b]) => (a < b ? -1 : 1))
    .map(([type, name]) => ({ name, type, sources: sourcesOf(type, globs, siblings.get(type) ?? []) }));

  const { named, untyped } = await withParentsOfOtherTypes(root, disk, apart);
  const ownSchemas = new OwnSchemas(root, disk, survey.schemas);
  const freeSchemaPath = schemaPathMaker(survey.paths);
  const doubts = [...errorsAhead(untyped.diagnostics()), ...doubtsOfFiles(survey.files, found)];
  const entries: [string, TypeEntry][] = [];
  const types: TypeSummary[] = [];
  for (const { name, type, sources } of named) {
    const catalog = untyped.catalogs.get(name) as Catalog;
    const parents = optionsForUnknownParents(catalog);
    const entry = { ...parents, sources: sources.map((each) => (isGlobAlone(each) ? each.files : each)) };
    const { options, misfit } = await ownSchemas.choose(name, type, entry);
    entries.push([name, { ...(options ?? { schema: freeSchemaPath(name) }), ...entry }]);
    types.push({ name, type, sources, assets: catalog.assetCount, schema: options?.schema.value });
    if (parents.externalKeys) doubts.push(describeOutsideParents(name, parents.externalKeys.value));
    if (misfit) doubts.push(misfit);
  }

  const unused = Array.from(ownSchemas.unused, (path) => ({ path, reason: UNUSED_SCHEMA, mayBeContent: true }));
  return {
    text: `${toCommentedJson({ $schema: SCHEMA_PATH, types: Object.fromEntries(entries) })}\n`,
    types,
    leftOut: [...survey.leftOut, ...unused],
    doubts: [...doubts, ...doubtsOfTypes(names, found)],
  };
}

const UNUSED_SCHEMA = "a schema that no type uses";

function isGlobAlone(source: ProposedSource): boolean {
  return Object.keys(source).length === 1 && typeof source.files === "string";
}

/** Each type reads each of its files, so types share all their files only up to this many readings. */
const MAX_SHARED_READINGS = 2000;

/** Where one root element holds several kinds of record, any of those files may get a record of any of the kinds. */
function siblingFilesOf(types: readonly ProposedType[]): Map<ProposedType, string[]> {
  const families = groupBy(types, ({ collections, variant }) => {
    const [{ file, path }] = collections as [Collection];
    const { document } = file;
    return path.length === 1 && document.kind === "element" ? JSON.stringify([document.tag, variant]) : undefined;
  });
  families.delete(undefined);
  return new Map(
    [...families.values()].flatMap((family) => {
      const collections = family.flatMap((type) => type.collections);
      const paths = pathsOf(collections);
      const areReadAlike = collections.every(({ file }) => !file.encoding);
      return areReadAlike && family.length * paths.length <= MAX_SHARED_READINGS
        ? family.map((type) => [type, paths] as const)
        : [];
    }),
  );
}

/** `infer` keeps a schema that exists, so a new one must not have the path of any of the game's files. */
function schemaPathMaker(paths: readonly string[]): (type: string) => string {
  const taken = new Set(paths.map((path) => path.toLowerCase()));
  return (type) => {
    const path = `schemas/${type.toLowerCase()}.schema.json`;
    return taken.has(path) ? path.replace("/", "/inferred/") : path;
  };
}

/** The codes of the errors that a type has only until it gets its schema or its other options. */
const PASSING_CODES = ["unknown-parent", "stray-text", "unknown-field", "repeated-field", "bad-operator", "wrong-type"];

function errorsAhead(diagnostics: readonly Diagnostic[]): string[] {
  const errors = diagnostics.filter((each) => isError(each) && !PASSING_CODES.includes(each.code));
  return Array.from(groupBy(errors, ({ code }) => code).values(), ([first, ...more]) => {
    const others = more.length > 0 ? `, and ${count(more.length, "more error")} like it` : "";
    return first ? `a build will stop at ${formatPosition(first)}: ${first.message}${others}` : "";
  });
}
