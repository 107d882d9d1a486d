// .bake/cache: one file of hashed sections. Whatever is wrong with it, it is simply not used.
// The first section is all that a build needs to find that nothing changed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../files/digest.js";
import type { Observation } from "../files/recorder.js";
import { Staging } from "../files/staging.js";
import type { Verdict } from "./result.js";
import { CODE_IDENTITY } from "./version.js";

export const CACHE_FOLDER = ".bake";
const IGNORE_FILE = `${CACHE_FOLDER}/.gitignore`;

export function cacheFileOf(target: string | undefined): string {
  return `${CACHE_FOLDER}/cache${target === undefined ? "" : `-${encodeURIComponent(target)}`}`;
}

export interface CacheSummary {
  readonly inputs: Map<string, Observation>;
  readonly outputs: Map<string, Observation>;
  readonly verdict: Verdict;
}

export interface CachedState {
  readonly memory: unknown;
  /** Those that a failed build could not publish, by file. */
  readonly packs: Map<string, Uint8Array>;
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

type Columns = [paths: string[], stamps: number[], digests: (string | null)[]];

export class Cache {
  private constructor(
    readonly summary: CacheSummary,
    private readonly rest: readonly Section[],
  ) {}

  static read(root: string, target?: string): Cache | undefined {
    try {
      const file = readFileSync(join(root, cacheFileOf(target)));
      let at = file.indexOf("\n") + 1;
      const header = JSON.parse(file.toString("utf8", 0, at)) as Header;
      if (header.code !== CODE_IDENTITY) return undefined;
      const [first, ...rest] = header.sections.map(([name, size, sha256]): Section => {
        at += size;
        return { name, sha256, bytes: file.subarray(at - size, at) };
      });
      if (!first || !isWhole(first)) return undefined;
      const [inputs, outputs, verdict, names] = parse(first) as [Columns, Columns, Verdict, string[]];
      if (String(names) !== String(rest.map(idOf))) return undefined;
      return new Cache({ inputs: fromColumns(inputs), outputs: fromColumns(outputs), verdict }, rest);
    } catch {
      return undefined;
    }
  }

  static write(root: string, target: string | undefined, summary: CacheSummary, { memory, packs }: CachedState): void {
    const sections = [
      section("memory", Buffer.from(JSON.stringify(memory))),
      ...Array.from(packs, (pack) => section(...pack)),
    ];
    new Cache(summary, sections).save(root, target);
  }

  /** Undefined if it is damaged. */
  state(): CachedState | undefined {
    const [memory, ...packs] = this.rest;
    if (!memory || !this.rest.every(isWhole)) return undefined;
    return { memory: parse(memory), packs: new Map(packs.map(({ name, bytes }) => [name, bytes])) };
  }

  /** A cache that cannot be written costs the next build time, and nothing else. */
  save(root: string, target: string | undefined): void {
    const { inputs, outputs, verdict } = this.summary;
    const summary = JSON.stringify([toColumns(inputs), toColumns(outputs), verdict, this.rest.map(idOf)]);
    const sections = [section("summary", Buffer.from(summary)), ...this.rest];
    const header: Header = {
      code: CODE_IDENTITY,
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
      // See above.
    }
  }
}

function section(name: string, bytes: Uint8Array): Section {
  return { name, bytes, sha256: digestOf(bytes) };
}

function idOf({ name, sha256 }: Section): string {
  return `${name} ${sha256}`;
}

function isWhole({ bytes, sha256 }: Section): boolean {
  return digestOf(bytes) === sha256;
}

function parse({ bytes }: Section): unknown {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
}

function toColumns(seen: ReadonlyMap<string, Observation>): Columns {
  const observations = [...seen.values()];
  return [[...seen.keys()], observations.map(({ stamp }) => stamp), observations.map(({ digest }) => digest)];
}

function fromColumns([paths, stamps, digests]: Columns): Map<string, Observation> {
  const seen = new Map<string, Observation>();
  for (let i = 0; i < paths.length; i += 1) {
    seen.set(paths[i] as string, { stamp: stamps[i] as number, digest: digests[i] as string | null });
  }
  return seen;
}
