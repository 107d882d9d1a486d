// The typed tree, which the checker builds and the generator reads, and the functions that make its nodes. In this tree
// names are resolved, conversions are explicit and operators are instructions, but there are no registers yet.
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { type Maths, Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, itemTypeOf, NOTHING, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { ContentField } from "../symbol-index.js";

/** The type of an expression that has an error. It fits every other type, so that one cause gives one diagnostic. */
export const ERROR_TYPE = "?";
/** The type of the literal `null`, until it is converted to an entity or an asset. */
export const NULL_TYPE = "Null";

export interface TypedVariable extends TypedName {
  /** Where the variable is stored: with the entity, with its current state, or in a function's frame. */
  readonly storage: "entity" | "state" | "frame";
  /** Whether any code may change the variable. A parameter that is never changed need not be copied back. */
  isAssigned?: boolean;
}

export interface TypedParameter {
  readonly variable: TypedVariable;
  hasDefault: boolean;
  default?: Term;
}

export interface TypedFunction {
  readonly name: string;
  /** The state that declares the function, or undefined at the top level. */
  readonly state: TypedLevel | undefined;
  readonly result: Type;
  readonly parameters: readonly TypedParameter[];
  /** A checksum of the function's tokens, by which a save tells whether a waiting function has changed. */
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

/** An argument of a call. */
export interface TypedArgument {
  /** The parameter's name, or "" if the argument is still to be matched by position. */
  readonly name: string;
  readonly value: Term;
  /** The variable that was passed by name, which gets the parameter's value if the callee changes it. */
  readonly variable?: TypedVariable | undefined;
}

/** An operand that is not a register: a text, a type, a vector's width or a maths function. */
export type Immediate = string | number | Maths;

/** A typed expression. */
export type Term = {
  readonly type: Type;
  /** Whether evaluating the term may change a variable. */
  readonly hasEffects: boolean;
  /**
   * Whether the type was assumed from what scripts declare for an entity's member of this name. The entity is known
   * only at run time, so a mismatch with such a type is a warning, and the VM checks it.
   */
  readonly isAssumed?: boolean;
  /** The members of the enum, if the term reads a field that is an enum or a list of enums. */
  readonly enumMembers?: ContentField["members"];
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

/** A call of one of the script's own functions, where only one function can be meant. */
export interface DirectCall {
  readonly kind: "call";
  readonly callee: TypedFunction;
  /** The arguments in the order in which they are written, each with its parameter's name. */
  readonly passed: readonly TypedArgument[];
  /** The name by which a save knows this call while it is suspended, such as `Nap#2`. */
  readonly stop: string;
}

/** A call whose callee the VM finds by name. The bytecode describes it in its table of call sites. */
export interface NamedCall {
  readonly kind: "site";
  readonly op: Op;
  readonly name: string;
  /** The type of the call's result. The term's `type` may differ, since a conversion can widen it later. */
  readonly result: Type;
  readonly target?: Term | undefined;
  readonly passed: readonly TypedArgument[];
  /** For a call that depends on the entity's state, the functions of the script that it may reach. */
  readonly candidates?: readonly TypedFunction[];
  readonly stop: string;
  /** For a native that has `Until`, the call that undoes it. */
  readonly closer?: CloserCall | undefined;
}

/** The call that the VM makes to close a pair that a script has left open. */
export interface CloserCall {
  readonly name: string;
  /** The names of the opener's arguments that the closer takes too. */
  readonly shared: readonly string[];
  readonly others: readonly TypedArgument[];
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

export const ERROR_TERM: Term = { kind: "constant", type: ERROR_TYPE, value: null, hasEffects: false };
export const NO_VALUE: Term = { ...ERROR_TERM, type: NOTHING };

export function parametersOf({ parameters }: TypedFunction): TypedVariable[] {
  return parameters.map(({ variable }) => variable);
}

export function constant(value: number | string | boolean | null): Term {
  const type =
    value === null ? NULL_TYPE : { number: "Number", string: "String", boolean: "Bool" }[typeof value as "number"];
  return { kind: "constant", type, value: typeof value === "boolean" ? Number(value) : value, hasEffects: false };
}

export function readVariable(variable: TypedVariable): Term {
  return { kind: "variable", type: variable.type, variable, hasEffects: false };
}

/** The instructions that may change a variable, since they set one or run the code of the game or of another script. */
const OPS_WITH_EFFECTS = [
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
    hasEffects: OPS_WITH_EFFECTS.includes(op) || operands.some((each) => each.hasEffects),
  };
}

/** Returns a term that runs the steps and then gives `result`. */
export function sequence(steps: readonly TypedStatement[], result: Term): Term {
  return steps.length === 0 ? result : { kind: "sequence", type: result.type, steps, result, hasEffects: true };
}

/** Adds a step that stores the value in a temporary variable, and returns a term that can be read many times. */
export function inTemporary(value: Term, steps: TypedStatement[]): Term {
  if (value.kind === "constant") return value;
  const variable = temporary(value.type);
  steps.push({ kind: "declare", variable, value });
  return { ...readVariable(variable), isAssumed: value.isAssumed };
}

export function temporary(type: Type): TypedVariable {
  return { name: "", type, storage: "frame" };
}

export function component(vector: Term, axis: number): Term {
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

/** Returns the test of equality for two values, which must have the same type. */
export function equal(left: Term, right: Term): Term {
  const width = widthOf(left.type);
  return operation(
    width > 1 ? Op.EqualVectors : width ? Op.Equal : Op.Same,
    "Bool",
    [left, right],
    ...(width > 1 ? [width] : []),
  );
}

/** Returns the value of a variable that was given none: zero, false, empty or null. */
export function unsetValue(type: Type): Term {
  if (isVector(type)) return vector(Array.from({ length: widthOf(type) }, () => constant(0)));
  if (itemTypeOf(type) || type === ANY) return operation(type === ANY ? Op.NoResult : Op.NewList, type);
  return { ...constant(widthOf(type) ? 0 : type === "String" ? "" : null), type };
}

/** Converts a term to `Any`. Only numbers, booleans and vectors need an instruction, since the rest are references. */
export function boxed(term: Term): Term {
  return widthOf(term.type) > 0 ? operation(Op.Box, ANY, [term], term.type) : { ...term, type: ANY, isAssumed: false };
}

/** Converts a term from `Any`, where the value is known to have the type. Use `convert` for a value that may not. */
export function unboxed(term: Term, type: Type): Term {
  return widthOf(type) > 0 ? operation(Op.Unbox, type, [term], type) : { ...term, type };
}

/**
 * Marks a list as shared, so that the next change copies it first. A list that was read as a value must not change when
 * its variable does.
 */
export function markShared(term: Term): Term {
  if (!itemTypeOf(term.type) && term.type !== ANY) return term;
  return { ...operation(Op.Share, term.type, [term]), isAssumed: term.isAssumed, enumMembers: term.enumMembers };
}

/**
 * Drops the mark that a list is shared, for a use that keeps no reference to the list, and so saves a copy. The mark
 * stays if one of the `later` operands could change the list before the use.
 */
export function withoutSharing(term: Term, ...later: Term[]): Term {
  const isShared = term.kind === "operation" && term.op === Op.Share;
  return isShared && !later.some((each) => each.hasEffects) ? (term.operands[0] as Term) : term;
}
