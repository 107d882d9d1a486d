// What a script declares for the others and for the game, as plain data that can be cached.

import { type Position, positionOf } from "../diagnostics/diagnostic.js";
import type { Typed } from "../runtime/format/bytecode/bytecode.js";
import { contentType, listOf, NOTHING, type Type } from "../runtime/format/bytecode/types.js";
import { sendsOf, sentIn } from "./sends.js";
import {
  allMembers,
  type Declaration,
  descriptionOf,
  type Expression,
  type Heading,
  HOOKS,
  membersOf,
  type ScriptFile,
  type ScriptMember,
  type TypeName,
} from "./syntax/tree.js";

export const BUILT_IN_TYPES = ["Number", "Bool", "String", "Vec2", "Vec3", "Entity"];

/** A default of a native or an event. Other files use it, so it can name nothing. */
export type Literal = number | string | boolean | null | { readonly vector: readonly number[] } | readonly Literal[];

export interface DeclaredParameter extends Typed {
  readonly default?: Literal;
}

export interface Callable {
  readonly name: string;
  readonly parameters: readonly DeclaredParameter[];
  /** Of a property, its type. */
  readonly result: Type;
}

export interface Binding extends Callable {
  readonly kind: "native" | "property" | "event";
  readonly waits?: boolean;
  readonly until?: string | undefined;
}

/** A native or an event, with what only people need. */
export interface DescribedBinding {
  readonly binding: Binding;
  readonly description: string;
  readonly location: Position;
}

export interface Declarations {
  readonly bindings: readonly DescribedBinding[];
  /** Those of the top level. */
  readonly variables: readonly Typed[];
  /** Those of states too. */
  readonly functions: readonly Callable[];
  readonly quests: readonly { readonly name: string; readonly location: Position }[];
  /** The functions that it calls through an entity, or broadcasts. */
  readonly sent: readonly string[];
  /** Those names again, by the functions that send them. */
  readonly sends: readonly (readonly [string, readonly string[]])[];
  /** Names that may be declared where the text has errors. */
  readonly doubtful: readonly string[];
}

export function declarationsOf(file: ScriptFile): Declarations {
  const all = allMembers(file.members);
  return {
    bindings: all.flatMap((member) => {
      const binding = bindingOf(member);
      return binding
        ? {
            binding,
            description: descriptionOf(file, member),
            location: positionOf(file.source.range(member.name.start)),
          }
        : [];
    }),
    variables: file.members.flatMap((member) => (member.kind === "variable" ? typed(member) : [])),
    functions: all.flatMap((member) =>
      member.kind === "function" && !HOOKS.includes(member.name.text) ? callableOf(member, typed) : [],
    ),
    quests: membersOf(file, "quest").map(({ name }) => ({
      name: name.text,
      location: positionOf(file.source.range(name.start)),
    })),
    sent: sentIn(file),
    sends: sendsOf(file),
    doubtful: file.skipped,
  };
}

export function bindingOf(member: ScriptMember): Binding | undefined {
  const withDefault = (parameter: Declaration): DeclaredParameter => {
    const value = parameter.value && literalOf(parameter.value);
    return { ...typed(parameter), ...(value !== undefined && { default: value }) };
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
  { name, parameters, result }: Heading,
  each: (parameter: Declaration) => DeclaredParameter,
): Callable {
  return { name: name.text, parameters: parameters.map(each), result: result ? typeNamed(result) : NOTHING };
}

function typed({ name, type }: Declaration): Typed {
  return { name: name.text, type: typeNamed(type) };
}

/** Whether or not the content has such a type. */
export function typeNamed({ name, item }: TypeName): Type {
  if (item) return listOf(typeNamed(item));
  return BUILT_IN_TYPES.includes(name.text) ? name.text : contentType(name.text);
}

/** Undefined unless the expression is one. */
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
