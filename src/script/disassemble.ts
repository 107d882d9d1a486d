// Bytecode as text, for people.
import {
  type Bytecode,
  type CallSite,
  type FunctionCode,
  layOutCall,
  lineAt,
  NONE,
  RegisterAllocator,
  type Typed,
  type TypedRegister,
} from "../runtime/format/bytecode/bytecode.js";
import { Maths, OPERANDS, Op } from "../runtime/format/bytecode/opcodes.js";
import { describeType, NOTHING, widthOf } from "../runtime/format/bytecode/types.js";

export function disassemble(key: string, script: Bytecode): string {
  const functions = script.functions.map((own) => [headingOf(script, own), ...instructionsOf(script, own)].join("\n"));
  const quests = (script.quests ?? []).map((quest) => disassemble(`Quest ${quest.name}`, quest.script));
  return [`${key} (${script.file})`, ...functions, ...quests].join("\n\n");
}

function nameOf({ states }: Bytecode, { name, state }: FunctionCode): string {
  return state === NONE ? name : `${states[state]?.name}.${name}`;
}

function registerOf({ type, register }: Omit<TypedRegister, "name">): string {
  return `${widthOf(type) > 0 ? "n" : "r"}${register}`;
}

function headingOf(script: Bytecode, own: FunctionCode): string {
  const { result, parameters } = layOutCall(own);
  const placed = (slot: TypedRegister) =>
    `${describeType(slot.type)} ${slot.name && `${slot.name} `}in ${registerOf(slot)}`;
  return `${nameOf(script, own)}(${parameters.map(placed).join(", ")})${result.type === NOTHING ? "" : `: ${placed(result)}`}`;
}

function instructionsOf(script: Bytecode, own: FunctionCode): string[] {
  const { code } = own;
  const lines: string[] = [];
  for (let at = 0, lastLine = 0; at < code.length; ) {
    const op = code[at] as Op;
    const kinds = OPERANDS[op];
    const values = Array.from(kinds, (_, i) => code[at + 1 + i] as number);
    const type = script.texts[values[kinds.indexOf("t")] ?? NONE] ?? "";
    const operands = values.map((value, i) => operandOf(script, own, kinds[i] as string, value, type));
    const line = lineAt(own, at);
    const place = `${(line === lastLine ? "" : `line ${line}`).padEnd(9)}${String(at).padStart(5)}`;
    lines.push(`  ${place}  ${Op[op].padEnd(15)} ${operands.join(", ")}`.trimEnd());
    lastLine = line;
    at += 1 + kinds.length;
  }
  return lines;
}

function operandOf(script: Bytecode, own: FunctionCode, kind: string, value: number, type: string): string {
  switch (kind) {
    case "n":
    case "v":
    case "b":
      return `n${value}`;
    case "r":
    case "B":
      return `r${value}`;
    case "a":
      return registerOf({ type, register: value });
    case "k":
      return String(script.numbers[value]);
    case "s":
      return JSON.stringify(script.texts[value]);
    case "t":
      return describeType(type);
    case "w":
      return `${value} wide`;
    case "o":
    case "O":
      return variableAt(script.variables, kind === "o", value);
    case "p":
    case "P":
      return variableAt(script.states[own.state]?.variables ?? [], kind === "p", value);
    case "f":
      return nameOf(script, script.functions[value] as FunctionCode);
    case "S":
      return script.states[value]?.name as string;
    case "m":
      return Maths[value] as string;
    case "c": {
      const { name, arguments: given, result } = script.sites[value] as CallSite;
      const passed = given.map((each) => `${each.name && `${each.name}: `}${registerOf(each)}`);
      return `${name}(${passed.join(", ")})${result.type === NOTHING ? "" : ` into ${registerOf(result)}`}`;
    }
    default:
      return `to ${value}`;
  }
}

function variableAt(variables: readonly Typed[], isNumber: boolean, register: number): string {
  const layout = new RegisterAllocator();
  const slots = variables.map((each) => layout.add(each));
  return (
    slots.find((slot) => slot.register === register && widthOf(slot.type) > 0 === isNumber)?.name ?? String(register)
  );
}
