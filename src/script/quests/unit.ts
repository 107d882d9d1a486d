// A quest or an entity's script, as the analyses and the editor see it: its states, and what its calls mean.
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

export type Lookups = Pick<SymbolQueries, "binding" | "function" | "isType" | "isSent" | "echoes">;

export type Meaning =
  { readonly kind: "own" | "other" | "built-in" } | { readonly kind: "native"; readonly binding: Binding };

export class Unit {
  readonly owner: QuestNode | ScriptFile;
  readonly states: readonly StateNode[];
  readonly when: WhenNode | undefined;
  private readonly functions = new Map<StateNode | undefined, Map<string, FunctionNode>>();

  constructor(
    readonly file: ScriptFile,
    readonly quest: QuestNode | undefined,
    readonly lookups: Lookups,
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

  /** Without a state, those of the top level. */
  functionsOf(state: StateNode | undefined): ReadonlyMap<string, FunctionNode> {
    return this.functions.get(state) ?? new Map();
  }

  /** What a bare call of that name means in code of that state, in the checker's order. */
  meaningOf(name: string, state: StateNode | undefined): Meaning {
    const isInSomeState = this.states.some((each) => this.functionsOf(each).has(name));
    if (this.functionsOf(state).has(name) || this.functionsOf(undefined).has(name) || (!state && isInSomeState))
      return { kind: "own" };
    const binding = this.lookups.binding(name);
    if (binding?.kind === "native") return { kind: "native", binding };
    if (this.lookups.isType(name)) return { kind: "other" };
    return { kind: isInSomeState && !STEERING.includes(name) ? "own" : "built-in" };
  }

  isBuiltIn(node: Expression, name: string, state?: StateNode): node is Call {
    return (
      node.kind === "call" && !node.target && node.name.text === name && this.meaningOf(name, state).kind === "built-in"
    );
  }
}

/** The built-ins that decide what runs next. */
const STEERING = ["Finish", "Finished", "Wait", "WaitUntil", "Broadcast"];
