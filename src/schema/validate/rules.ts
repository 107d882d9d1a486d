// A rule is a keyword that holds no subschema. This file lists a node's rules, and has the test of each rule and format.
import type { Format } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Members } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { NumberType } from "../../runtime/format/model.js";
import { BYTE_WIDTHS, holdsNumber, INTEGER_RANGES, isIntegerType } from "../../runtime/format/numbers.js";
import { compilePattern } from "../load/patterns.js";
import type { SchemaNode } from "../node.js";
import { listsValues } from "../shape/alternatives.js";
import { isNumberFormat } from "../shape/shape.js";
import { firstRepeat, isMultiple, listedValuesOf, listTestOf, withoutBigInts } from "./keywords.js";

export type Test = (value: unknown) => boolean;

/** The keywords that are rules as they are written. */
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

export const FORMATS: Readonly<Record<string, Format>> = Object.fromEntries([...TEXT_FORMATS, ...NUMBER_FORMATS]);

function rangeCheck(type: NumberType): (value: number) => boolean {
  if (!isIntegerType(type)) return (value) => holdsNumber(type, value);
  // Validation sees only rounded numbers, so long-numbers.ts checks the exact ends of a 64-bit range.
  const [min, max] = INTEGER_RANGES[type].map(Number) as [number, number];
  return (value) => Number.isInteger(value) && value >= min && value <= max;
}

export function isTextFormat(format: unknown): format is string {
  return TEXT_FORMATS.has(format as string);
}

/** Returns a node's rules by keyword, in a form that ajv can take too. */
export function rulesOf(node: SchemaNode): Members {
  const { keywords, formatIsAdvice } = node;
  const rules: Members = {};
  for (const name of PLAIN_RULES) if (keywords[name] !== undefined) rules[name] = withoutBigInts(keywords[name]);
  const { format, multipleOf, uniqueItems } = keywords;
  if (isNumberFormat(format) || (isTextFormat(format) && !formatIsAdvice)) rules.format = format;
  if (multipleOf !== undefined) rules.decimalMultiple = Number(multipleOf);
  if (uniqueItems) rules.distinctItems = true;
  const values = listsValues(node) && listedValuesOf(node);
  if (!values) return rules;
  const isShort = values.length > 0 && values.length <= MAX_COMPARED_VALUES;
  const isPlain = isShort && values.every((value) => typeof value !== "object" || value === null);
  rules[isPlain ? "enum" : "listedValues"] = values;
  return rules;
}

export function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function hasMember(object: Members, name: string): boolean {
  return object[name] !== undefined && Object.hasOwn(object, name);
}

const TYPE_TESTS: Readonly<Record<string, Test>> = {
  null: (value) => value === null,
  boolean: (value) => typeof value === "boolean",
  // An infinity passes, as it does in ajv, and long-numbers.ts then gives the better message.
  integer: (value) => typeof value === "number" && Math.trunc(value) === value,
  number: (value) => typeof value === "number",
  string: (value) => typeof value === "string",
  array: Array.isArray,
  object: isObject,
};

/** Makes the test of each rule from the rule's value. A rule for one type lets the values of other types pass. */
const RULE_TESTS: Readonly<Record<string, (rule: never) => Test>> = {
  type(names: string | string[]) {
    if (typeof names === "string") return TYPE_TESTS[names] as Test;
    return eitherOf(names.map((name) => TYPE_TESTS[name] as Test));
  },
  enum: listTestOf,
  listedValues: listTestOf,
  format: formatTest,
  minimum: (limit: number) => (value) => typeof value !== "number" || value >= limit,
  maximum: (limit: number) => (value) => typeof value !== "number" || value <= limit,
  exclusiveMinimum: (limit: number) => (value) => typeof value !== "number" || value > limit,
  exclusiveMaximum: (limit: number) => (value) => typeof value !== "number" || value < limit,
  decimalMultiple: (step: number) => (value) => typeof value !== "number" || isMultiple(value, step),
  // A character takes one or two of a string's units, so most strings need not have theirs counted.
  minLength: (limit: number) => (value) =>
    typeof value !== "string" || value.length >= 2 * limit || [...value].length >= limit,
  maxLength: (limit: number) => (value) =>
    typeof value !== "string" || value.length <= limit || [...value].length <= limit,
  pattern(pattern: string) {
    const regExp = compilePattern(pattern);
    return (value) => typeof value !== "string" || regExp.test(value);
  },
  minItems: (limit: number) => (value) => !Array.isArray(value) || value.length >= limit,
  maxItems: (limit: number) => (value) => !Array.isArray(value) || value.length <= limit,
  distinctItems: () => (value) => !Array.isArray(value) || firstRepeat(value) < 0,
  minProperties: (limit: number) => (value) => !isObject(value) || Object.keys(value).length >= limit,
  maxProperties: (limit: number) => (value) => !isObject(value) || Object.keys(value).length <= limit,
  required(names: string[]) {
    // Only a name that every object inherits needs the slower test of whether the member is the object's own.
    const has = names.some((name) => name in Object.prototype) ? hasMembers : hasValues;
    return (value) => !isObject(value) || has(value, names);
  },
  dependentRequired(needs: Record<string, string[]>) {
    const entries = Object.entries(needs);
    return (value) =>
      !isObject(value) || entries.every(([name, names]) => !hasMember(value, name) || hasMembers(value, names));
  },
};

function hasMembers(object: Members, names: readonly string[]): boolean {
  for (let at = 0; at < names.length; at += 1) if (!hasMember(object, names[at] as string)) return false;
  return true;
}

function hasValues(object: Members, names: readonly string[]): boolean {
  for (let at = 0, count = names.length; at < count; at += 1)
    if (object[names[at] as string] === undefined) return false;
  return true;
}

export function eitherOf(tests: readonly Test[]): Test {
  return tests.length === 0 ? () => false : tests.reduceRight((rest, test) => (value) => test(value) || rest(value));
}

/** ajv-formats gives a format as a regular expression or a function, which may be the `validate` of an object. */
function formatTest(name: string): Test {
  const { type = "string", validate = FORMATS[name] } = FORMATS[name] as { type?: string; validate?: unknown };
  const test = validate instanceof RegExp ? (text: unknown) => validate.test(text as string) : (validate as Test);
  return (value) => typeof value !== type || test(value);
}

/** Returns the test of one of the rules that `rulesOf` gives. */
export function testOfRule(keyword: string, rule: unknown): Test {
  return (RULE_TESTS[keyword] as (rule: unknown) => Test)(rule);
}

/** The rules for each type, in the order in which they are reported. */
const RULES_BY_TYPE: Readonly<Record<string, readonly string[]>> = {
  number: ["maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "format", "decimalMultiple"],
  string: ["maxLength", "minLength", "pattern", "format"],
  array: ["maxItems", "minItems", "distinctItems"],
  object: ["maxProperties", "minProperties"],
};

/** The order is ajv's, in which a single `type` that has rules of its own comes with them, and any other comes first. */
const reportedRulesOf = oncePer((node: SchemaNode) => {
  const rules = rulesOf(node);
  const isTypeLate = RULES_BY_TYPE[String(rules.type)]?.some((keyword) => keyword in rules);
  const byType = Object.entries(RULES_BY_TYPE).flatMap(([type, keywords]) => [
    ...(type === String(rules.type) ? ["type"] : []),
    ...keywords.filter((keyword) => keyword !== "format" || isNumberFormat(rules.format) === (type === "number")),
  ]);
  return [...new Set([...(isTypeLate ? [] : ["type"]), "enum", "listedValues", ...byType])]
    .filter((keyword) => keyword in rules)
    .map((keyword) => ({ keyword, test: testOfRule(keyword, rules[keyword]) }));
});

/** Returns the keyword of the first of a node's rules that the value breaks, apart from those on missing fields. */
export function firstBrokenRule(node: SchemaNode, value: unknown): string | undefined {
  return reportedRulesOf(node).find(({ test }) => !test(value))?.keyword;
}
