// Recognises the XML elements that only wrap a list, as `<drops><drop/><drop/></drops>` does. A wrapper with one item
// looks like an object with one field, so there the names and the rest of the project have to decide.
import { type GroupNode, isAttribute, isGroup, type Member, type Node } from "../../formats/document.js";
import { isStyleTag } from "../../formats/xml/markup.js";
import {
  childSample,
  type FieldUse,
  isNull,
  isObjectSample,
  itemsOf,
  membersOf,
  type Sample,
  usesByName,
  valuesOf,
  withWholeSentences,
} from "./samples.js";

/** An element of this name is an item wherever it stands. */
export const ITEM_TAG = "li";
/** These names say nothing of a value's purpose. .NET names a list's items after their type. */
const GENERIC_TAG =
  /^(item|entry|element|string|int|long|short|float|double|decimal|boolean|guid|anyType|unsigned\w+)$/i;
const PLURAL = /([^sui]s|List|_list|Array|children)$|^(ArrayOf|list$)/;

export function isPlural(name: string): boolean {
  return PLURAL.test(name);
}

/** The elements that hold only `<li>`, or only several children of one name, anywhere in a project. */
export class KnownWrappers {
  private readonly itemTags = new Map<string, Set<string>>();
  private readonly allItemTags = new Set<string>();

  learn(node: Node): void {
    if (node.kind !== "element") return;
    const children = node.members.filter((member) => !isAttribute(member));
    const [first, second] = children;
    if (
      first &&
      (second || first.name === ITEM_TAG) &&
      !node.text &&
      children.every(({ name }) => name === first.name)
    ) {
      const tag = node.tag ?? "";
      this.itemTags.set(tag, (this.itemTags.get(tag) ?? new Set<string>()).add(first.name));
      this.allItemTags.add(first.name);
    }
    for (const { value } of children) this.learn(value);
  }

  has(wrapper: string): boolean {
    return this.itemTags.has(wrapper);
  }

  /** True if the project writes lists with `<li>`. Such games spell out their booleans, and have no flags. */
  get usesItemTag(): boolean {
    return this.allItemTags.has(ITEM_TAG);
  }

  /** Returns whether `<wrapper>` is a list even where it holds only one `<item>`. */
  wraps(wrapper: string, item: string): boolean {
    if (item === ITEM_TAG || this.itemTags.get(wrapper)?.has(item)) return true;
    if (!isPlural(wrapper)) return false;
    return GENERIC_TAG.test(item) || this.allItemTags.has(item) || isPluralOf(wrapper, item);
  }
}

/** Compares the last words, so that `<lootEntries>` wraps `<entry>` and `<Drops>` wraps `<ItemDrop>`. */
function isPluralOf(wrapper: string, item: string): boolean {
  const word = (/\p{Lu}?[^\p{Lu}_.-]*$/u.exec(item.slice(-40))?.[0] || item).toLowerCase();
  const plurals = ["s", "es", "ren", "list", "_list", "array"].map((ending) => word + ending);
  const folded = wrapper.toLowerCase();
  return [...plurals, word.replace(/y$/, "ies"), `arrayof${word}`].some(
    (each) => each !== word && folded.endsWith(each),
  );
}

export interface WrapperOptions {
  /** True if the samples are known to be lists, so that one item is enough. */
  readonly areLists?: boolean;
  readonly allowsAttributes?: boolean;
}

/** Returns the items in the samples, or undefined if the samples are not all wrappers of one kind. */
export function wrappedItems(all: readonly Sample[], options: WrapperOptions = {}): Sample[] | undefined {
  const samples = all.filter((sample) => !isNull(sample)) as Sample<GroupNode>[];
  if (!samples.every(({ node }) => node.kind === "element" && !node.text)) return undefined;
  const lists = samples.map((sample) =>
    membersOf(sample).filter((member) => !options.allowsAttributes || !isAttribute(member)),
  );
  const name = lists.find((members) => members.length > 0)?.[0]?.name;
  const isItem = (member: Member) => member.name === name && !isAttribute(member) && !holdsFieldLikeItself(member);
  if (name === undefined || !lists.every((members) => members.every(isItem))) return undefined;
  const isNamedSo = ({ node, record }: Sample<GroupNode>) => record.wrappers.wraps(node.tag ?? "", name);
  const isList =
    options.areLists || lists.some((members) => members.length > 1) || (!isStyleTag(name) && samples.some(isNamedSo));
  const uses = isList ? usesByName(samples).get(name) : undefined;
  if (!uses || uses.some(({ members }) => members.some(({ operator }) => operator))) return undefined;
  return samples.flatMap((sample, i) => (lists[i] as Member[]).map(({ value }) => childSample(sample, value)));
}

/** The binder takes a wrapper for an item if its children have the name of one of the item's fields. */
function holdsFieldLikeItself({ name, value }: Member): boolean {
  if (!isGroup(value)) return false;
  const alike = value.members.filter((inner) => inner.name === name);
  return alike.length > 0 && (name !== ITEM_TAG || alike.length < value.members.length);
}

/** Returns the objects that a field holds, alone or in lists. */
export function objectsOf(uses: readonly FieldUse[]): Sample<GroupNode>[] {
  const values = valuesOf(uses);
  const isList = uses.some(
    ({ members }) => members.length > 1 || members[0]?.operator === "add" || members[0]?.operator === "remove",
  );
  const inner = withWholeSentences((isList ? undefined : wrappedItems(values)) ?? values.flatMap(itemsDeepIn));
  const takesText = inner.some((each) => isObjectSample(each) && each.node.text);
  return inner.filter(
    (each): each is Sample<GroupNode> => isObjectSample(each) || (takesText && each.node.kind === "element"),
  );
}

export function itemsDeepIn(sample: Sample): Sample[] {
  return sample.node.kind === "list" ? itemsOf(sample).flatMap(itemsDeepIn) : [sample];
}
