// Defines a schema as it is while being inferred. It has JSON Schema's keywords, but schemas hold each other directly,
// cycles included, until sharing.ts writes them with `$ref`.
import type { Doubt } from "./doubts.js";

export interface InferredSchema {
  /** The doubts are written as one `$comment`. */
  doubts?: readonly Doubt[];
  type?: string | string[];
  anyOf?: InferredSchema[];
  const?: string;
  enum?: string[];
  format?: string;
  items?: InferredSchema;
  properties?: Record<string, InferredSchema>;
  required?: string[];
  propertyNames?: InferredSchema;
  additionalProperties?: InferredSchema | false;
  "x-ref"?: string;
  "x-ref-prefix"?: string;
  "x-merge"?: "append";
  "x-name"?: string;
  "x-split"?: string;
  "x-translate"?: true;
  "x-xml"?: "attribute" | "element" | "text" | "tag" | "children";
  /** Refers to a schema that other fields may share, as `$ref` does, so that keywords can be added beside it. */
  shared?: InferredSchema;
}

/** Returns a schema that accepts what any of the given schemas does. */
export function unionOf(schemas: readonly InferredSchema[]): InferredSchema {
  if (schemas.length < 2) return schemas[0] ?? {};
  const isDate = ({ type, format }: InferredSchema) => type === "string" && format;
  if (schemas.some((schema) => schema.shared || schema.enum || schema.anyOf || isDate(schema)))
    return { anyOf: schemas.flatMap((schema) => (schema.doubts ? schema : (schema.anyOf ?? schema))) };
  const doubts = schemas.flatMap((schema) => schema.doubts ?? []);
  return Object.assign(
    {},
    ...schemas,
    { type: schemas.flatMap((schema) => schema.type ?? []) },
    doubts[0] && { doubts },
  );
}

/** Returns the schemas that a value may match, with unions opened and shared schemas followed. */
export function choicesOf(schema: InferredSchema | undefined): InferredSchema[] {
  if (schema?.shared) return choicesOf(schema.shared);
  return schema?.anyOf?.flatMap(choicesOf) ?? (schema ? [schema] : []);
}

/** Returns a name for a field that inference adds, such as `text`, which no field of the sources has. */
export function unusedName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  while (isTaken(name)) name += "_";
  return name;
}

export function innerSchemas({
  anyOf = [],
  items,
  properties = {},
  additionalProperties,
  shared,
}: InferredSchema): InferredSchema[] {
  return [...anyOf, items, ...Object.values(properties), additionalProperties, shared].filter((schema) => !!schema);
}
