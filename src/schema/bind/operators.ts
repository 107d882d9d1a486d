// How each format writes an operator, brought to one form: a member that carries it.
import { type GroupNode, isAttribute, type Member, opened, splitText } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";
import { asOperator } from "./patch.js";

/** A name that the schema declares is data, and no directive. */
export function declares(shape: Shape, name: string): boolean {
  const object = shape.object ?? shape.item(0).object;
  return !!object && Fields.of(object).declares(name);
}

/** `$unset = a, b` in INI, as a member for each name. They come first, so that the section's own fields stay. */
export function withIniUnsets(members: readonly Member[], shape: Shape): readonly Member[] {
  const isUnset = ({ name, value }: Member) =>
    name[0] === "$" && name.toLowerCase() === "$unset" && value.kind === "text";
  if (!members.some(isUnset) || declares(shape, "$unset")) return members;
  const unsets = members.filter(isUnset).flatMap(({ value }) => (value.kind === "text" ? splitText(value, ",") : []));
  return [
    ...unsets.map((item): Member => ({ ...item, name: item.text, value: item, operator: "unset" })),
    ...members.filter((member) => !isUnset(member)),
  ];
}

/** The member with its `op` attribute or its `{"$add": ...}` taken apart; undefined if it has neither. */
export function withOperators(member: Member, shape: Shape): Member[] | undefined {
  const { value } = member;
  if (value.kind === "element") {
    const op = value.members.find((inner) => inner.name === "op" && isAttribute(inner));
    const operator = op?.value.kind === "text" ? asOperator(op.value.text) : undefined;
    if (!operator || declares(shape, "op")) return undefined;
    const bare: GroupNode = { ...value, members: value.members.filter((inner) => inner !== op) };
    return [{ ...member, value: bare, operator }];
  }
  const node = value.kind === "data" && hasDirective(value.value, false) ? opened(value) : value;
  if (node.kind !== "object" || !node.members.some(({ name }) => jsonOperator(name, shape))) return undefined;
  const operations = node.members.flatMap((inner) => {
    const operator = jsonOperator(inner.name, shape);
    return operator ? { ...member, value: inner.value, operator } : [];
  });
  const fields = node.members.filter(({ name }) => !jsonOperator(name, shape));
  return fields.length > 0 ? [...operations, { ...member, value: { ...node, members: fields } }] : operations;
}

function jsonOperator(name: string, shape: Shape) {
  return name[0] === "$" && !declares(shape, name) ? asOperator(name.slice(1)) : undefined;
}

/** Whether a name in plain data starts with `$`. */
export function hasDirective(value: unknown, deep: boolean): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return deep && value.some((item) => hasDirective(item, deep));
  for (const name in value) {
    if (name[0] === "$" || (deep && hasDirective((value as Record<string, unknown>)[name], deep))) return true;
  }
  return false;
}
