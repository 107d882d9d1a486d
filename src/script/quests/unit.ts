// Gives the quests' checks and the outlines one view of a quest or an entity's script: its states, its functions, and
// what each call means. The view is over the syntax tree, so it also works for a file that has errors.
import type { Binding } from "../declarations.js";
import type { SymbolQueries } from "../symbol-index.js";
import {
  type Call,
  type Expression,
  type FunctionNode,
  membersOf,
  type QuestNode,
  type ScriptFile,
  type StateNode,
  type WhenNode,
} from "../syntax/tree.js";

export type UnitQueries = Pick<SymbolQueries, "binding" | "function" | "isType" | "isSent" | "sentDuring">;

/** What a bare call means: a function of the script itself, the lookup of an asset, a built-in or a native. */
export type CallMeaning =
  { readonly kind: "own" | "asset" | "built-in" } | { readonly kind: "native"; readonly binding: Binding };

export class ScriptUnit {
  readonly owner: QuestNode | ScriptFile;
  readonly states: readonly StateNode[];
  readonly when: WhenNode | undefined;
  private readonly functions = new Map<StateNode | undefined, Map<string, FunctionNode>>();

  constructor(
    readonly file: ScriptFile,
    readonly quest: QuestNode | undefined,
    readonly queries: UnitQueries,
  ) {
    this.owner = quest ?? file;
    this.states = membersOf(this.owner, "state");
    [this.when] = membersOf(this.owner, "when");
    for (const level of [undefined, ...this.states])
      this.functions.set(
        level,
        new Map(membersOf(level ?? this.owner, "function").map((node) => [node.name.text, node])),
      );
  }

  state(name: string): StateNode | undefined {
    return this.states.find((state) => state.name.text === name);
  }

  /** Returns the functions that a state declares, or those of the top level if `state` is undefined. */
  functionsOf(state: StateNode | undefined): ReadonlyMap<string, FunctionNode> {
    return this.functions.get(state) ?? new Map();
  }

  /** Returns what a bare call means in the code of `state`. It looks in the same order as check/calls.ts. */
  meaningOf(name: string, state: StateNode | undefined): CallMeaning {
    const isInSomeState = this.states.some((each) => this.functionsOf(each).has(name));
    if (this.functionsOf(state).has(name) || this.functionsOf(undefined).has(name) || (!state && isInSomeState))
      return { kind: "own" };
    const binding = this.queries.binding(name);
    if (binding?.kind === "native") return { kind: "native", binding };
    if (this.queries.isType(name)) return { kind: "asset" };
    return { kind: isInSomeState && !CONTROL_BUILT_INS.includes(name) ? "own" : "built-in" };
  }

  isBuiltIn(node: Expression, name: string, state?: StateNode): node is Call {
    return (
      node.kind === "call" && !node.target && node.name.text === name && this.meaningOf(name, state).kind === "built-in"
    );
  }
}

/** The built-ins that affect what runs next. Another state's function of the same name does not hide them. */
const CONTROL_BUILT_INS = ["Finish", "Finished", "Wait", "WaitUntil", "Broadcast"];
