// A delta sends a file to a receiver that has a similar one. Both ends cut their bytes into chunks, the receiver lists
// the hashes of its chunks, and the sender sends only the other chunks. A rolling hash of the content chooses the cuts,
// because with chunks of a fixed size one inserted byte would change every later chunk.

const MIN_CHUNK_BYTES = 256;
const MAX_CHUNK_BYTES = 16_384;
/** A chunk ends where the rolling hash, shifted right by this much, is zero. That happens about once in 2,048 bytes. */
const CUT_SHIFT = 21;
const HASH_BYTES = 8;

/** A pseudo-random number for each byte value, which the hashes add in place of the byte (a "gear" hash). */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return again ^ (again >>> 13);
});

/** `low` and `high` are the two halves of the chunk's 64-bit hash. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly low: number;
  readonly high: number;
}

export function chunksOf(bytes: Uint8Array): Chunk[] {
  const chunks: Chunk[] = [];
  for (let start = 0; start < bytes.length; start += (chunks.at(-1) as Chunk).bytes.length)
    chunks.push(firstChunk(bytes.subarray(start, start + MAX_CHUNK_BYTES)));
  return chunks;
}

function firstChunk(bytes: Uint8Array): Chunk {
  let rolling = 0;
  let low = 0x811c9dc5 | 0;
  let high = 0x2545f491;
  let end = 0;
  while (end < bytes.length && (end < MIN_CHUNK_BYTES || rolling >>> CUT_SHIFT !== 0)) {
    const gear = GEAR[bytes[end++] as number] as number;
    rolling = ((rolling << 1) + gear) | 0;
    low = Math.imul(((low << 5) | (low >>> 27)) ^ gear, 0x01000193);
    high = Math.imul((((high << 13) | (high >>> 19)) + gear) | 0, 0x2c1b3c6d);
  }
  return { bytes: bytes.subarray(0, end), low, high };
}

export function hashesOf(chunks: readonly Chunk[]): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(chunks.length * HASH_BYTES));
  for (const [i, { low, high }] of chunks.entries()) {
    view.setInt32(i * HASH_BYTES, low);
    view.setInt32(i * HASH_BYTES + 4, high);
  }
  return new Uint8Array(view.buffer);
}

/**
 * Encodes `bytes` for a receiver that has the chunks with these hashes. Each chunk becomes a big-endian int32: either
 * its length, followed by its bytes, or the bitwise complement of its index in the receiver's list.
 */
export function deltaOf(bytes: Uint8Array, hashes: Uint8Array): Uint8Array {
  const view = viewOf(hashes);
  const known = new Map<string, number>();
  for (let at = 0; at + HASH_BYTES <= hashes.length; at += HASH_BYTES)
    known.set(`${view.getInt32(at)} ${view.getInt32(at + 4)}`, at / HASH_BYTES);
  return concatenate(
    chunksOf(bytes).flatMap((chunk) => {
      const index = known.get(`${chunk.low} ${chunk.high}`);
      const head = new Uint8Array(4);
      viewOf(head).setInt32(0, index === undefined ? chunk.bytes.length : ~index);
      return index === undefined ? [head, chunk.bytes] : [head];
    }),
  );
}

/** Rebuilds a file from a delta and the receiver's chunks. Throws a `RangeError` if the delta is damaged. */
export function applyDelta(delta: Uint8Array, known: readonly Chunk[]): Uint8Array {
  const view = viewOf(delta);
  const parts: Uint8Array[] = [];
  for (let at = 0; at < delta.length; ) {
    const head = view.getInt32(at);
    const end = at + 4 + Math.max(0, head);
    const part = head < 0 ? known[~head]?.bytes : delta.subarray(at + 4, end);
    if (!part || end > delta.length) throw new RangeError("what the watcher sent is damaged");
    parts.push(part);
    at = end;
  }
  return concatenate(parts);
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
