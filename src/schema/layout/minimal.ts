// Reduces the type model to its one smallest form, so that a build does not depend on how the schemas' text is
// arranged.
import { type Model, partOfModel, renumberDefinition } from "../../runtime/format/model.js";

/** Joins definitions that are alike all the way down, and numbers the rest in the order that the types reach them. */
export function minimalModel(model: Model): Model {
  // This is partition refinement, as for minimising an automaton, since definitions may refer to each other in cycles.
  // All start in one class, and classes are split by what their members refer to until none splits.
  let classes = model.definitions.map(() => 0);
  for (let known = 1; ; ) {
    const texts = new Map<string, number>();
    classes = model.definitions.map((definition, index) => {
      const text = `${classes[index]} ${JSON.stringify(renumberDefinition(definition, (type) => classes[type] as number))}`;
      return texts.get(text) ?? texts.set(text, texts.size).size - 1;
    });
    if (texts.size === known) break;
    known = texts.size;
  }
  return partOfModel(model, model.types, classes);
}
