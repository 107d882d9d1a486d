// Values to drafts: with the names and forms that their schema gives them in sources.
import type { Draft, DraftField, Scalar } from "../../formats/edit.js";
import { childOf, isMembers } from "../../runtime/values.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape, narrowedBy } from "../../schema/shape/walk.js";

/** What `inherited` has and the value lacks is dropped, since objects merge. */
export function draftOf(value: unknown, shape: Shape, inherited?: unknown): Draft {
  if (value === undefined) return { kind: "unset" };
  if (Array.isArray(value)) {
    return { kind: "list", items: value.map((item, i) => draftOf(item, shape.item(i))), separator: shape.separator };
  }
  if (!isMembers(value)) return { kind: "scalar", value: value as Scalar };
  const names = new Set([...Object.keys(value), ...(isMembers(inherited) ? Object.keys(inherited) : [])]);
  const fields = Array.from(names, (name) => {
    const inner = draftOf(childOf(value, name), innerShape(shape, value, name), childOf(inherited, name));
    return fieldOf(shape, value, name, inner);
  });
  return { kind: "object", fields };
}

export function fieldOf(shape: Shape, object: unknown, name: string, value: Draft): DraftField {
  const field = narrowedBy(shape, object).object?.fields.get(name);
  return { name: field?.written ?? name, xml: field?.xml, value };
}
