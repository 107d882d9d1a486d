// What plugins are given and give back. All of it is public, and plain data.

/** A stretch of a file's text, by offsets into what `read` gives. */
export interface PluginRange {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** A record, or a part of one. A copy made with `{ ...node }` keeps its place in the file. */
export interface SourceNode {
  /** A field's, section's or element's name. */
  readonly name?: string;
  /** Text whose meaning the schema decides, as in INI and XML. */
  readonly text?: string;
  /** A value that has its type already, as in JSON. */
  readonly value?: string | number | bigint | boolean | null;
  /** The fields, in order. A name may repeat. */
  readonly children?: readonly SourceNode[];
  readonly items?: readonly SourceNode[];
  readonly isAttribute?: boolean;
  readonly operator?: "add" | "mul" | "remove" | "unset" | "replace";
  /** It is no fault if the operator finds nothing to act on. */
  readonly isLenient?: boolean;
  /** Where diagnostics point. By default, where its parent is. */
  readonly at?: PluginRange;
}

/** Paths start at bake.json. What is read here is watched, and a change to it runs the plugin again. */
export interface PluginFiles {
  /** Undefined if there is no such file. */
  read(file: string): string | undefined;
  readBytes(file: string): Uint8Array | undefined;
  /** Sorted, with `/` after a folder's name. */
  list(folder: string): readonly string[];
}

export interface SourceContext extends PluginFiles {
  /** The source that is being read. */
  readonly file: string;
  error(at: PluginRange | undefined, message: string): void;
  warning(at: PluginRange | undefined, message: string): void;
}

export interface CheckContext<Types = Record<string, unknown>> extends PluginFiles {
  /** Sorted, and without templates. */
  keys(type: keyof Types & string): string[];
  /** With what it inherits, and its defaults. */
  get<T extends keyof Types & string>(type: T, key: string): Types[T];
  /** Points to where the value at the JSON pointer was typed. */
  error(type: keyof Types & string, key: string, pointer: string, message: string): void;
  warning(type: keyof Types & string, key: string, pointer: string, message: string): void;
}

/** Reads `context.file`, and gives its whole tree. */
export type Importer = (context: SourceContext) => SourceNode;
/** Rewrites one record, before its directives and its schema are applied. */
export type Transform = (record: SourceNode, context: SourceContext) => SourceNode;
/** Runs once the content has no other errors. */
export type Check<Types = Record<string, unknown>> = (context: CheckContext<Types>) => void;

/**
 * For `bake migrate --with`. `value` is what the record itself has written, without its parents or defaults. It may be changed
 * in place, or another returned.
 */
export type Migration<Value = unknown> = (record: {
  readonly type: string;
  readonly key: string;
  readonly isTemplate: boolean;
  value: Value;
}) => unknown;
