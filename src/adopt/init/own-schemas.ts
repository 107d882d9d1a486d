// Finds, among the JSON Schemas that a game already has, the one that describes a type. Fields and names only rank the
// schemas. One is taken if the type's records pass it, or break only rules that `severity` can relax.
import { posix } from "node:path";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { count } from "../../diagnostics/phrases.js";
import { formatPosition } from "../../diagnostics/print.js";
import type { FileSystem } from "../../files/file-system.js";
import { JsonFile } from "../../formats/json/file.js";
import { RELAXABLE_ERRORS } from "../../repo/options/severity.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { childOf, toPointer } from "../../runtime/format/data/paths.js";
import { Schemas } from "../../schema/schemas.js";
import { commonFolder, Explained, type ProposedType, pathsOf, recordsOf } from "./proposed-type.js";
import { countFields, profileOf, valueIn } from "./records.js";
import { type TypeEntry, tryTypes } from "./trial.js";
import { singularOf } from "./words.js";

interface OwnSchema {
  readonly file: string;
  /** The file, with a fragment if the schema is that of the file's items or members. */
  readonly address: string;
  readonly fields: ReadonlySet<string>;
}

export interface SchemaChoice {
  /** The type's `schema` and `severity`, if a schema fits. */
  readonly options?: TypeEntry & { readonly schema: Explained<string> };
  /** Why the schema that seems meant for the type is not used. */
  readonly misfit?: string;
}

/** Trying a schema evaluates the whole type, so only the likeliest are tried. */
const MAX_TRIED_SCHEMAS = 2;

export class OwnSchemas {
  /** The schema files that no choice has used so far. */
  readonly unused: Set<string>;
  private readonly schemas: OwnSchema[];

  constructor(
    private readonly root: string,
    private readonly disk: FileSystem,
    files: readonly string[],
  ) {
    this.unused = new Set(files);
    this.schemas = files.flatMap((file) => this.schemasIn(file));
  }

  async choose(name: string, type: ProposedType, entry: TypeEntry): Promise<SchemaChoice> {
    let misfit: string | undefined;
    for (const { address, isMeant } of this.ranked(name, type).slice(0, MAX_TRIED_SCHEMAS)) {
      const { diagnostics, reads } = await this.trial(name, { ...entry, schema: address });
      if (!isMeant && diagnostics.length > 0) continue;
      const severity = severityFor(diagnostics.filter(isError));
      const relaxed = severity ? await this.trial(name, { ...entry, schema: address, severity }) : { diagnostics };
      const error = relaxed.diagnostics.find(isError);
      if (error) {
        misfit ??= `${address} is not used for ${name}, since ${formatPosition(error)}: ${error.message}`;
        continue;
      }
      for (const file of reads) this.unused.delete(file);
      const schema = new Explained(address, "This is the game's own schema.");
      return { options: { schema, ...(severity && { severity }) } };
    }
    return misfit === undefined ? {} : { misfit };
  }

  /** Returns the schemas that could be the type's, best first. One is meant for it if a name or a `$schema` says so. */
  private ranked(name: string, { collections, variant, roles }: ProposedType): { address: string; isMeant: boolean }[] {
    const counts = [...countFields(recordsOf(collections))].filter(
      ([field]) =>
        field !== "$schema" && ![roles.extends, roles.abstract, roles.alias].some((role) => role?.value === field),
    );
    const uses = counts.reduce((sum, [, each]) => sum + each, 0);
    const paths = pathsOf(collections);
    const names = [name, variant === undefined && paths.length > 1 ? commonFolder(paths) : (paths[0] as string)].map(
      subjectOf,
    );
    const declared = collections.map(({ file }) => valueIn(profileOf(file.document), "$schema")).find((each) => each);
    const scored = this.schemas.flatMap(({ file, address, fields }) => {
      const known = counts.filter(([field]) => fields.has(field));
      const coverage = known.reduce((sum, [, each]) => sum + each, 0) / Math.max(1, uses);
      const isMeant = names.includes(subjectOf(file)) || posix.basename(declared ?? "") === posix.basename(file);
      // A schema with no fields of its own, such as a map's, can only be told by its name.
      const fits = isMeant
        ? coverage >= 0.5 || (fields.size === 0 && (address === file) === (collections[0]?.path.length === 0))
        : coverage >= 0.9 && known.length >= Math.max(Math.min(4, fields.size), fields.size / 2, 2);
      return fits ? { address, isMeant, score: Number(isMeant) + coverage + known.length / (fields.size + 1) / 2 } : [];
    });
    return scored.sort((a, b) => b.score - a.score);
  }

  /** Returns what the schema finds wrong, and the files that it is made of. A repeated key is no fault of a schema. */
  private async trial(name: string, entry: TypeEntry) {
    const project = await tryTypes(this.root, this.disk, new Map([[name, entry]]));
    const diagnostics = project.diagnostics().filter(({ code }) => code !== "duplicate-key");
    return { diagnostics, reads: project.setup.reads };
  }

  /** A schema may describe a whole file of records, so those of its items and members are offered too. */
  private schemasIn(file: string): OwnSchema[] {
    const read = (path: string) => this.disk.read(path)?.bytes;
    const written = JsonFile.read(file, read(file) as Uint8Array, () => {})?.value;
    const pointers = innerPointers(written, []).map((path) => (path.length > 0 ? `${file}#${toPointer(path)}` : file));
    const requests = pointers.map((address) => ({ address, range: () => file }));
    try {
      const { loaded } = new Schemas(this.root, requests, read, () => {});
      return pointers.map((address, i) => ({ file, address, fields: new Set(loaded[i]?.shape.object?.fields.keys()) }));
    } catch (cause) {
      if (cause instanceof Failure) return [];
      throw cause;
    }
  }
}

/** A wrapper has few properties, so those of a record's own schema are not searched. */
const MAX_WRAPPER_PROPERTIES = 3;

function innerPointers(schema: unknown, path: readonly string[]): (readonly string[])[] {
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) return [];
  const membersOf = (keyword: string) => Object.keys(childOf(schema, keyword) ?? {}).map((name) => [keyword, name]);
  const properties = membersOf("properties");
  const steps =
    path.length > 0 && path[0] !== "properties"
      ? []
      : [["items"], ["additionalProperties"], ...membersOf("patternProperties")];
  if (path.length === 0 && properties.length <= MAX_WRAPPER_PROPERTIES) steps.push(...properties);
  const inner = steps.flatMap((step) => innerPointers(step.reduce(childOf, schema), [...path, ...step]));
  return path.length === 2 && path[0] === "properties" ? inner : [path, ...inner];
}

/** Reduces `schemas/heroes_schema.json` and `Hero` to one word. */
function subjectOf(path: string): string {
  const name = posix.basename(path).replace(/\.\w+$/, "");
  return singularOf(name.replace(/[._-]?schema$|^schema[._-]?/i, ""))
    .replace(/[\W_]/g, "")
    .toLowerCase();
}

/** Returns the `severity` under which the errors would be warnings, as far as they can be. */
function severityFor(errors: readonly Diagnostic[]): Record<string, Explained> | undefined {
  const relaxable = errors.filter(({ code }) => RELAXABLE_ERRORS.some((each) => each === code));
  if (relaxable.length === 0) return undefined;
  const entries = Array.from(
    groupBy(relaxable, ({ code }) => code),
    ([code, same]) => {
      const [first] = same as [Diagnostic];
      const why = `The content has this in ${count(same.length, "place")}, as at ${formatPosition(first)}: ${first.message}.`;
      return [code, new Explained("warning", `${why} If the game allows that, write "off".`)];
    },
  );
  return Object.fromEntries(entries);
}
