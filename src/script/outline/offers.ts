// What an editor can call, and the sentence for each.
import { itemOf, NOTHING, type Type } from "../../runtime/format/bytecode/types.js";
import { type DescribedBinding, type Literal, literalOf, typeNamed } from "../declarations.js";
import type { Unit } from "../quests/unit.js";
import { descriptionOf, HOOKS, type StateNode } from "../syntax/tree.js";
import type { Offer } from "./model.js";

const one = (name: string, type: Type) => [{ name, type }];

const BUILT_INS: readonly Offer[] = [
  {
    name: "Wait",
    use: "action",
    sentence: "Wait {seconds} seconds.",
    parameters: [{ name: "seconds", type: "Number" }],
  },
  { name: "ChangeState", use: "action", sentence: "Go to {state}.", parameters: one("state", "State") },
  { name: "Finish", use: "action", sentence: "Finish the quest.", parameters: [] },
  { name: "Print", use: "action", sentence: "Print {text}.", parameters: one("text", "String") },
  { name: "Spawn", use: "action", sentence: "Spawn {script}.", parameters: one("script", "String") },
  { name: "Destroy", use: "action", sentence: "Destroy {entity}.", parameters: one("entity", "Entity") },
  { name: "Finished", use: "condition", sentence: "Whether {quest} is finished.", parameters: one("quest", "Quest") },
];

export class Offers {
  /** Natives, events and built-ins. */
  readonly shared: readonly Offer[];
  private readonly byName: ReadonlyMap<string, Offer>;

  constructor(
    readonly unit: Unit,
    bindings: ReadonlyMap<string, DescribedBinding>,
  ) {
    const declared = [...bindings.values()].flatMap(
      ({ binding: { kind, name, parameters, result, waits }, description }): Offer[] => {
        const use = kind === "event" ? "event" : result === "Bool" && !waits ? "condition" : "action";
        const given = parameters.map((each) => ({
          ...each,
          ...(each.default !== undefined && { default: plainOf(each.default) }),
        }));
        return kind === "property" || (use === "action" && result !== NOTHING && !waits)
          ? []
          : [{ name, use, sentence: description, parameters: given }];
      },
    );
    const builtIns = BUILT_INS.filter(
      ({ name }) =>
        unit.meaningOf(name, undefined).kind === "built-in" && !bindings.has(name) && (unit.quest || name !== "Finish"),
    );
    this.shared = [...declared, ...builtIns];
    this.byName = new Map(this.shared.map((offer) => [offer.name, offer]));
  }

  ownOf(state: StateNode | undefined): Offer[] {
    return [...this.unit.functionsOf(state).values()].flatMap((node): Offer[] => {
      const { name, result } = node;
      if (HOOKS.includes(name.text) || (result && typeNamed(result) !== "Bool")) return [];
      const parameters = node.parameters.map(({ name: own, type, value }) => {
        const literal = value && literalOf(value);
        const usual = literal === undefined ? { isComputed: true } : { default: plainOf(literal) };
        return { name: own.text, type: typeNamed(type), ...(value && usual) };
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

  find(name: string, state: StateNode | undefined, isEvent: boolean): Offer | undefined {
    const shared = this.byName.get(name);
    if (isEvent) return shared?.use === "event" ? shared : undefined;
    if (this.unit.meaningOf(name, state).kind !== "own") return shared?.use === "event" ? undefined : shared;
    const level = this.unit.functionsOf(state).has(name) ? state : undefined;
    return this.ownOf(level).find((offer) => offer.name === name);
  }
}

function plainOf(literal: Literal): unknown {
  if (typeof literal !== "object" || literal === null) return literal;
  return "vector" in literal ? literal.vector : literal.map(plainOf);
}

/** As it reads in a sentence. */
export function wordsFor(value: unknown, type: Type): string {
  if (value === null || value === undefined) return "nothing";
  const item = itemOf(type);
  if (Array.isArray(value))
    return item ? value.map((each) => wordsFor(each, item)).join(", ") || "nothing" : `(${value.join(", ")})`;
  return type === "String" ? `“${value}”` : String(value);
}
