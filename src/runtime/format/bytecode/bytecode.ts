// The shape of a compiled script, as the compiler makes it and the loader gives it back. Scripts are assets of the type
// `Script`, so the members of `Bytecode` and its parts are stored in packs under these names (see script/storage.ts).
import { checksumOf } from "../checksum.js";
import { NOTHING, type Type, widthOf } from "./types.js";

/** The name of the asset type that holds compiled scripts. */
export const SCRIPT_TYPE = "Script";
/** The latest format. It adds `Op.Message` to the first, which a script keeps unless it has that instruction. */
export const BYTECODE_FORMAT = 2;
export const FIRST_BYTECODE_FORMAT = 1;
/** The value of an index that refers to no state, function or register. */
export const NO_INDEX = -1;
/** The name of the function that tests a quest's `When`. The brackets keep a script from using the same name. */
export const WHEN_FUNCTION = "(When)";

export interface Bytecode {
  readonly format: number;
  /** The checksum of all the other members. */
  readonly checksum: number;
  /** The source file, relative to bake.json. */
  readonly file: string;
  /** The number constants, to which instructions refer by index. */
  readonly numbers: ArrayLike<number>;
  /** The text constants, names and types, to which instructions refer by index. */
  readonly texts: readonly string[];
  /** The top-level variables. */
  readonly variables: readonly VariableCode[];
  readonly states: readonly StateCode[];
  /** Every function of the script: those of the top level and of each state, and the variables' initialisers. */
  readonly functions: readonly FunctionCode[];
  readonly sites: readonly CallSite[];
  /** The native functions and properties that the file declares. A function's `type` is that of its result. */
  readonly natives: readonly (TypedName & { readonly isProperty: boolean })[];
  readonly quests?: readonly QuestCode[];
}

/** A quest that a script's file declares. Each quest is compiled as a script of its own. */
export interface QuestCode {
  readonly name: string;
  /** Whether the quest is written `Off Quest`, and so never starts. */
  readonly isOff: boolean;
  /** The `///` comment of the quest. */
  readonly description: string;
  /** The `///` comment of each of the quest's states, in the order of `script.states`. */
  readonly steps: readonly string[];
  readonly script: Bytecode;
}

export interface TypedName {
  readonly name: string;
  readonly type: Type;
}

/** A value's first register. The type decides the bank: see `widthOf`. */
export interface TypedRegister extends TypedName {
  readonly register: number;
}

export interface VariableCode extends TypedName {
  /** The index of the function that gives the variable its first value, or `NONE`. */
  readonly initialiser: number;
}

export interface StateCode {
  readonly name: string;
  readonly variables: readonly VariableCode[];
}

export interface Signature {
  readonly result: Type;
  readonly parameters: readonly (TypedName & { readonly hasDefault: boolean })[];
}

export interface FunctionCode extends Signature {
  readonly name: string;
  /** The index of the state that declares the function, or `NONE` for the top level. */
  readonly state: number;
  /**
   * A hash of the function's tokens, without spaces and comments. A saved handler is resumed only if this is unchanged.
   */
  readonly hash: number;
  /** How many number registers a frame of the function needs. */
  readonly numberCount: number;
  /** How many reference registers a frame of the function needs. */
  readonly refCount: number;
  /** The instructions, as opcodes.ts describes them. */
  readonly code: ArrayLike<number>;
  /** The line table, as flat pairs: an offset in `code`, and the source line of the instructions from there on. */
  readonly lines: ArrayLike<number>;
  readonly stops: readonly SuspendPoint[];
}

/**
 * An instruction at which a handler may be suspended. A save refers to the point by name, such as `Wait#2`, because
 * offsets change when a script is compiled again.
 */
export interface SuspendPoint {
  readonly name: string;
  readonly offset: number;
  /** The registers that a save must hold, since their values may be needed after the wait. */
  readonly live: readonly TypedRegister[];
}

/** A call whose callee is found by name at run time, with the caller's registers for its arguments and its result. */
export interface CallSite {
  readonly name: string;
  readonly result: TypedRegister;
  /**
   * A positional argument has an empty name. `isVariable` marks an argument to which the callee's parameter is copied
   * back.
   */
  readonly arguments: readonly (TypedRegister & { readonly isVariable: boolean })[];
}

/**
 * Returns the name of a closer's site. The site of a native that has `Until` is followed in `sites` by one that no
 * instruction uses, which says how to call the closer if the script never does. Its registers hold the closer's
 * arguments when the opener is called.
 */
export function closerSiteName(closer: string): string {
  return `(Until ${closer})`;
}

/** Returns the closer's site for the site at `index`, under the closer's own name, if that site opens a pair. */
export function closerSiteOf({ sites }: Bytecode, index: number): CallSite | undefined {
  const next = sites[index + 1];
  const name = next && /^\(Until (.+)\)$/.exec(next.name)?.[1];
  return name ? { ...next, name } : undefined;
}

/** Hands out registers in order from the two banks: one for numbers, booleans and vectors, and one for references. */
export class RegisterAllocator {
  numberCount = 0;
  refCount = 0;

  add<T extends TypedName>(item: T): T & TypedRegister {
    const width = widthOf(item.type);
    const register = width > 0 ? this.numberCount : this.refCount;
    this.numberCount += width;
    if (width === 0 && item.type !== NOTHING) this.refCount += 1;
    return { ...item, register };
  }
}

export interface Parameter extends TypedRegister {
  /** The number register that says whether the caller gave this argument, or `NONE` if the parameter has no default. */
  readonly givenRegister: number;
}

/**
 * Allocates the registers with which every frame starts: the result, and then each parameter, followed by its
 * `givenRegister` if it has one. Caller and callee both use this function, so they agree on the order.
 */
export function layOutCall({ result, parameters }: Signature, allocator = new RegisterAllocator()) {
  return {
    allocator,
    result: allocator.add({ name: "", type: result }),
    parameters: parameters.map(({ name, type, hasDefault }): Parameter => {
      const { register } = allocator.add({ name, type });
      return {
        name,
        type,
        register,
        givenRegister: hasDefault ? allocator.add({ name, type: "Bool" }).register : NO_INDEX,
      };
    }),
  };
}

/** Returns the folder part of a script's key, which is the sector of the quests in that script. */
export function sectorOf(key: string): string {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

/** Returns the source line of the instruction at `offset`, or 0 if the script has no line tables. */
export function lineAt({ lines }: Pick<FunctionCode, "lines">, offset: number): number {
  let line = 0;
  for (let i = 0; i < lines.length && (lines[i] as number) <= offset; i += 2) line = lines[i + 1] as number;
  return line;
}

/** Returns a copy of the script and its quests with empty line tables, and with checksums to match. */
export function withoutLines(script: Bytecode): Bytecode {
  const quests = script.quests?.map((quest) => ({ ...quest, script: withoutLines(quest.script) }));
  const stripped = {
    ...script,
    ...(quests && { quests }),
    functions: script.functions.map((each) => ({ ...each, lines: [] })),
    checksum: undefined,
  };
  return { ...stripped, checksum: checksumOf(stripped) };
}
