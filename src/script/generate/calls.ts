// The instructions of calls, with the copying back of variables that the callee changed.
import {
  layOutCall,
  type Parameter,
  type Signature,
  type TypedRegister,
} from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import {
  constant,
  type DirectCall,
  equal,
  type NamedCall,
  not,
  type Passed,
  sharing,
  type TypedFunction,
  unset,
} from "../check/typed.js";
import type { FunctionWriter } from "./function.js";

export function signatureOf({ result, parameters }: TypedFunction): Signature {
  return {
    result,
    parameters: parameters.map(({ variable: { name, type }, hasDefault }) => ({ name, type, hasDefault })),
  };
}

/** The callee's frame starts in the caller's free registers, so the arguments are worked out in their places. */
export function generateCall(writer: FunctionWriter, { callee, passed, stop }: DirectCall): TypedRegister {
  const { out } = writer;
  const mayChange = ({ name, variable }: Passed) =>
    variable && callee.parameters.some((each) => each.variable.name === name && each.variable.isAssigned);
  const before = new Map(passed.filter(mayChange).map((each) => [each, out.reserve(each.value.type)]));
  const { numberCount, refCount } = out.layout;
  const { result, parameters } = layOutCall(signatureOf(callee), out.layout);
  const parameterOf = ({ name }: Passed) => parameters.find((each) => each.name === name) as Parameter;
  out.scoped(() => {
    for (const each of passed) {
      const parameter = parameterOf(each);
      const copy = before.get(each);
      writer.into(each.value, parameter.register);
      out.keep(parameter);
      if (copy) writer.move(out.keep(copy).register, parameter);
    }
  });
  for (const { name, type, register, given } of parameters) {
    const isGiven = passed.some((each) => each.name === name);
    if (!isGiven) writer.into(unset(type), register);
    if (given >= 0) writer.into(constant(isGiven), given);
  }
  for (const copy of before.values()) out.keep(copy);
  if (callee.mayWait) out.stop(stop);
  out.emit(Op.Call, writer.addresses.functions.get(callee) as number, numberCount, refCount);
  for (const [each, copy] of before) copyBack(writer, each, parameterOf(each), copy);
  return result;
}

export function generateSite(writer: FunctionWriter, call: NamedCall): TypedRegister {
  const { out } = writer;
  const { op, name, result: type, passed, candidates } = call;
  const target = call.target && writer.hold(call.target);
  const given = passed.map((each) => {
    const slot = writer.hold(each.value, each.name);
    return { each, slot, copy: each.variable && writer.hold(writer.termAt(slot)) };
  });
  // It stays unset if there is no such function, or if its handler is suspended.
  const result = type === NOTHING || op === Op.Native ? out.reserve(type) : writer.hold(unset(type));
  const site = { name, result, arguments: given.map(({ slot, copy }) => ({ ...slot, isVariable: !!copy })) };
  if (op === Op.AwaitNative || candidates?.some(({ mayWait }) => mayWait)) out.stop(call.stop);
  out.emit(op, writer.addresses.pools.sites.push(site) - 1, ...(target ? [target.register] : []));
  for (const { each, slot, copy } of given) if (copy) copyBack(writer, each, slot, copy);
  return result;
}

function copyBack(writer: FunctionWriter, { variable }: Passed, now: TypedRegister, before: TypedRegister): void {
  const value = writer.termAt(now);
  const condition = not(equal(value, writer.termAt(before)));
  if (variable)
    writer.step({ kind: "if", arms: [{ condition, body: { kind: "set", variable, value: sharing(value) } }] });
}
