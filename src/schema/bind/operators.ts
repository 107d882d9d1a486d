// How each format writes an operator, brought to one form: a member that carries it.
import { type GroupNode, isAttribute, type Member, opened, splitText, type TextNode } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";
import { asOperator } from "./patch.js";

const DOLLAR = 0x24;

/** A name that the schema declares is data, and no directive. */
export function declares(shape: Shape, name: string): boolean {
  const object = shape.object ?? shape.item(0).object;
  return !!object && Fields.of(object).declares(name);
}

/** `$unset = a, b` in INI, as a member for each name. They come first, so that the section's own fields stay. */
export function withListedUnsets(members: readonly Member[], shape: Shape): readonly Member[] {
  const isUnset = ({ name, value }: Member) =>
    name[0] === "$" && name.toLowerCase() === "$unset" && value.kind === "text";
  if (!members.some(isUnset) || declares(shape, "$unset")) return members;
  const unsets = members
    .filter(isUnset)
    .flatMap(({ value, isLenient }) =>
      splitText(value as TextNode, ",").map(
        (item): Member => ({ ...item, name: item.text, value: item, operator: "unset", isLenient }),
      ),
    );
  return [...unsets, ...members.filter((member) => !isUnset(member))];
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
  if (node.kind !== "object" || node.rules.operators !== "object") return undefined;
  const { source, start, end, name, isLenient } = member;
  const operations: Member[] = [];
  for (const inner of node.members) {
    const operator = operatorNamed(inner.name, shape);
    if (operator) operations.push({ source, start, end, name, value: inner.value, operator, isLenient });
  }
  if (operations.length === 0) return undefined;
  if (operations.length === node.members.length) return operations;
  return [
    ...operations,
    { ...member, value: { ...node, members: node.members.filter((inner) => !operatorNamed(inner.name, shape)) } },
  ];
}

function operatorNamed(name: string, shape: Shape) {
  return name[0] === "$" && !declares(shape, name) ? asOperator(name.slice(1)) : undefined;
}

/** Whether a name in plain data starts with `$`. */
export function hasDirective(value: unknown, deep: boolean): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) {
    for (let i = 0; deep && i < value.length; i += 1)
      if (typeof value[i] === "object" && hasDirective(value[i], deep)) return true;
    return false;
  }
  for (const name in value) {
    const member = (value as Record<string, unknown>)[name];
    if (name.charCodeAt(0) === DOLLAR || (deep && typeof member === "object" && hasDirective(member, deep)))
      return true;
  }
  return false;
}
