// Applies a type's `severity` to its links. A missing asset or file may be a warning, or nothing. A link to one that
// exists is checked in full, so that a wrong package or an unreadable file is still an error.
import type { Diagnostic, RangeOrFile } from "../../diagnostics/diagnostic.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import type { Assets } from "../assets.js";
import type { FileLink, LinkTargets, RecordEntry, Reference } from "../catalog-entries.js";
import type { DeclaredType } from "../setup.js";

/** Tells whether there is surely nothing to report of the links of an asset in the file `from`. */
export function areLinksQuiet({ links }: Assets, type: DeclaredType, targets: LinkTargets, from: string): boolean {
  const { severity, schema } = type;
  // Only the full check can tell which references set a script's variables, and so must name a baked asset.
  const mayFeedScripts = schema?.setsVariables;
  if (mayFeedScripts && targets.references.some((each) => links.isExternal(each))) return false;
  if (!severity) return links.areValid(targets, from);
  const skipsAssets = severity["unknown-reference"] === "off" && !mayFeedScripts;
  const references = targets.references.filter((each) => !skipsAssets || links.typeOf(each) !== undefined);
  const files = targets.files.filter((each) => severity["missing-file"] !== "off" || links.hasFile(each));
  return links.areValid({ references, files }, from);
}

/**
 * Tells whether a reference that was an exact key has lost its asset, and may now mean another key. A broken link shows
 * that by itself, unless `unknown-reference` is off.
 */
export function mayMeanAnotherKey({ links, catalogs }: Assets, type: DeclaredType, record: RecordEntry): boolean {
  if (type.severity?.["unknown-reference"] !== "off") return false;
  const lost = record.references.filter((each) => links.typeOf(each) === undefined);
  if (lost.length === 0) return false;
  const watched = new Set(record.inexactReferences?.map(({ meaning }) => meaning.key));
  return lost.some(
    ([key, ...targets]) =>
      !watched.has(key) && (type.schema?.hasPrefixes || targets.some((target) => catalogs.get(target)?.names.rules)),
  );
}

/** Gives its level to the error of a text that means no single asset. */
export function meaningDiagnostics({ severity }: DeclaredType, link: ValueLink, found: Diagnostic): Diagnostic[] {
  if (found.code !== "unknown-reference" || link.isForScript) return [found];
  const adjusted = withLevel(found, severity?.["unknown-reference"]);
  return adjusted ? [adjusted] : [];
}

export function referenceDiagnostic(
  { links }: Assets,
  { severity }: DeclaredType,
  reference: Reference,
  range: RangeOrFile,
  from: string,
): Diagnostic | undefined {
  const found = links.referenceError(reference, range, from);
  return found?.code === "unknown-reference" ? withLevel(found, severity?.[found.code]) : found;
}

export function fileDiagnostic(
  { links }: Assets,
  { severity }: DeclaredType,
  link: FileLink,
  range: RangeOrFile,
  from: string,
): Diagnostic | undefined {
  const found = links.fileError(link, range, from);
  return found && !links.hasFile(link) ? withLevel(found, severity?.["missing-file"]) : found;
}

function withLevel(diagnostic: Diagnostic, level: Diagnostic["severity"] | "off" = "error"): Diagnostic | undefined {
  return level === "off" ? undefined : { ...diagnostic, severity: level };
}
