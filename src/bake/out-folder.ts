// The folder that a build goes in: which of its files are bake's own, and whether they are whole.
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { digestOf } from "../files/digest.js";
import type { Disk } from "../files/disk.js";
import { inFolder } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { removeQuietly, TEMPORARY_END } from "../files/staging.js";
import { GENERATED_NAMES } from "../repo/project-file.js";
import { isMembers } from "../runtime/format/data/members.js";
import { isBuildFile, MANIFEST_FILE, parseManifest, type StoredFile, storedFiles } from "../runtime/format/manifest.js";
import { GENERATED_MARK } from "../schema/generate/fbs.js";

export const OWN_FOLDERS = ["packs/", "types/", "files/"];

export class OutFolder {
  /** `outputs` remembers what the files held, apart from the recorder of inputs. */
  constructor(
    private readonly disk: Disk,
    private readonly outputs: Recorder,
    readonly folder: string,
  ) {}

  pathOf(file: string): string {
    return inFolder(this.folder, file);
  }

  has({ file, sha256 }: Pick<StoredFile, "file" | "sha256">): boolean {
    return this.outputs.digest(this.pathOf(file)) === sha256;
  }

  /** Undefined unless it is whole. */
  read(stored: StoredFile): Uint8Array | undefined {
    try {
      const bytes = this.outputs.read(this.pathOf(stored.file));
      return this.has(stored) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  /** The files of the build that is there now. Refuses a manifest.json that is someone else's, such as a web app's. */
  currentFiles(): string[] {
    const bytes = this.bytesOf(this.pathOf(MANIFEST_FILE)) ?? new Uint8Array();
    try {
      return storedFiles(parseManifest(bytes)).map(({ file }) => file);
    } catch {
      if (!isForeignJson(bytes)) return [];
      throw new Failure(
        `${this.pathOf(MANIFEST_FILE)} is not bake's, and will not be replaced; choose another out folder`,
      );
    }
  }

  /** Whether a file at the path of a generated one is bake's to replace. */
  ownsGenerated(path: string): boolean {
    const bytes = this.bytesOf(path);
    return !bytes?.length || Buffer.from(bytes).includes(GENERATED_MARK);
  }

  /** What killed or older builds left: temporary files, generated ones, and those named by their own content. */
  leftovers(isWanted: (file: string) => boolean): string[] {
    return ["", ...OWN_FOLDERS]
      .flatMap((folder) => this.namesIn(folder).map((name) => folder + name))
      .filter(
        (file) =>
          file.endsWith(TEMPORARY_END) ||
          (file !== MANIFEST_FILE && !isWanted(file) && (this.isNamedByContent(file) || this.isGenerated(file))),
      );
  }

  /** Returns how many were there. */
  remove(files: Iterable<string>): number {
    let removed = 0;
    for (const file of files) {
      this.outputs.forget(this.pathOf(file));
      if (removeQuietly(this.disk.absolute(this.pathOf(file)))) removed += 1;
    }
    return removed;
  }

  private namesIn(folder: string): string[] {
    try {
      return this.disk.list(this.pathOf(folder)) ?? [];
    } catch {
      return [];
    }
  }

  private isGenerated(file: string): boolean {
    return Object.values<string>(GENERATED_NAMES).includes(file) && this.ownsGenerated(this.pathOf(file));
  }

  private isNamedByContent(file: string): boolean {
    const bytes = isBuildFile(file) ? this.bytesOf(this.pathOf(file)) : undefined;
    return !!bytes && file.includes(`-${digestOf(bytes).slice(0, 16)}`);
  }

  private bytesOf(path: string): Uint8Array | undefined {
    try {
      return this.disk.read(path)?.bytes;
    } catch (cause) {
      throw new Failure(`${path} cannot be read: ${reasonOf(cause)}`);
    }
  }
}

function isForeignJson(bytes: Uint8Array): boolean {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    return isMembers(value) && Object.keys(value).length > 0 && !("format" in value) && !("packs" in value);
  } catch {
    return false;
  }
}
