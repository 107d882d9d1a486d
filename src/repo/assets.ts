// Records to finished assets, for one state of the project. The quick way keeps no positions; when it finds that
// something is wrong, the record is read again with them, and only that reading is reported.

import { type Diagnostic, error, note, type RangeOrFile, warning } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import type { Recorder } from "../files/recorder.js";
import type { Path } from "../runtime/format/data/paths.js";
import { rangeOfValue, SourceMap } from "../schema/bind/source-map.js";
import type { ValueLink } from "../schema/finish/finish.js";
import { holdsInvalid, type PathDiagnostic } from "../schema/path-diagnostic.js";
import type { Schema, SchemaCheckResult } from "../schema/schemas.js";
import type { AssetKind } from "./asset-kind.js";
import { type Catalog, type FileLink, type LinkTargets, NOTHING, type RecordEntry, type Reference } from "./catalog.js";
import { chooseLinks, referenceOf } from "./choose-links.js";
import { Lineage, type Resolved } from "./inherit/lineage.js";
import { LinkResolver } from "./links.js";
import { Scripts } from "./scripts/scripts.js";
import { checkWithVariables } from "./scripts/variables.js";
import type { DeclaredType, Setup } from "./setup.js";

export interface Evaluation extends Pick<RecordEntry, "diagnostics" | "references" | "files" | "isVolatile"> {
  /** With its defaults; undefined for a template, and where there is an error. */
  readonly value: unknown;
  readonly passedOver?: LinkTargets | undefined;
}

/** An asset with the place of each value. */
export interface LocatedAsset extends Resolved {
  readonly sourceMap: SourceMap;
  /** Undefined for a template, and for a record that patches another. */
  readonly checked: SchemaCheckResult | undefined;
  readonly passedOver?: LinkTargets | undefined;
}

const NO_OUTCOME: Evaluation = {
  value: undefined,
  diagnostics: NOTHING,
  references: NOTHING,
  files: NOTHING,
  isVolatile: false,
};

export class Assets {
  readonly links: LinkResolver;
  readonly sourceMap = new SourceMap();
  readonly scripts: Scripts | undefined;
  private readonly quick = new Map<string, Lineage>();
  private readonly exact = new Map<string, Lineage>();

  constructor(
    readonly setup: Setup,
    private readonly catalogs: ReadonlyMap<string, Catalog>,
    readonly recorder: Recorder,
  ) {
    this.links = new LinkResolver(setup, catalogs, recorder, (type, entry) => this.keyPlaceOf(type, entry));
    this.scripts = Scripts.of(setup, catalogs, recorder);
  }

  kindOf(type: string): AssetKind {
    return this.setup.kinds.get(type) as AssetKind;
  }

  lineage(type: string, located = false): Lineage {
    const lineages = located ? this.exact : this.quick;
    let lineage = lineages.get(type);
    if (!lineage) {
      const sourceMap = located ? this.sourceMap : undefined;
      lineage = new Lineage(
        this.setup.types.get(type) as DeclaredType,
        this.catalogs.get(type) as Catalog,
        this.recorder,
        sourceMap,
        this.setup.target,
      );
      lineages.set(type, lineage);
    }
    return lineage;
  }

  /** Undefined if there is something to report. Links are left to check, since their targets may be unread yet. */
  evaluate({ name, schema }: DeclaredType, entry: RecordEntry, resolved: Resolved | null): Evaluation | undefined {
    if (!resolved || resolved.diagnostics.length > 0) return undefined;
    if (resolved.record.isAbstract || !schema) return NO_OUTCOME;
    if (resolved.hasLeftOutLayers) return undefined;
    const whole = schema.setsVariables
      ? checkWithVariables(schema, resolved, this.scripts?.catalog).checked
      : schema.check(resolved.value, resolved.hasLongNumbers);
    if (whole.pathDiagnostics.length > 0 || whole.schemaWarnings.length > 0) return undefined;
    const { value, links } = this.setup.target?.partOf({ name, schema }, entry.owner.file, whole) ?? whole;
    if (links.length === 0)
      return { value, diagnostics: NOTHING, references: NOTHING, files: NOTHING, isVolatile: false };
    return { value, diagnostics: NOTHING, references: referencesOf(links), files: filesOf(links), isVolatile: false };
  }

  /** With its defaults, unless it is a template. Undefined if it cannot be resolved. */
  finished(type: string, entry: RecordEntry): unknown {
    if (this.kindOf(type).textFiles) return undefined;
    const lineage = this.lineage(type);
    const resolved = lineage.resolve(entry);
    const schema = entry.isAbstract ? undefined : lineage.type.schema;
    if (schema?.setsVariables) return this.located(type, entry)?.checked?.value;
    return resolved && schema ? schema.check(resolved.value, resolved.hasLongNumbers).value : resolved?.value;
  }

  located(type: string, entry: RecordEntry): LocatedAsset | undefined {
    return this.kindOf(type).textFiles ? undefined : this.locatedIn(this.lineage(type, true), entry);
  }

  private locatedIn(lineage: Lineage, entry: RecordEntry): LocatedAsset | undefined {
    const resolved = lineage.resolve(entry);
    const { schema } = lineage.type;
    if (!resolved) return undefined;
    if (!schema || entry.isAbstract || lineage.isLayer(entry))
      return { ...resolved, sourceMap: this.sourceMap, checked: undefined };
    const { written, checked } = checkWithVariables(schema, resolved, this.scripts?.catalog, this.sourceMap);
    const { links, passedOver } = chooseLinks(checked.links, this.links);
    return { ...resolved, value: written, sourceMap: this.sourceMap, checked: { ...checked, links }, passedOver };
  }

  /** With every diagnostic in its place. `more` has faults that only the encoder could find. */
  evaluateWithPositions(type: string, entry: RecordEntry, more: readonly PathDiagnostic[] = []): Evaluation {
    const lineage = this.lineage(type, true);
    // What is wrong with its values is told of the asset that it patches.
    if (lineage.isLayer(entry)) return { ...NO_OUTCOME, diagnostics: lineage.layerFaults(entry) };
    const twins = lineage.type.sources[entry.owner.source]?.options.overlay ? this.duplicateFaults(type, entry) : [];
    if (twins.length > 0) return { ...NO_OUTCOME, diagnostics: twins, isVolatile: true };
    const asset = this.located(type, entry);
    const outside = [...this.duplicateFaults(type, entry), ...(asset ? [] : this.parentFaults(type, entry))];
    if (!asset?.checked) {
      const diagnostics = [...outside, ...(asset?.diagnostics ?? [])];
      return { ...NO_OUTCOME, diagnostics, isVolatile: outside.length > 0 || (!asset && entry.parents.length > 0) };
    }
    // What a target leaves out is checked all the same, so an asset that lacks some layers is checked both ways.
    const lacksLayers = asset.hasLeftOutLayers && this.setup.target?.has(type, entry.owner.file);
    const shipped = (lacksLayers && this.locatedIn(lineage.forTarget(), entry)) || asset;
    const checked = shipped.checked as SchemaCheckResult;
    const own = { name: type, schema: lineage.type.schema as Schema };
    const {
      value,
      pathDiagnostics: problems,
      links,
    } = this.setup.target?.partOf(own, entry.owner.file, checked) ?? checked;
    const refused = new Set([...problems, ...more].filter((each) => !each.isWarning).map(({ path }) => String(path)));
    const broken = links
      .filter(({ path }) => !refused.has(String(path)))
      .flatMap((link) => this.linkFaults(shipped, link, entry.owner.file));
    const named = { references: referencesOf(links), files: filesOf(links) };
    return {
      ...named,
      passedOver: shipped.passedOver,
      value: refused.size > 0 || holdsInvalid(value) ? undefined : value,
      diagnostics: [...outside, ...faultsOf(shipped, more), ...(shipped === asset ? [] : faultsOf(asset)), ...broken],
      isVolatile: outside.length > 0 || !this.links.areSound(named, entry.owner.file),
    };
  }

  keyPlaceOf(type: string, entry: RecordEntry): RangeOrFile {
    return this.kindOf(type).keyRange(this, entry);
  }

  private duplicateFaults(type: string, entry: RecordEntry): Diagnostic[] {
    const claims = this.catalogs.get(type)?.claimsOf(entry.key) ?? [];
    const isOverlay = this.setup.types.get(type)?.sources[entry.owner.source]?.options.overlay;
    const first = claims.find(({ owner }) => !isOverlay || owner.source === entry.owner.source);
    if (!first || first === entry) return [];
    const isSameRecord = first.owner.file === entry.owner.file && first.owner.source !== entry.owner.source;
    const other = note(
      this.keyPlaceOf(type, first),
      isSameRecord ? "two sources in bake.json match this file" : "the other is here",
    );
    return [
      error("duplicate-key", this.keyPlaceOf(type, entry), `two of type ${type} are called ${quote(entry.key)}`, other),
    ];
  }

  private parentFaults(type: string, entry: RecordEntry): Diagnostic[] {
    const lineage = this.lineage(type, true);
    const unknown =
      lineage.record(entry)?.parents.map(({ key, node }) => this.links.parentFault(type, key, node)) ?? [];
    return [...unknown, lineage.cycleThrough(entry)].filter((fault) => !!fault);
  }

  private linkFaults(asset: LocatedAsset, link: ValueLink, from: string): Diagnostic[] {
    const place = link.origin ? link.origin.node.rangeOf("default") : placeOf(asset, link.path, link.atName);
    return [
      ...referencesOf([link]).map((reference) => this.links.referenceFault(reference, place, from)),
      ...filesOf([link]).map((file) => this.links.fileFault(file, place, from)),
    ].filter((fault) => !!fault);
  }
}

/** All that is wrong with an asset's values, its links aside. */
function faultsOf(asset: LocatedAsset, more: readonly PathDiagnostic[] = []): Diagnostic[] {
  const { pathDiagnostics: problems = [], schemaWarnings: warnings = [] } = asset.checked ?? {};
  const found = [...problems, ...more].map(({ isWarning, code, path, atName, message, hint }) => {
    return (isWarning ? warning : error)(code, placeOf(asset, path, atName), message, hint);
  });
  return [...asset.diagnostics, ...found, ...warnings];
}

/** Where the value at `path` was typed; if it was not, the nearest thing that holds it. */
export function placeOf({ record, value, sourceMap }: LocatedAsset, path: Path, atName = false): SourceRange {
  const sites = sourceMap.along(value, path);
  return rangeOfValue(sites.at(-1) ?? record.site, atName || sites.length < path.length);
}

function referencesOf(links: readonly ValueLink[]): Reference[] {
  const references: Reference[] = [];
  for (const link of links) if (link.targets) references.push(referenceOf(link));
  return references;
}

function filesOf(links: readonly ValueLink[]): readonly FileLink[] {
  const files = links.filter(({ folder }) => folder !== undefined);
  return files.length === 0 ? NOTHING : files.map(({ text, folder }) => [folder as string, text]);
}
