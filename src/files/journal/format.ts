// A journal lists the steps of an edit, each with what its file holds before and after it. It is stored as lines of
// JSON: a header, and then one line for each step. Anyone may have written it, so reading checks every member.
import { digestOf } from "../digest.js";

export const JOURNAL_VERSION = 1;

/** What a file is, apart from its bytes. */
export interface FileAttributes {
  /** The permission bits. */
  readonly mode?: number | undefined;
  /** The target of a symbolic link, as it is written. */
  readonly link?: string | undefined;
}

/** A link's `bytes` are those of the file that it leads to. */
export interface FileState extends FileAttributes {
  readonly bytes: Uint8Array;
}

/** An undefined state stands for a file that does not exist. */
export interface JournalStep {
  readonly file: string;
  /** A `content` step changes bytes through any link. An `entry` step creates, replaces or removes the name itself. */
  readonly kind: "content" | "entry";
  readonly before: FileState | undefined;
  readonly after: FileState | undefined;
  /** The other name of a file that is moved. The step makes a hard link to it, so that it stays the same file. */
  readonly twin?: string | undefined;
}

export interface Journal {
  /** What messages call the edit, such as "`bake init`". */
  readonly title: string;
  readonly steps: readonly JournalStep[];
}

/** `origin` identifies the folder that the journal is written in. A copy of the journal elsewhere has another. */
export function encodeJournal({ title, steps }: Journal, origin: string): Buffer {
  const stored = (state: FileState | undefined) =>
    state && { ...state, bytes: Buffer.from(state.bytes).toString("base64") };
  const lines = steps.map((step) => lineOf({ ...step, before: stored(step.before), after: stored(step.after) }));
  const body = Buffer.concat(lines);
  const header = { version: JOURNAL_VERSION, title, steps: steps.length, seal: sealOf(body, origin) };
  return Buffer.concat([lineOf(header), body]);
}

/** Throws an error that says what is wrong. `isOriginal` says that the journal is unchanged, and where it was made. */
export function decodeJournal(bytes: Buffer, origin: string): Journal & { readonly isOriginal: boolean } {
  const lines: Record<string, unknown>[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start) + 1 || bytes.length;
    lines.push(parseLine(bytes.toString("utf8", start, end)));
    if (Number(lines[0]?.version) > JOURNAL_VERSION) throw new Error("a later version of gamebake wrote it");
    start = end;
  }
  const [header, ...rest] = lines;
  if (header?.version !== JOURNAL_VERSION || typeof header.title !== "string" || header.steps !== rest.length)
    damaged();
  const isOriginal = header.seal === sealOf(bytes.subarray(bytes.indexOf("\n") + 1), origin);
  return { title: header.title, steps: rest.map(readStep), isOriginal };
}

function readStep({ file, kind, before, after, twin }: Record<string, unknown>): JournalStep {
  if (typeof file !== "string" || (twin !== undefined && typeof twin !== "string")) damaged();
  if (kind !== "entry" && !(kind === "content" && before && after)) damaged();
  return { file, kind, before: readState(before), after: readState(after), twin };
}

function readState(stored: unknown): FileState | undefined {
  if (stored === undefined) return undefined;
  const { bytes, mode, link } = Object(stored) as Record<string, unknown>;
  if (typeof bytes !== "string" || (link !== undefined && typeof link !== "string")) damaged();
  if (mode !== undefined && (typeof mode !== "number" || mode !== (mode & 0o777))) damaged();
  return { bytes: Buffer.from(bytes, "base64"), mode, link };
}

function sealOf(body: Uint8Array, origin: string): string {
  return digestOf(`${origin} ${digestOf(body)}`);
}

function lineOf(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

function parseLine(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line));
  } catch {
    return damaged();
  }
}

function damaged(): never {
  throw new Error("it is damaged");
}
