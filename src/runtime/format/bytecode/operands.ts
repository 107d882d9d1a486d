// The kinds of operand that an instruction can have. Every operand is stored as an int32, and its kind says what that
// number refers to. verify.ts checks the bounds of each kind, and script/disassemble.ts prints it.

export type OperandKind =
  /** A number register of the frame. */
  | "number"
  /** The first of as many number registers of the frame as the instruction's width operand says. */
  | "numbers"
  /** A reference register of the frame. */
  | "ref"
  /** A register of the frame, in whichever bank holds values of the instruction's `type` operand. */
  | "value"
  /** The first of `width` number registers among the running entity's top-level variables. */
  | "entityNumbers"
  /** A reference register among the running entity's top-level variables. */
  | "entityRef"
  /** The first of `width` number registers among the variables of the frame's state. */
  | "stateNumbers"
  /** A reference register among the variables of the frame's state. */
  | "stateRef"
  /** The number register of the frame that becomes number register 0 of a callee. */
  | "numberBase"
  /** The reference register of the frame that becomes reference register 0 of a callee. */
  | "refBase"
  /** The count of number registers that a value fills, from 1 to 3. */
  | "width1to3"
  /** The count of a vector's components, which is 2 or 3. */
  | "width2to3"
  /** The count of a vector's components, for an instruction that accepts only 3. */
  | "width3"
  /** An index into the script's `numbers`. */
  | "constant"
  /** An index into the script's `texts`. */
  | "text"
  /** An index into the script's `texts`, where the text is a type as types.ts writes it. */
  | "type"
  /** An index into the script's `functions`, of a function at the top level or in the same state as the caller. */
  | "function"
  /** An index into the script's `sites`. */
  | "callSite"
  /** An index into the script's `states`. */
  | "state"
  /** A member of the enum `Maths`. */
  | "maths"
  /** The offset of a later instruction in the function's code. */
  | "laterOffset"
  /** The offset of any instruction in the function's code. Only an instruction that costs a step may jump back. */
  | "anyOffset";
