// Converts each format's syntax for operators into one form: a member whose `operator` is set.
import { expandData, type GroupNode, isAttribute, type Member, type TextNode } from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";
import { asOperator } from "./patch.js";

const DOLLAR = 0x24;

/** Returns whether the schema declares the name. A declared name is data, even if it looks like a directive. */
export function declares(shape: Shape, name: string): boolean {
  const object = shape.object ?? shape.item(0).object;
  return !!object && Fields.of(object).declares(name);
}

/**
 * Replaces INI's `$unset = a, b` with an `unset` member for each name. Those members come first, so that they do not
 * drop a value that the same section sets.
 */
export function withListedUnsets(members: readonly Member[], shape: Shape): readonly Member[] {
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

function isUnset({ name, value }: Member): boolean {
  return name.length === "$unset".length && name[0] === "$" && name.toLowerCase() === "$unset" && value.kind === "text";
}

function isOperatorAttribute(member: Member): boolean {
  return member.name === "op" && isAttribute(member);
}

/**
 * Returns a member for each operator in an `op` attribute or a `{"$add": ...}` object, or undefined if there is none.
 */
export function withOperators(member: Member, shape: Shape): Member[] | undefined {
  const { value } = member;
  if (value.kind === "element") {
    const op = value.members.length > 0 ? value.members.find(isOperatorAttribute) : undefined;
    const operator = op?.value.kind === "text" ? asOperator(op.value.text) : undefined;
    if (!operator || declares(shape, "op")) return undefined;
    const bare: GroupNode = { ...value, members: value.members.filter((inner) => inner !== op) };
    return [{ ...member, value: bare, operator }];
  }
  const node = value.kind === "data" && hasDirective(value.value, false) ? expandData(value) : value;
  if (node.kind !== "object" || node.rules.operators !== "object") return undefined;
  const { source, start, end, name, isLenient, copyId, hides } = member;
  const operations: Member[] = [];
  for (const inner of node.members) {
    const operator = operatorNamed(inner.name, shape);
    if (operator) operations.push({ source, start, end, name, value: inner.value, operator, isLenient, copyId, hides });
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

/** Returns whether a name in plain data starts with `$`. Without `deep`, only the object's own names count. */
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
