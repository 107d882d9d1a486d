// Lists the calls that the quest editor can write. Each has a template: its parameters, and the sentence that shows it.
import { itemTypeOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import { type DescribedBinding, type Literal, literalOf, typeNamed } from "../declarations.js";
import type { ScriptUnit } from "../quests/unit.js";
import { descriptionOf, HOOKS, type StateNode } from "../syntax/tree.js";
import type { CallTemplate } from "./model.js";

const one = (name: string, type: Type) => [{ name, type }];

const BUILT_INS: readonly CallTemplate[] = [
  {
    name: "Wait",
    use: "action",
    sentence: "Wait {seconds} seconds.",
    parameters: [{ name: "seconds", type: "Number", least: 0 }],
  },
  { name: "ChangeState", use: "action", sentence: "Go to {state}.", parameters: one("state", "State") },
  { name: "Finish", use: "action", sentence: "Finish the quest.", parameters: [] },
  { name: "Print", use: "action", sentence: "Print {text}.", parameters: one("text", "String") },
  { name: "Spawn", use: "action", sentence: "Spawn {script}.", parameters: one("script", "String") },
  { name: "Destroy", use: "action", sentence: "Destroy {entity}.", parameters: one("entity", "Entity") },
  { name: "Finished", use: "condition", sentence: "Whether {quest} is finished.", parameters: one("quest", "Quest") },
];

export class CallTemplates {
  /** The templates for natives, events and built-ins, which every level can call. */
  readonly shared: readonly CallTemplate[];
  private readonly byName: ReadonlyMap<string, CallTemplate>;

  constructor(
    readonly unit: ScriptUnit,
    bindings: ReadonlyMap<string, DescribedBinding>,
  ) {
    const declared = [...bindings.values()].flatMap(
      ({ binding: { kind, name, parameters, result, waits }, description }): CallTemplate[] => {
        const use = kind === "event" ? "event" : result === "Bool" && !waits ? "condition" : "action";
        const withDefaults = parameters.map((each) => ({
          ...each,
          ...(each.default !== undefined && { default: plainOf(each.default) }),
        }));
        return kind === "property" || (use === "action" && result !== NOTHING && !waits)
          ? []
          : [{ name, use, sentence: description, parameters: withDefaults }];
      },
    );
    const builtIns = BUILT_INS.filter(
      ({ name }) =>
        unit.meaningOf(name, undefined).kind === "built-in" && !bindings.has(name) && (unit.quest || name !== "Finish"),
    );
    this.shared = [...declared, ...builtIns];
    this.byName = new Map(this.shared.map((template) => [template.name, template]));
  }

  /**
   * Returns the templates for a level's own functions. A function with no result is an action, one that gives a Bool is
   * a condition, and any other has no template.
   */
  ownOf(state: StateNode | undefined): CallTemplate[] {
    return [...this.unit.functionsOf(state).values()].flatMap((node): CallTemplate[] => {
      const { name, result } = node;
      if (HOOKS.includes(name.text) || (result && typeNamed(result) !== "Bool")) return [];
      const parameters = node.parameters.map(({ name: parameterName, type, value }) => {
        const literal = value && literalOf(value);
        const fallback = literal === undefined ? { isComputed: true } : { default: plainOf(literal) };
        return { name: parameterName.text, type: typeNamed(type), ...(value && fallback) };
      });
      return [
        {
          name: name.text,
          use: result ? "condition" : "action",
          sentence: descriptionOf(this.unit.file, node),
          parameters,
        },
      ];
    });
  }

  /**
   * Returns the template that a name means in the code of `state`. `isEvent` looks for an event, as Broadcast needs.
   */
  find(name: string, state: StateNode | undefined, isEvent: boolean): CallTemplate | undefined {
    const shared = this.byName.get(name);
    if (isEvent) return shared?.use === "event" ? shared : undefined;
    if (this.unit.meaningOf(name, state).kind !== "own") return shared?.use === "event" ? undefined : shared;
    const level = this.unit.functionsOf(state).has(name) ? state : undefined;
    return this.ownOf(level).find((template) => template.name === name);
  }
}

function plainOf(literal: Literal): unknown {
  if (typeof literal !== "object" || literal === null) return literal;
  return "vector" in literal ? literal.vector : literal.map(plainOf);
}

/** Returns an argument's value as it reads in a sentence. */
export function wordsFor(value: unknown, type: Type): string {
  if (value === null || value === undefined) return "nothing";
  const item = itemTypeOf(type);
  if (Array.isArray(value))
    return item ? value.map((each) => wordsFor(each, item)).join(", ") || "nothing" : `(${value.join(", ")})`;
  return type === "String" ? `“${value}”` : String(value);
}
