// Gives a type's assets as a table shows them, which is the same for an export and for the import that follows it.
import { Failure } from "../../diagnostics/failure.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import type { DeclaredType } from "../../repo/setup.js";
import { Fields } from "../../schema/bind/fields.js";
import { holdsInvalid } from "../../schema/path-diagnostic.js";
import type { Schema } from "../../schema/schemas.js";
import { findCatalog } from "../find.js";

export interface TabularType extends DeclaredType {
  readonly schema: Schema;
}

/** What one row says of its asset. */
export interface RowValues {
  /** The value after inheritance, with its defaults. References are as they are written. */
  readonly value: unknown;
  readonly parents: readonly string[];
}

export interface ShownAsset extends RowValues {
  /** The value without its defaults. */
  readonly resolved: unknown;
}

/** Throws a `Failure` for a type whose assets have no values to show. */
export function findTabularType(project: Project, name: string): TabularType {
  findCatalog(project, name);
  const type = project.setup.types.get(name);
  if (!type) throw new Failure(`a ${name} is text, and has no fields to put in a table`);
  if (!type.schema) throw new Failure(`the schema of ${name} has errors`, project.setup.diagnostics);
  return type as TabularType;
}

/** Returns undefined if a part of the asset cannot be read. One that only breaks its schema is shown, to be mended. */
export function showAsset(
  { assets }: Project,
  { name, schema }: TabularType,
  entry: RecordEntry,
): ShownAsset | undefined {
  // Only a script says what the text of its variables means, and finding that needs positions.
  const located = schema.setsVariables ? assets.withPositions(name, entry) : undefined;
  const resolved = located ?? assets.resolverOf(name).resolve(entry);
  if (!resolved || holdsInvalid(resolved.value)) return undefined;
  const { value } = located?.checked ?? schema.check(resolved.value, resolved.hasLongNumbers);
  return { value, resolved: resolved.value, parents: entry.parents };
}

/** Returns the field that holds the key, if it is the same in all of the type's files. */
export function keyFieldOf(project: Project, { name, shape, sources }: TabularType): string | undefined {
  const resolver = project.assets.resolverOf(name);
  const firsts = [...findCatalog(project, name).entries()].flatMap(({ records }) => records[0] ?? []);
  const declared = ({ options: { key } }: (typeof sources)[number]) =>
    key && ((shape.object && Fields.of(shape.object).exactly(key)?.name) ?? key);
  const fields = firsts.length > 0 ? firsts.map((entry) => resolver.record(entry)?.keyField) : sources.map(declared);
  return fields.every((field) => field === fields[0]) ? fields[0] : undefined;
}
