// One function's instructions, lines and registers, as they are written.
import {
  type CallSite,
  type FunctionCode,
  RegisterAllocator,
  type Stop,
  type TypedRegister,
} from "../../runtime/format/bytecode/bytecode.js";
import { OPCODE_NAMES, OPERANDS, type Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, type Type } from "../../runtime/format/bytecode/types.js";

/** What the functions of a script share. */
export class Pools {
  readonly numbers = new Pool<number>();
  readonly texts = new Pool<string>();
  readonly sites: CallSite[] = [];
}

class Pool<T> {
  private readonly indexes = new Map<T, number>();

  get values(): T[] {
    return [...this.indexes.keys()];
  }

  indexOf(value: T): number {
    return this.indexes.get(value) ?? this.indexes.set(value, this.indexes.size).size - 1;
  }
}

/** A place to jump to, which may not be written yet. */
export class Label {
  offset: number | undefined;
  readonly users: number[] = [];
}

export class Emitter {
  /** The registers in use. */
  readonly layout = new RegisterAllocator();
  line = 0;
  private readonly most = new RegisterAllocator();
  /** The registers that hold a value which is still needed, in the order in which they got it. */
  private readonly live: TypedRegister[] = [];
  private readonly code: number[] = [];
  private readonly lines: number[] = [];
  private readonly stops: Stop[] = [];

  emit(op: Op, ...operands: (number | Label)[]): void {
    const { code, lines } = this;
    if (operands.length !== OPERANDS[op].length)
      throw new Error(`${OPCODE_NAMES[op]} takes ${OPERANDS[op].length} operands, and was given ${operands.length}`);
    if (lines.at(-1) !== this.line) lines.push(code.length, this.line);
    code.push(op);
    for (const operand of operands) {
      if (operand instanceof Label) operand.users.push(code.length);
      code.push(operand instanceof Label ? (operand.offset ?? 0) : operand);
    }
  }

  place(label: Label): void {
    label.offset = this.code.length;
    for (const user of label.users) this.code[user] = label.offset;
  }

  atLine<T>(line: number | undefined, work: () => T): T {
    const outer = this.line;
    this.line = line ?? outer;
    const result = work();
    this.line = outer;
    return result;
  }

  reserve(type: Type, name = ""): TypedRegister {
    return this.layout.add({ name, type });
  }

  /** From now on a save holds it. */
  keep(slot: TypedRegister): TypedRegister {
    if (slot.type !== NOTHING) this.live.push(slot);
    return slot;
  }

  /** Frees the registers that `work` takes. */
  scoped<T>(work: () => T): T {
    const { layout, most, live } = this;
    const { numberCount, refCount } = layout;
    const kept = live.length;
    const result = work();
    most.numberCount = Math.max(most.numberCount, layout.numberCount);
    most.refCount = Math.max(most.refCount, layout.refCount);
    Object.assign(layout, { numberCount, refCount });
    live.length = kept;
    return result;
  }

  /** The next instruction may suspend the handler. */
  stop(name: string): void {
    this.stops.push({
      name,
      offset: this.code.length,
      live: this.live.map(({ name, type, register }) => ({ name, type, register })),
    });
  }

  finish(): Pick<FunctionCode, "numberCount" | "refCount" | "code" | "lines" | "stops"> {
    const { code, lines, stops, most } = this;
    return { numberCount: most.numberCount, refCount: most.refCount, code, lines, stops };
  }
}
