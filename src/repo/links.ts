// Whether what an asset names exists: other assets, and files. If not, what was probably meant.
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
import { LFS_POINTER_DIGEST, type Recorder } from "../files/recorder.js";
import { nearestNames } from "../runtime/format/data/nearest.js";
import type { Catalog, FileLink, LinkTargets, RecordEntry, Reference } from "./catalog.js";
import type { Setup } from "./setup.js";
import { readText } from "./sources/read-source.js";

interface Lookup {
  /** The file's path in the project, in the spelling of the disk. */
  readonly path?: string;
  /** The file is there, and `fault` says why it cannot be read. */
  readonly isUnreadable?: boolean;
  readonly fault?: string;
  readonly hint?: Hint;
}

/** Its answers hold for one update of the project. */
export class LinkResolver {
  private readonly lookups = new Map<string, Lookup>();
  private readonly spellings = new WeakMap<readonly string[], Map<string, string>>();
  private readonly suggestions = new Map<string, Hint>();

  constructor(
    private readonly setup: Pick<Setup, "root" | "packages" | "target">,
    private readonly catalogs: ReadonlyMap<string, Catalog>,
    private readonly recorder: Recorder,
    private readonly keyPlaceOf: (type: string, record: RecordEntry) => RangeOrFile,
  ) {}

  /** The type of the asset that a reference leads to: the first that has the key. */
  typeOf(reference: Reference): string | undefined {
    for (let i = 1; i < reference.length; i += 1) {
      if (this.catalogs.get(reference[i] as string)?.get(reference[0])?.isAbstract === false) return reference[i];
    }
    return undefined;
  }

  /** `from` is the file of the asset that has them. */
  areSound({ references, files }: LinkTargets, from: string): boolean {
    const { packages } = this.setup;
    const reaches = (file: string | undefined) => file !== undefined && packages.reaches(from, file);
    const isSound = (path: string | undefined) => reaches(path) && !packages.claimFault(path as string);
    return (
      references.every((reference) => reaches(this.fileOf(reference)) && !this.isStripped(reference)) &&
      files.every((link) => isSound(this.findFile(link).path))
    );
  }

  /** Undefined if the reference is sound, or if another error explains it. Without `from`, any package will do. */
  referenceFault(reference: Reference, place: RangeOrFile, from?: string): Diagnostic | undefined {
    const [key, ...types] = reference;
    const file = this.fileOf(reference);
    if (from !== undefined && this.isStripped(reference)) {
      const message = `the target ${quote(this.setup.target?.name)} does not get ${this.typeOf(reference)}:${key}`;
      return error("stripped", place, message, "give it that type, or keep what names this from it");
    }
    if (file !== undefined)
      return this.setup.packages.reachFault(from ?? file, file, `${this.typeOf(reference)}:${key}`, place);
    if (types.some((type) => this.mayBeHidden(type, key))) return undefined;
    for (const type of types) {
      const template = this.catalogs.get(type)?.get(key);
      if (!template) continue;
      const hint = note(this.keyPlaceOf(type, template), "name an asset that extends it, or drop its abstract mark");
      return error("unknown-reference", place, `${quote(key)} is an abstract ${type}, so it is not in the build`, hint);
    }
    const message = `no ${either(types)} is called ${quote(key)}`;
    return error("unknown-reference", place, message, this.suggest(key, types, false));
  }

  parentFault(type: string, key: string, place: RangeOrFile): Diagnostic | undefined {
    if (this.catalogs.get(type)?.get(key) || this.mayBeHidden(type, key)) return undefined;
    return error(
      "unknown-parent",
      place,
      `there is no ${type} called ${quote(key)} to extend`,
      this.suggest(key, [type], true),
    );
  }

  fileFault(link: FileLink, place: RangeOrFile, from: string): Diagnostic | undefined {
    const { packages } = this.setup;
    const { path, fault, hint } = this.findFile(link);
    if (path !== undefined) return packages.claimFault(path) ?? packages.reachFault(from, path, path, place);
    return error("missing-file", place, fault as string, hint);
  }

  /** Whether any of these assets or files exists. */
  hasAny({ references, files }: LinkTargets): boolean {
    return references.some((each) => this.typeOf(each) !== undefined) || files.some((link) => this.hasFile(link));
  }

  hasFile(link: FileLink): boolean {
    const { path, isUnreadable = false } = this.findFile(link);
    return path !== undefined || isUnreadable;
  }

  findFile(link: FileLink): Lookup {
    const id = link.join("\0");
    let lookup = this.lookups.get(id);
    if (!lookup) {
      lookup = this.lookUp(projectFolder(this.setup.root, link[0]), link[1]);
      this.lookups.set(id, lookup);
    }
    return lookup;
  }

  private isStripped(reference: Reference): boolean {
    return this.setup.target?.hasType(this.typeOf(reference) ?? "") === false;
  }

  private fileOf(reference: Reference): string | undefined {
    const type = this.typeOf(reference);
    return type === undefined ? undefined : this.catalogs.get(type)?.get(reference[0])?.owner.file;
  }

  /** By listings, since Windows and macOS would open the file in any letter case. */
  private lookUp(base: string, name: string): Lookup {
    const steps: string[] = [];
    for (const step of name.normalize("NFC").split("/")) {
      if (step === ".." && steps.pop() === undefined) return { fault: `${quote(name)} leaves the folder ${base}` };
      if (step !== ".." && step !== "." && step !== "") steps.push(step);
    }
    if (/^(\/|\\|[a-z]:)/i.test(name))
      return { fault: `${quote(name)} leaves the folder ${base}`, hint: "write its path from there" };
    if (name.includes("\\")) return { fault: `${quote(name)} has a backslash`, hint: "write / between folders" };
    const missing = `there is no file ${quote(name)} in ${base}`;
    let path = base;
    let meant = "";
    try {
      for (const [i, step] of steps.entries()) {
        const end = i < steps.length - 1 ? "/" : "";
        const names = this.namesIn(path);
        const found = names.has(step + end) ? step + end : nearestNames(step + end, names.keys())[0];
        if (found === undefined || found.endsWith("/") !== (end === "/")) return { fault: missing };
        path = inFolder(path, names.get(found) as string);
        meant += found;
      }
    } catch (cause) {
      return { fault: `${path} cannot be read: ${reasonOf(cause)}` };
    }
    if (meant === "" || meant !== steps.join("/"))
      return { fault: missing, hint: didYouMean(name, meant || undefined) };
    const digest = this.recorder.digest(path);
    if (digest === LFS_POINTER_DIGEST)
      return { fault: describeLfsPointer(path), hint: LFS_FETCH_HINT, isUnreadable: true };
    return digest && digest[0] !== "!"
      ? { path }
      : { fault: `${path} cannot be read: ${digest?.slice(1) ?? "it is a broken link"}`, isUnreadable: true };
  }

  private namesIn(folder: string): Map<string, string> {
    const listing = this.recorder.list(folder);
    const names = this.spellings.get(listing) ?? new Map(listing.map((name) => [name.normalize("NFC"), name]));
    this.spellings.set(listing, names);
    return names;
  }

  /** Whether the key could be in a file whose own error keeps its records from being read. */
  private mayBeHidden(type: string, key: string): boolean {
    const catalog = this.catalogs.get(type);
    if (!catalog) return true;
    return [...catalog.entriesWithDiagnostics].some((entry) => {
      if (!("hidesKeys" in entry && entry.hidesKeys)) return false;
      if (this.recorder.digest(entry.file) === LFS_POINTER_DIGEST) return true;
      return readText(entry.file, this.recorder, () => {})?.text.includes(key);
    });
  }

  private suggest(key: string, types: readonly string[], mayBeTemplate: boolean): Hint {
    const id = JSON.stringify([key, types, mayBeTemplate]);
    if (this.suggestions.has(id)) return this.suggestions.get(id);
    const candidates = new Map<string, [string, RecordEntry]>();
    for (const type of types.toReversed()) {
      const catalog = this.catalogs.get(type) as Catalog;
      const keys = [...catalog.keys()].filter((each) => mayBeTemplate || !catalog.get(each)?.isAbstract);
      for (const near of nearestNames(key, keys)) candidates.set(near, [type, catalog.get(near) as RecordEntry]);
    }
    const [nearest = ""] = nearestNames(key, candidates.keys());
    const found = candidates.get(nearest);
    const suggestion = found && {
      ...(didYouMean(key, nearest) as Suggestion),
      ...positionOf(this.keyPlaceOf(...found)),
    };
    this.suggestions.set(id, suggestion);
    return suggestion;
  }
}
