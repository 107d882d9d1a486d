// Recognises and reports Git LFS pointers. A clone made without Git LFS has a small text file, a pointer, in the place
// of each large file, and a build must not take the pointer for the content.
import { type Diagnostic, error } from "./diagnostic.js";
import { Failure } from "./failure.js";

/** The specification of Git LFS keeps a pointer below this size. */
const POINTER_SIZE_LIMIT = 1024;
const POINTER =
  /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:([\da-f]{64})\r?\nsize \d+\s*$/;
const LETTER_V = 0x76;

export const LFS_FETCH_HINT = "run `git lfs pull` to fetch it";

/**
 * Returns the object id in a pointer, or undefined if the bytes are no pointer. The id is the SHA-256 of the real
 * content, so it equals that content's `digestOf`.
 */
export function lfsOidOf(bytes: Uint8Array): string | undefined {
  // Every file that is read comes through here, so most are ruled out before any text is decoded.
  if (bytes[0] !== LETTER_V || bytes.length >= POINTER_SIZE_LIMIT) return undefined;
  return POINTER.exec(new TextDecoder().decode(bytes))?.[1];
}

export function isLfsPointer(bytes: Uint8Array): boolean {
  return lfsOidOf(bytes) !== undefined;
}

export function describeLfsPointer(file: string): string {
  return `${file} is a Git LFS pointer, and not the file itself`;
}

export function lfsPointerError(file: string): Diagnostic {
  return error("unreadable", file, describeLfsPointer(file), LFS_FETCH_HINT);
}

/** `Recorder.read` throws this for a pointer. A caller that can go on without the file reports `lfsPointerError`. */
export class LfsPointerFailure extends Failure {
  constructor(file: string) {
    super(`${describeLfsPointer(file)}; ${LFS_FETCH_HINT}`);
  }
}
