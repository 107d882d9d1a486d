// Lists the names of each kind that a script can use at a cursor. completions.ts decides which kinds fit there.
import type { Project } from "../../../repo/project.js";
import { shapeOfType } from "../../../repo/scripts/content-types.js";
import { itemTypeOf, type Type, widthOf } from "../../../runtime/format/bytecode/types.js";
import { AXES } from "../../../runtime/vm/values.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../../script/check/built-ins.js";
import type { NameMeaning } from "../../../script/check/listener.js";
import { LIST_FUNCTIONS } from "../../../script/check/lists.js";
import { isVector, type TypedVariable } from "../../../script/check/typed-tree.js";
import { type Binding, BUILT_IN_TYPES } from "../../../script/declarations.js";
import { whyNoName } from "../../../script/outline/names.js";
import { HOOKS } from "../../../script/syntax/tree.js";
import type { Completion } from "../text-service.js";
import { describeName } from "./descriptions.js";
import type { CursorScope } from "./scope.js";

/** A completion without its edit. It is described only if it is sent, since a long list is cut short. */
export interface Offer extends Pick<Completion, "label" | "kind" | "detail" | "isDeprecated" | "filterText"> {
  readonly meaning?: NameMeaning;
  /** What to write, if that is not the label. */
  readonly text?: string;
  /** Where the edit starts, if that is before the word that is being typed. */
  readonly start?: number;
}

export function keywords(...words: (string | false | undefined)[]): Offer[] {
  return words.flatMap((label) => (label ? { label, kind: "keyword" } : []));
}

function offersOf(names: Iterable<string>, kind: Offer["kind"], meaning: NameMeaning): Offer[] {
  return Array.from(names, (label) => ({ label, kind, meaning }));
}

export class Offers {
  constructor(
    private readonly project: Project,
    private readonly scope: CursorScope,
  ) {}

  types(): Offer[] {
    return [...keywords(...BUILT_IN_TYPES, "List"), ...offersOf(this.typesOfContent(), "keyword", { kind: "type" })];
  }

  /** Returns the variables and all that can be called, with those that hide others first. */
  names(): Offer[] {
    const { context } = this.scope;
    const { top, states, quest } = context.script;
    const { state } = context.fn;
    const variables = context.scopes.flatMap((scope) =>
      [...scope.keys()].flatMap((name) => context.variable(name) ?? []),
    );
    const levels = state ? [state, top] : [top, ...states.values()];
    const functions = levels.flatMap((level) => [...level.functions.values()]).filter(({ name }) => !whyNoName(name));
    const builtIns = [...BUILT_INS.keys()].filter((name) => quest || name !== "Finish");
    return [
      ...variables.map(offerOfVariable),
      ...functions.flatMap((fn) => offersOf([fn.name], "function", { kind: "function", candidates: [fn] })),
      ...offersOf(BUILT_IN_VALUES.keys(), "variable", { kind: "builtIn" }),
      ...this.natives(),
      ...offersOf(this.typesOfContent(), "function", { kind: "asset" }),
      ...offersOf(builtIns, "function", { kind: "builtIn" }),
    ];
  }

  natives(accepts: (binding: Binding) => boolean = () => true): Offer[] {
    const natives = this.bindings("native").filter(accepts);
    return natives.map(({ name }) => ({ label: name, kind: "function", meaning: { kind: "native" } }));
  }

  events(): Offer[] {
    return this.bindings("event").map(({ name }) => ({ label: name, kind: "event", meaning: { kind: "event" } }));
  }

  /** Returns what can be broadcast, or called through an entity. */
  sent(): Offer[] {
    return [...this.events(), ...offersOf(this.symbols.functions.keys(), "function", { kind: "sent" })];
  }

  /** Returns the events that the cursor's level does not handle yet, each written with its parameters. */
  handlers(): Offer[] {
    const unhandled = this.events().filter(({ label }) => !this.isDeclaredAtLevel(label));
    if (this.scope.cursor.nextText === "(") return unhandled;
    return unhandled.map((offer) => {
      const parameters = this.parametersOfEvent(offer.label).map(({ text }) => text);
      return { ...offer, text: `${offer.label}(${parameters.join(", ")})` };
    });
  }

  /** Returns the parameters of an event, each with its type as its text. */
  parametersOfEvent(name: string): Offer[] {
    if (this.symbols.binding(name)?.kind !== "event") return [];
    const [{ heading = "", parameters = [] } = {}] = describeName(this.project, this.scope.script, name, {
      kind: "event",
    });
    return parameters.map(({ name: label, start, end }) => {
      const detail = heading.slice(start, end);
      return { label, kind: "variable", detail, text: detail.replace(/ = .*/s, "") };
    });
  }

  hooks(): Offer[] {
    return keywords(...HOOKS.filter((name) => !this.isDeclaredAtLevel(name)));
  }

  states(): Offer[] {
    const { states } = this.scope.context.script;
    return Array.from(states, ([label, state]) => ({ label, kind: "state", meaning: { kind: "state", state } }));
  }

  quests(): Offer[] {
    return offersOf(this.symbols.quests.keys(), "quest", { kind: "quest" });
  }

  /** Returns what may follow a dot after a value of the type. */
  membersOf(owner: Type): Offer[] {
    if (isVector(owner)) return offersOf(AXES.slice(0, widthOf(owner)), "field", { kind: "part", owner });
    if (itemTypeOf(owner))
      return [
        ...offersOf(["count"], "field", { kind: "part", owner }),
        ...offersOf(LIST_FUNCTIONS.keys(), "function", { kind: "listFunction", owner }),
      ];
    if (owner !== "Entity") return this.fieldsOf(owner);
    return [
      ...offersOf(this.symbols.bindingNames.property, "field", { kind: "native" }),
      ...offersOf(this.symbols.variables.keys(), "variable", { kind: "entityVariable" }),
      ...this.sent(),
      ...this.natives(({ waits }) => !waits),
    ];
  }

  fieldsOf(owner: Type): Offer[] {
    const fields = shapeOfType(this.project.setup, owner)?.object?.fields.values() ?? [];
    return Array.from(fields, ({ name, shape }) => ({
      label: name,
      kind: "field",
      meaning: { kind: "field", owner },
      isDeprecated: shape.keyword("deprecated") === true,
    }));
  }

  private get symbols() {
    return this.scope.script.symbols;
  }

  private bindings(kind: Binding["kind"]): Binding[] {
    return [...this.symbols.bindings.values()].flatMap(({ binding }) => (binding.kind === kind ? binding : []));
  }

  /** A type whose name is a keyword, or no word, cannot be written in a script. */
  private typesOfContent(): string[] {
    return this.symbols.content.names.filter((name) => !whyNoName(name));
  }

  /** Tells whether the cursor's level has a function of that name, other than the one that is being typed. */
  private isDeclaredAtLevel(name: string): boolean {
    const { context, cursor } = this.scope;
    return name !== cursor.token?.text && (context.fn.state ?? context.script.top).functions.has(name);
  }
}

function offerOfVariable(variable: TypedVariable): Offer {
  return { label: variable.name, kind: "variable", meaning: { kind: "variable", variable } };
}
