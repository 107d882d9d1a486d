// These are the errors that reading and writing baked content can throw.
import { describePath } from "./data/paths.js";

export type ContentErrorCode =
  | "unreadable"
  | "damaged"
  | "newer-format"
  | "mismatch"
  | "unknown-type"
  | "unknown-key"
  | "unknown-file"
  | "unknown-package"
  | "unknown-language"
  | "bad-message"
  | "not-loaded"
  | "in-use"
  | "stale";

/** Baked content could not be opened or read, or lacks what was asked of it. */
export class ContentError extends Error {
  override readonly name = "ContentError";
  readonly code: ContentErrorCode;
  /** The file at fault, relative to the build. */
  readonly file: string | undefined;

  constructor(code: ContentErrorCode, message: string, options: { file?: string; cause?: unknown } = {}) {
    super(options.file ? `${options.file}: ${message}` : message, "cause" in options ? { cause: options.cause } : {});
    this.code = code;
    this.file = options.file;
  }

  /**
   * Makes `instanceof` go by name, because each of the package's entries is bundled with its own copy of this class.
   */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ContentError" && "code" in value;
  }
}

export function damagedError(file: string | undefined, what: string, cause?: unknown): ContentError {
  return new ContentError("damaged", `${what}; bake or copy the build again`, cause ? { file, cause } : { file });
}

/** A value does not fit its type. Each enclosing table or list adds a step to `path` as the error passes through. */
export class TypeMismatchError extends Error {
  override readonly name = "TypeMismatchError";
  readonly path: (string | number)[] = [];

  constructor(readonly expected: string) {
    super(`expected ${expected}`);
  }

  /** Puts a field's name or an item's index at the front of the path. */
  inside(step: string | number): this {
    this.path.unshift(step);
    this.message = `${describePath(this.path)}: expected ${this.expected}`;
    return this;
  }
}
