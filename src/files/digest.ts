// The one hash by which content is identified. It is SHA-256 in hexadecimal, which is also Git LFS's object id.
import { createHash, hash } from "node:crypto";
import { isLfsPointer } from "../diagnostics/lfs-pointer.js";
import type { FileContent, FileHash } from "./file-system.js";

export function digestOf(content: Uint8Array | string): string {
  return hash("sha256", content, "hex");
}

export function hashOfContent(content: FileContent | undefined): FileHash | undefined {
  if (!content) return undefined;
  const { bytes, stamp, digest = digestOf(bytes) } = content;
  return { digest, stamp, isLfsPointer: isLfsPointer(bytes) };
}

/** Works out the `digestOf` and the size of content that comes in chunks. */
export class ChunkHasher {
  size = 0;
  private readonly hash = createHash("sha256");

  add(chunk: Uint8Array): void {
    this.size += chunk.length;
    this.hash.update(chunk);
  }

  finish(): string {
    return this.hash.digest("hex");
  }
}
