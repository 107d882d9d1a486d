// The checker's result: functions whose names are resolved, whose conversions are explicit, and whose operators are
// instructions. It knows nothing of registers.

import type { Typed } from "../../runtime/format/bytecode/bytecode.js";
import { type Maths, Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemOf, NOTHING, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { ContentField } from "../symbol-index.js";

/** The type of what has an error. It fits everywhere, so that one cause gives one diagnostic. */
export const UNKNOWN = "?";
export const NULL = "Null";

export interface TypedVariable extends Typed {
  readonly home: "entity" | "state" | "frame";
  isAssigned?: boolean;
}

export interface TypedFunction {
  readonly name: string;
  readonly state: TypedLevel | undefined;
  readonly result: Type;
  readonly parameters: readonly { readonly variable: TypedVariable; hasDefault: boolean; default?: Term }[];
  readonly hash: number;
  readonly line: number;
  body: readonly TypedStatement[];
  mayWait: boolean;
}

/** The top level of a script, or a state. */
export interface TypedLevel {
  readonly name: string;
  readonly variables: Map<string, TypedVariable & { initialiser?: TypedFunction }>;
  readonly functions: Map<string, TypedFunction>;
}

export interface TypedScript {
  readonly top: TypedLevel;
  readonly states: ReadonlyMap<string, TypedLevel>;
}

export interface Passed {
  /** Empty if it goes by position. */
  readonly name: string;
  readonly value: Term;
  /** The variable to copy back to. */
  readonly variable?: TypedVariable | undefined;
}

/** An operand that is no register: a text, a type, a width or a function of maths. */
export type Immediate = string | number | Maths;

export type Term = {
  readonly type: Type;
  /** Working it out may change a variable. */
  readonly hasEffects: boolean;
  /** Its type is that which every script gives this member, so only running can prove a use wrong. */
  readonly isAssumed?: boolean;
  /** Those of the enum that it is, or is a list of. */
  readonly members?: ContentField["members"];
  readonly line?: number;
} & (
  | { readonly kind: "constant"; readonly value: number | string | null }
  | { readonly kind: "variable"; readonly variable: TypedVariable }
  | { readonly kind: "part"; readonly vector: Term; readonly axis: number }
  | {
      readonly kind: "operation";
      readonly op: Op;
      readonly operands: readonly Term[];
      readonly immediates: readonly Immediate[];
    }
  | { readonly kind: "and" | "or"; readonly left: Term; readonly right: Term }
  | { readonly kind: "sequence"; readonly steps: readonly TypedStatement[]; readonly result: Term }
  | { readonly kind: "suspend"; readonly op: Op; readonly operands: readonly Term[]; readonly stop: string }
  | DirectCall
  | NamedCall
);

export interface DirectCall {
  readonly kind: "call";
  readonly callee: TypedFunction;
  /** In the order written, each under its parameter's name. */
  readonly passed: readonly Passed[];
  readonly stop: string;
}

/** A call through a site. */
export interface NamedCall {
  readonly kind: "site";
  readonly op: Op;
  readonly name: string;
  /** The term's own type may be widened later. */
  readonly result: Type;
  readonly target?: Term | undefined;
  readonly passed: readonly Passed[];
  /** The functions that a dispatch may reach. */
  readonly candidates?: readonly TypedFunction[];
  readonly stop: string;
}

export type TypedStatement = { readonly line?: number } & (
  | { readonly kind: "declare" | "set"; readonly variable: TypedVariable; readonly value: Term }
  | { readonly kind: "do"; readonly value: Term }
  | { readonly kind: "block"; readonly steps: readonly TypedStatement[] }
  | {
      readonly kind: "if";
      readonly arms: readonly { readonly condition: Term; readonly body: TypedStatement }[];
      readonly otherwise?: TypedStatement | undefined;
    }
  | { readonly kind: "loop"; readonly condition: Term; readonly body: TypedStatement }
  | { readonly kind: "break" | "continue" }
  | { readonly kind: "return"; readonly value?: Term | undefined }
  | { readonly kind: "changeState"; readonly state: TypedLevel }
);

export const FAULTY: Term = { kind: "constant", type: UNKNOWN, value: null, hasEffects: false };
export const NO_VALUE: Term = { ...FAULTY, type: NOTHING };

export function parametersOf({ parameters }: TypedFunction): TypedVariable[] {
  return parameters.map(({ variable }) => variable);
}

export function constant(value: number | string | boolean | null): Term {
  const type =
    value === null ? NULL : { number: "Number", string: "String", boolean: "Bool" }[typeof value as "number"];
  return { kind: "constant", type, value: typeof value === "boolean" ? Number(value) : value, hasEffects: false };
}

export function read(variable: TypedVariable): Term {
  return { kind: "variable", type: variable.type, variable, hasEffects: false };
}

/** These run the game's code, or another script's. */
const EFFECTIVE = [
  Op.Spawn,
  Op.Destroy,
  Op.Print,
  Op.GetProperty,
  Op.SetProperty,
  Op.SetVariable,
  Op.Member,
  Op.WithMember,
];

export function operation(op: Op, type: Type, operands: readonly Term[] = [], ...immediates: Immediate[]): Term {
  return {
    kind: "operation",
    op,
    type,
    operands,
    immediates,
    hasEffects: EFFECTIVE.includes(op) || operands.some((each) => each.hasEffects),
  };
}

export function sequence(steps: readonly TypedStatement[], result: Term): Term {
  return steps.length === 0 ? result : { kind: "sequence", type: result.type, steps, result, hasEffects: true };
}

/** Adds a step that keeps the value, and gives a term that reads it as often as need be. */
export function kept(value: Term, steps: TypedStatement[]): Term {
  if (value.kind === "constant") return value;
  const variable = temporary(value.type);
  steps.push({ kind: "declare", variable, value });
  return { ...read(variable), isAssumed: value.isAssumed };
}

export function temporary(type: Type): TypedVariable {
  return { name: "", type, home: "frame" };
}

export function part(vector: Term, axis: number): Term {
  return { kind: "part", type: "Number", vector, axis, hasEffects: vector.hasEffects };
}

export function vector(parts: readonly Term[]): Term {
  const filled = parts.length === 3 ? parts : [...parts, constant(0)];
  return operation(Op.MakeVector, `Vec${parts.length}`, filled, parts.length);
}

export function isVector(type: Type): boolean {
  return widthOf(type) > 1;
}

export function not(term: Term): Term {
  return operation(Op.Not, "Bool", [term]);
}

/** For two values of one type. */
export function equal(left: Term, right: Term): Term {
  const width = widthOf(left.type);
  return operation(
    width > 1 ? Op.EqualVectors : width ? Op.Equal : Op.Same,
    "Bool",
    [left, right],
    ...(width > 1 ? [width] : []),
  );
}

export function unset(type: Type): Term {
  if (isVector(type)) return vector(Array.from({ length: widthOf(type) }, () => constant(0)));
  if (itemOf(type) || type === ANY) return operation(type === ANY ? Op.NoResult : Op.NewList, type);
  return { ...constant(widthOf(type) ? 0 : type === "String" ? "" : null), type };
}

export function boxed(term: Term): Term {
  return widthOf(term.type) > 0 ? operation(Op.Box, ANY, [term], term.type) : { ...term, type: ANY, isAssumed: false };
}

/** For a value that is known to have the type. */
export function unboxed(term: Term, type: Type): Term {
  return widthOf(type) > 0 ? operation(Op.Unbox, type, [term], type) : { ...term, type };
}

/** A list that is read as a value must not change when its variable does. */
export function sharing(term: Term): Term {
  if (!itemOf(term.type) && term.type !== ANY) return term;
  return { ...operation(Op.Share, term.type, [term]), isAssumed: term.isAssumed, members: term.members };
}

/** For a use that is over before anything could change the list. */
export function glimpse(term: Term, ...later: Term[]): Term {
  const isShared = term.kind === "operation" && term.op === Op.Share;
  return isShared && !later.some((each) => each.hasEffects) ? (term.operands[0] as Term) : term;
}
