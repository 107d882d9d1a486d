// Divides a type's assets, in key order, into packs. Filling each pack to a fixed size would let one insertion shift
// every later pack. Here an asset's own key and size decide whether it starts a pack, so an edit rewrites only the
// pack around it, and an incremental build divides the assets as a clean one does. The assets from one such start to
// the next are a run. A run is one pack, unless it has to be cut further to pass FlatBuffers' Verifier.
import { digestOf } from "../../files/digest.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import type { StoredFile } from "../../runtime/format/manifest.js";
import { lastAtOrBefore } from "../../runtime/format/pack.js";
import { hashedPath } from "../hashed-path.js";
import { joinPack, PackBlobs } from "./pack-file.js";
import type { StoredSlot } from "./table-slots.js";
import { cutToFit } from "./verifier-limits.js";

export interface PackInfo extends StoredFile {
  /** The key of the pack's first asset. */
  readonly first: string;
  readonly count: number;
  /** Whether the pack was cut from the run of the pack before it. Such cuts move when any asset of the run changes. */
  readonly continuesRun?: boolean;
}

export interface PackedType {
  readonly name: string;
  /** The slots of the table that each of the type's blobs starts with. */
  readonly entrySlots: readonly StoredSlot[];
  /** How deeply the tables of the changed blobs nest, at most. Knowing this saves walking through each of them. */
  readonly depthOfChanges: number;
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

/**
 * The old packs of neighbouring runs, with the keys that change in them. A group without `changedKeys` stays as it is.
 */
interface PackGroup {
  readonly packs: readonly PackInfo[];
  readonly changedKeys: string[] | undefined;
}

/** This is a power of two, so that a mask can stand for a division. */
const TYPICAL_PACK_BYTES = 2 ** 19;
/** A smaller asset counts as this large, so that a pack of small assets holds about 512 of them. */
const MIN_ASSET_BYTES = 2 ** 10;

/**
 * Applies the `given` changes to the `old` packs. With `isComplete`, `given` has every asset. Otherwise the rest
 * come from the old packs, and the result is undefined if a pack that is needed cannot be read.
 */
export function repack(
  type: PackedType,
  old: readonly PackInfo[],
  given: BlobChanges,
  isComplete: boolean,
  readPack: (pack: PackInfo) => Uint8Array | undefined,
): RepackResult | undefined {
  const result: RepackResult = { packs: [], newPacks: new Map(), bakedKeys: [] };
  const open = oncePer((pack: PackInfo) => {
    const bytes = readPack(pack);
    return bytes && new PackBlobs(bytes);
  });
  const changes = isComplete ? given : withoutUnchanged(given, old, open);
  for (const { packs, changedKeys } of groupPacks(old, changes, isComplete)) {
    if (!changedKeys) {
      result.packs.push(...packs);
      continue;
    }
    const oldBlobs = new Map<string, Uint8Array>();
    for (const pack of packs) {
      const blobs = open(pack);
      if (!blobs && !isComplete) return undefined;
      for (const [key, blob] of blobs?.split() ?? []) oldBlobs.set(key, blob);
    }
    const keys: string[] = [];
    for (const key of changedKeys) {
      const blob = changes.get(key);
      if (!blob) continue;
      keys.push(key);
      const oldBlob = oldBlobs.size > 0 ? oldBlobs.get(key) : undefined;
      if (!oldBlob || Buffer.compare(blob, oldBlob) !== 0) result.bakedKeys.push(key);
    }
    if (!isComplete) for (const key of oldBlobs.keys()) if (!changes.has(key)) keys.push(key);
    const entries = sortAsUtf8(keys).map((key) => ({
      key,
      blob: (changes.get(key) ?? oldBlobs.get(key)) as Uint8Array,
    }));
    addPacks(type, entries, isComplete || oldBlobs.size === 0 ? type.depthOfChanges : undefined, result);
  }
  return result;
}

/**
 * Drops the changes that leave a blob as it is. An edit evaluates all the records of its file, whose keys may lie in
 * every pack, and each of those packs would otherwise be joined and hashed again.
 */
function withoutUnchanged(
  changes: BlobChanges,
  old: readonly PackInfo[],
  open: (pack: PackInfo) => PackBlobs | undefined,
): BlobChanges {
  const changed = new Map<string, Uint8Array | undefined>();
  for (const [key, blob] of changes) {
    const pack = old[lastAtOrBefore(key, old.length, (i) => (old[i] as PackInfo).first)];
    const blobs = pack && open(pack);
    const oldBlob = blobs?.get(key);
    const isSame = blob && oldBlob ? Buffer.compare(blob, oldBlob) === 0 : blob === oldBlob;
    // A change in an unreadable pack is kept, so that `repack` reports the pack as damaged.
    if (!isSame || (pack && !blobs)) changed.set(key, blob);
  }
  return changed;
}

/** The default sort is much the fastest, and differs from the order of UTF-8 only at surrogates. */
function sortAsUtf8(keys: string[]): string[] {
  return /[\ud800-\udfff]/.test(keys.join("")) ? keys.sort(compareUtf8) : keys.sort();
}

export function describePack(type: string, first: string, count: number, bytes: Uint8Array): PackInfo {
  const sha256 = digestOf(bytes);
  return { first, count, file: hashedPath("packs", type, sha256, ".bin"), size: bytes.length, sha256 };
}

function groupPacks(old: readonly PackInfo[], changes: BlobChanges, isComplete: boolean): PackGroup[] {
  if (isComplete || old.length === 0) return [{ packs: old, changedKeys: [...changes.keys()] }];
  const runs: PackInfo[][] = [];
  for (const pack of old) {
    if (!pack.continuesRun) runs.push([]);
    runs.at(-1)?.push(pack);
  }
  const firstKeyAt = (index: number) => runs[index]?.[0]?.first as string;
  const keysByRun = new Map<number, string[]>();
  for (const [key, blob] of changes) {
    const index = Math.max(0, lastAtOrBefore(key, runs.length, firstKeyAt));
    const keys = keysByRun.get(index) ?? [];
    keysByRun.set(index, keys);
    keys.push(key);
    // When a run's first asset is removed or no longer starts a run, the run merges into the one before it.
    const joinsPrevious = index > 0 && firstKeyAt(index) === key && !(blob && startsRun({ key, blob }));
    if (joinsPrevious && !keysByRun.has(index - 1)) keysByRun.set(index - 1, []);
  }
  const groups: PackGroup[] = [];
  for (const [index, packs] of runs.entries()) {
    const changedKeys = keysByRun.get(index);
    const last = groups.at(-1);
    if (changedKeys && last?.changedKeys)
      groups[groups.length - 1] = {
        packs: last.packs.concat(packs),
        changedKeys: last.changedKeys.concat(changedKeys),
      };
    else groups.push({ packs, changedKeys });
  }
  return groups;
}

function addPacks(
  { name, entrySlots }: PackedType,
  entries: readonly Entry[],
  depthLimit: number | undefined,
  result: RepackResult,
): void {
  for (let start = 0, end = 1; start < entries.length; start = end++) {
    while (end < entries.length && !startsRun(entries[end] as Entry)) end += 1;
    for (const [index, part] of cutToFit(entries.slice(start, end), entrySlots, depthLimit).entries()) {
      const blobs = part.map(({ blob }) => blob);
      const pack = describePack(name, (part[0] as Entry).key, blobs.length, joinPack(blobs));
      result.packs.push(index > 0 ? { ...pack, continuesRun: true } : pack);
      result.newPacks.set(pack.file, blobs);
    }
  }
}

/**
 * An asset starts a new run with a chance that grows with its size, so that packs hold about the same number of bytes.
 * A hash of the key stands in for chance. The size is rounded down to a power of two, so that few edits change the
 * answer.
 */
function startsRun({ key, blob }: Entry): boolean {
  const weight = Math.max(MIN_ASSET_BYTES, 1 << (31 - Math.clz32(blob.length)));
  return (hashOfKey(key) & (TYPICAL_PACK_BYTES - 1)) < weight;
}

/** Returns a quick hash of 32 bits, which is FNV-1a with its bits mixed once more. */
export function hashOfKey(key: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i += 1) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}
