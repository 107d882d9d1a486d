// Reads and writes the zip archive around a workbook. Zip libraries unpack and repack whole entries, whereas a build
// must check sizes before it unpacks anything, and an edit must copy the entries that it leaves alone as they are.
import { createRequire } from "node:module";
import type Zlib from "node:zlib";
import { MAX_WORKBOOK_SIZE } from "../limits.js";
import { damaged, tooLarge, UnreadableWorkbook } from "./refusals.js";

export interface ZipEntry {
  readonly name: string;
  readonly flags: number;
  readonly method: number;
  /** The time and date of the last change, in the form of MS-DOS. */
  readonly time: number;
  readonly crc: number;
  /** The size that the archive claims for the unpacked bytes. */
  readonly size: number;
  readonly packed: Uint8Array;
}

const SIGNATURES = { local: 0x04034b50, central: 0x02014b50, end: 0x06054b50, zip64Locator: 0x07064b50 };
const FLAGS = { encrypted: 1, utf8Name: 0x800 };
const METHODS = { stored: 0, deflated: 8 };
/** A size or an offset with this value is given in a Zip64 field instead. */
const IN_ZIP64 = 0xffffffff;
const FIRST_DAY_OF_1980 = 0x00210000;

let library: typeof Zlib | undefined;

/** Loads zlib on first use, since most projects have no workbook. */
function zlib(): typeof Zlib {
  library ??= createRequire(import.meta.url)("node:zlib") as typeof Zlib;
  return library;
}

/** Lists an archive's entries, and unpacks none. */
export function readZip(bytes: Uint8Array): ZipEntry[] {
  let entries: ZipEntry[];
  try {
    entries = readDirectory(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch (cause) {
    // A buffer throws a `RangeError` for an offset outside it.
    throw cause instanceof RangeError ? damaged("it is cut short, or its zip directory is broken") : cause;
  }
  if (entries.some(({ flags }) => flags & FLAGS.encrypted)) throw encrypted();
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_WORKBOOK_SIZE) throw tooLarge();
  return entries;
}

export function encrypted(): UnreadableWorkbook {
  return new UnreadableWorkbook("this workbook is encrypted", "save it without a password");
}

function readDirectory(zip: Buffer): ZipEntry[] {
  const follow = (at: number, signature: number) => {
    if (zip.readUInt32LE(at) !== signature) throw new RangeError();
    return at;
  };
  const end = follow(zip.lastIndexOf("PK\x05\x06"), SIGNATURES.end);
  let [count, at] = [zip.readUInt16LE(end + 10), zip.readUInt32LE(end + 16)];
  if (end >= 20 && zip.readUInt32LE(end - 20) === SIGNATURES.zip64Locator) {
    const end64 = readLong(zip, end - 12);
    [count, at] = [readLong(zip, end64 + 32), readLong(zip, end64 + 48)];
  }
  const entries: ZipEntry[] = [];
  while (entries.length < count) {
    const extra = follow(at, SIGNATURES.central) + 46 + zip.readUInt16LE(at + 28);
    const comment = extra + zip.readUInt16LE(at + 30);
    const [size = 0, packedSize = 0, offset = 0] = withZip64(
      [24, 20, 42].map((field) => zip.readUInt32LE(at + field)),
      zip.subarray(extra, comment),
    );
    const data = follow(offset, SIGNATURES.local) + 30 + zip.readUInt16LE(offset + 26) + zip.readUInt16LE(offset + 28);
    entries.push({
      name: zip.toString("utf8", at + 46, extra),
      flags: zip.readUInt16LE(at + 8),
      method: zip.readUInt16LE(at + 10),
      time: zip.readUInt32LE(at + 12),
      crc: zip.readUInt32LE(at + 16),
      size,
      packed: zip.subarray(data, data + packedSize),
    });
    at = comment + zip.readUInt16LE(at + 32);
  }
  return entries;
}

/** Replaces each number that did not fit its field with the one in the entry's extra fields. */
function withZip64(numbers: number[], extra: Buffer): number[] {
  if (!numbers.includes(IN_ZIP64)) return numbers;
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let used = 0;
  return numbers.map((number) => (number === IN_ZIP64 ? readLong(extra, at + 4 + 8 * used++) : number));
}

function readLong(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

/** Unpacking stops at the size that the entry claims, so an archive cannot pass the limit by lying. */
export function unpack({ name, method, crc, size, packed }: ZipEntry): Uint8Array {
  let bytes = packed;
  try {
    const options = { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, 1024) };
    if (method !== METHODS.stored) bytes = zlib().inflateRawSync(packed, options);
  } catch (cause) {
    const isLarger = cause instanceof Error && "code" in cause && cause.code === "ERR_BUFFER_TOO_LARGE";
    throw damaged(isLarger ? `${name} is larger than its zip directory says` : `${name} cannot be unpacked`);
  }
  if (bytes.length !== size || zlib().crc32(bytes) !== crc) throw damaged(`${name} fails its checksum`);
  return bytes;
}

/** A new entry has a fixed time, so that the same content always gives the same archive. */
export function pack(name: string, bytes: Uint8Array, time = FIRST_DAY_OF_1980): ZipEntry {
  const [crc, packed] = [zlib().crc32(bytes), zlib().deflateRawSync(bytes)];
  return { name, flags: 0, method: METHODS.deflated, time, crc, size: bytes.length, packed };
}

export function writeZip(entries: readonly ZipEntry[]): Uint8Array {
  const files: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  let offset = 0;
  for (const { name, method, time, crc, size, packed } of entries) {
    const nameBytes = Buffer.from(name);
    const flags = nameBytes.length > name.length ? FLAGS.utf8Name : 0;
    const common = [shorts(20, flags, method), longs(time, crc, packed.length, size), shorts(nameBytes.length, 0)];
    const header = Buffer.concat([longs(SIGNATURES.local), ...common, nameBytes]);
    files.push(header, packed);
    directory.push(longs(SIGNATURES.central), shorts(20), ...common, shorts(0, 0, 0), longs(0, offset), nameBytes);
    offset += header.length + packed.length;
  }
  const listed = Buffer.concat(directory);
  const end = [longs(SIGNATURES.end), shorts(0, 0, entries.length, entries.length), longs(listed.length, offset)];
  return Buffer.concat([...files, listed, ...end, shorts(0)]);
}

function shorts(...numbers: number[]): Uint8Array {
  return Uint8Array.from(numbers.flatMap((number) => [number & 0xff, number >>> 8]));
}

function longs(...numbers: number[]): Uint8Array {
  return shorts(...numbers.flatMap((number) => [number & 0xffff, number >>> 16]));
}
