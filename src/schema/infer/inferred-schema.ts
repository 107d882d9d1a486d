// Defines a schema as it is while being inferred. It has JSON Schema's keywords, but schemas hold each other directly,
// cycles included, until sharing.ts writes them with `$ref`.

export interface InferredSchema {
  $comment?: string;
  type?: string | string[];
  anyOf?: InferredSchema[];
  enum?: string[];
  format?: string;
  items?: InferredSchema;
  properties?: Record<string, InferredSchema>;
  required?: string[];
  propertyNames?: InferredSchema;
  additionalProperties?: InferredSchema | false;
  "x-ref"?: string;
  "x-name"?: string;
  "x-split"?: string;
  "x-xml"?: "attribute" | "element" | "text";
  /** Refers to a schema that other fields may share, as `$ref` does, so that keywords can be added beside it. */
  shared?: InferredSchema;
}

/** Returns a schema that accepts what any of the given schemas does. Each of those must have a different type. */
export function unionOf(schemas: readonly InferredSchema[]): InferredSchema {
  if (schemas.length < 2) return schemas[0] ?? {};
  if (schemas.some((schema) => schema.shared || schema.enum || schema.anyOf))
    return { anyOf: schemas.flatMap((schema) => schema.anyOf ?? schema) };
  return Object.assign({}, ...schemas, { type: schemas.flatMap((schema) => schema.type ?? []) });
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
