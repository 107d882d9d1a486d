// Generates the instructions for calls. A variable that is passed by name is copied back if the callee changes its
// parameter, so the caller keeps the value that it passed, and compares the two after the call.
import {
  type CallSite,
  closerSiteName,
  layOutCall,
  type Parameter,
  type Signature,
  type TypedRegister,
} from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import {
  type CloserCall,
  constant,
  type DirectCall,
  equal,
  markShared,
  type NamedCall,
  not,
  type TypedArgument,
  type TypedFunction,
  unsetValue,
} from "../check/typed-tree.js";
import type { FunctionWriter } from "./function.js";

export function signatureOf({ result, parameters }: TypedFunction): Signature {
  return {
    result,
    parameters: parameters.map(({ variable: { name, type }, hasDefault }) => ({ name, type, hasDefault })),
  };
}

/**
 * Generates a call of a function that is known at bake time, and returns the register of the result. The callee's frame
 * starts in the caller's free registers, so each argument is evaluated straight into its parameter.
 */
export function generateDirectCall(writer: FunctionWriter, { callee, passed, stop }: DirectCall): TypedRegister {
  const { emitter } = writer;
  const mayChange = ({ name, variable }: TypedArgument) =>
    variable && callee.parameters.some((each) => each.variable.name === name && each.variable.isAssigned);
  const originals = new Map(passed.filter(mayChange).map((each) => [each, emitter.reserve(each.value.type)]));
  const { numberCount, refCount } = emitter.registers;
  const { result, parameters } = layOutCall(signatureOf(callee), emitter.registers);
  const parameterOf = ({ name }: TypedArgument) => parameters.find((each) => each.name === name) as Parameter;
  emitter.scoped(() => {
    for (const each of passed) {
      const parameter = parameterOf(each);
      const copy = originals.get(each);
      writer.evaluateInto(each.value, parameter.register);
      emitter.markLive(parameter);
      if (copy) writer.move(emitter.markLive(copy).register, parameter);
    }
  });
  for (const { name, type, register, givenRegister } of parameters) {
    const isGiven = passed.some((each) => each.name === name);
    if (!isGiven) writer.evaluateInto(unsetValue(type), register);
    if (givenRegister >= 0) writer.evaluateInto(constant(isGiven), givenRegister);
  }
  for (const copy of originals.values()) emitter.markLive(copy);
  if (callee.mayWait) emitter.markSuspendPoint(stop);
  emitter.emit(Op.Call, writer.tables.functions.get(callee) as number, numberCount, refCount);
  for (const [each, copy] of originals) copyBack(writer, each, parameterOf(each), copy);
  return result;
}

/** Generates a call whose callee is found by name at run time, and returns the register of the result. */
export function generateNamedCall(writer: FunctionWriter, call: NamedCall): TypedRegister {
  const { emitter } = writer;
  const { op, name, result: type, passed, candidates } = call;
  const target = call.target && writer.evaluateToNewRegister(call.target);
  const given = passed.map((each) => {
    const slot = writer.evaluateToNewRegister(each.value, each.name);
    return { each, slot, copy: each.variable && writer.evaluateToNewRegister(writer.termReading(slot)) };
  });
  // The result must start unset, because it is not written if there is no such function or if the callee's handler is
  // suspended. `Op.Native` and `Op.Message` always write their results.
  const needsNoValue = type === NOTHING || op === Op.Native || op === Op.Message;
  const result = needsNoValue ? emitter.reserve(type) : writer.evaluateToNewRegister(unsetValue(type));
  if (op === Op.Message) writer.tables.pools.hasMessages = true;
  const site = { name, result, arguments: given.map(({ slot, copy }) => ({ ...slot, isVariable: !!copy })) };
  const closerSite = call.closer && generateCloserSite(writer, call.closer, site);
  if (op === Op.AwaitNative || candidates?.some(({ mayWait }) => mayWait)) emitter.markSuspendPoint(call.stop);
  emitter.emit(op, writer.tables.pools.sites.push(site) - 1, ...(target ? [target.register] : []));
  if (closerSite) writer.tables.pools.sites.push(closerSite);
  for (const { each, slot, copy } of given) if (copy) copyBack(writer, each, slot, copy);
  return result;
}

/**
 * Evaluates the arguments of an opener's closer, and returns the closer's site. The VM reads them before the opener can
 * wait, so their registers are freed at once and no save holds them.
 */
function generateCloserSite(writer: FunctionWriter, { name, shared, others }: CloserCall, opener: CallSite): CallSite {
  const slots = [
    ...opener.arguments.filter((each) => shared.includes(each.name)),
    ...writer.emitter.scoped(() => others.map((each) => writer.evaluateToNewRegister(each.value, each.name))),
  ];
  return {
    name: closerSiteName(name),
    result: writer.emitter.reserve(NOTHING),
    arguments: slots.map((slot) => ({ ...slot, isVariable: false })),
  };
}

/** Generates the code that assigns `after` to the argument's variable if it differs from `before`. */
function copyBack(
  writer: FunctionWriter,
  { variable }: TypedArgument,
  after: TypedRegister,
  before: TypedRegister,
): void {
  const value = writer.termReading(after);
  const condition = not(equal(value, writer.termReading(before)));
  if (variable)
    writer.writeStatement({
      kind: "if",
      arms: [{ condition, body: { kind: "set", variable, value: markShared(value) } }],
    });
}
