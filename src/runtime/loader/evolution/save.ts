// These functions write and read saved games. A save is a header, then the type's layout as JSON, then the value as a
// FlatBuffer. Because it carries its layout, a save can be read after the schema has changed.

import { suggest } from "../../format/data/nearest.js";
import { Decoder } from "../../format/decoder.js";
import { Encoder } from "../../format/encoder.js";
import { ContentError, TypeMismatchError } from "../../format/errors.js";
import { type Model, partOfModel, withoutAttributes } from "../../format/model.js";
import { FlatBufferReader } from "../../format/reader.js";
import { buildRefOf } from "../build-ref.js";
import type { Content } from "../content.js";
import { convert } from "./convert.js";
import { reflect } from "./reflection.js";
import type { AssetType } from "./type-info.js";

const SAVE_FORMAT = 1;
/** A save starts with the letters "GBSV". */
const MAGIC = 0x56534247;
/**
 * The byte offsets in a save. Each header field is a little-endian uint32, and the checksum covers all that follows it.
 */
const OFFSETS = { magic: 0, format: 4, checksum: 8, layoutSize: 12, layout: 16 } as const;

/** Encodes a value as a save. Throws a `ContentError` that names the field, if the value does not fit the type. */
export function encodeSave<Types, T extends keyof Types & string>(
  content: Content<Types>,
  type: T,
  value: Types[T] | SaveValue<Types[T]>,
): Uint8Array {
  const { model } = buildRefOf(content).current;
  const info = typeIn(content, type);
  const layout = withoutAttributes(
    partOfModel(
      model,
      model.types.filter(({ name }) => name === type),
    ),
  );
  const blob = withMismatchMessage(`this is no ${type}`, "", () =>
    new Encoder(layout).encode(0, "", convert(value, undefined, info)),
  );
  const text = new TextEncoder().encode(JSON.stringify(layout));
  const bytes = new Uint8Array(blobStart(text.length) + blob.length);
  const view = new DataView(bytes.buffer);
  bytes.set(text, OFFSETS.layout);
  bytes.set(blob, blobStart(text.length));
  view.setUint32(OFFSETS.magic, MAGIC, true);
  view.setUint32(OFFSETS.format, SAVE_FORMAT, true);
  view.setUint32(OFFSETS.layoutSize, text.length, true);
  view.setUint32(OFFSETS.checksum, checksumOfBytes(bytes), true);
  return bytes;
}

/**
 * A value whose fields may be left out at any depth. Only fields with defaults really may be, but the generated types
 * do not tell those from required fields.
 */
type SaveValue<T> = T extends ArrayBufferView | string | number | bigint | boolean
  ? T
  : T extends readonly unknown[]
    ? { readonly [I in keyof T]: SaveValue<T[I]> }
    : { readonly [Name in keyof T]?: SaveValue<T[Name]> };

/**
 * Reads a save as a value of the current type. Throws a `ContentError` if the save is damaged, or holds a value that
 * its field can no longer have.
 */
export function decodeSave<Types, T extends keyof Types & string>(
  content: Content<Types>,
  type: T,
  save: Uint8Array | ArrayBuffer,
): Types[T] {
  const info = typeIn(content, type);
  const bytes = ArrayBuffer.isView(save)
    ? new Uint8Array(save.buffer, save.byteOffset, save.byteLength)
    : new Uint8Array(save);
  const { value, writtenType, name } = parseSave(bytes);
  if (name !== type) throw new ContentError("mismatch", `this is a save of ${name}, and not of ${type}`);
  const advice = "; let the schema take it, or give a new field a default";
  return withMismatchMessage(`this save no longer fits ${type}`, advice, () =>
    convert(value, writtenType, info),
  ) as Types[T];
}

function parseSave(bytes: Uint8Array) {
  const damagedSave = (what: string, cause?: unknown) =>
    new ContentError("damaged", `${what}; load another copy of it`, cause ? { cause } : {});
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < OFFSETS.layout || view.getUint32(OFFSETS.magic, true) !== MAGIC)
    throw damagedSave("this is not a save, or its start is damaged");
  const format = view.getUint32(OFFSETS.format, true);
  if (format > SAVE_FORMAT)
    throw new ContentError(
      "newer-format",
      `the save has format ${format}, and this gamebake reads up to ${SAVE_FORMAT}; upgrade gamebake`,
    );
  if (format !== SAVE_FORMAT || view.getUint32(OFFSETS.checksum, true) !== checksumOfBytes(bytes))
    throw damagedSave("the save is damaged or cut short");
  try {
    const size = view.getUint32(OFFSETS.layoutSize, true);
    const layout = JSON.parse(new TextDecoder().decode(bytes.subarray(OFFSETS.layout, OFFSETS.layout + size))) as Model;
    const reader = new FlatBufferReader(bytes.subarray(blobStart(size)));
    reader.begin();
    const [[name, writtenType]] = Object.entries(reflect(layout)) as [[string, AssetType]];
    return { name, writtenType, value: new Decoder(layout).entryValue(0)(reader, reader.follow(0)) };
  } catch (cause) {
    throw damagedSave("the save is damaged", cause);
  }
}

/** Returns the offset of the FlatBuffer, which is aligned to 8 bytes. */
function blobStart(layoutSize: number): number {
  return OFFSETS.layout + Math.ceil(layoutSize / 8) * 8;
}

/** Returns the FNV-1a hash of all that follows the checksum in a save. */
function checksumOfBytes(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let i = OFFSETS.layoutSize; i < bytes.length; i += 1) hash = Math.imul(hash ^ (bytes[i] as number), 0x01000193);
  return hash >>> 0;
}

function typeIn<Types>({ types }: Content<Types>, type: keyof Types & string): AssetType {
  if (Object.hasOwn(types, type)) return types[type];
  throw new ContentError(
    "unknown-type",
    `the build has no type called ${JSON.stringify(type)}${suggest(type, Object.keys(types))}`,
  );
}

/** Runs `work`, and turns a type mismatch or a stack overflow into a `ContentError` that starts with `prefix`. */
function withMismatchMessage<T>(prefix: string, advice: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof RangeError)
      throw new ContentError("mismatch", `${prefix}: it holds itself, or is nested too deeply`, { cause });
    throw cause instanceof TypeMismatchError
      ? new ContentError("mismatch", `${prefix}: ${cause.message}${advice}`)
      : cause;
  }
}
