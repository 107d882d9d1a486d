// Puts into words what `init` is unsure of in a type's inheritance. A wrong guess here changes values and gives no
// error, so each guess that a name does not settle is told.
import { either, quote } from "../../diagnostics/phrases.js";
import { isGroup, type Member, type Node } from "../../formats/document.js";
import { SURE_PARENT_NAME } from "./parents.js";
import { type ProposedType, recordsOf } from "./proposed-type.js";
import { placeOf, type RecordProfile, textOf, valueIn } from "./records.js";

export function inheritanceDoubts(type: ProposedType, name: string): string[] {
  const field = type.roles.extends?.value;
  if (field === undefined) return possibleParents(type, name);
  const taken = `${name} inherits by ${quote(field)}, which is then not baked; if that only makes a tree, remove "extends"`;
  return [
    ...(SURE_PARENT_NAME.test(field) ? [] : [taken]),
    ...ownOperators(type, name, field),
    ...listsOfParents(type, name),
  ];
}

/** Points out a field or a property that is called like a parent, and is baked as it is. */
function possibleParents({ collections }: ProposedType, name: string): string[] {
  const isParentName = (text = "") => SURE_PARENT_NAME.test(text) || /^parent$/i.test(text);
  const isProperty = ({ value }: Member) =>
    isGroup(value) && value.members.some((each) => SURE_PARENT_NAME.test(textOf(each.value) ?? ""));
  for (const { file, records } of collections) {
    const directive = `${file.format.rules.directivePrefix}extends`;
    for (const { fields } of records) {
      const members = [...fields.values()].flat().filter((each) => each.name !== directive && !each.isHeaderParent);
      const found = members.find((each) => (isParentName(each.name) && textOf(each.value)) || isProperty(each));
      const advice = 'if it names a parent to inherit from, that takes "extends", or a transform';
      if (found)
        return [`${name} has no inheritance, and bakes ${quote(found.name)} at ${placeOf(found)} as data; ${advice}`];
    }
  }
  return [];
}

/** The names by which games let a child change what it inherits. */
const OPERATOR_NAME = /^(inherit|replace|disable|merge|append|relative|proportional|extend|delete|remove)$/i;

function ownOperators({ collections }: ProposedType, name: string, parentField: string): string[] {
  const found = new Map<string, Member>();
  const visit = (node: Node, isTop: boolean) => {
    for (const member of isGroup(node) ? node.members : []) {
      const couldOperate = node.kind === "element" ? !isGroup(member.value) : isTop && isGroup(member.value);
      const isNew = member.name !== parentField && !found.has(member.name);
      if (couldOperate && isNew && OPERATOR_NAME.test(member.name)) found.set(member.name, member);
      visit(member.value, false);
    }
  };
  for (const { node, fields } of recordsOf(collections)) if (fields.has(parentField)) visit(node, true);
  const [first] = found.values();
  const names = either([...found.keys()].map(quote), "and");
  const outcome = "bake takes that as data, so those values differ from the game's until a transform applies it";
  return first
    ? [`in ${name}, children seem to change what they inherit by ${names}, as at ${placeOf(first)}; ${outcome}`]
    : [];
}

/** Games differ on whether a child's list adds to its parent's, and the files cannot show which. */
function listsOfParents({ collections, roles }: ProposedType, name: string): string[] {
  const parentField = roles.extends?.value;
  if (parentField === undefined) return [];
  const records = recordsOf(collections);
  const field = roles.alias?.value ?? roles.key?.value;
  const byName = new Map(records.map((record) => [field === undefined ? record.name : valueIn(record, field), record]));
  for (const child of records) {
    const parent = byName.get(valueIn(child, parentField) ?? "");
    const list = parent && [...child.fields.keys()].find((each) => isList(child, each) && isList(parent, each));
    if (list)
      return [
        `in ${name}, a child's list, such as ${quote(list)}, replaces its parent's; if the game appends, use x-merge`,
      ];
  }
  return [];
}

function isList({ fields }: RecordProfile, field: string): boolean {
  const value = fields.get(field)?.[0]?.value;
  const items = value?.kind === "element" ? value.members : [];
  return (
    value?.kind === "list" ||
    (items.length > 0 && items.every(({ name }) => name === "li" || (items.length > 1 && name === items[0]?.name)))
  );
}
