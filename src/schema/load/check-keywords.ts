// Checks the keywords of one schema object as they are written, and reports those that are misspelt or hold a value of
// the wrong kind.
import {
  type Diagnostic,
  error,
  positionRangeOf,
  type Replacement,
  type Report,
  warning,
} from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { SchemaDocument, SchemaPointer } from "./document.js";
import { KEYWORDS, TYPE_NAMES } from "./keywords.js";
import { compilePattern, PatternError } from "./patterns.js";

/** Returns the schema without the keywords that have errors, or that its draft ignores. Unknown keywords are kept. */
export function validKeywordsOf(schema: Members, { document, path }: SchemaPointer, report: Report): Members {
  const valueRange = (name: string) => document.rangeOf([...path, name]);
  const nameRange = (...steps: Path) => document.rangeOf([...path, ...steps], "name");
  // Up to draft 7, a schema that has `$ref` ignores its other constraints.
  const refHidesConstraints = document.draft <= 7 && typeof schema.$ref === "string";

  const isValid = (name: string, value: unknown): boolean => {
    const keyword = KEYWORDS.get(name);
    if (!keyword) {
      warnIfMisspelt(name, document, () => nameRange(name), report);
      return true;
    }
    if (refHidesConstraints && name !== "$ref" && !keyword.isAnnotation) return false;
    if (name === "items" && Array.isArray(value) && document.draft === 2020) {
      report(oldTupleError(schema, valueRange(name), nameRange));
      return false;
    }
    if (name === "pattern" && typeof value === "string") return checkPattern(value, () => valueRange(name), report);
    if (name === "patternProperties" && isMembers(value)) {
      // Every pattern is checked before the results are combined, so that all the bad ones are reported.
      const results = Object.keys(value).map((pattern) =>
        checkPattern(pattern, () => nameRange(name, pattern), report),
      );
      return results.every(Boolean);
    }
    if (keyword.accepts(value)) return true;
    const [nearest] = name === "type" ? nearestNames(String(value), TYPE_NAMES, 1, 4) : [];
    const message = `${quote(name)} must be ${keyword.wants}`;
    report(error("bad-schema", valueRange(name), message, didYouMean(String(value), nearest)));
    return false;
  };
  const names = Object.keys(schema);
  const valid = names.filter((name) => isValid(name, schema[name]));
  return valid.length === names.length ? schema : Object.fromEntries(valid.map((name) => [name, schema[name]]));
}

/** The keyword that each unknown name is near, since a file that has its own keywords uses them many times. */
const nearestKeywords = oncePer((_: SchemaDocument) => new Map<string, string | undefined>());

/** JSON Schema allows unknown keywords, so only a name that is very near a known one gets a warning. */
function warnIfMisspelt(name: string, document: SchemaDocument, range: () => SourceRange, report: Report): void {
  const known = nearestKeywords(document);
  if (!known.has(name))
    known.set(name, name.length > 3 ? nearestNames(name, KEYWORDS.keys(), 1, name.length > 8 ? 2 : 1)[0] : undefined);
  const nearest = known.get(name);
  if (!nearest) return;
  const message = `${quote(name)} is no keyword, so it does nothing`;
  report(warning("unknown-keyword", range(), message, didYouMean(name, nearest)));
}

/** Returns the error for a 2020-12 schema that writes a tuple as older drafts do, with a list in `items`. */
function oldTupleError(schema: Members, range: SourceRange, nameRange: (name: string) => SourceRange): Diagnostic {
  const diagnostic = error(
    "bad-schema",
    range,
    '"items" takes one schema in 2020-12',
    'a tuple is written "prefixItems"',
  );
  if ("prefixItems" in schema) return diagnostic;
  const fix = [replaceString(nameRange("items"), "prefixItems")];
  // 2020-12 ignores `additionalItems`, whose job went to `items`. Left as it is, its constraint would be lost.
  if ("additionalItems" in schema) fix.push(replaceString(nameRange("additionalItems"), "items"));
  return { ...diagnostic, fix };
}

function checkPattern(pattern: string, range: () => SourceRange, report: Report): boolean {
  try {
    compilePattern(pattern);
    return true;
  } catch (cause) {
    if (!(cause instanceof PatternError)) throw cause;
    const { message, hint, corrected } = cause;
    const diagnostic = error("bad-schema", range(), `this cannot be used as a regular expression: ${message}`, hint);
    report(corrected === undefined ? diagnostic : { ...diagnostic, fix: [replaceString(range(), corrected)] });
    return false;
  }
}

/** Replaces a JSON string, quotes and all. Schemas are always JSON, so the way to escape the text is known. */
function replaceString(range: SourceRange, text: string): Replacement {
  return { ...positionRangeOf(range), text: JSON.stringify(text) };
}
