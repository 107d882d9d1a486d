// Defines what the steps of `init` pass to each other: the records of a file, and a type in the making.
import { posix } from "node:path";
import type { SourceOptions } from "../../repo/project-file.js";
import type { RecordProfile } from "./records.js";
import type { ContentFile } from "./survey.js";

/** The records that one `records` path selects in one file. With an empty path, the file is the one record. */
export interface Collection extends Pick<SourceOptions, "where" | "listedIn" | "ignore"> {
  readonly file: ContentFile;
  readonly path: readonly string[];
  /** What the file itself calls these records: their element, the member that holds them, their index or their tag. */
  readonly label?: string | undefined;
  readonly records: readonly RecordProfile[];
  /** True if the syntax itself shows that these are records, as an index or a parent in a header does. */
  readonly isCertain?: boolean;
}

/** A value for bake.json, with the comment that says why it is proposed. */
export class Explained<Value = unknown> {
  constructor(
    readonly value: Value,
    readonly why: string,
  ) {}
}

/** The options that say which fields of a record are its key and its directives. */
export type FieldRoles = Readonly<Partial<Record<"key" | "extends" | "alias" | "abstract", Explained<string>>>>;

export interface ProposedType {
  readonly collections: readonly Collection[];
  readonly roles: FieldRoles;
  /** The folder that sets this type apart from others which have the same keys, as versions of a game do. */
  readonly variant?: string;
  /** What children call a file that is one asset: its bare name, or its path below the type's folder. */
  readonly filesNamedBy?: "name" | "path" | undefined;
}

export function recordsOf(collections: readonly Collection[]): RecordProfile[] {
  return collections.flatMap(({ records }) => records);
}

export function pathsOf(collections: readonly Collection[]): string[] {
  return [...new Set(collections.map(({ file }) => file.path))];
}

/** Returns the deepest folder that holds all the files, which is `.` for the project's own. */
export function commonFolder(files: readonly string[]): string {
  let folder = posix.dirname(files[0] as string);
  for (const file of files) while (folder !== "." && !file.startsWith(`${folder}/`)) folder = posix.dirname(folder);
  return folder;
}

export function belowFolder(folder: string, file: string): string {
  return folder === "." ? file : file.slice(folder.length + 1);
}

export function withoutExtension(file: string): string {
  return file.slice(0, file.length - posix.extname(file).length);
}
