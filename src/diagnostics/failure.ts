// A fault in the call, the project file or the machine, rather than in the content. The command exits with 2.
import type { Diagnostic } from "./diagnostic.js";

export class Failure extends Error {
  override readonly name = "Failure";

  /** `diagnostics` say where, if the fault has a place. */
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

export function systemCode(cause: unknown): string | undefined {
  const code = cause instanceof Error && "code" in cause ? cause.code : undefined;
  return typeof code === "string" ? code : undefined;
}

/** Why something failed, in plain words where the system's code is known. */
export function reasonOf(cause: unknown): string {
  return SYSTEM_REASONS[systemCode(cause) ?? ""] ?? (cause instanceof Error ? cause.message : String(cause));
}

/** Undefined for a bug. */
export function asFailure(cause: unknown): Failure | undefined {
  if (cause instanceof Failure) return cause;
  return systemCode(cause) ? new Failure(`${reasonOf(cause)} (${cause})`) : undefined;
}
