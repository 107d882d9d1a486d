// Marks the fields that every object has as required. This runs after the rest of inference, because a record may
// inherit a field, which shows only once records are bound.
import { isMembers } from "../../runtime/format/data/members.js";
import type { InferredSchema } from "./inferred-schema.js";

export class RequiredFieldFinder {
  private readonly present = new Map<InferredSchema, { objects: number; names: string[] }>();

  count(schema: InferredSchema | false | undefined, value: unknown): void {
    if (!schema || typeof value !== "object" || value === null) return;
    for (const inner of [schema.shared, ...(schema.anyOf ?? [])]) this.count(inner, value);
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
