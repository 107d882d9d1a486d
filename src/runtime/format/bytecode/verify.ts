// Checks a script's bytecode before it runs, so that the interpreter needs no bounds checks of its own. The verifier
// refuses code that is damaged, that could reach outside its own registers, or that could loop without spending steps.

import { checksumOf } from "../checksum.js";
import { ContentError, damagedError } from "../errors.js";
import {
  BYTECODE_FORMAT,
  type Bytecode,
  closerSiteOf,
  FIRST_BYTECODE_FORMAT,
  type FunctionCode,
  layOutCall,
  NO_INDEX,
  RegisterAllocator,
  type TypedName,
  type TypedRegister,
} from "./bytecode.js";
import { INSTRUCTION_SIZES, Maths, OPERANDS, Op } from "./opcodes.js";
import type { OperandKind } from "./operands.js";
import { NOTHING, widthOf } from "./types.js";

/** The most registers that a function may have in both banks together. Packs store registers as uint16. */
export const MAX_REGISTERS = 65_535;

/** Throws a `ContentError` unless the script is safe to run. The scripts of its quests are verified separately. */
export function verify(key: string, script: Bytecode): void {
  const name = `the script ${JSON.stringify(key)}`;
  if (script?.format > BYTECODE_FORMAT) {
    const message = `${name} has format ${script.format}, and this gamebake runs up to ${BYTECODE_FORMAT}; upgrade gamebake`;
    throw new ContentError("newer-format", message);
  }
  try {
    const isIntact = script.checksum === checksumOf({ ...script, checksum: undefined });
    check(isIntact && script.format >= FIRST_BYTECODE_FORMAT, "its checksum is wrong");
    for (const [state, { variables }] of [[NO_INDEX, script] as const, ...script.states.entries()]) {
      for (const { initialiser } of variables)
        check(
          initialiser === NO_INDEX || script.functions[initialiser]?.state === state,
          "a variable has no initialiser",
        );
    }
    for (const each of script.functions) verifyFunction(script, each);
  } catch (cause) {
    // Only `check` throws a `RangeError`. Any other error comes from a missing member, and would tell a user nothing.
    throw damagedError(
      undefined,
      `${name} is damaged${cause instanceof RangeError ? `: ${cause.message}` : ""}`,
      cause,
    );
  }
}

function check(condition: boolean, message: string): void {
  if (!condition) throw new RangeError(message);
}

/** Whether `width` registers or entries from `index` on lie among the first `count`. */
function isInBounds(index: number, count: number, width = 1): boolean {
  return index >= 0 && index + width <= count;
}

function countRegisters(variables: readonly TypedName[] = []): RegisterAllocator {
  const allocator = new RegisterAllocator();
  for (const variable of variables) allocator.add(variable);
  return allocator;
}

/** Returns the offset of each instruction, after checking that every opcode exists and that the last is `Return`. */
function instructionOffsets({ code, name }: FunctionCode): Set<number> {
  const offsets = new Set<number>();
  let op: Op | undefined;
  let offset = 0;
  for (; offset < code.length; offset += INSTRUCTION_SIZES[op] as number) {
    offsets.add(offset);
    op = code[offset] as Op;
    check(op in OPERANDS, `${name} has an unknown instruction at ${offset}`);
  }
  check(offset === code.length && op === Op.Return, `${name} has no end`);
  return offsets;
}

function verifyFunction(script: Bytecode, functionCode: FunctionCode): void {
  const { code, name, numberCount, refCount, state, stops } = functionCode;
  const isInFrame = ({ type, register }: Omit<TypedRegister, "name">) =>
    type === NOTHING ||
    (widthOf(type) > 0 ? isInBounds(register, numberCount, widthOf(type)) : isInBounds(register, refCount));
  const { allocator } = layOutCall(functionCode);
  check(allocator.numberCount <= numberCount && allocator.refCount <= refCount, `${name} has too few registers`);
  check(numberCount + refCount <= MAX_REGISTERS, `${name} has too many registers`);
  check(state === NO_INDEX || isInBounds(state, script.states.length), `${name} is in no state`);

  const offsets = instructionOffsets(functionCode);
  const entityRegisters = countRegisters(script.variables);
  const stateRegisters = countRegisters(script.states[state]?.variables);
  for (const offset of offsets) {
    const kinds = OPERANDS[code[offset] as Op];
    const operandAt = (index: number) => code[offset + 1 + index] as number;
    const width = () => operandAt(kinds.findIndex(isWidth));
    const isValid = (kind: OperandKind, value: number): boolean => {
      switch (kind) {
        case "number":
          return isInBounds(value, numberCount);
        case "numbers":
          return isInBounds(value, numberCount, width());
        case "ref":
          return isInBounds(value, refCount);
        case "value":
          return isInFrame({ type: script.texts[operandAt(kinds.indexOf("type"))] ?? "", register: value });
        case "entityNumbers":
          return isInBounds(value, entityRegisters.numberCount, width());
        case "entityRef":
          return isInBounds(value, entityRegisters.refCount);
        case "stateNumbers":
          return isInBounds(value, stateRegisters.numberCount, width());
        case "stateRef":
          return isInBounds(value, stateRegisters.refCount);
        case "numberBase":
          return isInBounds(value, numberCount, 0);
        case "refBase":
          return isInBounds(value, refCount, 0);
        case "width1to3":
          return value >= 1 && value <= 3;
        case "width2to3":
          return value >= 2 && value <= 3;
        case "width3":
          return value === 3;
        case "constant":
          return isInBounds(value, script.numbers.length);
        case "text":
        case "type":
          return isInBounds(value, script.texts.length);
        case "function":
          return [NO_INDEX, state].includes(script.functions[value]?.state as number);
        case "callSite": {
          const site = script.sites[value];
          const closerArguments = closerSiteOf(script, value)?.arguments ?? [];
          return !!site && [site.result, ...site.arguments, ...closerArguments].every(isInFrame);
        }
        case "state":
          return isInBounds(value, script.states.length);
        case "maths":
          return value in Maths;
        case "laterOffset":
          return value > offset && offsets.has(value);
        case "anyOffset":
          return offsets.has(value);
      }
    };
    check(
      kinds.every((kind, i) => isValid(kind, operandAt(i))),
      `${name} has a bad operand at ${offset}`,
    );
  }
  check(
    stops.every(({ offset, live }) => offsets.has(offset) && live.every(isInFrame)),
    `${name} has a bad stop`,
  );
}

function isWidth(kind: OperandKind): boolean {
  return kind === "width1to3" || kind === "width2to3" || kind === "width3";
}
