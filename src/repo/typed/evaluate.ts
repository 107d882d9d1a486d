// Turns a record into a finished asset and its diagnostics. Tracking positions is slow, so `evaluate` does without them
// and gives up if anything is wrong. `evaluateWithPositions` then reads the record again, and only it reports.

import { type Diagnostic, error, note, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { rulesOf } from "../../formats/document.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import { holdsInvalid, type PathDiagnostic } from "../../schema/path-diagnostic.js";
import type { Schema, SchemaCheckResult } from "../../schema/schemas.js";
import { type Assets, type AssetWithPositions, rangeAtPath } from "../assets.js";
import type { Catalog } from "../catalog.js";
import { EMPTY, type FileLink, type RecordEntry, type RecordResult, type Reference } from "../catalog-entries.js";
import { referenceOf } from "../choose-links.js";
import type { ResolvedRecord } from "../inherit/resolver.js";
import { withMeantKeys, withMeantLinks } from "../meant-keys.js";
import { adjustWarnings, applySeverity } from "../options/severity.js";
import { hasOnlyAlias } from "../record-names.js";
import { checkWithVariables } from "../scripts/variables.js";
import type { DeclaredType } from "../setup.js";
import { externalAncestors, inheritedErrors, mayInheritErrors } from "./external-faults.js";
import { areLinksQuiet, fileDiagnostic, meaningDiagnostics, referenceDiagnostic } from "./link-rules.js";

export interface Evaluation extends RecordResult {
  /** The asset with its defaults. The value is undefined for a template, and for an asset that cannot be baked. */
  readonly value: unknown;
}

export const NO_ASSET: Evaluation = {
  value: undefined,
  diagnostics: EMPTY,
  references: EMPTY,
  files: EMPTY,
  needsRecheck: false,
};

/**
 * Evaluates a record without positions, or returns undefined if there may be something to report. The caller checks
 * the links later, since the assets that they name may not have been read yet.
 */
export function evaluate(
  assets: Assets,
  { name, schema, severity }: DeclaredType,
  entry: RecordEntry,
  resolved: ResolvedRecord | null,
): Evaluation | undefined {
  if (!resolved || adjustWarnings(resolved.diagnostics, severity).length > 0) return undefined;
  if (resolved.record.isAbstract || !schema) return NO_ASSET;
  if (resolved.hasLeftOutLayers || mayInheritErrors(assets, name, entry, resolved.value)) return undefined;
  const whole = schema.setsVariables
    ? checkWithVariables(schema, resolved, assets.scripts?.catalog).checked
    : schema.check(resolved.value, resolved.hasLongNumbers);
  if (whole.pathDiagnostics.length > 0 || adjustWarnings(whole.schemaWarnings, severity).length > 0) return undefined;
  const { checked, inexactReferences } = withMeantLinks(whole, schema.shape, assets.catalogs);
  const { value, links } =
    assets.setup.target?.partOf({ name, schema }, packageFileOf(assets, name, entry), checked) ?? checked;
  if (links.some((link) => link.error)) return undefined;
  if (links.length === 0) return { value, diagnostics: EMPTY, references: EMPTY, files: EMPTY, needsRecheck: false };
  return {
    value: withMeantKeys(value, links),
    diagnostics: EMPTY,
    references: referencesOf(links),
    files: filesOf(links),
    inexactReferences,
    needsRecheck: false,
  };
}

/** Evaluates a record, checks its links, and gives every diagnostic its range, those of the encoder included. */
export function evaluateWithPositions(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  encoderErrors: readonly PathDiagnostic[] = [],
): Evaluation {
  const result = evaluateRecord(assets, type, entry, encoderErrors);
  return { ...result, diagnostics: applySeverity(result.diagnostics, type.severity) };
}

function evaluateRecord(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  encoderErrors: readonly PathDiagnostic[],
): Evaluation {
  const resolver = assets.resolverOf(type.name, true);
  // A layer's values are checked as part of the asset that it patches.
  if (resolver.isLayer(entry)) return { ...NO_ASSET, diagnostics: resolver.layerErrors(entry) };
  const duplicates = [...duplicateKeyErrors(assets, type, entry), ...duplicateAliasErrors(assets, type.name, entry)];
  // An overlay's record is only a patch, so checking a duplicate as a whole asset would give false errors.
  if (duplicates.length > 0 && isInOverlay(type, entry))
    return { ...NO_ASSET, diagnostics: duplicates, needsRecheck: true };

  const asset = assets.resolveAndCheck(resolver, entry);
  if (!asset) {
    const ofExternal = externalAncestors(assets, type.name, entry).flatMap((each) =>
      resolver.record(each) ? parentErrors(assets, type.name, each) : each.owner.diagnostics,
    );
    const diagnostics = [...duplicates, ...parentErrors(assets, type.name, entry), ...ofExternal];
    return { ...NO_ASSET, diagnostics, needsRecheck: diagnostics.length > 0 || entry.parents.length > 0 };
  }
  const result = asset.checked
    ? evaluateChecked(assets, type, entry, asset, encoderErrors)
    : { ...NO_ASSET, diagnostics: asset.diagnostics };
  return duplicates.length > 0
    ? { ...result, diagnostics: [...duplicates, ...result.diagnostics], needsRecheck: true }
    : result;
}

/** Takes the target's part of an asset that its schema has checked, and checks the links in that part. */
function evaluateChecked(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  whole: AssetWithPositions,
  encoderErrors: readonly PathDiagnostic[],
): Evaluation {
  const { target } = assets.setup;
  const { name, schema } = type;
  const file = packageFileOf(assets, name, entry);
  // What a target leaves out is still checked, so an asset that loses layers is checked with and without them.
  const losesLayers = whole.hasLeftOutLayers && target?.has(name, file);
  const shipped = (losesLayers && assets.resolveAndCheck(assets.resolverOf(name, true).forTarget(), entry)) || whole;
  const checked = shipped.checked as SchemaCheckResult;
  const { value, pathDiagnostics, links } =
    target?.partOf({ name, schema: schema as Schema }, file, checked) ?? checked;

  const errors = [...pathDiagnostics, ...encoderErrors].filter((each) => !each.isWarning);
  const invalidPaths = new Set(errors.map(({ path }) => String(path)));
  const brokenLinks = links
    .filter(({ path }) => !invalidPaths.has(String(path)))
    .flatMap((link) => linkErrors(assets, type, shipped, link, file));
  const linkTargets = { references: referencesOf(links), files: filesOf(links) };
  return {
    ...linkTargets,
    missingTargets: shipped.missingTargets,
    inexactReferences: shipped.inexactReferences,
    value: errors.length > 0 || holdsInvalid(value) ? undefined : withMeantKeys(value, links),
    diagnostics: [
      ...valueDiagnostics(shipped, encoderErrors),
      ...(shipped === whole ? [] : valueDiagnostics(whole)),
      ...brokenLinks,
      ...(mayInheritErrors(assets, name, entry, whole.value) ? inheritedErrors(assets, name, entry, whole) : []),
    ],
    needsRecheck: !areLinksQuiet(assets, type, linkTargets, file),
  };
}

function packageFileOf({ catalogs }: Assets, type: string, entry: RecordEntry): string {
  return (catalogs.get(type) as Catalog).packageFileOf(entry);
}

function isInOverlay(type: DeclaredType, entry: RecordEntry): boolean {
  return !!type.sources[entry.owner.source]?.options.overlay;
}

/** Returns an error if an earlier record has the same key. In an overlay, only records of the same source count. */
function duplicateKeyErrors(assets: Assets, type: DeclaredType, entry: RecordEntry): Diagnostic[] {
  const sameKey = assets.catalogs.get(type.name)?.recordsWithKey(entry.key) ?? [];
  const first = sameKey.find(({ owner }) => !isInOverlay(type, entry) || owner.source === entry.owner.source);
  if (!first || first === entry) return [];
  const isSameRecord = first.owner.file === entry.owner.file && first.owner.source !== entry.owner.source;
  const other = note(
    assets.keyRangeOf(type.name, first),
    isSameRecord ? "two sources in bake.json match this file" : "the other is here",
  );
  const shared = hasOnlyAlias(entry) ? `have the alias ${quote(entry.alias)}` : `are called ${quote(entry.key)}`;
  const message = `two of type ${type.name} ${shared}`;
  const hint = first.owner === entry.owner ? repeatedSectionHint(assets, type, entry) : undefined;
  return [error("duplicate-key", assets.keyRangeOf(type.name, entry), message, other, hint)];
}

function repeatedSectionHint(assets: Assets, type: DeclaredType, entry: RecordEntry): string | undefined {
  const record = assets.resolverOf(type.name, true).record(entry);
  if (!record || record.keyRange !== record.traced.members[0] || !rulesOf(record.traced.node)?.reopensObjects)
    return undefined;
  return 'if this section goes on with the other, give the source "duplicates": "last"';
}

/** Returns an error if an earlier record of the project has the same alias and another key. */
function duplicateAliasErrors(assets: Assets, type: string, entry: RecordEntry): Diagnostic[] {
  const { names, external } = assets.catalogs.get(type) as Catalog;
  const first = names.aliased(entry.alias);
  if (!first || first.key === entry.key || external?.has(entry) || external?.has(first)) return [];
  const rangeOf = (each: RecordEntry) => assets.resolverOf(type, true).record(each)?.alias?.node ?? each.owner.file;
  const message = `two of type ${type} have the alias ${quote(entry.alias)}`;
  return [error("duplicate-key", rangeOf(entry), message, note(rangeOf(first), "the other is here"))];
}

/** Returns the errors for unknown parents, and for a cycle of parents. */
function parentErrors(assets: Assets, type: string, entry: RecordEntry): Diagnostic[] {
  const resolver = assets.resolverOf(type, true);
  const unknown =
    resolver.record(entry)?.parents.map(({ key, node }) => assets.links.parentError(type, key, node)) ?? [];
  return [...unknown, resolver.cycles.errorAt(entry)].filter((each) => !!each);
}

function linkErrors(
  assets: Assets,
  type: DeclaredType,
  asset: AssetWithPositions,
  link: ValueLink,
  from: string,
): Diagnostic[] {
  const range = link.origin ? link.origin.node.rangeOf("default") : rangeAtPath(asset, link.path, link.atName);
  if (link.error) return meaningDiagnostics(type, link, error(link.error.code, range, link.error.message));
  return [
    ...referencesOf([link]).map((reference) =>
      link.isForScript
        ? assets.links.scriptReferenceError(reference, range, from)
        : referenceDiagnostic(assets, type, reference, range, from),
    ),
    ...filesOf([link]).map((file) => fileDiagnostic(assets, type, file, range, from)),
  ].filter((each) => !!each);
}

/** Returns the diagnostics of an asset's values, apart from those of its links. */
function valueDiagnostics(asset: AssetWithPositions, encoderErrors: readonly PathDiagnostic[] = []): Diagnostic[] {
  const { pathDiagnostics = [], schemaWarnings = [] } = asset.checked ?? {};
  const withRanges = [...pathDiagnostics, ...encoderErrors].map(({ isWarning, code, path, atName, message, hint }) => {
    return (isWarning ? warning : error)(code, rangeAtPath(asset, path, atName), message, hint);
  });
  return [...asset.diagnostics, ...withRanges, ...schemaWarnings];
}

function referencesOf(links: readonly ValueLink[]): Reference[] {
  const references: Reference[] = [];
  for (const link of links) if (link.targets) references.push(referenceOf(link));
  return references;
}

function filesOf(links: readonly ValueLink[]): readonly FileLink[] {
  const files = links.filter(({ folder }) => folder !== undefined);
  return files.length === 0 ? EMPTY : files.map(({ text, folder }) => [folder as string, text]);
}
