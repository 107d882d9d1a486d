// The folder that a build is published to. It may hold the user's files too, so this class tells which files are
// bake's own, and whether those are intact.
import { Failure, reasonOf } from "../diagnostics/failure.js";
import type { Disk } from "../files/disk.js";
import { inFolder } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { removeQuietly, TEMPORARY_SUFFIX } from "../files/staging.js";
import { EDITOR_SCHEMA_SUFFIX, GENERATED_NAMES } from "../repo/project-file.js";
import { isMembers } from "../runtime/format/data/members.js";
import { isBuildFile, MANIFEST_FILE, parseManifest, type StoredFile, storedFiles } from "../runtime/format/manifest.js";
import { GENERATED_MARK } from "../schema/generate/fbs.js";
import { isHashedPath } from "./hashed-path.js";
import { ATTRIBUTES_FILE, ATTRIBUTES_TEXT } from "./publish/git-attributes.js";

/** The subfolders that bake writes to. */
export const OWN_FOLDERS = ["packs/", "types/", "files/"];

/** A copy's mark has its name, so a file that a user has made from one is never taken for bake's own. */
export function editorSchemaMark(name: string): string {
  return `${GENERATED_MARK} Each build rewrites ${name}.`;
}

export class OutFolder {
  /** `outputs` is the recorder of the build's files, which is separate from the recorder of the project's inputs. */
  constructor(
    private readonly disk: Disk,
    private readonly outputs: Recorder,
    readonly folder: string,
  ) {}

  pathOf(file: string): string {
    return inFolder(this.folder, file);
  }

  /** Whether the file had this content when the recorder last looked at it. */
  has({ file, sha256 }: Pick<StoredFile, "file" | "sha256">): boolean {
    return this.outputs.streamedDigest(this.pathOf(file)) === sha256;
  }

  /** Returns the file's bytes, or undefined if it is missing, unreadable or damaged. */
  read(stored: StoredFile): Uint8Array | undefined {
    try {
      const bytes = this.outputs.read(this.pathOf(stored.file));
      return this.has(stored) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * Returns the files that the present manifest lists. Throws if manifest.json is someone else's, such as a web app's.
   */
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

  /** Whether bake may write a generated file at `path`: what is there is missing, empty or marked as generated. */
  ownsGenerated(path: string): boolean {
    const bytes = this.bytesOf(path);
    return !bytes?.length || Buffer.from(bytes).includes(GENERATED_MARK);
  }

  /** Returns the editors' copies of schemas that bake has written into a folder, less the wanted ones. */
  editorSchemasIn(folder: string | undefined, wanted?: ReadonlyMap<string, string>): string[] {
    if (folder === undefined) return [];
    return this.namesIn(folder)
      .filter((name) => name.endsWith(EDITOR_SCHEMA_SUFFIX) && !wanted?.has(inFolder(folder, name)))
      .filter((name) => Buffer.from(this.bytesOf(inFolder(folder, name)) ?? []).includes(editorSchemaMark(name)))
      .map((name) => inFolder(folder, name));
  }

  /**
   * Returns what killed or older builds left behind: temporary files, and unwanted files that only bake can have
   * written.
   */
  leftovers(isWanted: (file: string) => boolean): string[] {
    return ["", ...OWN_FOLDERS]
      .flatMap((folder) => this.namesIn(this.pathOf(folder)).map((name) => folder + name))
      .filter(
        (file) =>
          file.endsWith(TEMPORARY_SUFFIX) ||
          (file !== MANIFEST_FILE && !isWanted(file) && (this.isNamedByContent(file) || this.isGenerated(file))),
      );
  }

  remove(files: Iterable<string>): void {
    for (const file of files) {
      this.outputs.forget(this.pathOf(file));
      removeQuietly(this.disk.absolute(this.pathOf(file)));
    }
  }

  private namesIn(folder: string): string[] {
    try {
      return this.disk.list(folder) ?? [];
    } catch {
      return [];
    }
  }

  private isGenerated(file: string): boolean {
    if (file === ATTRIBUTES_FILE) return new TextDecoder().decode(this.bytesOf(this.pathOf(file))) === ATTRIBUTES_TEXT;
    return Object.values<string>(GENERATED_NAMES).includes(file) && this.ownsGenerated(this.pathOf(file));
  }

  private isNamedByContent(file: string): boolean {
    const path = this.pathOf(file);
    const found = isBuildFile(file) ? orFail(path, () => this.disk.hash(path)) : undefined;
    return !!found && isHashedPath(file, found.digest);
  }

  private bytesOf(path: string): Uint8Array | undefined {
    return orFail(path, () => this.disk.read(path)?.bytes);
  }
}

function orFail<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new Failure(`${path} cannot be read: ${reasonOf(cause)}`);
  }
}

/** Tells another program's manifest from a damaged one of bake's, which may be replaced. */
function isForeignJson(bytes: Uint8Array): boolean {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    return isMembers(value) && Object.keys(value).length > 0 && !("format" in value) && !("packs" in value);
  } catch {
    return false;
  }
}
