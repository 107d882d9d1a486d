// Reduces the type model to its one smallest form, so that a build does not depend on how the schemas' text is
// arranged.
import { type Model, partOfModel, renumberDefinition, slotsOf } from "../../runtime/format/model.js";

/** Joins definitions that are alike all the way down, and numbers the rest in the order that the types reach them. */
export function minimalModel(model: Model): Model {
  // This is partition refinement, as for minimising an automaton, since definitions may refer to each other in cycles.
  // Alike ones start in one class, and classes are split by what their members refer to until none splits.
  const numbered = (texts: readonly string[]) => {
    const numbers = new Map<string, number>();
    return texts.map((text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1);
  };
  const { definitions } = model;
  const targets = definitions.map((each) =>
    slotsOf(each).flatMap(({ type }) => (typeof type === "number" ? type : [])),
  );
  let classes = numbered(definitions.map((each) => JSON.stringify(renumberDefinition(each, () => 0))));
  for (let known = 0; known < new Set(classes).size; ) {
    const before = classes;
    known = new Set(before).size;
    classes = numbered(targets.map((types, index) => `${before[index]} ${types.map((type) => before[type])}`));
  }
  return partOfModel(model, model.types, classes);
}
