// The C# runtime's opcodes and the specification's instructions are generated from the one table.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles, readTable } from "../../scripts/opcodes.js";
import { Maths, OPCODE_NAMES, OPERANDS } from "../../src/runtime/format/bytecode/opcodes.js";

test("the generator reads the whole table of opcodes", () => {
  const { opcodes, kinds, maths } = readTable();
  expect(opcodes.map(({ name }) => name)).toEqual(Object.values(OPCODE_NAMES));
  expect(opcodes.map(({ operands }) => operands.map(({ kind }) => kind))).toEqual(Object.values(OPERANDS));
  expect(new Set(kinds.map(({ name }) => name))).toEqual(new Set(Object.values(OPERANDS).flat()));
  expect(maths).toEqual(Object.values(Maths).filter((name) => typeof name === "string"));
});

test("the generated files are current; `node scripts/opcodes.js` rewrites them", () => {
  for (const [path, text] of Object.entries(generatedFiles())) expect(readFileSync(path, "utf8")).toBe(text);
});
