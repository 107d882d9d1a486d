// A view of the project's assets for one state of its files. The catalogs hold no values, so this view reads and
// resolves a record when it is asked for. `Project` makes a new view after each update.

import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import type { SourceRange } from "../diagnostics/source-text.js";
import type { Recorder } from "../files/recorder.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { Path } from "../runtime/format/data/paths.js";
import { rangeOfMissing, rangeOfValue, SourceMap } from "../schema/bind/source-map.js";
import type { SchemaCheckResult } from "../schema/schemas.js";
import type { AssetKind } from "./asset-kind.js";
import type { Catalog } from "./catalog.js";
import type { InexactReference, LinkTargets, RecordEntry } from "./catalog-entries.js";
import { chooseLinks } from "./choose-links.js";
import { InheritanceResolver, type ResolvedRecord } from "./inherit/resolver.js";
import { LinkResolver } from "./links.js";
import { withMeantKeys, withMeantLinks } from "./meant-keys.js";
import { Scripts } from "./scripts/scripts.js";
import { checkWithVariables } from "./scripts/variables.js";
import type { DeclaredType, Setup } from "./setup.js";

/** A resolved record, with the result of validating it. */
export interface CheckedAsset extends ResolvedRecord {
  readonly sourceMap: SourceMap | undefined;
  /** The result of validation. A template, a layer and a record whose schema has errors have none. */
  readonly checked: SchemaCheckResult | undefined;
  readonly missingTargets?: LinkTargets | undefined;
  readonly inexactReferences?: readonly InexactReference[] | undefined;
}

/** An asset whose source map tells where each value was written. */
export interface AssetWithPositions extends CheckedAsset {
  readonly sourceMap: SourceMap;
}

export class Assets {
  readonly links: LinkResolver;
  readonly sourceMap = new SourceMap();
  readonly scripts: Scripts | undefined;
  private readonly resolvers = new Map<string, InheritanceResolver>();
  private readonly resolversWithPositions = new Map<string, InheritanceResolver>();

  constructor(
    readonly setup: Setup,
    readonly catalogs: ReadonlyMap<string, Catalog>,
    readonly recorder: Recorder,
  ) {
    this.links = new LinkResolver(setup, catalogs, recorder, (type, entry) => this.keyRangeOf(type, entry));
    const scripts = catalogs.get(SCRIPT_TYPE);
    this.scripts = setup.scripts && scripts && new Scripts(setup, setup.scripts, scripts, recorder);
  }

  kindOf(type: string): AssetKind {
    return this.setup.kinds.get(type) as AssetKind;
  }

  /** Returns the type's inheritance resolver. The one that tracks positions is slower, so the two are kept apart. */
  resolverOf(type: string, withPositions = false): InheritanceResolver {
    const resolvers = withPositions ? this.resolversWithPositions : this.resolvers;
    let resolver = resolvers.get(type);
    if (!resolver) {
      const sourceMap = withPositions ? this.sourceMap : undefined;
      resolver = new InheritanceResolver(
        this.setup.types.get(type) as DeclaredType,
        this.catalogs.get(type) as Catalog,
        this.recorder,
        sourceMap,
        this.setup.target,
        withPositions ? this.resolverOf(type) : undefined,
      );
      resolvers.set(type, resolver);
    }
    return resolver;
  }

  /**
   * Returns the record's value after inheritance and, unless it is a template, with its defaults and the keys that its
   * references mean. Returns undefined if the record cannot be resolved or is a text file.
   */
  finishedValue(type: string, entry: RecordEntry): unknown {
    if (this.kindOf(type).textFiles) return undefined;
    const resolver = this.resolverOf(type);
    const resolved = resolver.resolve(entry);
    const schema = entry.isAbstract ? undefined : resolver.type.schema;
    if (!resolved || !schema) return resolved?.value;
    const checked = schema.setsVariables
      ? this.withPositions(type, entry)?.checked
      : withMeantLinks(schema.check(resolved.value, resolved.hasLongNumbers), schema.shape, this.catalogs).checked;
    return checked && withMeantKeys(checked.value, checked.links);
  }

  /** Returns the record resolved and validated with positions, unless it cannot be resolved or is a text file. */
  withPositions(type: string, entry: RecordEntry): AssetWithPositions | undefined {
    return this.kindOf(type).textFiles ? undefined : this.resolveAndCheck(this.resolverOf(type, true), entry);
  }

  /** Resolves and validates a record with the given resolver, which must be one that tracks positions. */
  resolveAndCheck(resolver: InheritanceResolver, entry: RecordEntry): AssetWithPositions | undefined {
    const resolved = resolver.resolve(entry);
    return resolved ? { ...this.check(resolver, entry, resolved), sourceMap: this.sourceMap } : undefined;
  }

  /** Validates a record that the given resolver has resolved. */
  check(resolver: InheritanceResolver, entry: RecordEntry, resolved: ResolvedRecord): CheckedAsset {
    const { sourceMap } = resolver;
    const { schema } = resolver.type;
    if (!schema || entry.isAbstract || resolver.isLayer(entry)) return { ...resolved, sourceMap, checked: undefined };
    const { written, checked } = checkWithVariables(schema, resolved, this.scripts?.catalog, sourceMap);
    const { checked: meant, inexactReferences } = withMeantLinks(checked, schema.shape, this.catalogs);
    const { links, missingTargets } = chooseLinks(meant.links, this.links);
    return {
      ...resolved,
      value: written,
      sourceMap,
      checked: { ...checked, links },
      missingTargets,
      inexactReferences,
    };
  }

  keyRangeOf(type: string, entry: RecordEntry): RangeOrFile {
    return this.kindOf(type).keyRange(this, entry);
  }
}

/** Returns where the value at `path` was written or, if it was not, where its nearest container was. */
export function rangeAtPath(
  { record, value, sourceMap }: Pick<AssetWithPositions, "record" | "value" | "sourceMap">,
  path: Path,
  atName = false,
  missing?: string,
): SourceRange {
  const trail = sourceMap.along(value, path);
  const traced = trail.at(-1) ?? record.traced;
  if (missing !== undefined) return rangeOfMissing(traced, missing, record.traced.node);
  return rangeOfValue(traced, atName || trail.length < path.length);
}
