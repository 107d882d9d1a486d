// Checks that the assets and files which an asset names exist and are available to its package. For one that is
// missing, the error suggests what was probably meant.

import {
  type Diagnostic,
  error,
  type Hint,
  note,
  positionOf,
  type RangeOrFile,
  type Suggestion,
} from "../diagnostics/diagnostic.js";
import { reasonOf } from "../diagnostics/failure.js";
import { describeLfsPointer, LFS_FETCH_HINT } from "../diagnostics/lfs-pointer.js";
import { didYouMean, either, quote } from "../diagnostics/phrases.js";
import { inFolder, projectFolder } from "../files/file-system.js";
import { GARBLED_NAME_REASON, garbledSpelling } from "../files/garbled-names.js";
import { LFS_POINTER_DIGEST, type Recorder } from "../files/recorder.js";
import { nearestIn } from "../runtime/format/data/name-index.js";
import type { Catalog } from "./catalog.js";
import type { FileLink, LinkTargets, RecordEntry, Reference } from "./catalog-entries.js";
import type { Setup } from "./setup.js";
import { optionsOfFile } from "./sources/file-options.js";
import { readText } from "./sources/read-source.js";

interface FileLookup {
  /** The file's path in the project, in the spelling of the disk. */
  readonly path?: string;
  /** True if the file exists, and `error` says why it cannot be read. */
  readonly isUnreadable?: boolean;
  readonly error?: string;
  readonly hint?: Hint;
}

/** A resolver caches its lookups, so it is valid for only one state of the project. */
export class LinkResolver {
  private readonly lookups = new Map<string, FileLookup>();
  private readonly folders = new Map<string, string>();
  private readonly spellings = new WeakMap<readonly string[], Map<string, string>>();
  private readonly mentionTests = new Map<string, (key: string) => boolean>();

  constructor(
    private readonly setup: Pick<Setup, "root" | "packages" | "target" | "types">,
    private readonly catalogs: ReadonlyMap<string, Catalog>,
    private readonly recorder: Recorder,
    private readonly keyRangeOf: (type: string, record: RecordEntry) => RangeOrFile,
  ) {}

  /** Returns the type of the asset that a reference leads to, which is the first of its types that has the key. */
  typeOf(reference: Reference): string | undefined {
    for (let i = 1; i < reference.length; i += 1) {
      if (this.catalogs.get(reference[i] as string)?.get(reference[0])?.isAbstract === false) return reference[i];
    }
    return undefined;
  }

  /** Tells whether all the links of an asset in the file `from` are valid, without the cost of making errors. */
  areValid({ references, files }: LinkTargets, from: string): boolean {
    const { packages } = this.setup;
    const isAvailable = (file: string | undefined) => file !== undefined && packages.mayReferTo(from, file);
    const isValidFile = (path: string | undefined) => isAvailable(path) && !packages.overlapError(path as string);
    return (
      references.every((each) => (isAvailable(this.fileOf(each)) && !this.isStripped(each)) || this.isInBase(each)) &&
      files.every((link) => isValidFile(this.findFile(link).path))
    );
  }

  /**
   * Returns the error of a broken reference, unless another error explains it. Without `from`, the file that holds the
   * reference, the target may be in any package.
   */
  referenceError(reference: Reference, range: RangeOrFile, from?: string): Diagnostic | undefined {
    if (this.isInBase(reference)) return undefined;
    const [key, ...types] = reference;
    const file = this.fileOf(reference);
    if (from !== undefined && this.isStripped(reference)) {
      const message = `the target ${quote(this.setup.target?.name)} does not get ${this.typeOf(reference)}:${key}`;
      return error("stripped", range, message, "give it that type, or keep what names this from it");
    }
    if (file !== undefined)
      return this.setup.packages.dependencyError(from ?? file, file, `${this.typeOf(reference)}:${key}`, range);
    if (types.some((type) => this.mayBeHidden(type, key))) return undefined;
    for (const type of types) {
      const template = this.catalogs.get(type)?.get(key);
      if (!template) continue;
      const hint = note(this.keyRangeOf(type, template), "name an asset that extends it, or drop its abstract mark");
      return error("unknown-reference", range, `${quote(key)} is an abstract ${type}, so it is not in the build`, hint);
    }
    const message = `no ${either(types)} is called ${quote(key)}`;
    return error("unknown-reference", range, message, this.suggest(key, types, false));
  }

  /** Returns the error of a reference that a script will follow. A script can read only what is in the build. */
  scriptReferenceError(reference: Reference, range: RangeOrFile, from: string): Diagnostic | undefined {
    if (!this.isExternal(reference)) return this.referenceError(reference, range, from);
    const message = `${this.typeOf(reference)}:${reference[0]} is external, so no script can read it`;
    return error("unknown-reference", range, message, "name an asset that extends it, or pass its key as a String");
  }

  /** Tells whether the reference leads to an asset that only an external source has. */
  isExternal(reference: Reference): boolean {
    return !!this.catalogs.get(this.typeOf(reference) ?? "")?.isExternal(reference[0]);
  }

  parentError(type: string, key: string, range: RangeOrFile): Diagnostic | undefined {
    const { names } = this.catalogs.get(type) as Catalog;
    if (names.parent(key) || names.isExternalParent(key) || this.mayBeHidden(type, key)) return undefined;
    const addresses = names.inexactParents(key).map((parent) => `${type}:${parent.key}`);
    if (addresses.length > 0) return error("unknown-parent", range, `${quote(key)} could mean ${either(addresses)}`);
    return error(
      "unknown-parent",
      range,
      `there is no ${type} called ${quote(key)} to extend`,
      this.suggest(key, [type], true),
    );
  }

  fileError(link: FileLink, range: RangeOrFile, from: string): Diagnostic | undefined {
    const { packages } = this.setup;
    const { path, error: message, hint } = this.findFile(link);
    if (path !== undefined) return packages.overlapError(path) ?? packages.dependencyError(from, path, path, range);
    return error("missing-file", range, message as string, hint);
  }

  /** Tells whether any of these assets or files exists. */
  hasAny({ references, files }: LinkTargets): boolean {
    return references.some((each) => this.typeOf(each) !== undefined) || files.some((link) => this.hasFile(link));
  }

  hasFile(link: FileLink): boolean {
    const { path, isUnreadable = false } = this.findFile(link);
    return path !== undefined || isUnreadable;
  }

  /** Returns a link's folder in the project's form. Many links share a folder, and resolving a path is slow. */
  folderOf([written]: FileLink): string {
    const folder = this.folders.get(written) ?? projectFolder(this.setup.root, written);
    this.folders.set(written, folder);
    return folder;
  }

  findFile(link: FileLink): FileLookup {
    const id = link.join("\0");
    let lookup = this.lookups.get(id);
    if (!lookup) {
      lookup = this.lookUp(this.folderOf(link), link[1]);
      this.lookups.set(id, lookup);
    }
    return lookup;
  }

  /** Tells whether an external source has the asset. The game then has it, whatever packages and types it loads. */
  private isInBase(reference: Reference): boolean {
    return !!this.catalogs.get(this.typeOf(reference) ?? "")?.hasExternalRecord(reference[0]);
  }

  /** Tells whether the reference leads to a type that the build's target leaves out. */
  private isStripped(reference: Reference): boolean {
    return this.setup.target?.hasType(this.typeOf(reference) ?? "") === false;
  }

  private fileOf(reference: Reference): string | undefined {
    const type = this.typeOf(reference);
    return type === undefined ? undefined : this.catalogs.get(type)?.get(reference[0])?.owner.file;
  }

  /** Finds a file through folder listings, since Windows and macOS would open it under any letter case. */
  private lookUp(base: string, name: string): FileLookup {
    const steps: string[] = [];
    for (const step of name.normalize("NFC").split("/")) {
      if (step === ".." && steps.pop() === undefined) return { error: `${quote(name)} leaves the folder ${base}` };
      if (step !== ".." && step !== "." && step !== "") steps.push(step);
    }
    if (/^(\/|\\|[a-z]:)/i.test(name))
      return { error: `${quote(name)} leaves the folder ${base}`, hint: "write its path from there" };
    if (name.includes("\\")) return { error: `${quote(name)} has a backslash`, hint: "write / between folders" };
    const missing = `there is no file ${quote(name)} in ${base}`;
    let path = base;
    let meant = "";
    try {
      for (const [i, step] of steps.entries()) {
        const end = i < steps.length - 1 ? "/" : "";
        const garbled = this.garbledPath(path, step + end);
        if (garbled) return { error: `${garbled} cannot be read: ${GARBLED_NAME_REASON}`, isUnreadable: true };
        const names = this.namesIn(path);
        const found = names.has(step + end) ? step + end : nearestIn(step + end, names);
        if (found === undefined || found.endsWith("/") !== (end === "/")) return { error: missing };
        path = inFolder(path, names.get(found) as string);
        meant += found;
      }
    } catch (cause) {
      return { error: `${path} cannot be read: ${reasonOf(cause)}` };
    }
    if (meant === "" || meant !== steps.join("/"))
      return { error: missing, hint: didYouMean(name, meant || undefined) };
    const digest = this.recorder.streamedDigest(path);
    if (digest === LFS_POINTER_DIGEST)
      return { error: describeLfsPointer(path), hint: LFS_FETCH_HINT, isUnreadable: true };
    return digest && digest[0] !== "!"
      ? { path }
      : { error: `${path} cannot be read: ${digest?.slice(1) ?? "it is a broken link"}`, isUnreadable: true };
  }

  /** Returns the path of what a folder has only under `name` in an encoding other than UTF-8. */
  private garbledPath(folder: string, name: string): string | undefined {
    if (this.namesIn(folder).has(name)) return undefined;
    const spelling = garbledSpelling(this.recorder.list(folder), name);
    const path = spelling && inFolder(folder, spelling);
    return path && this.recorder.digest(path)?.endsWith(GARBLED_NAME_REASON) ? path : undefined;
  }

  /** Maps the NFC form of each name in a folder to its spelling on disk. */
  private namesIn(folder: string): Map<string, string> {
    const listing = this.recorder.list(folder);
    const names = this.spellings.get(listing) ?? new Map(listing.map((name) => [name.normalize("NFC"), name]));
    this.spellings.set(listing, names);
    return names;
  }

  /** Tells whether the key could be in a file whose own error keeps its records from being read. */
  private mayBeHidden(type: string, key: string): boolean {
    const catalog = this.catalogs.get(type);
    if (!catalog) return true;
    for (const { file } of catalog.filesHidingKeys) if (this.mayMention(type, file, key)) return true;
    return false;
  }

  mayMention(type: string, file: string, key: string): boolean {
    const catalog = this.catalogs.get(type) as Catalog;
    const id = `${type}:${file}`;
    const test = this.mentionTests.get(id) ?? this.mentionTestOf(file, catalog);
    this.mentionTests.set(id, test);
    return test(catalog.names.fold(key));
  }

  /** Returns a test of whether a file's text may hold a key. Most keys are one word, and so need no search. */
  private mentionTestOf(file: string, { names }: Catalog): (key: string) => boolean {
    if (this.recorder.digest(file) === LFS_POINTER_DIGEST) return () => true;
    const source = readText(file, this.recorder, () => {}, optionsOfFile(this.setup, file));
    const text = source && names.fold(source.text);
    const words = new Set(text?.match(/[^\s"'<>=[\]{},:]+/g));
    return (key) => words.has(key) || !!text?.includes(key);
  }

  private suggest(key: string, types: readonly string[], mayBeTemplate: boolean): Hint {
    const catalogs = types.map((type) => this.catalogs.get(type) as Catalog);
    const nearest = nearestIn(key, ...catalogs.map((catalog) => catalog.nameList(mayBeTemplate)));
    if (nearest === undefined) return undefined;
    const records = catalogs.map((catalog) => (mayBeTemplate ? catalog.names.parent(nearest) : catalog.get(nearest)));
    const first = records.findIndex((record) => record && (mayBeTemplate || !record.isAbstract));
    const range = this.keyRangeOf(types[first] as string, records[first] as RecordEntry);
    return { ...(didYouMean(key, nearest) as Suggestion), ...positionOf(range) };
  }
}
