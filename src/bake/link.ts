// Cuts a type's assets into packs. Whether an asset starts a pack depends on that asset alone, so that one edit
// rewrites one small pack, and the cuts are the same however the build came about.
import { digestOf } from "../files/digest.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import type { StoredFile } from "../runtime/format/manifest.js";
import { lastAtOrBefore } from "../runtime/format/pack.js";
import { joinPack, splitPack } from "./pack-file.js";

export interface LinkedPack extends StoredFile {
  readonly first: string;
  readonly count: number;
}

export interface Relinked {
  readonly packs: LinkedPack[];
  /** The blobs of the packs that are new, by file. They are joined again when written, which halves the memory. */
  readonly written: Map<string, Uint8Array[]>;
  /** The keys whose blobs are not what they were. */
  readonly baked: string[];
}

/** Undefined stands for an asset that is gone. */
export type Blobs = ReadonlyMap<string, Uint8Array | undefined>;

interface Entry {
  readonly key: string;
  readonly blob: Uint8Array;
}

const USUAL_PACK_BYTES = 2 ** 19;
const LEAST_WEIGHT = 2 ** 10;

export function storedFile(folder: string, label: string, extension: string, sha256: string, size: number): StoredFile {
  const safeLabel =
    label
      .replace(/[^\w-]+/g, "_")
      .replace(/^-/, "_")
      .slice(0, 48) || "_";
  return { file: `${folder}/${safeLabel}-${sha256.slice(0, 16)}${extension}`, size, sha256 };
}

/**
 * With `isWhole`, `changes` has all of the type's assets. Otherwise the rest come from the old packs, and the result
 * is undefined if one that is needed cannot be read.
 */
export function relink(
  type: string,
  old: readonly LinkedPack[],
  changes: Blobs,
  isWhole: boolean,
  readPack: (pack: LinkedPack) => Uint8Array | undefined,
): Relinked | undefined {
  const result: Relinked = { packs: [], written: new Map(), baked: [] };
  for (const { packs, keys } of runsOf(old, changes, isWhole)) {
    const before = new Map<string, Uint8Array>();
    for (const pack of keys ? packs : []) {
      const bytes = readPack(pack);
      if (!bytes && !isWhole) return undefined;
      for (const [key, blob] of bytes ? splitPack(bytes) : []) before.set(key, blob);
    }
    const after: Entry[] = [];
    for (const key of keys ?? []) {
      const blob = changes.get(key);
      const was = before.size > 0 ? before.get(key) : undefined;
      if (blob) after.push({ key, blob });
      if (blob && (!was || Buffer.compare(blob, was) !== 0)) result.baked.push(key);
    }
    if (!isWhole) for (const [key, blob] of before) if (!changes.has(key)) after.push({ key, blob });
    if (keys) cut(type, after, result);
    else result.packs.push(...packs);
  }
  return result;
}

/** Stretches of neighbouring packs: those to leave alone, and those to cut again with the keys that change in them. */
function runsOf(old: readonly LinkedPack[], changes: Blobs, isWhole: boolean) {
  if (isWhole || old.length === 0) return [{ packs: old, keys: [...changes.keys()] }];
  const keysByPack = new Map<number, string[]>();
  for (const [key, blob] of changes) {
    const index = Math.max(
      0,
      lastAtOrBefore(key, old.length, (i) => (old[i] as LinkedPack).first),
    );
    const keys = keysByPack.get(index) ?? [];
    keysByPack.set(index, keys);
    keys.push(key);
    const joinsPrevious = index > 0 && old[index]?.first === key && !(blob && startsPack(key, blob));
    if (joinsPrevious && !keysByPack.has(index - 1)) keysByPack.set(index - 1, []);
  }
  const runs: { packs: LinkedPack[]; keys: string[] | undefined }[] = [];
  for (const [index, pack] of old.entries()) {
    const keys = keysByPack.get(index);
    const last = runs.at(-1);
    if (keys && last?.keys) runs[runs.length - 1] = { packs: [...last.packs, pack], keys: last.keys.concat(keys) };
    else runs.push({ packs: [pack], keys });
  }
  return runs;
}

function cut(type: string, entries: Entry[], { packs, written }: Relinked): void {
  const groups: { first: string; blobs: Uint8Array[] }[] = [];
  for (const { key, blob } of entries.sort((a, b) => compareUtf8(a.key, b.key))) {
    if (groups.length === 0 || startsPack(key, blob)) groups.push({ first: key, blobs: [] });
    groups.at(-1)?.blobs.push(blob);
  }
  for (const group of groups) {
    const bytes = joinPack(group.blobs);
    const stored = storedFile("packs", type, ".bin", digestOf(bytes), bytes.length);
    packs.push({ first: group.first, count: group.blobs.length, ...stored });
    written.set(stored.file, group.blobs);
  }
}

/** A larger asset is likelier to. Its size counts in powers of two, so that few edits move a cut. */
function startsPack(key: string, blob: Uint8Array): boolean {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i += 1) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const weight = Math.max(LEAST_WEIGHT, 1 << (31 - Math.clz32(blob.length)));
  return ((hash ^ (hash >>> 13)) >>> 0) % USUAL_PACK_BYTES < weight;
}
