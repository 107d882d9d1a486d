// These functions add a type for each script to the type model, so that tools can show a script's entities as they show
// assets. Nothing is ever encoded with these types, so every slot number is 0.

import { type TypedName, WHEN_FUNCTION } from "../../runtime/format/bytecode/bytecode.js";
import { contentPathOf, itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { Attributes, Definition, Field, Model, Slot } from "../../runtime/format/model.js";
import type { Library } from "../../runtime/vm/library.js";
import type { Script } from "../../runtime/vm/program.js";
import { AXES } from "../../runtime/vm/values.js";
import { QUEST_PROGRESS_ID } from "../../tree/quest-progress.js";

/** The functions that the machine calls by itself. Tools do not offer them as events. */
const HOOKS = ["OnEnter", "OnUpdate", "OnExit", WHEN_FUNCTION];
const READ_ONLY = { readOnly: true };

/** Returns the name of a script's type. Colons are escaped, because in `Type:key` the first colon ends the type. */
export function typeNameOf({ key, quest }: Script): string {
  return quest ? `Quest/${quest.name}` : `Entity/${key.replaceAll(":", "%3A")}`;
}

export function withEntityTypes(model: Model, libraries: readonly Library[]): Model {
  const definitions = [...model.definitions];
  const define = (definition: Definition) => definitions.push(definition) - 1;
  const objectOf = (name: string, fields: readonly Field[], attributes?: Attributes): Field => ({
    name,
    slot: 0,
    type: define({ kind: "object", name, fields }),
    attributes,
  });
  const vectors = [2, 3].map((width) =>
    objectOf(
      `Vec${width}`,
      AXES.slice(0, width).map((name) => ({ name, slot: 0, type: "number", always: true })),
    ),
  );
  const slotOf = (type: Type): Slot => {
    const item = itemTypeOf(type);
    if (item) {
      const inner = slotOf(item);
      if (inner.list)
        return { slot: 0, list: "plain", type: define({ kind: "tuple", name: item, items: [], rest: inner }) };
      return {
        slot: 0,
        list: "plain",
        type: inner.type,
        itemAttributes: inner.attributes,
        nullItemsSlot: inner.nullSlot,
      };
    }
    if (widthOf(type) > 1) return { slot: 0, type: (vectors[widthOf(type) - 2] as Field).type };
    if (widthOf(type) === 1) return { slot: 0, type: type === "Bool" ? "boolean" : "number" };
    if (type === "String") return { slot: 0, type: "string" };
    const [target] = contentPathOf(type);
    const attributes: Attributes = target ? { "x-ref": target } : { description: "An entity's id." };
    return { slot: 0, type: "string", nullSlot: 0, attributes };
  };
  const fieldsOf = (items: Iterable<TypedName>) => Array.from(items, ({ name, type }) => ({ ...slotOf(type), name }));

  const typeOf = (script: Script, { properties }: Library) => {
    const members = script.states.map(({ name }, number) => ({ name, number }));
    const state: Field = { name: "state", slot: 0, type: define({ kind: "enum", name: "State", members }) };
    const natives = Array.from(properties, ([name, type]) => ({ name, type }));
    const events = Array.from(eventsOf(script), ([name, parameters]) =>
      objectOf(name, fieldsOf(parameters.values()), { "x-method": true }),
    );
    const value = objectOf("Entity", [
      ...(members.length > 0 ? [state] : []),
      { name: "error", slot: 0, type: "string", attributes: { ...READ_ONLY, "x-ui": { widget: "lines" } } },
      objectOf("variables", fieldsOf(script.top.variables.values())),
      { name: "stateVariables", slot: 0, type: "value", attributes: READ_ONLY },
      objectOf("properties", fieldsOf(natives)),
      objectOf("events", events),
    ]);
    return { name: typeNameOf(script), entry: define({ kind: "entry", name: "Entry", value }) };
  };
  const scripts = new Map(
    libraries.flatMap((library) =>
      [...library.scripts, ...library.quests].map(([key, script]) => [key, { script, library }]),
    ),
  );
  const types = Array.from(scripts.values(), ({ script, library }) => typeOf(script, library));
  const quests = define({ kind: "entry", name: "Entry", value: { slot: 0, type: "value", attributes: READ_ONLY } });
  return {
    types: [...model.types, ...types, { name: splitAddress(QUEST_PROGRESS_ID).type, entry: quests }],
    definitions,
  };
}

/** Returns the functions that a tool can call, each with its parameters merged from all the states that declare it. */
function eventsOf({ top, states }: Script): Map<string, Map<string, TypedName>> {
  const levels = [top, ...states];
  const initialisers = new Set(
    levels.flatMap(({ variables }) => [...variables.values()].map((each) => each.initialiser)),
  );
  const events = new Map<string, Map<string, TypedName>>();
  for (const [name, routine] of levels.flatMap(({ functions }) => [...functions])) {
    if (HOOKS.includes(name) || initialisers.has(routine)) continue;
    const parameters = events.get(name) ?? new Map<string, TypedName>();
    for (const parameter of routine.parameters) parameters.set(parameter.name, parameter);
    events.set(name, parameters);
  }
  return events;
}
