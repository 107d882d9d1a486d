// The types of what plugins receive and return. They are all public, and all plain data.

/** A range in a file, as offsets into the text that `read` returns. */
export interface PluginRange {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** A record, or a part of one. A copy made with `{ ...node }` keeps its range in the file. */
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
  /** If true, it is no error when the operator finds nothing to act on. */
  readonly isLenient?: boolean;
  /** The range that diagnostics point to. The default is the range of the node's parent. */
  readonly at?: PluginRange;
}

/** A plugin's access to files, by paths relative to bake.json. A change to what it reads runs the plugin again. */
export interface PluginFiles {
  /** Returns a file's text, or undefined if there is no such file. */
  read(file: string): string | undefined;
  readBytes(file: string): Uint8Array | undefined;
  /** Returns the sorted names in a folder. The name of a folder ends in `/`. */
  list(folder: string): readonly string[];
}

export interface SourceContext extends PluginFiles {
  /** The path of the source file that is being read. */
  readonly file: string;
  error(at: PluginRange | undefined, message: string): void;
  warning(at: PluginRange | undefined, message: string): void;
}

export interface CheckContext<Types = Record<string, unknown>> extends PluginFiles {
  /** Returns the sorted keys of a type's assets, without those of templates. */
  keys(type: keyof Types & string): string[];
  /** Returns an asset with its inherited values and its defaults. */
  get<T extends keyof Types & string>(type: T, key: string): Types[T];
  /** Reports an error where the value at the JSON pointer was written. */
  error(type: keyof Types & string, key: string, pointer: string, message: string): void;
  warning(type: keyof Types & string, key: string, pointer: string, message: string): void;
}

export interface ProcessorContext<Options = Record<string, unknown>> extends PluginFiles {
  /** One file, or with `together` all that share these options and a package. They are sorted by path. */
  readonly files: readonly { readonly path: string; readonly bytes: Uint8Array }[];
  /** The members of `x-process` besides `use`, with the target's own in place of those that it names. */
  readonly options: Options;
  /** The name of the build's target, if it has one. */
  readonly target: string | undefined;
  /** Adds an output to the build, and returns the name by which a game can ask for it. Text is stored as UTF-8. */
  emit(name: string, bytes: Uint8Array | string): string;
  /** Reports an error at a range, or at the file with that path. By default it is the first of `files`. */
  error(at: PluginRange | string | undefined, message: string): void;
  warning(at: PluginRange | string | undefined, message: string): void;
}

/** For one of a processor's files: the name of the output that stands for it, and JSON data for `fileData`. */
interface ProcessorResult {
  readonly file: string;
  readonly data?: unknown;
}

/** A result for each file, in their order. The result for a single file needs no list around it. */
type ProcessorResults = readonly ProcessorResult[] | ProcessorResult;

/** A processor turns linked files into those that a game gets. */
export type Processor<Options = Record<string, unknown>> = (
  context: ProcessorContext<Options>,
) => Promise<ProcessorResults> | ProcessorResults;
/** An importer reads `context.file`, and returns its whole tree. */
export type Importer = (context: SourceContext) => SourceNode;
/** A transform rewrites one record, before the record's directives and schema are applied. */
export type Transform = (record: SourceNode, context: SourceContext) => SourceNode;
/** A check runs once the content has no other errors. */
export type Check<Types = Record<string, unknown>> = (context: CheckContext<Types>) => void;

/**
 * A migration is the function that `bake migrate --with` runs on each record. `value` is what the record itself writes,
 * without inherited values or defaults. The function may change `value` in place, or return another.
 */
export type Migration<Value = unknown> = (record: {
  readonly type: string;
  readonly key: string;
  readonly isTemplate: boolean;
  value: Value;
}) => unknown;
