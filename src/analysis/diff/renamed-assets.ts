// This file finds which removed assets are really added ones under a former key. The evidence is, in order: redirects,
// equal values, and git's renamed files. Where the evidence allows two answers, no rename is reported.

import type { RealPaths } from "../../files/git/real-paths.js";
import { comparisonText } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import { isOneAsset } from "../../repo/sources/source-of-file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { holdsInvalid } from "../../schema/path-diagnostic.js";
import { type AssetEntry, addressOf } from "../find.js";

/** An asset that only one of the two revisions has. */
export interface RenameCandidate extends AssetEntry {
  /** The asset's value without its key field, since the rename itself reports that change. */
  readonly value: unknown;
  /** The asset has nothing but its key and defaults, so being equal to another asset is no evidence. */
  readonly isBlank: boolean;
  /** The asset's file is one record, and not a list of records. */
  readonly isWholeFile: boolean;
}

/** The assets of one revision. Each map is keyed by address. */
export interface RevisionAssets {
  readonly assets: ReadonlyMap<string, AssetEntry>;
  readonly candidates: ReadonlyMap<string, RenameCandidate>;
  readonly redirects: ReadonlyMap<string, string>;
}

type Pair = readonly [removed: string, added: string];

export function candidateOf({ assets, setup }: Project, assetEntry: AssetEntry, value: unknown): RenameCandidate {
  const { type, entry } = assetEntry;
  const resolved = assets.kindOf(type).textFiles ? undefined : assets.resolverOf(type).resolve(entry);
  const keyField = resolved?.record.keyField;
  const written = withoutField(resolved ? resolved.value : value, keyField);
  const isBlank = isMembers(written) && Object.values(written).every((member) => member === undefined);
  const source = setup.types.get(type)?.sources[entry.owner.source];
  const isWholeFile = !source || isOneAsset(source, entry.owner.file);
  return { ...assetEntry, value: withoutField(value, keyField), isBlank, isWholeFile };
}

/** Returns the redirects of bake.json, from the old address to the new. */
export function redirectsIn({ setup }: Project): Map<string, string> {
  const address = (type: string, key: string) => `${type}:${key.normalize("NFC")}`;
  return new Map(
    Object.entries(setup.file.redirects).flatMap(([type, keys]) =>
      Object.entries(keys).map(([old, key]) => [address(type, old), address(type, key)] as const),
    ),
  );
}

/**
 * Maps the new address of each renamed asset to its former one. `renamedFiles` runs git, so it is called only if
 * needed.
 */
export function findRenames(
  earlier: RevisionAssets,
  later: RevisionAssets,
  paths: RealPaths,
  renamedFiles: () => ReadonlyMap<string, string>,
): Map<string, string> {
  const removed = new Map(earlier.candidates);
  const added = new Map(later.candidates);
  const renames = new Map<string, string>();
  const accept = (pairs: readonly Pair[]) => {
    const unmatched = pairs.filter(([old, now]) => removed.has(old) && added.has(now));
    const [byOld, byNew] = [groupBy(unmatched, ([old]) => old), groupBy(unmatched, ([, now]) => now)];
    for (const [old, now] of unmatched) {
      if (byOld.get(old)?.some(([, each]) => each !== now) || byNew.get(now)?.some(([each]) => each !== old)) continue;
      renames.set(now, old);
      removed.delete(old);
      added.delete(now);
    }
  };

  // If a key leads to a removed asset in one revision and to an added one in the other, a saved game takes them for the
  // same asset. The assets' own keys are tried first, since they are better evidence than a key that is a redirect in
  // both revisions.
  const bothEnds = (address: string): Pair => [destination(earlier, address), destination(later, address)];
  accept([...removed.keys(), ...added.keys()].map(bothEnds));
  accept([...earlier.redirects.keys()].map(bothEnds));

  // A removed and an added asset are a rename if no other candidate has the same value.
  const [oldByValue, newByValue] = [groupByValue(removed, earlier), groupByValue(added, later)];
  for (const [value, olds] of oldByValue) {
    const news = newByValue.get(value) ?? [];
    if (olds.length === 1 && news.length === 1)
      accept([[addressOf(olds[0] as AssetEntry), addressOf(news[0] as AssetEntry)]]);
    // Among equal files, git's choice would be arbitrary.
    else if (news.length > 0) for (const each of olds) removed.delete(addressOf(each));
  }

  const wholeFiles = (side: typeof added) => [...side.values()].filter((each) => each.isWholeFile && !each.isBlank);
  const [oldFiles, newFiles] = [wholeFiles(removed), wholeFiles(added)];
  if (oldFiles.length === 0 || newFiles.length === 0) return renames;
  const moves = renamedFiles();
  const newByFile = groupBy(newFiles, ({ type, entry }) => `${type}:${paths.ofEntry(entry.owner.file)}`);
  accept(
    oldFiles.flatMap((old) => {
      // Where a field holds the key, the file may have kept its name.
      const path = paths.ofEntry(old.entry.owner.file);
      const news = newByFile.get(`${old.type}:${moves.get(path) ?? path}`) ?? [];
      return news.map((now): Pair => [addressOf(old), addressOf(now)]);
    }),
  );
  return renames;
}

function withoutField(value: unknown, field: string | undefined): unknown {
  if (field === undefined || !isMembers(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([name]) => name !== field));
}

/** Follows redirects from an address until it reaches an asset, a dead end or a loop. */
function destination({ assets, redirects }: RevisionAssets, start: string): string {
  const passed = new Set<string>();
  let address = start;
  while (!assets.has(address) && !passed.has(address)) {
    passed.add(address);
    address = redirects.get(address) ?? address;
  }
  return address;
}

/** Groups candidates by type and value. References to assets that may have been renamed too count as equal. */
function groupByValue(
  unmatched: ReadonlyMap<string, RenameCandidate>,
  { candidates }: RevisionAssets,
): Map<string, RenameCandidate[]> {
  const distinctive = [...unmatched.values()].filter(({ isBlank, value }) => !isBlank && !holdsInvalid(value));
  return groupBy(distinctive, ({ type, entry, value }) => {
    const maybeRenamed = entry.references.filter(([key, ...types]) =>
      types.some((to) => candidates.has(`${to}:${key}`)),
    );
    const keys = maybeRenamed.map(([key]) => key);
    return `${type}:${comparisonText(value, keys)}`;
  });
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
