// The model in its one smallest form, so that it does not depend on how the schemas' text is arranged.
import { type Definition, definitionAt, type Model, slotsOf } from "../../runtime/model.js";

/** Joins definitions that are alike all the way down, and numbers the rest in the order that the types reach them. */
export function minimalModel(model: Model): Model {
  let classes = model.definitions.map(() => 0);
  for (let known = 1; ; ) {
    const texts = new Map<string, number>();
    classes = model.definitions.map((definition, index) => {
      const text = `${classes[index]} ${JSON.stringify(renumbered(definition, (type) => classes[type] as number))}`;
      return texts.get(text) ?? texts.set(text, texts.size).size - 1;
    });
    if (texts.size === known) break;
    known = texts.size;
  }
  return partOfModel(model, model.types, classes);
}

/** What some of the types reach. Definitions of one class count as one. */
export function partOfModel(model: Model, roots: Model["types"], classes = [...model.definitions.keys()]): Model {
  const numbers = new Map<number | undefined, number>();
  const reached: Definition[] = [];
  const reach = (index: number) => {
    if (!numbers.has(classes[index])) numbers.set(classes[index], reached.push(definitionAt(model, index)) - 1);
    return numbers.get(classes[index]) as number;
  };
  const types = roots.map(({ name, entry }) => ({ name, entry: reach(entry) }));
  const definitions: Definition[] = [];
  for (const definition of reached) definitions.push(renumbered(definition, reach));
  return { types, definitions };
}

function renumbered(definition: Definition, renumber: (type: number) => number): Definition {
  const copy = JSON.parse(JSON.stringify(definition)) as Definition;
  for (const slot of slotsOf(copy))
    if (typeof slot.type === "number") Object.assign(slot, { type: renumber(slot.type) });
  return copy;
}
