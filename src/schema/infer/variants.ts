// Sorts objects by the class that they name, as `<li Class="Glower">` does, so that each class gets its own fields.
import { type GroupNode, isAttribute, type Member } from "../../formats/document.js";
import { likenessOf, MAX_FIELDS } from "./maps.js";
import { membersOf, namesIn, type Sample } from "./samples.js";

/** Serialisers write an object's class under these names. A plain `type` is as often data. */
const CLASS_ATTRIBUTE = /^(class|xsi:type)$/i;
const CLASS_MEMBER = /^\$(type|tag)$/;

export interface Variants {
  /** The name of the field that holds the class. */
  readonly tag: string;
  /** The objects of each class. Those that name no class are under the empty text. */
  readonly groups: ReadonlyMap<string, Sample<GroupNode>[]>;
}

/** Returns undefined unless there are several classes, with different fields. */
export function variantsOf(objects: readonly Sample<GroupNode>[]): Variants | undefined {
  const tag = objects.find((object) => membersOf(object).some(isClass))?.node.members.find(isClass)?.name;
  if (tag === undefined) return undefined;
  const groups = new Map<string, Sample<GroupNode>[]>();
  for (const object of objects) {
    const [member, second] = membersOf(object).filter(({ name }) => name === tag);
    const name = member ? classIn(member) : "";
    if (name === undefined || second) return undefined;
    if (!groups.get(name)?.push(object)) groups.set(name, [object]);
  }
  // The binder reads an object with no class by all the variants together, which works only for plain fields.
  if (groups.get("")?.some(hasTextOrClash) || groups.size < 2 || groups.size >= MAX_FIELDS) return undefined;
  const nameSets = Array.from(groups.values(), (group) => new Set([...namesIn(group)].filter((name) => name !== tag)));
  return likenessOf(nameSets) < 0.75 ? { tag, groups } : undefined;
}

function isClass(member: Member): boolean {
  return isAttribute(member) ? CLASS_ATTRIBUTE.test(member.name) : CLASS_MEMBER.test(member.name);
}

function classIn(member: Member): string | undefined {
  const { value } = member;
  const name = value.kind === "text" ? value.text : value.kind === "literal" ? value.value : undefined;
  return isClass(member) && typeof name === "string" && /^\p{L}(.*\S)?$/u.test(name) ? name : undefined;
}

function hasTextOrClash({ node }: Sample<GroupNode>): boolean {
  const attributes = new Set(node.members.filter(isAttribute).map(({ name }) => name));
  return !!node.text || node.members.some((member) => !isAttribute(member) && attributes.has(member.name));
}
