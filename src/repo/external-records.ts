// The part of a catalog that knows of `external` sources. Their records come before the project's own, wherever
// bake.json lists them. A later record with the same key replaces an external one, unless it is in an overlay, which
// patches it. A key is baked if the project has a record of its own for it.

/** What a catalog must know of a source's options to order its records. */
export interface SourceRole {
  readonly external?: boolean | undefined;
  readonly overlay?: boolean | undefined;
}

interface SourcedRecord {
  readonly owner: { readonly source: number; readonly file: string };
}

export class ExternalRecords<Entry extends SourcedRecord> {
  /** The keys that only external records have, and that are therefore not baked. */
  readonly unbakedKeys = new Set<string>();
  /** The external records that a later record has replaced, by key. They count again if that record goes. */
  readonly replaced = new Map<string, readonly Entry[]>();

  constructor(
    readonly roles: readonly SourceRole[],
    private readonly inSourceOrder: (a: Entry, b: Entry) => number,
  ) {}

  has({ owner }: SourcedRecord): boolean {
    return !!this.roles[owner.source]?.external;
  }

  /** Returns a replaced record together with its layers, or undefined if the record has not been replaced. */
  replacedStackOf(key: string, record: Entry): Entry[] | undefined {
    const replaced = this.replaced.get(key);
    const at = replaced?.indexOf(record) ?? -1;
    if (!replaced || at < 0) return undefined;
    const isBase = ({ owner }: Entry, i: number) => i === 0 || !this.roles[owner.source]?.overlay;
    const start = replaced.findLastIndex((each, i) => i <= at && isBase(each, i));
    const end = replaced.findIndex((each, i) => i > at && isBase(each, i));
    return replaced.slice(start, end < 0 ? undefined : end);
  }

  /** Takes every record that has a key, and returns those that count, in the order in which they apply. */
  settle(key: string, records: readonly Entry[]): Entry[] {
    const sorted = records.toSorted((a, b) => Number(this.has(b)) - Number(this.has(a)) || this.inSourceOrder(a, b));
    const replacesEarlier = ({ owner }: Entry, i: number) =>
      i === 0 || (this.has(sorted[i - 1] as Entry) && !this.roles[owner.source]?.overlay);
    const replaced = sorted.splice(0, sorted.findLastIndex(replacesEarlier));
    if (replaced.length > 0) this.replaced.set(key, replaced);
    else this.replaced.delete(key);
    const last = sorted.at(-1);
    this.unbakedKeys[last && this.has(last) ? "add" : "delete"](key);
    return sorted;
  }
}
