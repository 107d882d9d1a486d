// What a step of the derive stage is given, and what it gives back.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Project } from "../../repo/project.js";
import type { BuildLanguages, FileListing, LanguageListing, StoredFile } from "../../runtime/format/manifest.js";
import type { EvaluateResult } from "../evaluate.js";
import type { ShippedPack } from "../pack/shipped-packs.js";
import type { LanguageCache } from "./language-step.js";

/**
 * A step writes nothing to the build. It makes the project's recorder aware of every file that it depends on, so that
 * a change to one of them starts a build.
 */
export type DeriveStep = (context: DeriveContext) => DeriveResult | Promise<DeriveResult>;

export interface DeriveContext {
  readonly project: Project;
  readonly evaluation: EvaluateResult;
  /** The size of each derived file of the last published build, by the hash of its content. */
  readonly fileSizes: ReadonlyMap<string, number>;
  readonly languageCache: LanguageCache;
  /** Tells whether the out folder has the file already. */
  isPublished(file: StoredFile): boolean;
  /** A long step calls this now and then, so that its build lock is not taken for that of a dead process. */
  readonly heartbeat?: (() => void) | undefined;
  /** Nothing will be published, so only a step's diagnostics are needed. */
  readonly checkOnly: boolean;
  /** Without these settings, as in an editor, no processor is run. */
  readonly processing?: ProcessSettings;
}

export interface ProcessSettings {
  /** Called with the number of files that are processed, after each run and at least once a second. */
  readonly onProgress: ((done: number, total: number) => void) | undefined;
  /** Ends the processors, and the build with them. */
  readonly signal: AbortSignal | undefined;
}

export interface DeriveResult {
  /** The files to publish, in the order in which the manifest lists them. */
  readonly files: readonly DerivedFile[];
  readonly diagnostics: readonly Diagnostic[];
  readonly languages?: DerivedLanguages | undefined;
}

/** The manifest's `languages`, with the bytes of the packs. */
export interface DerivedLanguages extends BuildLanguages {
  readonly others: readonly (Omit<LanguageListing, "packs"> & { readonly packs: readonly ShippedPack[] })[];
}

/** A file for the build's `files/` folder. Its bytes are fetched on demand and in chunks, to spare memory. */
export interface DerivedFile extends Omit<FileListing, "size"> {
  /** The path of the project's file that this one is made from. */
  readonly source: string;
  /** The size, if it is known without reading. Such a file is never read while the out folder has it. */
  readonly size: number | undefined;
  /** Yields the bytes. If this throws, or they are not what `sha256` promises, the source counts as changed. */
  chunks(): Iterable<Uint8Array>;
}
