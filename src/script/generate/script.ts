// Generates the bytecode of a checked script: it numbers the functions, states and variables, and then generates each
// function.

import {
  BYTECODE_FORMAT,
  type Bytecode,
  FIRST_BYTECODE_FORMAT,
  type FunctionCode,
  NO_INDEX,
  type QuestCode,
  RegisterAllocator,
  type VariableCode,
} from "../../runtime/format/bytecode/bytecode.js";
import { checksumOf } from "../../runtime/format/checksum.js";
import type { TypedLevel, TypedScript } from "../check/typed-tree.js";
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
  const typedFunctions = levels.flatMap(({ variables, functions }) => [
    ...[...variables.values()].flatMap(({ initialiser }) => initialiser ?? []),
    ...functions.values(),
  ]);
  const indexesOf = <T>(items: readonly T[]) => new Map(items.map((item, i) => [item, i]));
  const tables: CodeTables = {
    pools: new Pools(),
    functions: indexesOf(typedFunctions),
    states: indexesOf([...states.values()]),
    registers: new Map(),
  };
  const variablesOf = (level: TypedLevel): VariableCode[] => {
    const allocator = new RegisterAllocator();
    return Array.from(level.variables.values(), (variable) => {
      const { name, type, initialiser } = variable;
      tables.registers.set(variable, allocator.add(variable).register);
      return { name, type, initialiser: initialiser ? (tables.functions.get(initialiser) as number) : NO_INDEX };
    });
  };
  // The top-level and state variables get their registers here, before any function that uses them is generated.
  const declared = {
    variables: variablesOf(top),
    states: Array.from(states.values(), (state) => ({ name: state.name, variables: variablesOf(state) })),
  };
  const functions = typedFunctions.map((typedFunction): FunctionCode => {
    const writer = new FunctionWriter(tables);
    writer.write(typedFunction);
    const state = typedFunction.state ? (tables.states.get(typedFunction.state) as number) : NO_INDEX;
    return {
      name: typedFunction.name,
      state,
      hash: typedFunction.hash,
      ...signatureOf(typedFunction),
      ...writer.emitter.finish(),
    };
  });
  const { numbers, texts, sites } = tables.pools;
  const bytecode = {
    format: tables.pools.hasMessages ? BYTECODE_FORMAT : FIRST_BYTECODE_FORMAT,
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
