// The plan is the part of a build that follows from bake.json, the schemas and the lock, and never from an asset: how
// each type is laid out in bytes. A watcher keeps one plan until one of those files changes, and so does the cache.
import type { Diagnostic, Report } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { digestOf } from "../files/digest.js";
import type { Recorder } from "../files/recorder.js";
import { readOrFail } from "../repo/project-file.js";
import type { Setup } from "../repo/setup.js";
import { Encoder } from "../runtime/format/encoder.js";
import { type Model, partOfModel } from "../runtime/format/model.js";
import { NAMESPACE } from "../schema/generate/fbs.js";
import { layOut } from "../schema/layout/layout.js";
import { emptyLock, formatLock, LOCK_FILE, type Lock, readLock } from "../schema/layout/lock.js";
import {
  makeTypeFiles,
  type TypeFileSources,
  type TypeFiles,
  typeFileSourcesOf,
  withBuiltInTypes,
} from "./type-files.js";

export interface BuildPlan {
  readonly setup: Setup;
  /** The model of the types that the target gets. */
  readonly model: Model;
  readonly encoder: Encoder;
  readonly typeFiles: TypeFiles;
  /** Returns the type files for only some of the types, as a release with roots needs them. */
  typeFilesFor(isWanted: (type: string) => boolean): TypeFiles;
  /** The name of each type's root table in schema.fbs. */
  readonly rootTables: ReadonlyMap<string, string>;
  /**
   * A hash of each type's part of the model. Old blobs stay valid while this hash and the type's schema are unchanged.
   */
  readonly layoutHashes: ReadonlyMap<string, string>;
  readonly diagnostics: readonly Diagnostic[];
  /** The hash of the bake.lock that this plan is valid for, or null if there is no lock yet. */
  readonly lockDigest: string | null;
  /** The text that bake.lock must get, or undefined if the lock is up to date. */
  readonly newLock: string | undefined;
  readonly laidOut: LaidOutTypes;
}

/** All that the plan takes from the layout, as plain data. */
interface LaidOutTypes extends TypeFileSources {
  /** A hash of bake.json and the schemas. */
  readonly setupDigest: string;
  readonly rootTables: [type: string, table: string][];
  readonly layoutHashes: [type: string, hash: string][];
}

export type StoredPlan = Pick<BuildPlan, "laidOut" | "lockDigest">;

/** Returns what a later process needs to skip the layout, unless that process must report or write something for it. */
export function storePlan({ laidOut, lockDigest, newLock, diagnostics }: BuildPlan): StoredPlan | undefined {
  return newLock === undefined && diagnostics.length === 0 ? { laidOut, lockDigest } : undefined;
}

/** `stored` is used only if it was made from the same files. */
export function makePlan(setup: Setup, recorder: Recorder, stored?: StoredPlan): BuildPlan {
  const setupDigest = digestOf(JSON.stringify(Array.from(setup.reads, (path) => [path, recorder.digest(path)])));
  if (stored?.laidOut.setupDigest !== setupDigest || stored.lockDigest !== recorder.digest(LOCK_FILE))
    return planAfresh(setup, recorder, setupDigest);
  return {
    ...planOf(setup, stored.laidOut),
    typeFilesFor: (isWanted) => planAfresh(setup, recorder, setupDigest).typeFilesFor(isWanted),
    diagnostics: [],
    lockDigest: stored.lockDigest,
    newLock: undefined,
  };
}

function planOf(setup: Setup, laidOut: LaidOutTypes) {
  const model = withBuiltInTypes(setup, laidOut.model);
  return {
    setup,
    laidOut,
    model,
    encoder: new Encoder(model),
    typeFiles: makeTypeFiles(setup, laidOut),
    rootTables: new Map(laidOut.rootTables),
    layoutHashes: new Map(laidOut.layoutHashes),
  };
}

function planAfresh(setup: Setup, recorder: Recorder, setupDigest: string): BuildPlan {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const lockBytes = readOrFail(recorder, LOCK_FILE);
  const lock = lockBytes ? readLock(lockBytes, report) : emptyLock();
  if (!lock) throw new Failure(`${LOCK_FILE} cannot be used`, diagnostics);

  const { target, schemas } = setup;
  const asRead = lockBytes && contentOf(lock);
  const validTypes = [...setup.types.values()].filter((type) => type.schema);
  const shapes = validTypes.map(({ name, shape }) => [name, shape] as const);
  // `layOut` updates the lock that it is given. All targets share bake.lock, so it is updated from the whole schemas,
  // and a target's own layout works on a copy.
  const fullLayout = layOut(new Map(shapes), lock, schemas.defaults, report);
  const layoutFor = (isWanted: (type: string) => boolean) => {
    if (!target) return fullLayout;
    const wanted = new Map(shapes.filter(([type]) => target.hasType(type) && isWanted(type)));
    return layOut(wanted, structuredClone(lock), schemas.defaults, () => {}, target.stripper);
  };
  const layout = layoutFor(() => true);
  const model = withBuiltInTypes(setup, layout.model);
  const rootTables = new Map(validTypes.map(({ name }) => [name, `${NAMESPACE}.${lock.types.get(name)?.pack}`]));
  for (const { type, builtInType } of setup.kinds.values())
    if (builtInType) rootTables.set(type, builtInType.rootTable);
  const hashOf = (type: Model["types"][number]) => digestOf(JSON.stringify(partOfModel(model, [type])));
  const layoutHashes = model.types.map((type): [string, string] => [type.name, hashOf(type)]);
  return {
    ...planOf(setup, { ...typeFileSourcesOf(setup, layout), setupDigest, rootTables: [...rootTables], layoutHashes }),
    typeFilesFor: (isWanted) => makeTypeFiles(setup, typeFileSourcesOf(setup, layoutFor(isWanted))),
    diagnostics,
    lockDigest: recorder.digest(LOCK_FILE),
    newLock: contentOf(lock) === asRead ? undefined : textIfChanged(lock, lockBytes),
  };
}

/** Shows that the layout left a lock as it was, several times as fast as formatting the lock does. */
function contentOf({ types, tables }: Lock): string {
  return JSON.stringify([[...types], [...tables]]);
}

/** A file that says the same in another layout, such as with other line ends, is not rewritten. */
function textIfChanged(lock: Lock, bytes: Uint8Array | undefined): string | undefined {
  const text = formatLock(lock);
  return bytes && formatLock(readLock(bytes, () => {}) as Lock) === text ? undefined : text;
}
