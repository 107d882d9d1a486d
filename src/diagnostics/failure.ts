// A `Failure` stops a command because of its arguments, the project's settings or the machine, and the command exits
// with 2. A mistake in the content is a diagnostic instead, and the build goes on to find more. This file also puts the
// operating system's errors into plain words.
import type { Diagnostic } from "./diagnostic.js";

export class Failure extends Error {
  override readonly name = "Failure";

  /** `diagnostics` point into the file that caused the failure, such as bake.json, if there is one. */
  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}

const SYSTEM_REASONS: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is larger than the system allows",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the disk is read-only",
  EBUSY: "another program is using it",
  EISDIR: "it is a folder",
  ENOTDIR: "a file is in the way of a folder",
  EEXIST: "a file is in the way",
  ENOENT: "it does not exist",
  ELOOP: "its links lead in a circle",
  EMFILE: "too many files are open",
  ENAMETOOLONG: "its name is too long",
};

/** Returns the code that Node gave an error, such as "ENOENT", if it has one. */
export function systemCode(cause: unknown): string | undefined {
  const code = cause instanceof Error && "code" in cause ? cause.code : undefined;
  return typeof code === "string" ? code : undefined;
}

/** Returns why something failed: plain words for a known system code, and otherwise the error's own message. */
export function reasonOf(cause: unknown): string {
  return SYSTEM_REASONS[systemCode(cause) ?? ""] ?? (cause instanceof Error ? cause.message : String(cause));
}

/** Returns a thrown `Failure` or system error as a `Failure`. Any other error is a bug in bake, and gives undefined. */
export function asFailure(cause: unknown): Failure | undefined {
  if (cause instanceof Failure) return cause;
  return systemCode(cause) ? new Failure(`${reasonOf(cause)} (${cause})`) : undefined;
}
