// A checked script to bytecode.

import {
  BYTECODE_FORMAT,
  type Bytecode,
  type FunctionCode,
  NONE,
  type QuestCode,
  RegisterAllocator,
  type VariableCode,
} from "../../runtime/format/bytecode/bytecode.js";
import { checksumOf } from "../../runtime/format/checksum.js";
import type { TypedLevel, TypedScript } from "../check/typed.js";
import { signatureOf } from "./calls.js";
import { Pools } from "./emitter.js";
import { type CodeTables, FunctionWriter } from "./function.js";

export function generateScript(
  { top, states }: TypedScript,
  file: string,
  natives: Bytecode["natives"],
  quests: readonly QuestCode[],
): Bytecode {
  const levels = [top, ...states.values()];
  const all = levels.flatMap(({ variables, functions }) => [
    ...[...variables.values()].flatMap(({ initialiser }) => initialiser ?? []),
    ...functions.values(),
  ]);
  const indexesOf = <T>(items: readonly T[]) => new Map(items.map((item, i) => [item, i]));
  const addresses: CodeTables = {
    pools: new Pools(),
    functions: indexesOf(all),
    states: indexesOf([...states.values()]),
    registers: new Map(),
  };
  const variablesOf = (level: TypedLevel): VariableCode[] => {
    const layout = new RegisterAllocator();
    return Array.from(level.variables.values(), (variable) => {
      const { name, type, initialiser } = variable;
      addresses.registers.set(variable, layout.add(variable).register);
      return { name, type, initialiser: initialiser ? (addresses.functions.get(initialiser) as number) : NONE };
    });
  };
  const declared = {
    variables: variablesOf(top),
    states: Array.from(states.values(), (state) => ({ name: state.name, variables: variablesOf(state) })),
  };
  const functions = all.map((own): FunctionCode => {
    const writer = new FunctionWriter(addresses);
    writer.write(own);
    const state = own.state ? (addresses.states.get(own.state) as number) : NONE;
    return { name: own.name, state, hash: own.hash, ...signatureOf(own), ...writer.out.finish() };
  });
  const { numbers, texts, sites } = addresses.pools;
  const bytecode = {
    format: BYTECODE_FORMAT,
    file,
    numbers: numbers.values,
    texts: texts.values,
    ...declared,
    functions,
    sites,
    natives,
    ...(quests.length > 0 && { quests }),
  };
  return { ...bytecode, checksum: checksumOf(bytecode) };
}
