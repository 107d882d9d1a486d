// A type's `severity`: which codes it may name, and what it does to diagnostics. The rules of a schema are relaxed
// where values are validated (schema/validate/relax.ts), and links where they are checked (typed/link-rules.ts).

import { CODES, type DiagnosticCode } from "../../diagnostics/codes.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { didYouMean, either, quote } from "../../diagnostics/phrases.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { isRelaxed, type Severity } from "../../schema/validate/severity.js";
import type { TypeOptions } from "../project-file.js";
import type { DeclaredType } from "../setup.js";
import type { RefuseOption } from "./check.js";

type Reasons = Readonly<Partial<Record<string, string>>>;

/** The errors that `severity` can relax, each with the reason why some errors of that code stay errors. */
const RELAXABLE: Reasons = {
  "missing-field": "the field says which form or script the object has",
  "unknown-field": "the build has no place for this value",
  "out-of-range": "the field's stored type cannot hold the value",
  "not-allowed": "the build can store only what the schema lists here",
  constraint: "the schema's other rules depend on this one",
  "unknown-reference": "a script needs this asset",
  "missing-file": "the file is there, and belongs in the build",
} satisfies Partial<Record<DiagnosticCode, string>>;

/** The codes of the errors that `severity` can make warnings, or turn off. */
export const RELAXABLE_ERRORS = Object.keys(RELAXABLE) as readonly DiagnosticCode[];

/** The codes of the warnings that `severity` can turn off, or make errors. */
export const ADJUSTABLE_WARNINGS: readonly DiagnosticCode[] = [
  "encoding",
  "no-records",
  "template-key",
  "repeated-field",
  "stray-line",
  "ambiguous-text",
  "nothing-removed",
  "unknown-keyword",
  "bad-default",
];

const SCRIPT_CODES = CODES.slice(CODES.indexOf("unknown-name"), CODES.indexOf("never-entered") + 1);

/** The other codes, by the reason why `severity` cannot apply to them. */
const FIXED_CODES: readonly (readonly [string, readonly DiagnosticCode[]])[] = [
  [
    "a file that cannot be read has no values to bake",
    ["syntax", "merge-conflict", "too-deep", "too-large", "unreadable", "unknown-format"],
  ],
  ["each asset needs a key of its own", ["missing-key", "duplicate-key"]],
  ["the build has no place for such a value", ["stray-text", "wrong-type", "no-match"]],
  ["the game would look for an asset that it has not loaded", ["wrong-package", "stripped"]],
  ['the inherited values would be lost; for a parent that is elsewhere, use "externalKeys"', ["unknown-parent"]],
  ["the asset's values cannot be worked out", ["inheritance-cycle", "bad-operator"]],
  ["it marks what `bake migrate` will rewrite", ["former-name"]],
  ["it is about scripts, and not about a type's assets", SCRIPT_CODES],
  ["the plugin decides whether it reports an error or a warning", ["plugin"]],
];

export function checkSeverity({ severity = {}, sources = [] }: TypeOptions, refuse: RefuseOption): void {
  const allowed = [...RELAXABLE_ERRORS, ...ADJUSTABLE_WARNINGS];
  const list = `"severity" takes ${either(allowed, "and")}`;
  for (const code of Object.keys(severity) as DiagnosticCode[]) {
    const path = ["severity", code];
    const cannotApply = (why: string) => `"severity" cannot apply to ${quote(code)}: ${why}`;
    if (!CODES.includes(code)) {
      refuse(path, `no diagnostic has the code ${quote(code)}`, didYouMean(code, nearestNames(code, CODES)[0]) ?? list);
    } else if (!allowed.includes(code)) {
      const [why = "it is about the project, and not about a type's assets"] =
        FIXED_CODES.find(([, codes]) => codes.includes(code)) ?? [];
      refuse(path, cannotApply(why), list);
    } else if (code === "repeated-field" && isRelaxed(severity, code)) {
      if (!sources.some((source) => typeof source !== "string" && source.duplicates === "last"))
        refuse(path, cannotApply("no source says which of two values counts"), 'give one "duplicates": "last"');
    }
  }
}

/** Drops the warnings that are turned off, and makes errors of those that are raised. */
export function adjustWarnings(diagnostics: readonly Diagnostic[], severity?: Severity): readonly Diagnostic[] {
  if (!severity) return diagnostics;
  return diagnostics.flatMap((diagnostic) => {
    const code = diagnostic.code as DiagnosticCode;
    const level = !isError(diagnostic) && ADJUSTABLE_WARNINGS.includes(code) ? severity[code] : undefined;
    return level === "off" ? [] : level === "error" ? { ...diagnostic, severity: level } : diagnostic;
  });
}

/** Adjusts the warnings, and says why each error that has a relaxed code is still an error. */
export function applySeverity(diagnostics: readonly Diagnostic[], severity?: Severity): readonly Diagnostic[] {
  if (!severity) return diagnostics;
  return adjustWarnings(diagnostics, severity).map((diagnostic) => {
    const why = RELAXABLE[diagnostic.code];
    if (!why || !isError(diagnostic) || !isRelaxed(severity, diagnostic.code as DiagnosticCode)) return diagnostic;
    return { ...diagnostic, notes: [...diagnostic.notes, { message: `"severity" does not apply here, since ${why}` }] };
  });
}

/** Adjusts the warnings in schema files. One that several types share is dropped only if all of them turn it off. */
export function adjustSchemaWarnings(
  diagnostics: readonly Diagnostic[],
  types: readonly DeclaredType[],
): readonly Diagnostic[] {
  if (!types.some(({ severity }) => severity)) return diagnostics;
  const users = types.map(({ severity, schema }) => ({
    severity,
    files: new Set(schema?.nodes.map(({ file }) => file)),
  }));
  return diagnostics.flatMap((diagnostic) => {
    const own = users.filter(({ files }) => files.has(diagnostic.file));
    const adjusted = own.flatMap(({ severity }) => adjustWarnings([diagnostic], severity));
    return own.length === 0 ? diagnostic : (adjusted.find(isError) ?? adjusted.slice(0, 1));
  });
}
