// Marks the fields that every object has as required. This runs after the rest of inference, because a record may
// inherit a field, which shows only once records are bound.
import { isMembers } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { InferredSchema } from "./inferred-schema.js";

export class RequiredFieldFinder {
  private readonly present = new Map<InferredSchema, { objects: number; names: string[] }>();

  count(schema: InferredSchema | false | undefined, value: unknown): void {
    if (!schema || typeof value !== "object" || value === null) return;
    for (const inner of [schema.shared, ...choicesFor(schema, value)]) this.count(inner, value);
    if (Array.isArray(value)) for (const item of value) this.count(schema.items, item);
    if (!isMembers(value)) return;
    const { properties = {} } = schema;
    for (const name in value)
      this.count(Object.hasOwn(properties, name) ? properties[name] : schema.additionalProperties, value[name]);
    const { objects, names } = this.present.get(schema) ?? { objects: 0, names: Object.keys(properties) };
    this.present.set(schema, { objects: objects + 1, names: names.filter((name) => Object.hasOwn(value, name)) });
  }

  /** Sets `required` on each schema that described at least two objects, since one object is no evidence. */
  markRequired(): void {
    for (const [schema, { objects, names }] of this.present)
      if (objects > 1 && names.length > 0) schema.required = names;
  }
}

/** Indexes the variants of a choice by their tags. `others` has the members that have no tag. */
const indexOfChoice = oncePer((choice: readonly InferredSchema[]) => {
  const index = { tag: "", variants: new Map<unknown, InferredSchema>(), others: [] as InferredSchema[] };
  for (const member of choice) {
    const tag = Object.entries((member.shared ?? member).properties ?? {}).find(
      ([, field]) => field.const !== undefined,
    );
    if (tag) {
      index.tag = tag[0];
      index.variants.set(tag[1].const, member);
    } else {
      index.others.push(member);
    }
  }
  return index;
});

/** Returns the members of the schema's choice that the value may belong to. */
function choicesFor({ anyOf }: InferredSchema, value: object): (InferredSchema | undefined)[] {
  if (!anyOf) return [];
  const { tag, variants, others } = indexOfChoice(anyOf);
  return [...others, variants.get(childOf(value, tag) ?? "")];
}
