// Where a build's bytes go, measured in its packs.
import type { Manifest } from "../runtime/format/manifest.js";
import { definitionAt, type Field, type IntegerType, type Model } from "../runtime/format/model.js";
import { holdsNumber, isIntegerType } from "../runtime/format/numbers.js";
import { Reader } from "../runtime/format/reader.js";
import { type StoredSlot, Tables, widthOf } from "./tables.js";

export interface FieldStats {
  /** `Type.field.field`, by the shortest way to it. Places that share a definition count as one. */
  readonly field: string;
  /** Without those of the fields inside it. */
  bytes: number;
  /** How many values have it. */
  count: number;
  /** A `format` that holds every value which it has now. */
  narrower?: { readonly format: string; readonly saves: number };
}

interface Tally extends FieldStats {
  readonly stored: StoredSlot;
  numbers: number;
  /** The formats that have held every number so far, the narrowest first. */
  formats: readonly string[];
}

const INTEGERS: readonly IntegerType[] = ["uint8", "int8", "uint16", "int16", "uint32", "int32"];

/** The rest of a pack's bytes are its keys, vtables and padding. */
export function fieldStats(manifest: Manifest, model: Model, bytesOf: (file: string) => Uint8Array): FieldStats[] {
  const tables = new Tables(model);
  const tallies = new Map<string, Map<StoredSlot, Tally>>();
  for (const { name, entry, isBytecode } of model.types)
    tallies.set(name, isBytecode ? new Map() : talliesOf(name, tables.of(entry), model));
  for (const { type, file } of manifest.packs) {
    const reader = new Reader(bytesOf(file));
    const meter = new Meter(reader, tallies.get(type) as Map<StoredSlot, Tally>);
    const entry = tables.of(model.types.find(({ name }) => name === type)?.entry as number);
    const vector = reader.follow(reader.slot(reader.follow(0), 0));
    for (let i = 1; i <= reader.view.getUint32(vector, true); i += 1)
      meter.table(reader.follow(vector + 4 * i), entry, undefined);
  }
  return [...tallies.values()]
    .flatMap((each) => [...each.values()])
    .map(({ field, bytes, count, numbers, formats: [format], stored: { width = 0 } }) => ({
      field,
      bytes,
      count,
      ...(format && numbers > 0 && { narrower: { format, saves: numbers * (width - (widthOf(format) as number)) } }),
    }))
    .sort((a, b) => b.bytes - a.bytes);
}

function talliesOf(type: string, entry: readonly StoredSlot[], model: Model): Map<StoredSlot, Tally> {
  const tallies = new Map<StoredSlot, Tally>();
  const paths = new Map([[entry, type]]);
  for (const [slots, path] of paths) {
    for (const stored of slots) {
      const { name, tags } = (stored.own ?? {}) as Partial<Field> & { tags?: unknown[] };
      const field = name === undefined ? `${path}${tags ? `<${tags[0]}>` : ""}` : `${path}.${name}`;
      const choices = isIntegerType(stored.type) ? INTEGERS : stored.type === "number" ? ["float"] : [];
      const formats = choices.filter((format) => (widthOf(format) as number) < (stored.width ?? 0));
      if (name !== undefined) tallies.set(stored, { field, bytes: 0, count: 0, stored, numbers: 0, formats });
      const inner =
        typeof stored.type === "number" && definitionAt(model, stored.type).kind !== "enum" && stored.table?.();
      if (inner && !paths.has(inner)) paths.set(inner, field);
    }
  }
  return tallies;
}

class Meter {
  /** A text that assets share is counted for the first. */
  private readonly texts = new Set<number>();

  constructor(
    private readonly reader: Reader,
    private readonly tallies: ReadonlyMap<StoredSlot, Tally>,
  ) {}

  table(table: number, slots: readonly StoredSlot[], outer: Tally | undefined): void {
    const { reader } = this;
    for (const stored of slots) {
      const at = reader.slot(table, stored.slot);
      if (at === 0) continue;
      const own = this.tallies.get(stored);
      if (own) own.count += 1;
      const tally = own ?? outer;
      const vector = stored.isList ? reader.follow(at) : undefined;
      const length = vector === undefined ? 1 : reader.view.getUint32(vector, true);
      if (tally && vector !== undefined) tally.bytes += 8;
      for (let i = 0; i < length; i += 1)
        this.item(vector === undefined ? at : vector + 4 + i * (stored.width ?? 4), stored, tally);
    }
  }

  private item(at: number, stored: StoredSlot, tally: Tally | undefined): void {
    const { reader, texts } = this;
    if (stored.table) this.table(reader.follow(at), stored.table(), tally);
    if (!tally) return;
    tally.bytes += stored.width ?? (stored.table ? 8 : 4);
    if (!stored.width && !stored.table && !texts.has(reader.follow(at))) {
      texts.add(reader.follow(at));
      tally.bytes += 5 + reader.view.getUint32(reader.follow(at), true);
    }
    if (tally.stored !== stored || tally.formats.length === 0) return;
    const number = numberAt(reader.view, at, stored);
    tally.numbers += 1;
    tally.formats = tally.formats.filter((format) =>
      format === "float" ? Math.fround(number) === number : holdsNumber(format as IntegerType, number),
    );
  }
}

function numberAt(view: DataView, at: number, { type, width }: StoredSlot): number {
  const isSigned = !String(type).startsWith("u");
  if (type === "number") return view.getFloat64(at, true);
  if (width === 8) return Number(isSigned ? view.getBigInt64(at, true) : view.getBigUint64(at, true));
  if (width === 4) return isSigned ? view.getInt32(at, true) : view.getUint32(at, true);
  return isSigned ? view.getInt16(at, true) : view.getUint16(at, true);
}
