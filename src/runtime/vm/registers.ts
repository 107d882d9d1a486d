// The storage for variables and calls. Registers come in two banks: numbers, booleans and vectors lie unboxed in a
// `Float64Array`, so that arithmetic allocates nothing, and every other value lies in an array of references.
import type { TypedRegister } from "../format/bytecode/bytecode.js";
import { type Type, widthOf } from "../format/bytecode/types.js";
import type { Routine, ScopeDefinition } from "./program.js";
import { Fault, unsetValueOf, type Value, Vector } from "./values.js";

/** A window onto the two banks, whose register 0 is at `base` in `numbers` and at `refBase` in `refs`. */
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
      for (let i = 0; i < width; i += 1)
        this.numbers[this.base + register + i] = (value as Vector).components[i] as number;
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

/** The values of an entity's top-level variables, or of a state's variables from one entry into that state. */
export class Scope extends Registers {
  /** Whether a run of the state's `OnUpdate` is suspended, in which case no other may start. */
  isUpdateSuspended = false;

  constructor(
    public definition: ScopeDefinition,
    numbers: Float64Array,
    base: number,
  ) {
    super(numbers, NO_REFS);
    this.base = base;
    this.reset(definition);
  }

  /**
   * Makes this a scope of the given definition, with every variable unset. The scope must have room for their numbers.
   */
  reset(definition: ScopeDefinition): void {
    const { numberCount, refCount } = definition.registers;
    this.definition = definition;
    this.isUpdateSuspended = false;
    for (let i = 0; i < numberCount; i += 1) this.numbers[this.base + i] = 0;
    this.refs = refCount > 0 ? [] : NO_REFS;
    if (refCount === 0) return;
    for (const { type } of definition.variables.values()) if (widthOf(type) === 0) this.refs.push(unsetValueOf(type));
  }
}

const ARENA_BLOCK_NUMBERS = 1024;

/**
 * Allocates the numbers of many scopes side by side in one array. With an array for each scope, an update of many
 * entities would spend most of its time on cache misses.
 */
export class ScopeArena {
  private numbers = new Float64Array(0);
  private used = 0;

  allocate(definition: ScopeDefinition, numberCount: number): Scope {
    if (this.used + numberCount > this.numbers.length) {
      this.numbers = new Float64Array(Math.max(numberCount, ARENA_BLOCK_NUMBERS));
      this.used = 0;
    }
    this.used += numberCount;
    return new Scope(definition, this.numbers, this.used - numberCount);
  }
}

/** The registers and the progress of one call of a function. */
export class Frame extends Registers {
  /** The offset of the frame's current instruction. For the running frame, the interpreter sets it only when needed. */
  offset = 0;

  /** `scope` belongs to the function's state or, for a top-level function, to the state in which it was called. */
  constructor(
    numbers: Float64Array,
    refs: Value[],
    public routine: Routine,
    public scope: Scope | undefined,
  ) {
    super(numbers, refs);
  }
}

const STACK_NUMBERS = 2 ** 18;

/**
 * The call stack of a world. When a handler starts another, the new one's frames go above its own. A suspended
 * handler's frames are copied off the stack.
 */
export class Stack {
  readonly numbers = new Float64Array(STACK_NUMBERS);
  readonly refs: Value[] = [];
  /** The frames from the index `depth` on are not in use, and are kept so that a call allocates nothing. */
  readonly frames: Frame[] = [];
  depth = 0;

  /** Pushes a frame whose registers start after those of the top frame. */
  open(routine: Routine, scope: Scope | undefined): Frame {
    if (this.depth === 0) return this.push(routine, scope, 0, 0);
    const top = this.frames[this.depth - 1] as Frame;
    return this.push(routine, scope, top.base + top.routine.numberCount, top.refBase + top.routine.refCount);
  }

  /** Pushes a frame whose registers start at `base` and `refBase`, which may be among those of its caller. */
  push(routine: Routine, scope: Scope | undefined, base: number, refBase: number): Frame {
    if (base + routine.numberCount > STACK_NUMBERS) throw new Fault("these calls have too many variables between them");
    const refEnd = refBase + routine.refCount;
    if (this.depth === this.frames.length || this.refs.length < refEnd) this.grow(routine, refEnd);
    const frame = this.frames[this.depth++] as Frame;
    frame.routine = routine;
    frame.scope = scope;
    frame.base = base;
    frame.refBase = refBase;
    frame.offset = 0;
    return frame;
  }

  /** Makes room for one more frame, whose references end at `refEnd`. Few calls need this, so it is not in `push`. */
  private grow(routine: Routine, refEnd: number): void {
    const { numbers, refs, frames } = this;
    while (refs.length < refEnd) refs.push(null);
    if (this.depth === frames.length) frames.push(new Frame(numbers, refs, routine, undefined));
  }

  /**
   * Returns copies of the frames from `floor` up, with registers of their own. The copy of a top-level function's frame
   * drops its scope if that is the `current` one, so that it resumes in whichever state the entity is in by then.
   */
  copyOut(floor: number, current: Scope | undefined): Frame[] {
    const frames = this.frames.slice(floor, this.depth);
    const { base, refBase } = frames[0] as Frame;
    const top = frames.at(-1) as Frame;
    const numbers = this.numbers.slice(base, top.base + top.routine.numberCount);
    // Only the references that a save would hold are copied, since any other could keep a large list in memory.
    const refs = new Array<Value>(top.refBase + top.routine.refCount - refBase).fill(null);
    for (const frame of frames)
      for (const register of frame.routine.liveRefs.get(frame.offset) ?? [])
        refs[frame.refBase - refBase + register] = this.refs[frame.refBase + register] as Value;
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

  /**
   * Copies a suspended handler's frames onto the stack, which must be empty, and returns the top one. Frames that have
   * no scope get the `current` one.
   */
  copyIn(frames: readonly Frame[], current: Scope | undefined): Frame {
    for (const { routine, scope, base, refBase, offset } of frames)
      this.push(routine, scope ?? current, base, refBase).offset = offset;
    const { numbers, refs } = frames[0] as Frame;
    this.numbers.set(numbers);
    for (let i = 0; i < refs.length; i += 1) this.refs[i] = refs[i] as Value;
    return this.frames[this.depth - 1] as Frame;
  }
}
