// Turns a record into a finished asset and its diagnostics. `evaluate` serves most records, and reports what their
// schema finds. `evaluateInFull` also reports on names, inheritance and links, and so has to wait for all files.

import { type Diagnostic, error, warning } from "../../diagnostics/diagnostic.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import { holdsInvalid, type PathDiagnostic } from "../../schema/path-diagnostic.js";
import type { Schema, SchemaCheckResult } from "../../schema/schemas.js";
import { type Assets, type AssetWithPositions, type CheckedAsset, rangeAtPath } from "../assets.js";
import type { Catalog } from "../catalog.js";
import { EMPTY, type FileLink, type RecordEntry, type RecordResult, type Reference } from "../catalog-entries.js";
import { fileLinksOf, referenceOf } from "../choose-links.js";
import type { ResolvedRecord } from "../inherit/resolver.js";
import { withMeantKeys, withMeantLinks } from "../meant-keys.js";
import { adjustWarnings, applySeverity } from "../options/severity.js";
import { checkWithVariables } from "../scripts/variables.js";
import type { DeclaredType } from "../setup.js";
import { externalAncestors, inheritedErrors, mayInheritErrors } from "./external-faults.js";
import { areLinksQuiet, fileDiagnostic, meaningDiagnostics, referenceDiagnostic } from "./link-rules.js";
import { type Locate, locatorOf } from "./locate-value.js";
import { duplicateAliasErrors, duplicateKeyErrors, isInOverlay, parentErrors } from "./name-errors.js";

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
 * Evaluates a record, or returns undefined if that needs `evaluateInFull`. The caller checks the links later, since the
 * assets that they name may not have been read yet.
 */
export function evaluate(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  resolved: ResolvedRecord | null,
): Evaluation | undefined {
  const { name, schema, severity } = type;
  if (!resolved || adjustWarnings(resolved.diagnostics, severity).length > 0) return undefined;
  if (resolved.record.isAbstract || !schema) return NO_ASSET;
  if (resolved.hasLeftOutLayers || mayInheritErrors(assets, name, entry, resolved.value)) return undefined;
  if (entry.owner.diagnostics.length > 0 && holdsInvalid(resolved.value)) return undefined;
  const whole = schema.setsVariables
    ? checkWithVariables(schema, resolved, assets.scripts?.catalog).checked
    : schema.check(resolved.value, resolved.hasLongNumbers, entry.parents.length > 0);
  const isQuiet = whole.pathDiagnostics.length === 0 && adjustWarnings(whole.schemaWarnings, severity).length === 0;
  if (!isQuiet && schema.setsVariables) return undefined;
  const { checked, inexactReferences } = withMeantLinks(whole, schema.shape, assets.catalogs);
  const { value, links } =
    assets.setup.target?.partOf({ name, schema }, packageFileOf(assets, name, entry), checked) ?? checked;
  if (links.some((link) => link.error)) return undefined;
  const texts = assets.setup.texts?.textsOf(assets, type, {
    entry,
    resolved,
    finished: checked.value,
    shipped: value,
    links,
  });
  if (assets.setup.texts?.hasBrokenMessage(texts)) return undefined;
  if (isQuiet && links.length === 0)
    return { value, diagnostics: EMPTY, references: EMPTY, files: EMPTY, needsRecheck: false, texts };
  const isBroken = !isQuiet && (whole.pathDiagnostics.some((each) => !each.isWarning) || holdsInvalid(value));
  return {
    value: isBroken ? undefined : withMeantKeys(value, links),
    diagnostics: isQuiet
      ? EMPTY
      : applySeverity(schemaDiagnostics(whole, locatorOf(assets, type, entry, resolved)), severity),
    references: referencesOf(links),
    files: filesOf(links),
    inexactReferences,
    needsRecheck: false,
    texts,
  };
}

/** Evaluates a record, checks its links, and gives every diagnostic its range, those of the encoder included. */
export function evaluateInFull(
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

  const asset = resolveAndCheck(assets, type, entry);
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

/** Resolves and validates a record. It does so with a source map only if locating single values would not do. */
function resolveAndCheck(assets: Assets, type: DeclaredType, entry: RecordEntry): CheckedAsset | undefined {
  const resolver = assets.resolverOf(type.name);
  const resolved = type.schema?.setsVariables ? undefined : resolver.resolve(entry);
  const needsSourceMap =
    !resolved ||
    resolved.diagnostics.length > 0 ||
    resolved.hasLeftOutLayers ||
    mayInheritErrors(assets, type.name, entry, resolved.value);
  return needsSourceMap
    ? assets.resolveAndCheck(assets.resolverOf(type.name, true), entry)
    : assets.check(resolver, entry, resolved);
}

function hasPositions(asset: CheckedAsset): asset is AssetWithPositions {
  return !!asset.sourceMap;
}

/** Takes the target's part of an asset that its schema has checked, and checks the links in that part. */
function evaluateChecked(
  assets: Assets,
  type: DeclaredType,
  entry: RecordEntry,
  whole: CheckedAsset,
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

  const locateIn = (asset: CheckedAsset): Locate =>
    hasPositions(asset) ? (...where) => rangeAtPath(asset, ...where) : locatorOf(assets, type, entry, asset);
  const valueDiagnostics = (asset: CheckedAsset, more?: readonly PathDiagnostic[]) => [
    ...asset.diagnostics,
    ...schemaDiagnostics(asset.checked as SchemaCheckResult, locateIn(asset), more),
  ];

  const errors = [...pathDiagnostics, ...encoderErrors].filter((each) => !each.isWarning);
  const invalidPaths = new Set(errors.map(({ path }) => String(path)));
  const brokenLinks = links
    .filter(({ path }) => !invalidPaths.has(String(path)))
    .flatMap((link) => linkErrors(assets, type, locateIn(shipped), link, file));
  const linkTargets = { references: referencesOf(links), files: filesOf(links) };
  const asset = { entry, resolved: shipped, finished: checked.value, shipped: value, links };
  const { texts: finder } = assets.setup;
  const texts = finder?.textsOf(assets, type, asset, shipped !== whole);
  return {
    ...linkTargets,
    texts,
    missingTargets: shipped.missingTargets,
    inexactReferences: shipped.inexactReferences,
    value: errors.length > 0 || holdsInvalid(value) ? undefined : withMeantKeys(value, links),
    diagnostics: [
      ...valueDiagnostics(shipped, encoderErrors),
      ...(shipped === whole ? [] : valueDiagnostics(whole)),
      ...brokenLinks,
      ...(finder?.hasBrokenMessage(texts) ? finder.messageErrors(type, asset, locateIn(shipped)) : []),
      ...(hasPositions(whole) && mayInheritErrors(assets, name, entry, whole.value)
        ? inheritedErrors(assets, name, entry, whole)
        : []),
    ],
    needsRecheck: !areLinksQuiet(assets, type, linkTargets, file),
  };
}

function packageFileOf({ catalogs }: Assets, type: string, entry: RecordEntry): string {
  return (catalogs.get(type) as Catalog).packageFileOf(entry);
}

/** Returns what is wrong with one link of an asset in the file `from`. */
export function linkErrors(
  assets: Assets,
  type: DeclaredType,
  locate: Locate,
  link: ValueLink,
  from: string,
): Diagnostic[] {
  const targets = { references: referencesOf([link]), files: filesOf([link]) };
  if (!link.error && !link.isForScript && areLinksQuiet(assets, type, targets, from)) return [];
  const range = link.origin ? link.origin.node.rangeOf("default") : locate(link.path, link.atName);
  if (link.error) return meaningDiagnostics(type, link, error(link.error.code, range, link.error.message));
  return [
    ...targets.references.map((reference) =>
      link.isForScript
        ? assets.links.scriptReferenceError(reference, range, from)
        : referenceDiagnostic(assets, type, reference, range, from),
    ),
    ...targets.files.map((file) => fileDiagnostic(assets, type, file, range, from)),
  ].filter((each) => !!each);
}

/** Returns what the schema and the encoder found in an asset's values. */
function schemaDiagnostics(
  { pathDiagnostics, schemaWarnings }: SchemaCheckResult,
  locate: Locate,
  encoderErrors: readonly PathDiagnostic[] = EMPTY,
): Diagnostic[] {
  const withRanges = [...pathDiagnostics, ...encoderErrors].map(
    ({ isWarning, code, path, atName, missing, message, hint }) => {
      return (isWarning ? warning : error)(code, locate(path, atName, missing), message, hint);
    },
  );
  return [...withRanges, ...schemaWarnings];
}

function referencesOf(links: readonly ValueLink[]): Reference[] {
  const references: Reference[] = [];
  for (const link of links) if (link.targets) references.push(referenceOf(link));
  return references;
}

function filesOf(links: readonly ValueLink[]): readonly FileLink[] {
  const files = links.filter(({ folder }) => folder !== undefined);
  return files.length === 0 ? EMPTY : files.flatMap(fileLinksOf);
}
