// Where values live. Numbers, booleans and vectors lie unboxed in one bank, and all else in another.
import type { TypedRegister } from "../format/bytecode/bytecode.js";
import { type Type, widthOf } from "../format/bytecode/types.js";
import type { Level, Routine } from "./program.js";
import { Fault, unsetOf, type Value, Vector } from "./values.js";

export class Registers {
  base = 0;
  refBase = 0;

  constructor(
    readonly numbers: Float64Array,
    public refs: Value[],
  ) {}

  read(register: number, type: Type): Value {
    const { numbers } = this;
    const at = this.base + register;
    switch (type) {
      case "Number":
        return numbers[at] as number;
      case "Bool":
        return numbers[at] !== 0;
      case "Vec2":
        return new Vector([numbers[at] as number, numbers[at + 1] as number]);
      case "Vec3":
        return new Vector([numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number]);
      default:
        return this.refs[this.refBase + register] as Value;
    }
  }

  write(register: number, type: Type, value: Value): void {
    const width = widthOf(type);
    if (width === 0) this.refs[this.refBase + register] = value;
    else if (width === 1) this.numbers[this.base + register] = Number(value);
    else
      for (let i = 0; i < width; i += 1) this.numbers[this.base + register + i] = (value as Vector).parts[i] as number;
  }

  copy(register: number, type: Type, from: Registers, fromRegister: number): void {
    const width = widthOf(type);
    if (width === 0) this.refs[this.refBase + register] = from.refs[from.refBase + fromRegister] as Value;
    for (let i = 0; i < width; i += 1)
      this.numbers[this.base + register + i] = from.numbers[from.base + fromRegister + i] as number;
  }

  get({ register, type }: TypedRegister): Value {
    return this.read(register, type);
  }

  set({ register, type }: TypedRegister, value: Value): void {
    this.write(register, type, value);
  }
}

const NO_REFS: Value[] = [];

/** The variables of an entity, or of one entry into a state. */
export class Scope extends Registers {
  /** Its `OnUpdate` is suspended. */
  isUpdating = false;

  constructor(
    public level: Level,
    numbers: Float64Array,
    base: number,
  ) {
    super(numbers, NO_REFS);
    this.base = base;
    this.startAs(level);
  }

  /** With every variable unset. It must have room for them. */
  startAs(level: Level): void {
    const { numberCount, refCount } = level.layout;
    this.level = level;
    this.isUpdating = false;
    for (let i = 0; i < numberCount; i += 1) this.numbers[this.base + i] = 0;
    this.refs = refCount > 0 ? [] : NO_REFS;
    if (refCount === 0) return;
    for (const { type } of level.variables.values()) if (widthOf(type) === 0) this.refs.push(unsetOf(type));
  }
}

const SHELF_NUMBERS = 1024;

/** Puts scopes side by side. An update of many entities spends most of its time waiting for memory otherwise. */
export class ScopeArena {
  private numbers = new Float64Array(0);
  private used = 0;

  scope(level: Level, room: number): Scope {
    if (this.used + room > this.numbers.length) {
      this.numbers = new Float64Array(Math.max(room, SHELF_NUMBERS));
      this.used = 0;
    }
    this.used += room;
    return new Scope(level, this.numbers, this.used - room);
  }
}

/** One call of a function. */
export class Frame extends Registers {
  /** The offset of the instruction that it is at. */
  offset = 0;

  /** `scope` is that of the function's state; for a top-level function, of the state in which it was called. */
  constructor(
    numbers: Float64Array,
    refs: Value[],
    public routine: Routine,
    public scope: Scope | undefined,
  ) {
    super(numbers, refs);
  }
}

/** The calls that are running. A handler that starts another waits below it; a suspended one is copied out. */
export class Stack {
  readonly numbers = new Float64Array(2 ** 18);
  readonly refs: Value[] = [];
  /** Those from `depth` on are spare. */
  readonly frames: Frame[] = [];
  depth = 0;

  /** A frame above all the others. */
  open(routine: Routine, scope: Scope | undefined): Frame {
    if (this.depth === 0) return this.push(routine, scope, 0, 0);
    const top = this.frames[this.depth - 1] as Frame;
    return this.push(routine, scope, top.base + top.routine.numberCount, top.refBase + top.routine.refCount);
  }

  push(routine: Routine, scope: Scope | undefined, base: number, refBase: number): Frame {
    const { numbers, refs, frames } = this;
    if (base + routine.numberCount > numbers.length)
      throw new Fault("these calls have too many variables between them");
    while (refs.length < refBase + routine.refCount) refs.push(null);
    if (this.depth === frames.length) frames.push(new Frame(numbers, refs, routine, scope));
    const frame = frames[this.depth++] as Frame;
    frame.routine = routine;
    frame.scope = scope;
    frame.base = base;
    frame.refBase = refBase;
    frame.offset = 0;
    return frame;
  }

  /** Copies of the frames from `floor` up, with registers of their own. A top-level function keeps only a state that was left under it. */
  copyOut(floor: number, current: Scope | undefined): Frame[] {
    const frames = this.frames.slice(floor, this.depth);
    const { base, refBase } = frames[0] as Frame;
    const top = frames.at(-1) as Frame;
    const numbers = this.numbers.slice(base, top.base + top.routine.numberCount);
    const refs = this.refs.slice(refBase, top.refBase + top.routine.refCount);
    return frames.map((frame) => {
      const copy = new Frame(
        numbers,
        refs,
        frame.routine,
        frame.routine.state || frame.scope !== current ? frame.scope : undefined,
      );
      copy.base = frame.base - base;
      copy.refBase = frame.refBase - refBase;
      copy.offset = frame.offset;
      return copy;
    });
  }

  /** Onto an empty stack. Those with no state of their own find themselves in the `current` state. */
  copyIn(frames: readonly Frame[], current: Scope | undefined): Frame {
    for (const { routine, scope, base, refBase, offset } of frames)
      this.push(routine, scope ?? current, base, refBase).offset = offset;
    const { numbers, refs } = frames[0] as Frame;
    this.numbers.set(numbers);
    for (let i = 0; i < refs.length; i += 1) this.refs[i] = refs[i] as Value;
    return this.frames[this.depth - 1] as Frame;
  }
}
