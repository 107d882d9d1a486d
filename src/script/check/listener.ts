// Defines what the checker can tell a tool as it works: what each name means, and what is in scope at each statement.
// A build has no listener.
import type { Type } from "../../runtime/format/bytecode/types.js";
import type { Block, Call, Lexeme, ScriptMember, Statement } from "../syntax/tree.js";
import type { FunctionContext } from "./context.js";
import type { TypedFunction, TypedLevel, TypedVariable } from "./typed-tree.js";

export type NameMeaning =
  | { readonly kind: "variable"; readonly variable: TypedVariable }
  /** The script's own function. A call may reach several, of which the one in the nearest level comes first. */
  | { readonly kind: "function"; readonly candidates: readonly TypedFunction[] }
  | { readonly kind: "state"; readonly state: TypedLevel }
  /** The name of an argument. */
  | { readonly kind: "argument"; readonly call: Call }
  /** A field of content, a function of a list, or a part of a vector or a list, such as `x` or `count`. */
  | { readonly kind: "field" | "listFunction" | "part"; readonly owner: Type }
  /**
   * These are known by their names alone. A "sent" function and an "entityVariable" are reached through an entity, and
   * a "dynamicMember" through a value of the type `Any`. An "asset" is the name of a type, as in `Weapon("axe")`.
   */
  | {
      readonly kind:
        | "native"
        | "event"
        | "quest"
        | "type"
        | "asset"
        | "builtIn"
        | "sent"
        | "entityVariable"
        | "dynamicMember";
    };

export interface CheckListener {
  /**
   * Is told of each name that could be resolved, with its `declaration` if the name is declared there. For a member in
   * brackets, as in `w["max-hp"]`, the name's range includes the quotes, and its text does not.
   */
  onName(name: Lexeme, meaning: NameMeaning, declaration?: ScriptMember): void;
  /** Is called before each statement of a block, and with no statement at its end. The context changes afterwards. */
  onScope(context: FunctionContext, block: Block, next: Statement | undefined): void;
}
