// Serves a published build over HTTP: the manifest, the files that the manifest names, and nothing else in the folder.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { digestOf } from "../files/digest.js";
import { deltaOf } from "../live/delta.js";
import { MANIFEST_FILE, type Manifest, parseManifest, storedFiles } from "../runtime/format/manifest.js";
import type { Model } from "../runtime/format/model.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import { sendBytes, sendFile, sendText } from "./responses.js";

/** The longest list of chunk hashes that a client may send. It is enough for a file of about 2 GB. */
const MOST_BODY_BYTES = 2 ** 23;

export class PublishedBuild {
  readonly version: string;
  private cachedChecksums: Readonly<Record<string, string>> | undefined;
  readonly manifest: Manifest;
  private readonly files: ReadonlySet<string>;

  private constructor(
    readonly folder: string,
    private readonly manifestBytes: Uint8Array,
    earlier: PublishedBuild | undefined,
  ) {
    this.manifest = parseManifest(manifestBytes);
    this.version = digestOf(manifestBytes);
    this.files = new Set(storedFiles(this.manifest).map(({ file }) => file));
    if (earlier?.manifest.model.file === this.manifest.model.file) this.cachedChecksums = earlier.cachedChecksums;
  }

  /** Returns undefined if the folder has no build. The checksums of `earlier` are reused if the model is the same. */
  static open(folder: string, earlier?: PublishedBuild): PublishedBuild | undefined {
    try {
      return new PublishedBuild(folder, readFileSync(join(folder, MANIFEST_FILE)), earlier);
    } catch {
      return undefined;
    }
  }

  /**
   * The checksum of each type, by the type's name. It is undefined if the model's file has been deleted, until the next
   * build writes that again.
   */
  get checksums(): Readonly<Record<string, string>> | undefined {
    try {
      this.cachedChecksums ??= Object.fromEntries(
        Object.entries(
          reflect(JSON.parse(readFileSync(join(this.folder, this.manifest.model.file), "utf8")) as Model),
        ).map(([type, { checksum }]) => [type, checksum]),
      );
      return this.cachedChecksums;
    } catch {
      return undefined;
    }
  }

  get fileNames(): string[] {
    return [MANIFEST_FILE, ...this.files];
  }

  /** Returns the path of a file that the manifest names. The manifest itself has none, since it is kept in memory. */
  pathOf(file: string): string | undefined {
    return this.files.has(file) ? join(this.folder, file) : undefined;
  }

  async read(file: string): Promise<Uint8Array | undefined> {
    if (file === MANIFEST_FILE) return this.manifestBytes;
    const path = this.pathOf(file);
    return path === undefined ? undefined : readFile(path).catch(() => undefined);
  }
}

/** Answers a GET with the file. A POST lists the hashes of the chunks that the client has, and gets a delta. */
export async function serveBuildFile(
  build: PublishedBuild | undefined,
  file: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (!["GET", "HEAD", "POST"].includes(request.method ?? "")) return sendText(response, 405, "this can only be read");
  const path = build?.pathOf(file);
  if (path !== undefined && request.method !== "POST") return sendFile(response, path);
  const bytes = await build?.read(file);
  if (!bytes) return sendText(response, 404, build ? "the build has no such file" : "there has been no good build yet");
  if (request.method !== "POST") return sendBytes(response, file, bytes);
  if (!(Number(request.headers["content-length"]) <= MOST_BODY_BYTES))
    return sendText(response, 413, "the list of hashes is too long, or of unknown length");
  sendBytes(response, "delta", deltaOf(bytes, Buffer.concat(await request.toArray())));
}
