// Collects one function's instructions, line table and suspend points as they are generated, and tracks its registers.
import {
  type CallSite,
  type FunctionCode,
  RegisterAllocator,
  type SuspendPoint,
  type TypedRegister,
} from "../../runtime/format/bytecode/bytecode.js";
import { OPCODE_NAMES, OPERANDS, type Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, type Type } from "../../runtime/format/bytecode/types.js";

/** The constants and call sites of a script, which all of its functions share. */
export class Pools {
  readonly numbers = new Pool<number>();
  readonly texts = new Pool<string>();
  readonly sites: CallSite[] = [];
  /** Whether some site is that of an `Op.Message`, which earlier runtimes lack. */
  hasMessages = false;
}

class Pool<T> {
  private readonly indexes = new Map<T, number>();

  get values(): T[] {
    return [...this.indexes.keys()];
  }

  /** Returns the index of the value, and first adds it if it is new. As in any `Map`, -0 becomes 0. */
  intern(value: T): number {
    return this.indexes.get(value) ?? this.indexes.set(value, this.indexes.size).size - 1;
  }
}

/** The target of jumps, which may be emitted before its offset is known. */
export class Label {
  offset: number | undefined;
  /** The offsets of the operands that refer to this label, which `Emitter.bind` fills in. */
  readonly operandOffsets: number[] = [];
}

export class Emitter {
  /** The registers that are in use now. */
  readonly registers = new RegisterAllocator();
  /** The source line to which emitted instructions are attributed. */
  line = 0;
  /** The most registers that were in use at once, which is the size of the function's frame. */
  private readonly peak = new RegisterAllocator();
  /** The registers whose values are still needed, in the order in which they were marked. */
  private readonly live: TypedRegister[] = [];
  private readonly code: number[] = [];
  private readonly lines: number[] = [];
  private readonly stops: SuspendPoint[] = [];

  emit(op: Op, ...operands: (number | Label)[]): void {
    const { code, lines } = this;
    if (operands.length !== OPERANDS[op].length)
      throw new Error(`${OPCODE_NAMES[op]} takes ${OPERANDS[op].length} operands, and was given ${operands.length}`);
    if (lines.at(-1) !== this.line) lines.push(code.length, this.line);
    code.push(op);
    for (const operand of operands) {
      if (operand instanceof Label) operand.operandOffsets.push(code.length);
      code.push(operand instanceof Label ? (operand.offset ?? 0) : operand);
    }
  }

  /** Makes the label refer to the next instruction, and patches the jumps to it that are already emitted. */
  bind(label: Label): void {
    label.offset = this.code.length;
    for (const operandOffset of label.operandOffsets) this.code[operandOffset] = label.offset;
  }

  /** Attributes the instructions that `work` emits to `line`, or to the current line if that is undefined. */
  atLine<T>(line: number | undefined, work: () => T): T {
    const outer = this.line;
    this.line = line ?? outer;
    const result = work();
    this.line = outer;
    return result;
  }

  reserve(type: Type, name = ""): TypedRegister {
    return this.registers.add({ name, type });
  }

  /**
   * Includes the register in every suspend point until the end of the current scope, so that a save holds its value.
   */
  markLive(slot: TypedRegister): TypedRegister {
    if (slot.type !== NOTHING) this.live.push(slot);
    return slot;
  }

  /** Runs `work`, and then frees the registers that it reserved or marked as live. */
  scoped<T>(work: () => T): T {
    const { registers, peak, live } = this;
    const { numberCount, refCount } = registers;
    const kept = live.length;
    const result = work();
    peak.numberCount = Math.max(peak.numberCount, registers.numberCount);
    peak.refCount = Math.max(peak.refCount, registers.refCount);
    Object.assign(registers, { numberCount, refCount });
    live.length = kept;
    return result;
  }

  /** Records that the handler may be suspended at the next instruction, with the registers that are live there. */
  markSuspendPoint(name: string): void {
    this.stops.push({
      name,
      offset: this.code.length,
      live: this.live.map(({ name, type, register }) => ({ name, type, register })),
    });
  }

  finish(): Pick<FunctionCode, "numberCount" | "refCount" | "code" | "lines" | "stops"> {
    const { code, lines, stops, peak } = this;
    return { numberCount: peak.numberCount, refCount: peak.refCount, code, lines, stops };
  }
}
