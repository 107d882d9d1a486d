// A compiled script, as the loader gives it. Scripts are assets of the type `Script`.
import { checksumOf } from "../checksum.js";
import { NOTHING, type Type, widthOf } from "./types.js";

export const SCRIPT_TYPE = "Script";
export const BYTECODE_FORMAT = 1;
/** In place of the index of a state or a function. */
export const NONE = -1;
/** The function that tests a quest's condition. No script can write this name. */
export const WHEN = "(When)";

export interface Bytecode {
  readonly format: number;
  /** Of all the rest. */
  readonly checksum: number;
  readonly file: string;
  readonly numbers: ArrayLike<number>;
  readonly texts: readonly string[];
  readonly variables: readonly VariableCode[];
  readonly states: readonly StateCode[];
  readonly functions: readonly FunctionCode[];
  readonly sites: readonly CallSite[];
  /** Those that the file declares. */
  readonly natives: readonly (Typed & { readonly isProperty: boolean })[];
  readonly quests?: readonly QuestCode[];
}

export interface QuestCode {
  readonly name: string;
  readonly isOff: boolean;
  /** Its `///` comment, and that of each of its states. */
  readonly description: string;
  readonly steps: readonly string[];
  readonly script: Bytecode;
}

export interface Typed {
  readonly name: string;
  readonly type: Type;
}

export interface TypedRegister extends Typed {
  readonly register: number;
}

export interface VariableCode extends Typed {
  /** The function that sets it. */
  readonly initialiser: number;
}

export interface StateCode {
  readonly name: string;
  readonly variables: readonly VariableCode[];
}

export interface Signature {
  readonly result: Type;
  readonly parameters: readonly (Typed & { readonly hasDefault: boolean })[];
}

export interface FunctionCode extends Signature {
  readonly name: string;
  readonly state: number;
  /** Of its words, without spaces and comments. A saved handler goes on only while this stays the same. */
  readonly hash: number;
  readonly numberCount: number;
  readonly refCount: number;
  readonly code: ArrayLike<number>;
  /** Pairs of an instruction's offset and the line that starts there. */
  readonly lines: ArrayLike<number>;
  readonly stops: readonly Stop[];
}

/** An instruction at which a handler may be suspended, under a name that outlasts its offset. */
export interface Stop {
  readonly name: string;
  readonly offset: number;
  readonly live: readonly TypedRegister[];
}

/** A call whose callee is found by name. A positional argument's name is empty. */
export interface CallSite {
  readonly name: string;
  readonly result: TypedRegister;
  readonly arguments: readonly (TypedRegister & { readonly isVariable: boolean })[];
}

/** Hands out registers in order, from the two banks. */
export class RegisterAllocator {
  numberCount = 0;
  refCount = 0;

  add<T extends Typed>(item: T): T & TypedRegister {
    const width = widthOf(item.type);
    const register = width > 0 ? this.numberCount : this.refCount;
    this.numberCount += width;
    if (width === 0 && item.type !== NOTHING) this.refCount += 1;
    return { ...item, register };
  }
}

export interface Parameter extends TypedRegister {
  /** The register that says whether an argument was given, if it has a default. */
  readonly given: number;
}

/** How every frame starts. */
export function layOutCall({ result, parameters }: Signature, allocator = new RegisterAllocator()) {
  return {
    allocator,
    result: allocator.add({ name: "", type: result }),
    parameters: parameters.map(({ name, type, hasDefault }): Parameter => {
      const { register } = allocator.add({ name, type });
      return { name, type, register, given: hasDefault ? allocator.add({ name, type: "Bool" }).register : NONE };
    }),
  };
}

/** The folder in a script's key. */
export function sectorOf(key: string): string {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

export function lineAt({ lines }: Pick<FunctionCode, "lines">, offset: number): number {
  let line = 0;
  for (let i = 0; i < lines.length && (lines[i] as number) <= offset; i += 2) line = lines[i + 1] as number;
  return line;
}

export function withoutLines(script: Bytecode): Bytecode {
  const quests = script.quests?.map((quest) => ({ ...quest, script: withoutLines(quest.script) }));
  const bare = {
    ...script,
    ...(quests && { quests }),
    functions: script.functions.map((each) => ({ ...each, lines: [] })),
    checksum: undefined,
  };
  return { ...bare, checksum: checksumOf(bare) };
}
