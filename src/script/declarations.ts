// Collects what a script declares for other scripts and for the game. The result is plain data, so that it can be
// cached and an unchanged file need not be parsed again.
import { type Position, positionOf } from "../diagnostics/diagnostic.js";
import type { TypedName } from "../runtime/format/bytecode/bytecode.js";
import { contentType, listOf, NOTHING, type Type } from "../runtime/format/bytecode/types.js";
import { sentNamesByFunction, sentNamesIn } from "./sends.js";
import {
  allMembers,
  type Declaration,
  descriptionOf,
  type Expression,
  HOOKS,
  membersOf,
  type ScriptFile,
  type ScriptMember,
  type SignatureNode,
  type TypeName,
} from "./syntax/tree.js";

export const BUILT_IN_TYPES = ["Number", "Bool", "String", "Vec2", "Vec3", "Entity"];

/** The default of a parameter of a native or an event. Other files use it, so it is a constant and holds no name. */
export type Literal = number | string | boolean | null | { readonly vector: readonly number[] } | readonly Literal[];

export interface DeclaredParameter extends TypedName {
  readonly default?: Literal;
}

/** The signature of a function. */
export interface Callable {
  readonly name: string;
  readonly parameters: readonly DeclaredParameter[];
  /** The type of the result, or a property's own type. */
  readonly result: Type;
}

/** A declaration that ties scripts to the game: a native function, a native property or an event. */
export interface Binding extends Callable {
  readonly kind: "native" | "property" | "event";
  /** Whether the native suspends its caller until the game has finished the task. */
  readonly waits?: boolean;
  /** The native that must be called later to undo this one. */
  readonly until?: string | undefined;
}

/**
 * A binding with its `///` comment and its position. Queries leave those out, so changing them recompiles no caller.
 */
export interface DescribedBinding {
  readonly binding: Binding;
  readonly description: string;
  readonly position: Position;
}

interface DeclaredQuest {
  readonly name: string;
  readonly position: Position;
}

export interface Declarations {
  readonly bindings: readonly DescribedBinding[];
  /** The top-level variables, which other entities can read and set. */
  readonly variables: readonly TypedName[];
  /** The functions at every level, without the hooks. */
  readonly functions: readonly Callable[];
  readonly quests: readonly DeclaredQuest[];
  /** The names of the functions that the script sends: those that it calls through an entity, or broadcasts. */
  readonly sent: readonly string[];
  /** Each function's name, with the names that the function may send before it returns. */
  readonly sends: readonly (readonly [string, readonly string[]])[];
  /** The names in text that could not be parsed, any of which may be declared there. */
  readonly skippedNames: readonly string[];
}

export function declarationsOf(file: ScriptFile): Declarations {
  const all = allMembers(file.members);
  return {
    bindings: all.flatMap((member): DescribedBinding | [] => {
      const binding = bindingOf(member);
      return binding
        ? {
            binding,
            description: descriptionOf(file, member),
            position: positionOf(file.source.range(member.name.start)),
          }
        : [];
    }),
    variables: file.members.flatMap((member) => (member.kind === "variable" ? nameAndTypeOf(member) : [])),
    functions: all.flatMap((member) =>
      member.kind === "function" && !HOOKS.includes(member.name.text) ? callableOf(member, nameAndTypeOf) : [],
    ),
    quests: membersOf(file, "quest").map(
      ({ name }): DeclaredQuest => ({
        name: name.text,
        position: positionOf(file.source.range(name.start)),
      }),
    ),
    sent: sentNamesIn(file),
    sends: sentNamesByFunction(file),
    skippedNames: file.skipped,
  };
}

export function bindingOf(member: ScriptMember): Binding | undefined {
  const withDefault = (parameter: Declaration): DeclaredParameter => {
    const value = parameter.value && literalOf(parameter.value);
    return { ...nameAndTypeOf(parameter), ...(value !== undefined && { default: value }) };
  };
  switch (member.kind) {
    case "property":
      return { kind: "property", name: member.name.text, parameters: [], result: typeNamed(member.type) };
    case "event":
      return { kind: "event", ...callableOf(member, withDefault) };
    case "native":
      return { kind: "native", ...callableOf(member, withDefault), waits: member.waits, until: member.until?.text };
    default:
      return undefined;
  }
}

function callableOf(
  { name, parameters, result }: SignatureNode,
  parameterOf: (parameter: Declaration) => DeclaredParameter,
): Callable {
  return { name: name.text, parameters: parameters.map(parameterOf), result: result ? typeNamed(result) : NOTHING };
}

function nameAndTypeOf({ name, type }: Declaration): TypedName {
  return { name: name.text, type: typeNamed(type) };
}

/** Returns the type that is written, without checking that the content has such a type. */
export function typeNamed({ name, item }: TypeName): Type {
  if (item) return listOf(typeNamed(item));
  return BUILT_IN_TYPES.includes(name.text) ? name.text : contentType(name.text);
}

/** Returns the value of a constant that is written out, or undefined for any other expression. */
export function literalOf(node: Expression): Literal | undefined {
  const isNumber = (value: unknown): value is number => Number.isFinite(value);
  if (node.kind === "literal") return typeof node.value !== "number" || isNumber(node.value) ? node.value : undefined;
  if (node.kind === "unary" && node.operator.text === "-" && node.operand.kind === "literal")
    return isNumber(node.operand.value) ? 0 - node.operand.value : undefined;
  if (node.kind === "list") {
    const items = node.items.map(literalOf);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (
    node.kind !== "call" ||
    node.target ||
    node.name.text !== `Vec${node.arguments.length}` ||
    !BUILT_IN_TYPES.includes(node.name.text)
  )
    return undefined;
  const vector = node.arguments.map(({ name, value }, i) =>
    !name || name.text === "xyz"[i] ? literalOf(value) : undefined,
  );
  return vector.every(isNumber) ? { vector } : undefined;
}
