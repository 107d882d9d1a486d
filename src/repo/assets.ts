// Records to finished assets, for one state of the project. The quick way keeps no positions; when it finds that
// something is wrong, the record is read again with them, and only that reading is reported.

import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import type { Recorder } from "../files/recorder.js";
import type { Path } from "../runtime/format/data/paths.js";
import { rangeOfValue, SourceMap } from "../schema/bind/source-map.js";
import type { SchemaCheckResult } from "../schema/schemas.js";
import type { AssetKind } from "./asset-kind.js";
import type { Catalog, LinkTargets, RecordEntry } from "./catalog.js";
import { chooseLinks } from "./choose-links.js";
import { Lineage, type Resolved } from "./inherit/lineage.js";
import { LinkResolver } from "./links.js";
import { Scripts } from "./scripts/scripts.js";
import { checkWithVariables } from "./scripts/variables.js";
import type { DeclaredType, Setup } from "./setup.js";

/** An asset with the place of each value. */
export interface LocatedAsset extends Resolved {
  readonly sourceMap: SourceMap;
  /** Undefined for a template, and for a record that patches another. */
  readonly checked: SchemaCheckResult | undefined;
  readonly passedOver?: LinkTargets | undefined;
}

export class Assets {
  readonly links: LinkResolver;
  readonly sourceMap = new SourceMap();
  readonly scripts: Scripts | undefined;
  private readonly quick = new Map<string, Lineage>();
  private readonly exact = new Map<string, Lineage>();

  constructor(
    readonly setup: Setup,
    readonly catalogs: ReadonlyMap<string, Catalog>,
    readonly recorder: Recorder,
  ) {
    this.links = new LinkResolver(setup, catalogs, recorder, (type, entry) => this.keyPlaceOf(type, entry));
    this.scripts = Scripts.of(setup, catalogs, recorder);
  }

  kindOf(type: string): AssetKind {
    return this.setup.kinds.get(type) as AssetKind;
  }

  lineage(type: string, withPositions = false): Lineage {
    const lineages = withPositions ? this.exact : this.quick;
    let lineage = lineages.get(type);
    if (!lineage) {
      const sourceMap = withPositions ? this.sourceMap : undefined;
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

  locatedIn(lineage: Lineage, entry: RecordEntry): LocatedAsset | undefined {
    const resolved = lineage.resolve(entry);
    const { schema } = lineage.type;
    if (!resolved) return undefined;
    if (!schema || entry.isAbstract || lineage.isLayer(entry))
      return { ...resolved, sourceMap: this.sourceMap, checked: undefined };
    const { written, checked } = checkWithVariables(schema, resolved, this.scripts?.catalog, this.sourceMap);
    const { links, passedOver } = chooseLinks(checked.links, this.links);
    return { ...resolved, value: written, sourceMap: this.sourceMap, checked: { ...checked, links }, passedOver };
  }

  keyPlaceOf(type: string, entry: RecordEntry): RangeOrFile {
    return this.kindOf(type).keyRange(this, entry);
  }
}

/** Where the value at `path` was typed; if it was not, the nearest thing that holds it. */
export function placeOf({ record, value, sourceMap }: LocatedAsset, path: Path, atName = false): SourceRange {
  const sites = sourceMap.along(value, path);
  return rangeOfValue(sites.at(-1) ?? record.site, atName || sites.length < path.length);
}
