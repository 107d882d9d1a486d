// Git LFS pointers, and the objects that are on this machine already. Nothing is ever fetched.
import { Disk } from "../files/disk.js";
import type { Git } from "./git.js";

/** The specification keeps a pointer below this size. */
const POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize \d+\s*$/;

/** Undefined unless the bytes are a pointer. The oid is the SHA-256 of the content, as a file's digest is. */
export function oidOf(bytes: Uint8Array): string | undefined {
  if (bytes.length >= POINTER_BYTES || bytes[0] !== "v".charCodeAt(0)) return undefined;
  return POINTER.exec(Buffer.from(bytes).toString())?.[1];
}

export class LfsStore {
  private objects: Disk | undefined;

  constructor(private readonly git: Git) {}

  /** Undefined if the object has not been fetched. */
  read(oid: string): Uint8Array | undefined {
    this.objects ??= new Disk(this.git.lfsObjects());
    return this.objects.read(`${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`)?.bytes;
  }
}
