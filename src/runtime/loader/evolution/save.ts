// Saved games. A save is a header, the layout that wrote it as JSON, and the value as a FlatBuffer.

import { suggest } from "../../format/data/nearest.js";
import { Decoder } from "../../format/decoder.js";
import { Encoder } from "../../format/encoder.js";
import { ContentError, Misfit } from "../../format/errors.js";
import { type Model, partOfModel, withoutAttributes } from "../../format/model.js";
import { Reader } from "../../format/reader.js";
import { type Content, internalsOf } from "../content.js";
import { convert } from "./convert.js";
import { type AssetType, reflect } from "./reflection.js";

const SAVE_FORMAT = 1;
/** "GBSV" */
const MAGIC = 0x56534247;
/** Each is a little-endian uint32. The checksum is of all that follows it. */
const AT = { magic: 0, format: 4, checksum: 8, layoutSize: 12, layout: 16 } as const;

/** Throws a `ContentError` that names the field, if the value does not fit the type. */
export function encodeSave<Types, T extends keyof Types & string>(
  content: Content<Types>,
  type: T,
  value: Types[T] | SaveValue<Types[T]>,
): Uint8Array {
  const { model } = internalsOf(content);
  const info = typeIn(content, type);
  const layout = withoutAttributes(
    partOfModel(
      model,
      model.types.filter(({ name }) => name === type),
    ),
  );
  const blob = fitting(`this is no ${type}`, "", () =>
    new Encoder(layout).encode(0, "", convert(value, undefined, info)),
  );
  const text = new TextEncoder().encode(JSON.stringify(layout));
  const bytes = new Uint8Array(blobStart(text.length) + blob.length);
  const view = new DataView(bytes.buffer);
  bytes.set(text, AT.layout);
  bytes.set(blob, blobStart(text.length));
  view.setUint32(AT.magic, MAGIC, true);
  view.setUint32(AT.format, SAVE_FORMAT, true);
  view.setUint32(AT.layoutSize, text.length, true);
  view.setUint32(AT.checksum, checksumOfBytes(bytes), true);
  return bytes;
}

/** Defaults may be left out, at any depth. The types do not tell them from required fields. */
type SaveValue<T> = T extends ArrayBufferView | string | number | bigint | boolean
  ? T
  : T extends readonly unknown[]
    ? { readonly [I in keyof T]: SaveValue<T[I]> }
    : { readonly [Name in keyof T]?: SaveValue<T[Name]> };

/** Throws a `ContentError` if the save is damaged, or holds a value that its field can no longer have. */
export function decodeSave<Types, T extends keyof Types & string>(
  content: Content<Types>,
  type: T,
  save: Uint8Array | ArrayBuffer,
): Types[T] {
  const info = typeIn(content, type);
  const bytes = ArrayBuffer.isView(save)
    ? new Uint8Array(save.buffer, save.byteOffset, save.byteLength)
    : new Uint8Array(save);
  const { value, written, name } = open(bytes);
  if (name !== type) throw new ContentError("mismatch", `this is a save of ${name}, and not of ${type}`);
  const mend = "; let the schema take it, or give a new field a default";
  return fitting(`this save no longer fits ${type}`, mend, () => convert(value, written, info)) as Types[T];
}

function open(bytes: Uint8Array) {
  const refuse = (what: string, cause?: unknown) =>
    new ContentError("damaged", `${what}; load another copy of it`, cause ? { cause } : {});
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < AT.layout || view.getUint32(AT.magic, true) !== MAGIC)
    throw refuse("this is not a save, or its start is damaged");
  const format = view.getUint32(AT.format, true);
  if (format > SAVE_FORMAT)
    throw new ContentError(
      "newer-format",
      `the save has format ${format}, and this gamebake reads up to ${SAVE_FORMAT}; upgrade gamebake`,
    );
  if (format !== SAVE_FORMAT || view.getUint32(AT.checksum, true) !== checksumOfBytes(bytes))
    throw refuse("the save is damaged or cut short");
  try {
    const size = view.getUint32(AT.layoutSize, true);
    const layout = JSON.parse(new TextDecoder().decode(bytes.subarray(AT.layout, AT.layout + size))) as Model;
    const reader = new Reader(bytes.subarray(blobStart(size)));
    reader.begin();
    const [[name, written]] = Object.entries(reflect(layout)) as [[string, AssetType]];
    return { name, written, value: new Decoder(layout).entryValue(0)(reader, reader.follow(0)) };
  } catch (cause) {
    throw refuse("the save is damaged", cause);
  }
}

function blobStart(layoutSize: number): number {
  return AT.layout + Math.ceil(layoutSize / 8) * 8;
}

function checksumOfBytes(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let i = AT.layoutSize; i < bytes.length; i += 1) hash = Math.imul(hash ^ (bytes[i] as number), 0x01000193);
  return hash >>> 0;
}

function typeIn<Types>({ types }: Content<Types>, type: keyof Types & string): AssetType {
  if (Object.hasOwn(types, type)) return types[type];
  throw new ContentError(
    "unknown-type",
    `the build has no type called ${JSON.stringify(type)}${suggest(type, Object.keys(types))}`,
  );
}

function fitting<T>(opening: string, mend: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof RangeError)
      throw new ContentError("mismatch", `${opening}: it holds itself, or is nested too deeply`, { cause });
    throw cause instanceof Misfit ? new ContentError("mismatch", `${opening}: ${cause.message}${mend}`) : cause;
  }
}
