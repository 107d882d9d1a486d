// `bake stats` measures how many bytes of a build's packs each field takes, and finds numbers that a narrower format
// would hold.
import type { Manifest } from "../runtime/format/manifest.js";
import { definitionAt, type Field, type IntegerType, type Model } from "../runtime/format/model.js";
import { holdsNumber, isIntegerType } from "../runtime/format/numbers.js";
import { FlatBufferReader } from "../runtime/format/reader.js";
import { type StoredSlot, TableSlots, widthOf } from "./pack/table-slots.js";

export interface FieldStats {
  /** The shortest path to the field, as `Type.field.field`. Fields that share a definition are counted as one. */
  readonly field: string;
  /** The bytes that the field takes, not counting those of the fields nested in it. */
  bytes: number;
  /** The number of objects that have the field. */
  count: number;
  /** A narrower `format` that holds all the field's present values, and the bytes that it would save. */
  narrower?: { readonly format: string; readonly saves: number };
}

interface Tally extends FieldStats {
  readonly stored: StoredSlot;
  /** How many of the field's numbers have been tried against `formats`. */
  numbers: number;
  /** The formats that have held every number so far, the narrowest first. */
  formats: readonly string[];
}

const INTEGERS: readonly IntegerType[] = ["uint8", "int8", "uint16", "int16", "uint32", "int32"];

/** Returns the fields of the schemas' types, the largest first. Keys, vtables and padding count towards no field. */
export function fieldStats(manifest: Manifest, model: Model, bytesOf: (file: string) => Uint8Array): FieldStats[] {
  const tables = new TableSlots(model);
  const tallies = new Map<string, Map<StoredSlot, Tally>>();
  for (const type of model.types)
    tallies.set(type.name, type.isBytecode ? new Map() : talliesOf(type.name, tables.of(type.entry), model));
  for (const { type, file } of manifest.packs) {
    const reader = new FlatBufferReader(bytesOf(file));
    const meter = new PackMeter(reader, tallies.get(type) as Map<StoredSlot, Tally>);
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

/** Returns an empty tally for each named field. The walk is breadth-first, so each gets its shortest path. */
function talliesOf(type: string, entry: readonly StoredSlot[], model: Model): Map<StoredSlot, Tally> {
  const tallies = new Map<StoredSlot, Tally>();
  const paths = new Map([[entry, type]]);
  for (const [slots, path] of paths) {
    for (const stored of slots) {
      const { name, tags } = (stored.declared ?? {}) as Partial<Field> & { tags?: unknown[] };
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

/** Walks one pack, and adds the bytes of each value to the tally of the nearest named field that holds it. */
class PackMeter {
  /** The offsets of the strings counted so far. A string that assets share counts only for the first of them. */
  private readonly strings = new Set<number>();

  constructor(
    private readonly reader: FlatBufferReader,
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
      // A list takes 4 bytes for its offset and 4 for its length.
      if (tally && vector !== undefined) tally.bytes += 8;
      for (let i = 0; i < length; i += 1)
        this.item(vector === undefined ? at : vector + 4 + i * (stored.width ?? 4), stored, tally);
    }
  }

  private item(at: number, stored: StoredSlot, tally: Tally | undefined): void {
    const { reader, strings } = this;
    if (stored.table) this.table(reader.follow(at), stored.table(), tally);
    if (!tally) return;
    // A string or a table takes a 4-byte offset, and a table takes another for its vtable.
    tally.bytes += stored.width ?? (stored.table ? 8 : 4);
    if (!stored.width && !stored.table && !strings.has(reader.follow(at))) {
      strings.add(reader.follow(at));
      // A string has a 4-byte length before it and a zero byte after it.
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
