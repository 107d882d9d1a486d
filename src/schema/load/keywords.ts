// Lists the JSON Schema keywords that bake knows, with the kind of value that each must have.
import { isMembers } from "../../runtime/format/data/members.js";

export const TYPE_NAMES = ["null", "boolean", "integer", "number", "string", "array", "object"];
export const XML_PARTS = ["attribute", "element", "text", "tag", "children"];

export interface KeywordSpec {
  /** What the value must be, in words that follow "must be" in a message. */
  readonly wants: string;
  readonly accepts: (value: unknown) => boolean;
  /** How the keyword's value holds subschemas, if it has any. */
  readonly holds?: "one" | "list" | "map";
  /** Whether the keyword has no effect on what is valid. Such a keyword counts even beside an older draft's `$ref`. */
  readonly isAnnotation?: boolean;
}

export const isSchema = (value: unknown) => typeof value === "boolean" || isMembers(value);
const isText = (value: unknown) => typeof value === "string";
const isNumber = (value: unknown) => Number.isFinite(value) || typeof value === "bigint";
const listOf = (accepts: KeywordSpec["accepts"]) => (value: unknown) => Array.isArray(value) && value.every(accepts);
const mapOf = (accepts: KeywordSpec["accepts"]) => (value: unknown) =>
  isMembers(value) && Object.values(value).every(accepts);
const oneOrMore = (accepts: KeywordSpec["accepts"]) => (value: unknown) =>
  accepts(value) || (listOf(accepts)(value) && (value as unknown[]).length > 0);

const anything: KeywordSpec = { wants: "anything", accepts: () => true };
const text: KeywordSpec = { wants: "text", accepts: isText };
const number: KeywordSpec = { wants: "a number", accepts: isNumber };
const boolean: KeywordSpec = { wants: "true or false", accepts: (value) => typeof value === "boolean" };
const names: KeywordSpec = { wants: "a list of names", accepts: listOf(isText) };
const count: KeywordSpec = { wants: "a whole number from 0", accepts: (v) => Number.isInteger(v) && Number(v) >= 0 };
const limit: KeywordSpec = { wants: "a number", accepts: (value) => isNumber(value) || typeof value === "boolean" };
const schema: KeywordSpec = { wants: "a schema", accepts: isSchema, holds: "one" };
const schemas: KeywordSpec = {
  wants: "a list of schemas",
  accepts: (value) => Array.isArray(value) && oneOrMore(isSchema)(value),
  holds: "list",
};
const schemaMap: KeywordSpec = { wants: "an object of schemas", accepts: isMembers, holds: "map" };
const annotation = (keyword: KeywordSpec): KeywordSpec => ({ ...keyword, isAnnotation: true });

export const KEYWORDS: ReadonlyMap<string, KeywordSpec> = new Map(
  Object.entries({
    $schema: text,
    $id: text,
    $ref: text,
    $anchor: text,
    $dynamicRef: text,
    $dynamicAnchor: text,
    $recursiveRef: text,
    $recursiveAnchor: boolean,
    $vocabulary: anything,
    $comment: anything,
    $defs: schemaMap,
    definitions: schemaMap,
    type: {
      wants: `one of ${TYPE_NAMES.join(", ")}, or a list of them`,
      accepts: oneOrMore((value) => TYPE_NAMES.includes(value as string)),
    },
    enum: { wants: "a list", accepts: Array.isArray },
    const: anything,
    format: text,
    minimum: number,
    maximum: number,
    exclusiveMinimum: limit,
    exclusiveMaximum: limit,
    multipleOf: { wants: "a number above 0", accepts: (value) => isNumber(value) && Number(value) > 0 },
    minLength: count,
    maxLength: count,
    pattern: { ...text, wants: "a regular expression" },
    minItems: count,
    maxItems: count,
    uniqueItems: boolean,
    minContains: count,
    maxContains: count,
    minProperties: count,
    maxProperties: count,
    required: { ...names, wants: "a list of the required fields' names, beside `properties`" },
    dependentRequired: { wants: "an object of lists of names", accepts: mapOf(names.accepts) },
    dependencies: { ...schemaMap, accepts: mapOf((value) => isSchema(value) || names.accepts(value)) },
    allOf: schemas,
    anyOf: schemas,
    oneOf: schemas,
    not: schema,
    if: schema,
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    then: schema,
    else: schema,
    dependentSchemas: schemaMap,
    properties: schemaMap,
    patternProperties: { ...schemaMap, wants: "an object of schemas, named by regular expressions" },
    additionalProperties: schema,
    unevaluatedProperties: schema,
    propertyNames: schema,
    prefixItems: schemas,
    items: { ...schema, accepts: (value) => isSchema(value) || listOf(isSchema)(value) },
    additionalItems: schema,
    unevaluatedItems: schema,
    contains: schema,
    contentEncoding: anything,
    contentMediaType: anything,
    contentSchema: anything,
    title: annotation(anything),
    description: annotation(anything),
    default: annotation(anything),
    examples: annotation(anything),
    deprecated: annotation(anything),
    readOnly: annotation(anything),
    writeOnly: annotation(anything),
    "x-ref": annotation({ wants: "a type's name, or a list of them", accepts: oneOrMore(isText) }),
    "x-ref-prefix": annotation({
      wants: "text that is not empty, or a list of such texts",
      accepts: oneOrMore((value) => isText(value) && value !== ""),
    }),
    "x-file": annotation({ ...text, wants: "a folder's path" }),
    "x-name": annotation(text),
    "x-split": annotation({ wants: "text that is not empty", accepts: (value) => isText(value) && value !== "" }),
    "x-xml": annotation({ wants: `one of ${XML_PARTS.join(", ")}`, accepts: (v) => XML_PARTS.includes(v as string) }),
    "x-merge": annotation({
      wants: '"append", or { "by": "field" }',
      accepts: (value) =>
        value === "append" || (isMembers(value) && isText(value.by) && Object.keys(value).length === 1),
    }),
    "x-packed": annotation(boolean),
    "x-was": annotation(names),
    "x-was-members": annotation({ wants: 'an object of "old": "new"', accepts: mapOf(isText) }),
    "x-variables-of": annotation(text),
    "x-targets": annotation(names),
    "x-translate": annotation({ wants: 'true, false or "icu"', accepts: (v) => typeof v === "boolean" || v === "icu" }),
    "x-method": annotation(boolean),
    "x-ui": annotation({ wants: "an object", accepts: isMembers }),
  } satisfies Record<string, KeywordSpec>),
);
