// What the project needs from a kind of asset. Records that a schema describes are one kind (`typed/kind.ts`), and
// scripts are another (`scripts/kind.ts`). Updates, references, releases, diffs and renames work through this interface
// alone.

import type { Diagnostic, RangeOrFile } from "../diagnostics/diagnostic.js";
import type { Glob } from "../files/glob.js";
import type { Recorder } from "../files/recorder.js";
import type { Path } from "../runtime/format/data/paths.js";
import type { Model } from "../runtime/format/model.js";
import type { TracedValue } from "../schema/bind/source-map.js";
import type { PathDiagnostic } from "../schema/path-diagnostic.js";
import type { Assets } from "./assets.js";
import type { Catalog } from "./catalog.js";
import type { UpdateReach } from "./catalog-changes.js";
import type { RecordEntry, Reference } from "./catalog-entries.js";
import type { SourceRole } from "./external-records.js";
import type { KeyRules } from "./record-names.js";

/** Each type of the project has one `AssetKind`, which lasts as long as the project's setup. */
export interface AssetKind {
  /** The name of the type, as in the address `Type:key`. */
  readonly type: string;
  /** The fingerprint changes whenever the same files could give different assets, and the type is then rebuilt. */
  readonly fingerprint: string;
  /** This member is set if a name need not be the exact key of one of the type's records. */
  readonly keyRules?: KeyRules | undefined;
  /** The glob of each source. */
  readonly globs: readonly Glob[];
  /** The role of each source. This member is set if the kind's sources can be external or overlays. */
  readonly sourceRoles?: readonly SourceRole[];
  /** This member is set if each asset is a whole file of text, with no values that a tool could show or set. */
  readonly textFiles?: TextFiles;
  /** This member is set if the type has tables of its own, which no schema lays out. */
  readonly builtInType?: BuiltInType;

  /** Starts the type's part of an update. The project then calls the steps of the result in order. */
  startUpdate(catalog: Catalog, context: UpdateContext, plan: UpdatePlan): KindUpdate;
  /** Returns the diagnostics of the type as a whole. Those of a file or a record are in the catalog. */
  diagnostics(assets: Assets, catalog: Catalog): Diagnostic[];
  /** Returns where the record's key is written. */
  keyRange(assets: Assets, entry: RecordEntry): RangeOrFile;
  /** Tells whether the game uses the asset even if nothing refers to it, so that a release must keep it. */
  isEntryPoint(entry: RecordEntry): boolean;
  /** Returns what `bake diff` compares, or `INVALID` if the asset cannot be read. */
  comparedValue(assets: Assets, entry: RecordEntry): unknown;

  /** Returns each key of another asset that is written in the record. */
  keysUsedBy(assets: Assets, entry: RecordEntry): KeyUse[];
  /** Returns the records that may use one of the keys. The search must be fast, so it may include some that do not. */
  possibleUsers(assets: Assets, catalog: Catalog, type: string, keys: ReadonlySet<string>): RecordEntry[];
  /** Returns the errors of files that hold a key's text, and cannot be read far enough to tell if that is a use. */
  errorsHidingUses(assets: Assets, catalog: Catalog, type: string, keys: ReadonlySet<string>): Diagnostic[];
}

export interface TextFiles {
  /** What messages call one asset, as in "a script". */
  readonly noun: string;
  /** What to tell someone who asks for an asset's values. */
  readonly viewHint: string;
  /** Returns a key as it is written in such a file. */
  keyLiteral(key: string): string;
}

export interface BuiltInType {
  /** The name of the table that is the root of a pack, in schema.fbs. */
  readonly rootTable: string;
  addToModel(model: Model): Model;
  fbsDeclarations(): string[];
  /** Returns what the kind adds to content.ts. `model` has the declared types, which the declarations may name. */
  typeScript(assets: Assets, model: Model): { imports: string[]; declarations: string[] };
  /** Returns an error for each thing that a game which was made for the `shipped` assets could not run. */
  incompatibilities(assets: Assets, shipped: readonly unknown[]): Diagnostic[];
}

/** One occurrence of another asset's key in a record. */
export interface KeyUse {
  readonly reference: Reference;
  readonly isParent: boolean;
  /** The text of the use, if it may differ from the key, and the part of it that comes before the key. */
  readonly written?: { readonly text: string; readonly prefix: string } | undefined;
  /** True if the use names a parent by its alias. */
  readonly isByAlias?: boolean;
  readonly path: Path;
  readonly range: RangeOrFile;
  /** The value that holds the key, which may be in a parent. A text file and a schema's default have none. */
  readonly traced: TracedValue | undefined;
  /** True if the key is the member's name, and not its value. */
  readonly atName: boolean;
}

/** Receives each asset that an update may have changed. In a build, the sink is the encoder. */
export interface AssetSink {
  /**
   * Takes an asset's value, or undefined if the asset is gone or invalid. `reason` says why the asset was evaluated.
   * Returns an error if the value cannot be stored.
   */
  put(type: string, key: string, value: unknown, reason: string): PathDiagnostic | undefined;
  /** Is told which files an update is about to read. */
  start?(files: readonly string[]): void;
  progress?(done: number, total: number): void;
}

/** What the kinds share during one update. */
export interface UpdateContext {
  readonly assets: Assets;
  readonly recorder: Recorder;
  readonly sink: AssetSink;
  /** The paths that have changed since the last update. */
  readonly changes: ReadonlySet<string>;
  readonly reach: UpdateReach;
  /** The keys of scripts whose variables have changed, so that records which set them are checked again. */
  readonly changedScripts: Set<string>;
}

export interface UpdatePlan {
  /** The files of each glob, or undefined if neither a folder nor the setup has changed. */
  readonly listed: readonly (readonly string[])[] | undefined;
  /** Why the catalog is empty, if the type starts from nothing. */
  readonly resetReason: string | undefined;
}

/** One type's part of an update. References cross types, so every type takes a step before any takes the next. */
export interface KindUpdate {
  /** The files that the first step will read, in order, so that they can be fetched ahead. */
  readonly filesToRead: readonly string[];
  /** The first step puts each changed file's keys in the catalog, and calls `onFileRead` after each file. */
  read(onFileRead: () => void): void;
  /** The second step gives the sink every asset that may have changed and that the first step did not give it. */
  finish(): void;
  /** True if a value has changed that a project's own checks could have read. */
  readonly hasChangedValues: boolean;
  /** The last step checks the links of the records that were read, and of those within the update's reach. */
  checkLinks(): void;
}
