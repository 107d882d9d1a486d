// Offers what the schema allows where the caret is in a bound text.
import { type GroupNode, isAttribute, isGroup, type Member, type Node } from "../../../formats/document.js";
import type { NameTyping, TypedPart, ValueTyping } from "../../../formats/typing.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import { childOf, type Path } from "../../../runtime/format/data/paths.js";
import { Fields } from "../../../schema/bind/fields.js";
import { isWrapper } from "../../../schema/bind/lists.js";
import { declares } from "../../../schema/bind/operators.js";
import { mergeRuleOf } from "../../../schema/shape/merge-rule.js";
import { type BoundField, type BoundObject, type BoundScalar, scalarIn, textOf } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { hasCaret, typedName, typedScalar, wordOfValue } from "./caret.js";
import { NameOffers } from "./name-offers.js";
import { type DataOffer, type Word, wordIn } from "./offers.js";
import { operatorOffers } from "./operator-offers.js";
import { isScalar, type OfferContext, valueOffers } from "./value-offers.js";

export function completeBound(context: OfferContext, bound: BoundText, typing: TypedPart): void {
  const completer = new BoundCompleter(context, bound);
  if (typing.role === "name") completer.name(typing);
  else completer.value(typing);
}

class BoundCompleter {
  constructor(
    private readonly context: OfferContext,
    private readonly bound: BoundText,
  ) {}

  name(typing: NameTyping): void {
    const { context, bound } = this;
    const { list } = context;
    const holder = bound.bindings.fields.findLast(({ members }) =>
      members.some(({ value }) => value.kind === "element" && value.members.some(hasCaret)),
    );
    if (holder && this.completeWrapper(typing, holder)) return;
    // An element that no field declares may belong to the field with `x-xml: children`, and is then its last member.
    const outer = bound.bindings.objects.find(({ node }) => node.kind === "element" && node.members.some(hasCaret));
    const written = outer?.node.members.find(hasCaret);
    const typed = written ? { object: outer as BoundObject, word: wordIn(written.name) as Word } : typedName(bound);
    if (typed)
      list.add(typing, typed.word, new NameOffers(context, bound, typed.object, typing).all(typed.word.before));
    // The name of an element may be the value of a field, as `x-xml: tag` makes it.
    const tag = typedScalar(bound);
    if (tag) list.add(typing, tag.word, valueOffers(context, bound.schema, tag.scalar.shape, tag.word.before));
    if (holder) this.completeOperatorAttribute(typing, holder);
  }

  value(typing: ValueTyping): void {
    const { context, bound } = this;
    const { list } = context;
    const typed = typedScalar(bound);
    const field = typed && bound.bindings.fieldOf(typed.scalar);
    if (this.completeOperator(typing) || !typed) return;
    const { scalar, word } = typed;
    const member = field?.members.find(({ value }) => value.start <= scalar.node.start && scalar.node.end <= value.end);
    const removable = this.removable(scalar);
    list.add(typing, word, removable);
    if (removable.length > 0) return;
    list.add(typing, word, this.mergeable(scalar));
    list.add(typing, word, valueOffers(context, bound.schema, bound.shapeOf(scalar), word.before));
    // A text that is no single value of a choice is read as a list of one, so the choice's own values are added.
    const whole = member && scalarIn(member.value);
    if (field?.shape.list && whole && textOf(whole) === textOf(scalar.node))
      list.add(typing, word, valueOffers(context, bound.schema, field.shape, word.before));
  }

  private pathOfField({ owner, name }: BoundField): Path | undefined {
    const path = this.bound.pathOf(owner);
    return path && [...path, name];
  }

  /** Returns the inherited items, if the scalar is an operand that removes one. */
  private removable({ node }: BoundScalar): DataOffer[] {
    const removes = ({ operator, value }: Member) =>
      operator === "remove" && value.start <= node.start && node.end <= value.end;
    const field = this.bound.bindings.fields.find(({ members }) =>
      members.some((each) => removes(each) && !each.isDerived),
    );
    return field ? this.inheritedItems(field) : [];
  }

  /** Returns the inherited items, if the scalar is the field by which an item would merge into one. */
  private mergeable(scalar: BoundScalar): DataOffer[] {
    const list = this.bound.bindings.fieldOf({ ...scalar, path: scalar.path.slice(0, -1) });
    const isMergeField = typeof scalar.path.at(-2) === "number" && mergeRuleOf(list?.shape)?.by === scalar.path.at(-1);
    return list && isMergeField ? this.inheritedItems(list) : [];
  }

  private inheritedItems(field: BoundField): DataOffer[] {
    const path = this.pathOfField(field);
    const items = path && this.bound.inheritedAt(path);
    const by = mergeRuleOf(field.shape)?.by;
    const values = Array.isArray(items) ? items.map((item) => (by === undefined ? item : childOf(item, by))) : [];
    return values.filter(isScalar).map((value) => ({ value, kind: "value", detail: "inherited" }));
  }

  /** Completes the fields after `$unset =`, or the value of an `op` attribute. Returns whether the caret is there. */
  private completeOperator(typing: ValueTyping): boolean {
    const { bound, context } = this;
    const unset = typedName(bound);
    if (unset) {
      const path = bound.pathOf(unset.object);
      const inherited = path && bound.inheritedAt(path);
      const fields = bound.shapeOf(unset.object).object?.fields;
      const names = isMembers(inherited)
        ? Object.keys(inherited)
        : bound.ancestry.isOpen
          ? [...(fields?.keys() ?? [])]
          : [];
      const offers = names.map((name): DataOffer => ({ value: fields?.get(name)?.sourceName ?? name, kind: "member" }));
      context.list.add(typing, unset.word, offers);
      return true;
    }
    for (const field of bound.bindings.fields) {
      const attributes = field.members.flatMap(({ value }) => (value.kind === "element" ? value.members : []));
      const op = attributes.find((each) => each.name === "op" && isAttribute(each) && wordOfValue(each));
      if (!op || declares(field.shape, "op")) continue;
      const offers = operatorOffers(bound, field.shape, this.pathOfField(field));
      context.list.add(
        typing,
        wordOfValue(op) as Word,
        offers.map((offer) => ({ ...offer, kind: "member" })),
      );
      return true;
    }
    return false;
  }

  private completeOperatorAttribute(typing: NameTyping, field: BoundField): void {
    const { name } = field.members
      .flatMap(({ value }) => (isGroup(value) ? value.members : []))
      .find(hasCaret) as Member;
    if (field.hasOperators || operatorOffers(this.bound, field.shape, this.pathOfField(field)).length === 0) return;
    const help = "Changes the inherited value with an operator.";
    this.context.list.add(typing, wordIn(name) as Word, [
      { value: "op", kind: "keyword", help, name: { holds: "value", form: "attribute" } },
    ]);
  }

  /**
   * Offers the name of an item in an element that wraps a list. The binder cannot tell, since the items of a wrapper
   * share one name and the typed one differs. Returns true if nothing else may stand there.
   */
  private completeWrapper(typing: NameTyping, field: BoundField): boolean {
    const { context, bound } = this;
    const { shape, members, neverWraps, owner } = field;
    const element = members[0]?.value as GroupNode;
    const typed = members.length === 1 && !neverWraps && shape.list ? element.members.find(hasCaret) : undefined;
    const item = shape.item(0);
    if (!typed || isAttribute(typed) || (item.object && Fields.of(item.object).tag)) return false;
    const others = { ...element, members: element.members.filter((member) => member !== typed) };
    if (!isWrapper(others, shape)) return false;
    const word = wordIn(typed.name) as Word;
    const itemNameIn = (node: Node): string | undefined => {
      if (!isGroup(node)) return undefined;
      const first = node.tag === element.tag ? node.members[0] : undefined;
      if (first && !hasCaret(first) && isWrapper(node, shape)) return first.name;
      return node.members.reduce((found: string | undefined, { value }) => found ?? itemNameIn(value), undefined);
    };
    const usual = itemNameIn(others) ?? itemNameIn(typing.document as Node) ?? (item.object ? undefined : "item");
    if (usual !== undefined) context.list.add(typing, word, [{ value: usual, kind: "field", detail: "an item" }]);
    // An element with nothing in it yet may also become the list's first item.
    const first = { node: others, shape: item, path: [...owner.path, field.name, 0], fields: [] };
    if (others.members.length === 0)
      context.list.add(typing, word, new NameOffers(context, bound, first, typing).all(word.before));
    return true;
  }
}
