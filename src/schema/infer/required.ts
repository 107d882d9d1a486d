// Marks the fields that every object has as required. This runs after the rest of inference, because a record may
// inherit a field, which shows only once records are bound.
import { isMembers } from "../../runtime/format/data/members.js";
import type { InferredSchema } from "./form.js";

export class Attendance {
  private readonly present = new Map<InferredSchema, { objects: number; names: string[] }>();

  count(form: InferredSchema | false | undefined, value: unknown): void {
    if (!form || typeof value !== "object" || value === null) return;
    for (const inner of [form.shared, ...(form.anyOf ?? [])]) this.count(inner, value);
    if (Array.isArray(value)) for (const item of value) this.count(form.items, item);
    if (!isMembers(value)) return;
    const { properties = {} } = form;
    for (const name in value)
      this.count(Object.hasOwn(properties, name) ? properties[name] : form.additionalProperties, value[name]);
    const { objects, names } = this.present.get(form) ?? { objects: 0, names: Object.keys(properties) };
    this.present.set(form, { objects: objects + 1, names: names.filter((name) => Object.hasOwn(value, name)) });
  }

  /** Sets `required` on each schema that described at least two objects, since one object is no evidence. */
  markRequired(): void {
    for (const [form, { objects, names }] of this.present) if (objects > 1 && names.length > 0) form.required = names;
  }
}
