// Words each broken rule of a schema for a designer, who may not know JSON Schema.

import type { Hint } from "../../diagnostics/diagnostic.js";
import { note } from "../../diagnostics/diagnostic.js";
import { count, didYouMean, either, quote } from "../../diagnostics/phrases.js";
import { nearestIn } from "../../runtime/format/data/name-index.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { NumberType } from "../../runtime/format/model.js";
import type { SchemaNode } from "../node.js";
import { describeTypes, outOfRange, PATH_OF_NAME, type PathDiagnostic, subjectOf } from "../path-diagnostic.js";
import { isNumberFormat } from "../shape/shape.js";
import { firstRepeat } from "./keywords.js";

export const COMPARISONS: Readonly<Record<string, string>> = {
  minimum: "at least",
  maximum: "at most",
  exclusiveMinimum: "more than",
  exclusiveMaximum: "less than",
};

/** What the keywords such as `minLength` and `maxItems` count, by the second half of their names. */
const COUNTED: Readonly<Record<string, string>> = { Length: "character", Items: "item", Properties: "field" };

export function wrongType(path: Path, types: readonly string[], value: unknown): PathDiagnostic {
  const message = `${subjectOf(path)} must be ${describeTypes(types)}, not ${quote(value)}`;
  return { code: "wrong-type", path, message, hint: hintOnType(path, types, value), wanted: { types } };
}

function hintOnType(path: Path, types: readonly string[], value: unknown): Hint {
  if (typeof value === "string") {
    const isNumber = /^-?\d+(\.\d+)?$/.test(value) && (types.includes("number") || types.includes("integer"));
    if (isNumber || (/^(true|false)$/.test(value) && types.includes("boolean"))) {
      const message = "drop the quotes";
      // A name needs its quotes, JSON has no leading zeros, and a fraction would still be no whole number.
      const wouldStillFail =
        path === PATH_OF_NAME || /^-?0\d/.test(value) || (value.includes(".") && !types.includes("number"));
      return wouldStillFail ? message : { message, wrong: `"${value}"`, right: value };
    }
  }
  if (value === null) return "to give no value, leave the field out";
  return types.includes("string") && typeof value !== "object" ? "put it in quotes" : undefined;
}

/** What messages need of a list of allowed values. It is worked out once, since many errors may share a long list. */
const summaryOf = oncePer((values: readonly unknown[]) => ({
  choices: [...new Set(values.map(quote))],
  names: values.filter((each) => typeof each === "string"),
  isCompound: values.length === 0 || values.some((each) => typeof each === "object" && each !== null),
  /** The choices in words, by the words for the types that are allowed besides. */
  phrases: new Map<string, string>(),
}));

const valuesOf = oncePer(({ keywords }: SchemaNode) =>
  "const" in keywords ? [keywords.const] : (keywords.enum as unknown[]),
);

const describeFields = oncePer((known: readonly string[]) =>
  known.length > 0 ? `the fields are ${either(known.map(quote), "and")}` : undefined,
);

/** The hint for each unknown name, since the same one is often in thousands of records. */
const hintsAmong = oncePer((_: readonly string[]) => new Map<string, Hint>());

export function notAllowed(
  path: Path,
  values: readonly unknown[],
  value: unknown,
  types: readonly string[] = [],
): PathDiagnostic {
  const { choices, names, isCompound, phrases } = summaryOf(values);
  const besides = describeTypes(types);
  if (!phrases.has(besides)) phrases.set(besides, either(besides ? [...choices, besides] : choices));
  const hint = typeof value === "string" ? didYouMean(value, nearestIn(value, names)) : undefined;
  const rule = isCompound
    ? "is not among the values that the schema lists"
    : `must be ${phrases.get(besides)}, not ${quote(value)}`;
  return { code: "not-allowed", path, message: `${subjectOf(path)} ${rule}`, hint, wanted: { values, types } };
}

export function missingField(path: Path, name: string, neededBy?: string): PathDiagnostic {
  const why = neededBy === undefined ? "" : `, and ${quote(neededBy)} needs it`;
  return { code: "missing-field", path, missing: name, atName: true, message: `${quote(name)} is missing${why}` };
}

/** `known` has the names that could have been meant, as sources write them. */
export function unknownField(path: Path, known: readonly string[]): PathDiagnostic {
  const name = String(path.at(-1));
  const hints = hintsAmong(known);
  if (!hints.has(name)) hints.set(name, didYouMean(name, nearestIn(name, known)) ?? describeFields(known));
  const message = `the schema has no field ${quote(name)}`;
  return { code: "unknown-field", path, atName: true, message, hint: hints.get(name) };
}

/** Describes a broken rule of `node`. `keyword` is the rule's name in rules.ts, which may not be the schema's. */
export function brokenRule(node: SchemaNode, keyword: string, value: unknown, path: Path): PathDiagnostic {
  const { keywords } = node;
  const limit = keywords[keyword];
  const must = (rule: string, code: PathDiagnostic["code"] = "constraint") => {
    return { code, path, message: `${subjectOf(path)} must ${rule}` };
  };
  if (keyword in COMPARISONS) return must(`be ${COMPARISONS[keyword]} ${limit}, not ${value}`, "out-of-range");
  const counted = /^(min|max)(\w+)$/.exec(keyword);
  if (counted) {
    const size = typeof value === "string" ? [...value].length : Object.keys(value as object).length;
    const amount = count(Number(limit), COUNTED[counted[2] as string] as string);
    return must(`have at ${counted[1] === "min" ? "least" : "most"} ${amount}, not ${size}`);
  }
  switch (keyword) {
    case "type":
      return wrongType(path, [limit].flat() as string[], value);
    case "pattern":
      return must(`match /${limit}/, and ${quote(value)} does not`);
    case "decimalMultiple":
      return must(`be a multiple of ${keywords.multipleOf}, not ${value}`);
    case "distinctItems": {
      const index = firstRepeat(value as unknown[]);
      return { ...must(`not hold the same item twice`), path: [...path, index] };
    }
    case "format":
      return isNumberFormat(limit) ? outOfRange(path, limit as NumberType, value) : wrongFormat(path, limit, value);
    default:
      return notAllowed(path, valuesOf(node), value);
  }
}

/** Describes how a list breaks its schema's `contains`, if it does. `found` is the number of items that match. */
export function brokenContains(node: SchemaNode, found: number, path: Path): PathDiagnostic | undefined {
  const { minContains = 1, maxContains = found } = node.keywords as Record<string, number | undefined>;
  if (!node.contains || (found >= minContains && found <= maxContains)) return undefined;
  const amount = found < minContains ? `least ${count(minContains, "item")}` : `most ${count(maxContains, "item")}`;
  const message = `${subjectOf(path)} must have at ${amount} of a certain kind, not ${found}`;
  return { code: "constraint", path, message, hint: note(node.contains.rangeOf(), "the schema says which") };
}

export function wrongFormat(path: Path, format: unknown, value: unknown): PathDiagnostic {
  return { code: "constraint", path, message: `${subjectOf(path)} must be a valid ${format}, not ${quote(value)}` };
}
