// Which assets differ between two open builds. Those that do not are handed on as the same objects.

import { compareUtf8 } from "../runtime/format/data/utf8.js";
import { partOfModel, withoutAttributes } from "../runtime/format/model.js";
import type { Pack } from "../runtime/format/pack.js";
import type { Internals } from "../runtime/loader/content.js";

/** Each is a sorted list of `Type:key`. */
export interface Change {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  readonly removed: readonly string[];
  /** The linked files whose content has changed, by their paths from bake.json. It is there only if there are any. */
  readonly files?: readonly string[];
}

type Place = readonly [pack: Pack, index: number];

export class BuildComparison {
  readonly change: Change;
  private readonly added: string[] = [];
  private readonly changed: string[] = [];
  private readonly removed: string[] = [];
  private readonly samePacks: [from: Pack, to: Pack][] = [];
  private readonly sameAssets: [from: Place, to: Place][] = [];

  /** `hasBlobs` is true of the later build. */
  constructor(
    private readonly before: Internals,
    private readonly after: Internals,
    private readonly hasBlobs: boolean,
  ) {
    for (const type of new Set([...before.shelves.keys(), ...after.shelves.keys()])) this.compare(type);
    const had = new Map(before.manifest.files.map(({ folder, name, sha256 }) => [folder + name, sha256]));
    const files = after.manifest.files.flatMap(({ folder, name, sha256 }) =>
      (had.get(folder + name) ?? sha256) === sha256 ? [] : folder + name,
    );
    const [added, changed, removed] = [this.added, this.changed, this.removed].map((ids) => ids.sort(compareUtf8));
    this.change = { added, changed, removed, ...(files.length > 0 && { files }) } as Change;
  }

  /** For the moment of the swap, since the game decodes assets until then. */
  handOn(): void {
    for (const [from, to] of this.samePacks) to.values = from.values;
    for (const [[from, at], [to, index]] of this.sameAssets) {
      to.values ??= new Array<unknown>(to.listing.count);
      to.values[index] = from.values?.[at];
    }
  }

  private compare(type: string): void {
    const { before, after } = this;
    const isLaidOutAlike = before.manifest.model.file === after.manifest.model.file || this.haveOneLayout(type);
    const old = new Map(before.shelves.get(type)?.packs.map((pack) => [pack.listing.file, pack]));
    const fresh = (after.shelves.get(type)?.packs ?? []).filter((pack) => {
      const same = isLaidOutAlike ? old.get(pack.listing.file) : undefined;
      if (same) this.samePacks.push([same, pack]);
      return !same || !old.delete(pack.listing.file);
    });
    const left = placesIn([...old.values()]);
    for (const [key, place] of placesIn(fresh)) {
      const was = left.get(key);
      left.delete(key);
      if (!was) this.added.push(`${type}:${key}`);
      else if ((isLaidOutAlike && this.hasBlobs && haveOneBlob(was, place)) || areAlike(valueAt(was), valueAt(place)))
        this.sameAssets.push([was, place]);
      else this.changed.push(`${type}:${key}`);
    }
    for (const key of left.keys()) this.removed.push(`${type}:${key}`);
  }

  private haveOneLayout(type: string): boolean {
    const layoutIn = ({ model }: Internals) => {
      const roots = model.types.filter(({ name }) => name === type);
      return JSON.stringify(withoutAttributes(partOfModel(model, roots)));
    };
    return layoutIn(this.before) === layoutIn(this.after);
  }
}

function placesIn(packs: readonly Pack[]): Map<string, Place> {
  return new Map(
    packs.flatMap((pack) => Array.from({ length: pack.listing.count }, (_, i) => [pack.key(i), [pack, i]] as const)),
  );
}

function valueAt([pack, index]: Place): unknown {
  return pack.value(index);
}

/** Offsets are relative, so the same bytes at an entry decode to the same value, whatever kind of pack has them. */
function haveOneBlob([from, at]: Place, [to, index]: Place): boolean {
  const start = to.entry(index);
  // The last four bytes before an entry are its own blob's.
  const length = (index + 1 < to.listing.count ? to.entry(index + 1) - 4 : to.bytes.length) - start;
  const [old, now, oldStart] = [from.bytes, to.bytes, from.entry(at)];
  for (let i = 0; i < length; i += 1) if (old[oldStart + i] !== now[start + i]) return false;
  return length > 0;
}

/** The order of a map's members counts. */
function areAlike(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  const [own, others] = [Object.entries(a), Object.entries(b)];
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b) || own.length !== others.length) return false;
  return own.every(([name, member], i) => name === others[i]?.[0] && areAlike(member, others[i]?.[1]));
}
