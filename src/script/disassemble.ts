// Prints bytecode as text, for `bake disasm`. Number registers are written `n0`, and reference registers `r0`.
import {
  type Bytecode,
  type CallSite,
  type FunctionCode,
  layOutCall,
  lineAt,
  NO_INDEX,
  RegisterAllocator,
  type TypedName,
  type TypedRegister,
} from "../runtime/format/bytecode/bytecode.js";
import { Maths, OPCODE_NAMES, OPERANDS, type Op } from "../runtime/format/bytecode/opcodes.js";
import type { OperandKind } from "../runtime/format/bytecode/operands.js";
import { describeType, NOTHING, type Type, widthOf } from "../runtime/format/bytecode/types.js";

export function disassemble(key: string, script: Bytecode): string {
  const functions = script.functions.map((each) =>
    [formatSignature(script, each), ...formatInstructions(script, each)].join("\n"),
  );
  const quests = (script.quests ?? []).map((quest) => disassemble(`Quest ${quest.name}`, quest.script));
  return [`${key} (${script.file})`, ...functions, ...quests].join("\n\n");
}

function qualifiedName({ states }: Bytecode, { name, state }: FunctionCode): string {
  return state === NO_INDEX ? name : `${states[state]?.name}.${name}`;
}

function formatRegister({ type, register }: Omit<TypedRegister, "name">): string {
  return `${widthOf(type) > 0 ? "n" : "r"}${register}`;
}

function formatSignature(script: Bytecode, functionCode: FunctionCode): string {
  const { result, parameters } = layOutCall(functionCode);
  const format = (slot: TypedRegister) =>
    `${describeType(slot.type)} ${slot.name && `${slot.name} `}in ${formatRegister(slot)}`;
  const resultText = result.type === NOTHING ? "" : `: ${format(result)}`;
  return `${qualifiedName(script, functionCode)}(${parameters.map(format).join(", ")})${resultText}`;
}

function formatInstructions(script: Bytecode, functionCode: FunctionCode): string[] {
  const { code } = functionCode;
  const lines: string[] = [];
  for (let offset = 0, lastLine = 0; offset < code.length; ) {
    const op = code[offset] as Op;
    const kinds = OPERANDS[op];
    const values = kinds.map((_, i) => code[offset + 1 + i] as number);
    const type = script.texts[values[kinds.indexOf("type")] ?? NO_INDEX] ?? "";
    const operands = kinds.map((kind, i) => formatOperand(script, functionCode, kind, values[i] as number, type));
    const line = lineAt(functionCode, offset);
    const margin = `${(line === lastLine ? "" : `line ${line}`).padEnd(9)}${String(offset).padStart(5)}`;
    lines.push(`  ${margin}  ${OPCODE_NAMES[op].padEnd(15)} ${operands.join(", ")}`.trimEnd());
    lastLine = line;
    offset += 1 + kinds.length;
  }
  return lines;
}

/** `type` is what the instruction's operand of the kind `type` names, or empty if the instruction has none. */
function formatOperand(
  script: Bytecode,
  { state }: FunctionCode,
  kind: OperandKind,
  value: number,
  type: Type,
): string {
  switch (kind) {
    case "number":
    case "numbers":
    case "numberBase":
      return `n${value}`;
    case "ref":
    case "refBase":
      return `r${value}`;
    case "value":
      return formatRegister({ type, register: value });
    case "entityNumbers":
    case "entityRef":
      return variableNameAt(script.variables, kind === "entityNumbers", value);
    case "stateNumbers":
    case "stateRef":
      return variableNameAt(script.states[state]?.variables ?? [], kind === "stateNumbers", value);
    case "width1to3":
    case "width2to3":
    case "width3":
      return `${value} wide`;
    case "constant":
      return String(script.numbers[value]);
    case "text":
      return JSON.stringify(script.texts[value]);
    case "type":
      return describeType(type);
    case "function":
      return qualifiedName(script, script.functions[value] as FunctionCode);
    case "callSite": {
      const { name, arguments: slots, result } = script.sites[value] as CallSite;
      const args = slots.map((slot) => `${slot.name && `${slot.name}: `}${formatRegister(slot)}`);
      return `${name}(${args.join(", ")})${result.type === NOTHING ? "" : ` into ${formatRegister(result)}`}`;
    }
    case "state":
      return script.states[value]?.name as string;
    case "maths":
      return Maths[value] as string;
    case "laterOffset":
    case "anyOffset":
      return `to ${value}`;
  }
}

/** Returns the name of the variable that starts at a register of one bank, or the register's number if none does. */
function variableNameAt(variables: readonly TypedName[], isNumberBank: boolean, register: number): string {
  const allocator = new RegisterAllocator();
  const slots = variables.map((each) => allocator.add(each));
  const found = slots.find((slot) => slot.register === register && widthOf(slot.type) > 0 === isNumberBank);
  return found?.name ?? String(register);
}
