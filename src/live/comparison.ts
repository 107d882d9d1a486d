// A `BuildComparison` finds the assets that differ between two open builds. It also lets the new build share the
// unchanged ones, so that a game gets the same objects after a reload as before.

import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { FileListing } from "../runtime/format/manifest.js";
import { partOfModel, withoutAttributes } from "../runtime/format/model.js";
import type { Pack } from "../runtime/format/pack.js";
import type { Translations } from "../runtime/loader/language.js";
import type { LoadedBuild } from "../runtime/loader/loaded-build.js";

/** What a reload changed. `added`, `changed` and `removed` are sorted lists of `Type:key`. */
export interface Change {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  readonly removed: readonly string[];
  /** The linked files whose content or data has changed, by their paths from bake.json. It is absent if none has. */
  readonly files?: readonly string[];
}

type PackEntry = readonly [pack: Pack, index: number];

export class BuildComparison {
  readonly change: Change;
  private readonly added: string[] = [];
  private readonly changed = new Set<string>();
  private readonly removed: string[] = [];
  private readonly samePacks: [from: Pack, to: Pack][] = [];
  private readonly sameAssets: [from: PackEntry, to: PackEntry][] = [];

  constructor(
    private readonly before: LoadedBuild,
    private readonly after: LoadedBuild,
    /** Whether each asset of `after` has a range of bytes to itself, so that its bytes can be compared. */
    private readonly hasBlobs: boolean,
  ) {
    for (const type of new Set([...before.typeNames, ...after.typeNames])) this.compare(type);
    const addedOrRemoved = new Set([...this.added, ...this.removed]);
    for (const type of after.typeNames)
      for (const key of retranslatedKeys(before.language.packsOf(type), after.language.packsOf(type)))
        if (!addedOrRemoved.has(`${type}:${key}`)) this.changed.add(`${type}:${key}`);
    const files = changedFiles(before.manifest.files, after.manifest.files);
    const [added, changed, removed] = [this.added, [...this.changed], this.removed].map((ids) => ids.sort(compareUtf8));
    this.change = { added, changed, removed, ...(files.length > 0 && { files }) } as Change;
  }

  /**
   * Gives the new build the decoded values of the unchanged assets. Call it at the moment of the swap, because the game
   * goes on decoding assets until then.
   */
  shareUnchangedAssets(): void {
    for (const [from, to] of this.samePacks) to.values = from.values;
    for (const [[from, at], [to, index]] of this.sameAssets) {
      to.values ??= new Array<unknown>(to.listing.count);
      to.values[index] = from.values?.[at];
    }
    const outdated = new Set([...this.changed, ...this.removed]);
    for (const [type, from] of this.before.translatedAssets)
      this.after.translatedAssets.get(type)?.takeOver(from, (key) => !outdated.has(`${type}:${key}`));
  }

  private compare(type: string): void {
    const { before, after } = this;
    const isSameLayout = before.manifest.model.file === after.manifest.model.file || this.haveSameLayout(type);
    const old = new Map(before.packsOf(type).map((pack) => [pack.listing.file, pack]));
    const newPacks = after.packsOf(type).filter((pack) => {
      const same = isSameLayout ? old.get(pack.listing.file) : undefined;
      if (same) this.samePacks.push([same, pack]);
      return !same || !old.delete(pack.listing.file);
    });
    const unmatched = entriesByKey([...old.values()]);
    for (const [key, entry] of entriesByKey(newPacks)) {
      const oldEntry = unmatched.get(key);
      unmatched.delete(key);
      // Lazy content may have lost a pack before it was linked. Any asset in that pack's range may have changed.
      if (!oldEntry && before.mayHaveUnread(type, key)) this.changed.add(`${type}:${key}`);
      else if (!oldEntry) this.added.push(`${type}:${key}`);
      else if (
        (isSameLayout && this.hasBlobs && haveSameBytes(oldEntry, entry)) ||
        areEqualInOrder(valueOfEntry(oldEntry), valueOfEntry(entry))
      )
        this.sameAssets.push([oldEntry, entry]);
      else this.changed.add(`${type}:${key}`);
    }
    for (const key of unmatched.keys()) this.removed.push(`${type}:${key}`);
  }

  private haveSameLayout(type: string): boolean {
    const layoutIn = ({ model }: LoadedBuild) => {
      const roots = model.types.filter(({ name }) => name === type);
      return JSON.stringify(withoutAttributes(partOfModel(model, roots)));
    };
    return layoutIn(this.before) === layoutIn(this.after);
  }
}

/** Returns the keys whose translations differ between two builds' packs of a type's texts. */
function retranslatedKeys(before: readonly Pack[], after: readonly Pack[]): string[] {
  const entriesOnlyIn = (packs: readonly Pack[], others: readonly Pack[]) => {
    const files = new Set(others.map(({ listing }) => listing.file));
    return entriesByKey(packs.filter(({ listing }) => !files.has(listing.file)));
  };
  const [old, now] = [entriesOnlyIn(before, after), entriesOnlyIn(after, before)];
  const textsOf = (entry: PackEntry | undefined) => entry && [...(valueOfEntry(entry) as Translations)];
  return [...new Set([...old.keys(), ...now.keys()])].filter(
    (key) => !areEqualInOrder(textsOf(old.get(key)), textsOf(now.get(key))),
  );
}

function changedFiles(before: readonly FileListing[], after: readonly FileListing[]): string[] {
  const old = new Map(before.map((listing) => [listing.folder + listing.name, listing]));
  return after.flatMap(({ folder, name, sha256, data }) => {
    const was = old.get(folder + name);
    return !was || (was.sha256 === sha256 && areEqualInOrder(was.data, data)) ? [] : folder + name;
  });
}

function entriesByKey(packs: readonly Pack[]): Map<string, PackEntry> {
  return new Map(
    packs.flatMap((pack) => Array.from({ length: pack.listing.count }, (_, i) => [pack.key(i), [pack, i]] as const)),
  );
}

function valueOfEntry([pack, index]: PackEntry): unknown {
  return pack.value(index);
}

/**
 * Compares two assets without decoding them. FlatBuffers offsets are relative, so equal bytes decode to equal values,
 * even if the old pack is from a release build.
 */
function haveSameBytes([from, at]: PackEntry, [to, index]: PackEntry): boolean {
  const start = to.entry(index);
  // A blob starts four bytes before its entry, so this asset's bytes end four bytes before the next entry.
  const length = (index + 1 < to.listing.count ? to.entry(index + 1) - 4 : to.bytes.length) - start;
  const [old, now, oldStart] = [from.bytes, to.bytes, from.entry(at)];
  for (let i = 0; i < length; i += 1) if (old[oldStart + i] !== now[start + i]) return false;
  return length > 0;
}

/** Compares decoded values deeply. The order of an object's members counts, since a game can see it. */
function areEqualInOrder(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  const [own, others] = [Object.entries(a), Object.entries(b)];
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b) || own.length !== others.length) return false;
  return own.every(([name, member], i) => name === others[i]?.[0] && areEqualInOrder(member, others[i]?.[1]));
}
