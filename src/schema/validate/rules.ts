// Writes the keywords of a schema that hold no subschema in the form that ajv is to see, and defines the formats.
import type { Format } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Members } from "../../runtime/format/data/members.js";
import type { NumberType } from "../../runtime/format/model.js";
import { BYTE_WIDTHS, holdsNumber, INTEGER_RANGES, isIntegerType } from "../../runtime/format/numbers.js";
import type { SchemaNode } from "../node.js";
import { isNumberFormat } from "../shape/shape.js";
import { listedValuesOf, withoutBigInts } from "./keywords.js";

/** The keywords that are passed to ajv as they are. */
const PLAIN_RULES = [
  ...["type", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern"],
  ...["minItems", "maxItems", "minProperties", "maxProperties", "required", "dependentRequired"],
];

/**
 * The formats for strings. ajv-formats also has OpenAPI's formats for numbers, which are left out because some of their
 * names mean something else here.
 */
const TEXT_FORMATS = new Map(
  Object.entries(fullFormats).filter(([, format]) => format !== true && Object(format).type !== "number"),
);

/** ajv compares a value with each member of an `enum` in turn, so a longer list is looked up in a set instead. */
const MAX_COMPARED_VALUES = 32;

const NUMBER_FORMATS = Object.keys(BYTE_WIDTHS)
  .filter(isNumberFormat)
  .map((type): [string, Format] => [type, { type: "number", validate: rangeCheck(type) }]);

export const FORMATS = Object.fromEntries([...TEXT_FORMATS, ...NUMBER_FORMATS]);

function rangeCheck(type: NumberType): (value: number) => boolean {
  if (!isIntegerType(type)) return (value) => holdsNumber(type, value);
  // ajv sees only rounded numbers, so long-numbers.ts checks the exact ends of a 64-bit range.
  const [min, max] = INTEGER_RANGES[type].map(Number) as [number, number];
  return (value) => Number.isInteger(value) && value >= min && value <= max;
}

export function isTextFormat(format: unknown): format is string {
  return TEXT_FORMATS.has(format as string);
}

/** Returns a node's keywords that hold no schema, in the form that ajv is to see. */
export function rulesOf(node: SchemaNode): Members {
  const { keywords, formatIsAdvice } = node;
  const rules: Members = {};
  for (const name of PLAIN_RULES) if (keywords[name] !== undefined) rules[name] = withoutBigInts(keywords[name]);
  const { format, multipleOf, uniqueItems } = keywords;
  if (isNumberFormat(format) || (isTextFormat(format) && !formatIsAdvice)) rules.format = format;
  if (multipleOf !== undefined) rules.decimalMultiple = Number(multipleOf);
  if (uniqueItems) rules.distinctItems = true;
  const values = listedValuesOf(node);
  if (!values) return rules;
  const isShort = values.length > 0 && values.length <= MAX_COMPARED_VALUES;
  const isPlain = isShort && values.every((value) => typeof value !== "object" || value === null);
  rules[isPlain ? "enum" : "listedValues"] = values;
  return rules;
}
