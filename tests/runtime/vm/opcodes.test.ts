// Builds hold opcodes as numbers, so the table of opcodes may grow and must not otherwise change.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INSTRUCTION_SIZES, Maths, OPCODE_NAMES, OPERANDS, Op } from "../../../src/runtime/format/bytecode/opcodes.js";
import { PACKAGE } from "../../support/project.js";

/** Each released opcode as `number:Name(operands)`, with a letter from `LETTERS` for each operand. */
const RELEASED = `
  0:Constant(nk) 1:Move(nn) 2:Add(nnn) 3:Subtract(nnn) 4:Multiply(nnn) 5:Divide(nnn) 6:Remainder(nnn) 7:AddConstant(nnk)
  8:MultiplyByConstant(nnk) 9:RemainderByConstant(nnk) 10:Negate(nn) 11:Not(nn) 12:Less(nnn) 13:LessOrEqual(nnn)
  14:Equal(nnn) 15:Maths(nnnm) 16:MoveVector(vvw) 17:MakeVector(vnnnw) 18:AddVectors(vvvw) 19:SubtractVectors(vvvw)
  20:MultiplyVectors(vvvw) 21:Scale(vvnw) 22:DivideVector(vvnw) 23:Dot(nvvw) 24:Length(nvw) 25:Normalize(vvw)
  26:Cross(vvvw) 27:EqualVectors(nvvw) 28:GetOwn(vow) 29:SetOwn(ovw) 30:GetOwnRef(rO) 31:SetOwnRef(Or) 32:GetState(vpw)
  33:SetState(pvw) 34:GetStateRef(rP) 35:SetStateRef(Pr) 36:Jump(j) 37:Loop(l) 38:JumpIf(nj) 39:JumpUnless(nj)
  40:JumpUnlessLess(nnj) 41:JumpUnlessLessOrEqual(nnj) 42:JumpUnlessEqual(nnj) 43:JumpUnlessBelow(nkj)
  44:JumpUnlessAbove(nkj) 45:Call(fbB) 46:Dispatch(c) 47:Return() 48:Send(cr) 49:Broadcast(c) 50:Native(cr)
  51:AwaitNative(c) 52:ChangeState(S) 53:Wait(n) 54:Poll() 55:Text(rs) 56:Null(r) 57:NoResult(r) 58:MoveRef(rr)
  59:Self(r) 60:Box(rat) 61:Unbox(art) 62:ToText(rr) 63:Join(rrr) 64:Same(nrr) 65:Truth(nr) 66:Operate(rrrs)
  67:NewList(r) 68:Share(rr) 69:Count(nr) 70:Item(rrn) 71:WithItem(rrnr) 72:Append(rrr) 73:Remove(rrr) 74:RemoveAt(rrn)
  75:Contains(nrr) 76:Asset(rrt) 77:Field(rrrts) 78:Insist(rrs) 79:Member(rrr) 80:WithMember(rrrr) 81:GetVariable(arst)
  82:SetVariable(rast) 83:GetProperty(arst) 84:SetProperty(rast) 85:DeltaTime(n) 86:Now(n) 87:IsDue(nn) 88:Random(n)
  89:Print(r) 90:Spawn(rr) 91:Destroy(r) 92:Find(rr) 93:AddMultiple(nnnk) 94:MultiplyAndAdd(nnkk) 95:LoopWhileLess(nnl)
  96:LoopWhileBelow(nkl) 97:Finish() 98:Finished(ns)
`;

const LETTERS = {
  number: "n",
  numbers: "v",
  ref: "r",
  value: "a",
  entityNumbers: "o",
  entityRef: "O",
  stateNumbers: "p",
  stateRef: "P",
  numberBase: "b",
  refBase: "B",
  constant: "k",
  text: "s",
  type: "t",
  function: "f",
  callSite: "c",
  state: "S",
  maths: "m",
  laterOffset: "j",
  anyOffset: "l",
  width1to3: "w",
  width2to3: "w",
  width3: "w",
};

const RELEASED_MATHS = "Abs Sign Floor Ceil Round Min Max Sqrt Pow Exp Log Sin Cos Tan Asin Acos Atan Atan2";

test("each released opcode keeps its number and its operands", () => {
  const released = RELEASED.trim().split(/\s+/);
  const declared = Object.entries(Op).map(
    ([name, number]) => `${number}:${name}(${OPERANDS[number].map((kind) => LETTERS[kind]).join("")})`,
  );
  expect(released).toHaveLength(99);
  expect(declared.slice(0, released.length)).toEqual(released);
});

test("each released function of Op.Maths keeps its number", () => {
  const names = RELEASED_MATHS.split(" ");
  expect(names.map((name) => Maths[name])).toEqual([...names.keys()]);
});

test("opcodes are numbered in the table's order with no gaps, since sizes are looked up by number", () => {
  expect(Object.values(Op)).toEqual([...INSTRUCTION_SIZES.keys()]);
  expect(Object.values(OPCODE_NAMES)).toEqual(Object.keys(Op));
});

test("each opcode has a sentence on its meaning, which names all of its operands", () => {
  const source = readFileSync(join(PACKAGE, "src/runtime/format/bytecode/opcodes.ts"), "utf8");
  const rows = [...source.matchAll(/\/\*\*((?:(?!\*\/).)*)\*\/\s+(\w+): opcode\(\d+, \{([^}]*)\}/gs)];
  expect(rows.map(([, , name]) => name)).toEqual(Object.keys(Op));
  for (const [, comment, name, operands] of rows) {
    const sentence = comment.replace(/\n\s*\*/g, "").trim();
    expect(sentence, name).toMatch(/^[A-Z]\w+s( \S+){3,}\.$/);
    // The heading of a group explains `width` for all of its rows.
    const names = Array.from(operands.matchAll(/(\w+):/g), ([, operand]) => operand).filter((each) => each !== "width");
    const mentioned =
      sentence
        .match(/`[^`]+`/g)
        ?.join()
        .match(/\w+/g) ?? [];
    expect(mentioned, name).toEqual(expect.arrayContaining(names));
  }
});
