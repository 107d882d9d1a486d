// What a catalog remembers of each file and each record.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Path } from "../runtime/format/data/paths.js";
import type { LinkSpec } from "../schema/finish/branch-links.js";
import type { Declarations } from "../script/declarations.js";
import type { QuestFacts } from "../script/quests/quest-graph.js";
import type { SymbolQuery } from "../script/symbol-index.js";

/** One file of one source. A file that two sources match has two entries. */
export interface FileEntry {
  readonly source: number;
  readonly file: string;
  readonly records: RecordEntry[];
  /** The diagnostics from reading and binding the file. */
  readonly diagnostics: readonly Diagnostic[];
  /** True if some record's key could not be read, so that a reference to that key must not be called broken. */
  readonly hidesKeys: boolean;
  readonly script?: ScriptFacts | undefined;
}

export interface ScriptFacts {
  readonly declarations: Declarations;
  /** The queries that compiling the script made of the symbol index. */
  queries: readonly SymbolQuery[];
  /** A hash of the queries' results. The script is compiled again when the hash changes. */
  resultsHash: string;
  /** What the checks of the whole quest graph need to know of this script's quests. */
  quests: readonly QuestFacts[];
}

export interface RecordEntry {
  readonly owner: FileEntry;
  /** The record's index in its file. */
  readonly index: number;
  readonly key: string;
  /** The name by which children may name the record, besides its key. */
  readonly alias: string | undefined;
  readonly isAbstract: boolean;
  /** The parents' names as they are written. `Catalog.names` tells which records they mean. */
  readonly parents: readonly string[];
  /** The diagnostics from inheritance, validation and links. */
  diagnostics: readonly Diagnostic[];
  references: readonly Reference[];
  files: readonly FileLink[];
  /**
   * The missing assets and files that the record's values would name if they existed. Such a value also matches another
   * branch of an `anyOf`, so it is no error, but its meaning changes when the target appears.
   */
  missingTargets: LinkTargets | undefined;
  /** The references that are no asset's exact key. What they mean, and so what is baked, changes with the keys. */
  inexactReferences: readonly InexactReference[] | undefined;
  /** True if the diagnostics depend on which other assets and files exist, so an update may work them out again. */
  needsRecheck: boolean;
  /** The translatable texts of what is baked, in a project with languages. */
  texts: readonly AssetText[] | undefined;
}

/** A translatable text of an asset or a script. Most have only a path and a source, which keeps the cache small. */
export interface AssetText {
  /** The text's path in the baked asset. A script's text has an empty one. */
  readonly path: Path;
  readonly source: string;
  /** True for an ICU message. */
  readonly isMessage?: boolean;
  readonly maxLength?: number;
  /** The record that typed the text, if that is an ancestor or a layer. */
  readonly writer?: readonly [key: string, file: string];
  /** True if a schema's default gave the text. */
  readonly isDefault?: boolean;
  /** The path as it is written, if a map's key on it may be baked in another spelling. */
  readonly writtenPath?: Path;
  /** Where a script has the text. */
  readonly range?: readonly [start: number, end: number];
}

/** A reference to an asset: its key, and then the types that the asset may have. */
export type Reference = readonly [key: string, ...types: string[]];
/** A link to a file: a schema's `x-file` folder, a path below that folder, and the text of any `x-process`. */
export type FileLink = readonly [folder: string, name: string, processing?: string];

/** What the text of a reference means among the project's present keys. */
export interface ReferenceMeaning {
  readonly kind: "asset" | "external" | "ambiguous" | "unknown";
  readonly key: string;
  /** The part of the text that comes before the key. */
  readonly prefix: string;
  /** The assets that an ambiguous text could mean. */
  readonly addresses?: readonly string[];
}

export interface InexactReference extends Pick<LinkSpec, "targets" | "prefixes"> {
  readonly text: string;
  readonly meaning: ReferenceMeaning;
}

export type LinkTargets = Pick<RecordEntry, "references" | "files">;

/** What evaluating a record found, which the catalog keeps in the record's entry. */
export interface RecordResult extends Pick<RecordEntry, "diagnostics" | "references" | "files" | "needsRecheck"> {
  readonly missingTargets?: LinkTargets | undefined;
  readonly inexactReferences?: readonly InexactReference[] | undefined;
  readonly texts?: readonly AssetText[] | undefined;
}

/** One shared empty list, which saves several allocations for each record. */
export const EMPTY: readonly never[] = [];

/** Appends the entry of a record that is not yet evaluated. Call this before the file is added to a catalog. */
export function addRecord(
  owner: FileEntry,
  key: string,
  isAbstract: boolean,
  parents: readonly string[],
  alias?: string,
): RecordEntry {
  const record: RecordEntry = {
    owner,
    index: owner.records.length,
    key,
    alias,
    isAbstract,
    parents,
    diagnostics: EMPTY,
    references: EMPTY,
    files: EMPTY,
    missingTargets: undefined,
    inexactReferences: undefined,
    needsRecheck: false,
    texts: undefined,
  };
  owner.records.push(record);
  return record;
}

export function inSourceOrder(a: RecordEntry, b: RecordEntry): number {
  const byFile = a.owner.file === b.owner.file ? 0 : a.owner.file < b.owner.file ? -1 : 1;
  return a.owner.source - b.owner.source || byFile || a.index - b.index;
}
