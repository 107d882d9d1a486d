// The cache file, .bake/cache, carries what one build learnt to the next process. It is a line of JSON followed by
// hashed sections, and is simply not used if anything is wrong with it. The first section is all that a build needs to
// find that nothing has changed, so the others are checked and parsed only on demand.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../files/digest.js";
import { type FileSystem, isProvenUnchanged, type Stamp } from "../files/file-system.js";
import type { Observation } from "../files/recorder.js";
import { Staging } from "../files/staging.js";
import type { SourceListing } from "../repo/source-listing.js";
import type { StoredCatalogs } from "../repo/stored-catalogs.js";
import { CACHE_IDENTITY } from "./cache-identity.js";
import type { StoredLanguages } from "./derive/languages/deriver.js";
import type { TypePacks } from "./pack/pack-store.js";
import type { StoredPlan } from "./plan.js";
import type { BuildSummary } from "./result.js";

export const CACHE_FOLDER = ".bake";
const IGNORE_FILE = `${CACHE_FOLDER}/.gitignore`;

export function cacheFileOf(target: string | undefined): string {
  return `${CACHE_FOLDER}/cache${target === undefined ? "" : `-${encodeURIComponent(target)}`}`;
}

/** The files that the last build read and wrote, and how it ended. */
export interface CachedRun {
  readonly inputs: Map<string, Observation>;
  readonly outputs: Map<string, Observation>;
  readonly summary: BuildSummary;
}

/** What a `Baker` needs to go on from where the last build ended. */
export interface CachedState {
  readonly catalogs: StoredCatalogs;
  readonly listing: SourceListing | undefined;
  readonly packsByType: [type: string, packs: TypePacks][];
  readonly fileSizes: [sha256: string, size: number][];
  readonly plan: StoredPlan | undefined;
  readonly languages: StoredLanguages | undefined;
  /** The bytes of the packs that a failed build or a release did not publish, by file. Each is a section of its own. */
  readonly unpublishedPacks: Map<string, Uint8Array>;
}

interface Section {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly sha256: string;
}

interface Header {
  readonly code: string;
  readonly sections: readonly [name: string, size: number, sha256: string][];
}

/** A recorder's observations are stored as columns, which take less JSON than an object for each file. */
type StampColumns = [paths: string[], stamps: Stamp[]];
type DigestColumns = [digests: (string | null)[], areStreamed: number[]];
type FirstSection = [inputs: StampColumns, outputs: StampColumns, summary: BuildSummary, ids: string[]];

export class Cache {
  readonly summary: BuildSummary;

  private constructor(
    private readonly first: FirstSection,
    private readonly digests: Section,
    private readonly rest: readonly Section[],
  ) {
    this.summary = first[2];
  }

  static read(root: string, target?: string): Cache | undefined {
    try {
      const file = readFileSync(join(root, cacheFileOf(target)));
      let at = file.indexOf("\n") + 1;
      const header = JSON.parse(file.toString("utf8", 0, at)) as Header;
      if (header.code !== CACHE_IDENTITY) return undefined;
      const [first, ...rest] = header.sections.map(([name, size, sha256]): Section => {
        at += size;
        return { name, sha256, bytes: file.subarray(at - size, at) };
      });
      if (!first || !isIntact(first)) return undefined;
      const parsed = parse(first) as FirstSection;
      // The first section lists the others, so that it is never used with those of another build.
      if (!rest[0] || String(parsed[3]) !== String(rest.map(idOf))) return undefined;
      return new Cache(parsed, rest[0], rest.slice(1));
    } catch {
      return undefined;
    }
  }

  static write(root: string, target: string | undefined, lastRun: CachedRun, state: CachedState): void {
    const { unpublishedPacks, ...json } = state;
    const sections = [
      section("state", Buffer.from(JSON.stringify(json))),
      ...Array.from(unpublishedPacks, (pack) => section(...pack)),
    ];
    save(root, target, lastRun, sections);
  }

  /** Returns the paths whose stamps do not prove that they are as the last build saw them. */
  unprovenPaths(files: FileSystem): { inputs: string[]; outputs: string[] } {
    const unproven = ([paths, stamps]: StampColumns) =>
      paths.filter((path, i) => !isProvenUnchanged(files, path, stamps[i] as Stamp));
    return { inputs: unproven(this.first[0]), outputs: unproven(this.first[1]) };
  }

  /** Returns undefined if the digests are damaged. */
  lastRun(): CachedRun | undefined {
    if (!isIntact(this.digests)) return undefined;
    const [inputs, outputs] = parse(this.digests) as [DigestColumns, DigestColumns];
    const { first, summary } = this;
    return { inputs: fromColumns(first[0], inputs), outputs: fromColumns(first[1], outputs), summary };
  }

  /** Returns undefined if a section is damaged. */
  state(): CachedState | undefined {
    const [json, ...packs] = this.rest;
    if (!json || !this.rest.every(isIntact)) return undefined;
    const unpublishedPacks = new Map(packs.map(({ name, bytes }) => [name, bytes]));
    return { ...(parse(json) as Omit<CachedState, "unpublishedPacks">), unpublishedPacks };
  }

  /** Writes the cache again with the stamps of `lastRun`, in which nothing else may have changed. */
  saveStamps(root: string, target: string | undefined, lastRun: CachedRun): void {
    save(root, target, lastRun, this.rest);
  }
}

function save(root: string, target: string | undefined, lastRun: CachedRun, stateSections: readonly Section[]): void {
  const [inputStamps, inputDigests] = toColumns(lastRun.inputs);
  const [outputStamps, outputDigests] = toColumns(lastRun.outputs);
  const rest = [section("digests", Buffer.from(JSON.stringify([inputDigests, outputDigests]))), ...stateSections];
  const first: FirstSection = [inputStamps, outputStamps, lastRun.summary, rest.map(idOf)];
  const sections = [section("stamps", Buffer.from(JSON.stringify(first))), ...rest];
  const header: Header = {
    code: CACHE_IDENTITY,
    sections: sections.map(({ name, bytes, sha256 }) => [name, bytes.length, sha256]),
  };
  try {
    const staging = new Staging(root);
    if (!existsSync(join(root, IGNORE_FILE))) staging.write(IGNORE_FILE, "*\n");
    staging.write(
      cacheFileOf(target),
      Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...sections.map(({ bytes }) => bytes)]),
    );
    staging.commit();
  } catch {
    // A cache that cannot be written only makes the next build slower.
  }
}

function section(name: string, bytes: Uint8Array): Section {
  return { name, bytes, sha256: digestOf(bytes) };
}

function idOf({ name, sha256 }: Section): string {
  return `${name} ${sha256}`;
}

function isIntact({ bytes, sha256 }: Section): boolean {
  return digestOf(bytes) === sha256;
}

function parse({ bytes }: Section): unknown {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
}

function toColumns(seen: ReadonlyMap<string, Observation>): [StampColumns, DigestColumns] {
  const observations = [...seen.values()];
  return [
    [[...seen.keys()], observations.map(({ stamp }) => stamp)],
    [observations.map(({ digest }) => digest), observations.map(({ isStreamed }) => (isStreamed ? 1 : 0))],
  ];
}

function fromColumns([paths, stamps]: StampColumns, [digests, areStreamed]: DigestColumns): Map<string, Observation> {
  const seen = new Map<string, Observation>();
  for (let i = 0; i < paths.length; i += 1) {
    seen.set(paths[i] as string, {
      stamp: stamps[i] as number,
      digest: digests[i] as string | null,
      isStreamed: areStreamed[i] === 1,
    });
  }
  return seen;
}
