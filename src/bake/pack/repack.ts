// Divides a type's assets, in key order, into packs. Filling each pack to a fixed size would let one insertion shift
// every later pack. Here an asset's own key and size decide whether it starts a pack, so an edit rewrites only the
// pack around it, and an incremental build divides the assets as a clean one does.
import { digestOf } from "../../files/digest.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import type { StoredFile } from "../../runtime/format/manifest.js";
import { lastAtOrBefore } from "../../runtime/format/pack.js";
import { hashedPath } from "../hashed-path.js";
import { joinPack, splitPack } from "./pack-file.js";

export interface PackInfo extends StoredFile {
  /** The key of the pack's first asset. */
  readonly first: string;
  readonly count: number;
}

export interface RepackResult {
  /** All the packs, old and new, in key order. */
  readonly packs: PackInfo[];
  /** The blobs of each new pack, by file. Keeping the joined bytes as well would double the memory. */
  readonly newPacks: Map<string, Uint8Array[]>;
  /** The keys whose blobs are new, or differ from those in the old packs. */
  readonly bakedKeys: string[];
}

/** The blob of each changed asset, by key. An undefined blob removes the asset. */
export type BlobChanges = ReadonlyMap<string, Uint8Array | undefined>;

interface Entry {
  readonly key: string;
  readonly blob: Uint8Array;
}

/** Neighbouring old packs, with the keys that change in them. A group without `changedKeys` stays as it is. */
interface PackGroup {
  readonly packs: readonly PackInfo[];
  readonly changedKeys: string[] | undefined;
}

const TYPICAL_PACK_BYTES = 2 ** 19;
/** A smaller asset counts as this large, so that a pack of small assets holds about 512 of them. */
const MIN_ASSET_BYTES = 2 ** 10;

/**
 * Applies `changes` to the `old` packs. With `isComplete`, `changes` has every asset. Otherwise the unchanged assets
 * come from the old packs, and the result is undefined if a pack that is needed cannot be read.
 */
export function repack(
  type: string,
  old: readonly PackInfo[],
  changes: BlobChanges,
  isComplete: boolean,
  readPack: (pack: PackInfo) => Uint8Array | undefined,
): RepackResult | undefined {
  const result: RepackResult = { packs: [], newPacks: new Map(), bakedKeys: [] };
  for (const { packs, changedKeys } of groupPacks(old, changes, isComplete)) {
    if (!changedKeys) {
      result.packs.push(...packs);
      continue;
    }
    const oldBlobs = new Map<string, Uint8Array>();
    for (const pack of packs) {
      const bytes = readPack(pack);
      if (!bytes && !isComplete) return undefined;
      for (const [key, blob] of bytes ? splitPack(bytes) : []) oldBlobs.set(key, blob);
    }
    const entries: Entry[] = [];
    for (const key of changedKeys) {
      const blob = changes.get(key);
      if (!blob) continue;
      entries.push({ key, blob });
      const oldBlob = oldBlobs.size > 0 ? oldBlobs.get(key) : undefined;
      if (!oldBlob || Buffer.compare(blob, oldBlob) !== 0) result.bakedKeys.push(key);
    }
    if (!isComplete) for (const [key, blob] of oldBlobs) if (!changes.has(key)) entries.push({ key, blob });
    addPacks(type, entries, result);
  }
  return result;
}

export function describePack(type: string, first: string, count: number, bytes: Uint8Array): PackInfo {
  const sha256 = digestOf(bytes);
  return { first, count, file: hashedPath("packs", type, sha256, ".bin"), size: bytes.length, sha256 };
}

function groupPacks(old: readonly PackInfo[], changes: BlobChanges, isComplete: boolean): PackGroup[] {
  if (isComplete || old.length === 0) return [{ packs: old, changedKeys: [...changes.keys()] }];
  const firstKeyAt = (index: number) => (old[index] as PackInfo).first;
  const keysByPack = new Map<number, string[]>();
  for (const [key, blob] of changes) {
    const index = Math.max(0, lastAtOrBefore(key, old.length, firstKeyAt));
    const keys = keysByPack.get(index) ?? [];
    keysByPack.set(index, keys);
    keys.push(key);
    // When a pack's first asset is removed or no longer starts a pack, the pack merges into the one before it.
    const joinsPrevious = index > 0 && firstKeyAt(index) === key && !(blob && startsPack(key, blob));
    if (joinsPrevious && !keysByPack.has(index - 1)) keysByPack.set(index - 1, []);
  }
  const groups: PackGroup[] = [];
  for (const [index, pack] of old.entries()) {
    const changedKeys = keysByPack.get(index);
    const last = groups.at(-1);
    if (changedKeys && last?.changedKeys)
      groups[groups.length - 1] = { packs: [...last.packs, pack], changedKeys: last.changedKeys.concat(changedKeys) };
    else groups.push({ packs: [pack], changedKeys });
  }
  return groups;
}

function addPacks(type: string, entries: Entry[], result: RepackResult): void {
  const packs: { first: string; blobs: Uint8Array[] }[] = [];
  for (const { key, blob } of entries.sort((a, b) => compareUtf8(a.key, b.key))) {
    if (packs.length === 0 || startsPack(key, blob)) packs.push({ first: key, blobs: [] });
    packs.at(-1)?.blobs.push(blob);
  }
  for (const { first, blobs } of packs) {
    const pack = describePack(type, first, blobs.length, joinPack(blobs));
    result.packs.push(pack);
    result.newPacks.set(pack.file, blobs);
  }
}

/**
 * An asset starts a new pack with a chance that grows with its size, so that packs hold about the same number of bytes.
 * A hash of the key stands in for chance. The size is rounded down to a power of two, so that few edits change the
 * answer.
 */
function startsPack(key: string, blob: Uint8Array): boolean {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i += 1) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const weight = Math.max(MIN_ASSET_BYTES, 1 << (31 - Math.clz32(blob.length)));
  return ((hash ^ (hash >>> 13)) >>> 0) % TYPICAL_PACK_BYTES < weight;
}
