// Refuses bytecode that is damaged, or that could reach outside its own registers or run without counting steps.

import { checksumOf } from "../checksum.js";
import { ContentError, damaged } from "../errors.js";
import {
  BYTECODE_FORMAT,
  type Bytecode,
  type FunctionCode,
  layOutCall,
  NONE,
  RegisterAllocator,
  type Typed,
  type TypedRegister,
} from "./bytecode.js";
import { Maths, OPERANDS, Op } from "./opcodes.js";
import { NOTHING, widthOf } from "./types.js";

export const MOST_REGISTERS = 65_535;

export function verify(key: string, script: Bytecode): void {
  const name = `the script ${JSON.stringify(key)}`;
  if (script?.format > BYTECODE_FORMAT) {
    const message = `${name} has format ${script.format}, and this gamebake runs up to ${BYTECODE_FORMAT}; upgrade gamebake`;
    throw new ContentError("newer-format", message);
  }
  try {
    const isWhole = script.checksum === checksumOf({ ...script, checksum: undefined });
    insist(isWhole && script.format === BYTECODE_FORMAT, "its checksum is wrong");
    for (const [state, { variables }] of [[NONE, script] as const, ...script.states.entries()]) {
      for (const { initialiser } of variables)
        insist(initialiser === NONE || script.functions[initialiser]?.state === state, "a variable has no initialiser");
    }
    for (const each of script.functions) verifyFunction(script, each);
  } catch (cause) {
    throw damaged(undefined, `${name} is damaged${cause instanceof RangeError ? `: ${cause.message}` : ""}`, cause);
  }
}

function insist(holds: boolean, otherwise: string): void {
  if (!holds) throw new RangeError(otherwise);
}

function sizeOf(variables: readonly Typed[] = []): RegisterAllocator {
  const layout = new RegisterAllocator();
  for (const variable of variables) layout.add(variable);
  return layout;
}

function verifyFunction(script: Bytecode, own: FunctionCode): void {
  const { code, name, numberCount, refCount } = own;
  const within = (index: number, count: number, width = 1) => index >= 0 && index + width <= count;
  const holds = ({ type, register }: Omit<TypedRegister, "name">) =>
    type === NOTHING || (widthOf(type) > 0 ? within(register, numberCount, widthOf(type)) : within(register, refCount));
  const { layout } = layOutCall(own);
  insist(layout.numberCount <= numberCount && layout.refCount <= refCount, `${name} has too few registers`);
  insist(numberCount + refCount <= MOST_REGISTERS, `${name} has too many registers`);
  insist(own.state === NONE || within(own.state, script.states.length), `${name} is in no state`);

  const starts = new Set<number>();
  let last: Op | undefined;
  let end = 0;
  for (; end < code.length; end += 1 + OPERANDS[last].length) {
    starts.add(end);
    last = code[end] as Op;
    insist(last in OPERANDS, `${name} has an unknown instruction at ${end}`);
  }
  insist(end === code.length && last === Op.Return, `${name} has no end`);

  const ofEntity = sizeOf(script.variables);
  const ofState = sizeOf(script.states[own.state]?.variables);
  for (const at of starts) {
    const kinds = OPERANDS[code[at] as Op];
    const operand = (kind: string) => code[at + 1 + kinds.indexOf(kind)] as number;
    const fits = (kind: string, value: number): boolean => {
      switch (kind) {
        case "n":
          return within(value, numberCount);
        case "v":
          return within(value, numberCount, operand("w"));
        case "r":
          return within(value, refCount);
        case "a":
          return holds({ type: script.texts[operand("t")] ?? "", register: value });
        case "w":
          return value <= 3 && value >= (code[at] === Op.Cross ? 3 : /[op]/.test(kinds) ? 1 : 2);
        case "k":
          return within(value, script.numbers.length);
        case "s":
        case "t":
          return within(value, script.texts.length);
        case "o":
          return within(value, ofEntity.numberCount, operand("w"));
        case "O":
          return within(value, ofEntity.refCount);
        case "p":
          return within(value, ofState.numberCount, operand("w"));
        case "P":
          return within(value, ofState.refCount);
        case "j":
          return value > at && starts.has(value);
        case "l":
          return starts.has(value);
        case "b":
          return within(value, numberCount, 0);
        case "B":
          return within(value, refCount, 0);
        case "f":
          return [NONE, own.state].includes(script.functions[value]?.state as number);
        case "S":
          return within(value, script.states.length);
        case "m":
          return value in Maths;
        default: {
          const site = script.sites[value];
          return !!site && [site.result, ...site.arguments].every(holds);
        }
      }
    };
    insist(
      [...kinds].every((kind, i) => fits(kind, code[at + 1 + i] as number)),
      `${name} has a bad operand at ${at}`,
    );
  }
  insist(
    own.stops.every(({ offset, live }) => starts.has(offset) && live.every(holds)),
    `${name} has a bad stop`,
  );
}
