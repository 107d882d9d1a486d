// Divides the assets that have texts into runs of neighbouring keys. A run is what a language derives or reuses as a
// whole, so an edited text costs each language one run, and any other edit costs nothing.
import { digestOf } from "../../../files/digest.js";
import type { Catalog } from "../../../repo/catalog.js";
import type { AssetText } from "../../../repo/catalog-entries.js";
import type { Packages } from "../../../repo/packages.js";
import { oncePer } from "../../../runtime/format/data/once-per.js";
import { compareUtf8 } from "../../../runtime/format/data/utf8.js";
import { hashOfKey } from "../../pack/repack.js";

export interface AssetWithTexts {
  readonly key: string;
  readonly package: string;
  readonly texts: readonly AssetText[];
  readonly startsRun: boolean;
}

export interface TextRun {
  readonly type: string;
  readonly package: string;
  /** The assets, in key order. */
  readonly assets: readonly AssetWithTexts[];
  /** A hash of all in the run that decides its translations. */
  readonly digest: string;
}

const TYPICAL_RUN_TEXTS = 2048;

/** Tells whether a key with that many texts starts a run. As with packs, nothing else decides, so runs do not shift. */
export function startsRun(key: string, texts: number): boolean {
  return hashOfKey(key) % TYPICAL_RUN_TEXTS < 2 ** Math.floor(Math.log2(texts));
}

export function cutIntoRuns<Item>(items: readonly Item[], starts: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    if (runs.length === 0 || starts(item)) runs.push([]);
    runs.at(-1)?.push(item);
  }
  return runs;
}

/** The runs of one type, which follow its catalog from one build to the next. */
export class TypeRuns {
  private readonly assets = new Map<string, AssetWithTexts>();
  private sortedKeys: string[] = [];
  private runs: TextRun[] = [];

  constructor(
    private readonly type: string,
    private readonly catalog: Catalog,
  ) {
    catalog.touchedKeys = new Set(catalog.keys());
  }

  /** Returns the runs of the assets that ship, which are all unless `shipped` is given. */
  update(packages: Packages, shipped: Pick<ReadonlySet<string>, "has"> | undefined): readonly TextRun[] {
    const reworded = this.takeChanges(packages);
    if (reworded && !shipped) return this.withReworded(reworded);
    const byPackage = new Map<string, AssetWithTexts[]>();
    for (const key of this.sortedKeys) {
      const asset = this.assets.get(key) as AssetWithTexts;
      if (shipped?.has(key) !== false && !byPackage.get(asset.package)?.push(asset))
        byPackage.set(asset.package, [asset]);
    }
    const before = new Map(this.runs.map((run) => [run.assets[0], run]));
    this.runs = [...byPackage.keys()].sort().flatMap((name) =>
      cutIntoRuns(byPackage.get(name) ?? [], (asset) => asset.startsRun).map((assets) => {
        const old = before.get(assets[0]);
        if (old?.assets.length === assets.length && old.assets.every((asset, i) => asset === assets[i])) return old;
        return this.runOf(name, assets);
      }),
    );
    return this.runs;
  }

  /** Makes anew only the runs of these assets, so that typing in a text does not cost a pass over all. */
  private withReworded(reworded: readonly AssetWithTexts[]): readonly TextRun[] {
    const runOfAsset = ({ key, package: name }: AssetWithTexts) =>
      this.runs.findLast((run) => run.package === name && compareUtf8(run.assets[0]?.key ?? "", key) <= 0);
    const outdated = new Set(reworded.map(runOfAsset));
    const current = ({ key }: AssetWithTexts) => this.assets.get(key) as AssetWithTexts;
    this.runs = this.runs.map((run) => (outdated.has(run) ? this.runOf(run.package, run.assets.map(current)) : run));
    return this.runs;
  }

  private runOf(name: string, assets: readonly AssetWithTexts[]): TextRun {
    const digest = digestOf(JSON.stringify([this.type, assets.map(essenceOf)]));
    return { type: this.type, package: name, assets, digest };
  }

  /** Returns the assets whose texts have changed, or undefined if the runs must be cut anew. */
  private takeChanges(packages: Packages): AssetWithTexts[] | undefined {
    const { catalog, assets } = this;
    const added: string[] = [];
    const reworded: AssetWithTexts[] = [];
    let needsCutting = false;
    for (const key of catalog.touchedKeys ?? []) {
      const [old, entry] = [assets.get(key), catalog.get(key)];
      if (!entry?.texts) {
        needsCutting = assets.delete(key) || needsCutting;
        continue;
      }
      const { texts } = entry;
      const name = packages.of(catalog.packageFileOf(entry));
      const asset = { key, package: name, texts, startsRun: startsRun(key, texts.length) };
      if (old && JSON.stringify(essenceOf(old)) === JSON.stringify(essenceOf(asset))) continue;
      if (!old) added.push(key);
      assets.set(key, asset);
      reworded.push(asset);
      needsCutting ||= old?.package !== name || old.startsRun !== asset.startsRun;
    }
    catalog.touchedKeys?.clear();
    if (added.length > 0 || assets.size < this.sortedKeys.length)
      this.sortedKeys = [...this.sortedKeys.filter((key) => assets.has(key)), ...added].sort(compareUtf8);
    return needsCutting ? undefined : reworded;
  }
}

/** Leaves out where the texts are written, so that moving a file or a script's line redoes no language. */
function essenceOf({ key, package: name, texts }: AssetWithTexts): unknown {
  const ofText = ({ path, source, isMessage, maxLength, writer, isDefault }: AssetText) =>
    [path, source, isMessage, maxLength, isDefault ?? writer?.[0]] as const;
  return [key, name, texts.map(ofText)];
}

/** The ICU messages among a run's texts, in order. A script's do not count, since its pack is keyed by them. */
export const messagesOf = oncePer(({ assets }: TextRun) =>
  assets.flatMap(({ texts }) =>
    texts.filter(({ isMessage, range }) => isMessage && !range).map(({ source }) => source),
  ),
);
