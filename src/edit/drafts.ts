// Values to drafts: with the names and forms that their schema gives them, in the style of the examples around them.
import { SourceText } from "../diagnostics/source-text.js";
import { readDecimal } from "../formats/decimal.js";
import type { Draft, DraftField, FieldForm, ListLayout, ListStyle, Scalar } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import { type Spelling, spellerLike } from "../formats/spelling.js";
import { isSame } from "../repo/equality.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf } from "../runtime/format/data/paths.js";
import { Fields } from "../schema/bind/fields.js";
import { readText } from "../schema/bind/text.js";
import type { Shape } from "../schema/shape/shape.js";
import { narrowedBy } from "../schema/shape/walk.js";
import { type FieldSlot, innerSlot, type ListExample, mayHoldFraction, TOPICS } from "./examples.js";
import { Precedents } from "./precedents.js";

export class Drafter {
  /** By the slot's id, so that a long list weighs its examples only once. */
  private readonly spellers = new Map<string, (value: Scalar) => string>();

  /** Without precedents, it drafts each value in the plainest way. */
  constructor(
    private readonly format: Format,
    private readonly precedents = new Precedents([]),
  ) {}

  /** What `inherited` has and the value lacks is dropped, since objects merge. */
  value(value: unknown, slot: FieldSlot, inherited?: unknown): Draft {
    if (value === undefined) return { kind: "unset" };
    if (Array.isArray(value)) {
      const items = value.map((item, i) => this.value(item, innerSlot(slot, value, i)));
      return { kind: "list", items, ...this.listStyle(value, slot) };
    }
    if (!isMembers(value))
      return { kind: "scalar", value: value as Scalar, text: this.spelling(value as Scalar, slot) };
    const names = new Set([...Object.keys(value), ...(isMembers(inherited) ? Object.keys(inherited) : [])]);
    const fields = Array.from(names, (name) => {
      const inner = this.value(childOf(value, name), innerSlot(slot, value, name), childOf(inherited, name));
      return this.field(slot, value, name, inner);
    });
    return { kind: "object", fields };
  }

  /** `outer` is the slot of `object`. */
  field(outer: FieldSlot, object: unknown, name: string, value: Draft): DraftField {
    const slot = innerSlot(outer, object, name);
    const xml = narrowedBy(outer.shape, object).object?.fields.get(name)?.xml;
    return { name: slot.name, xml, value, form: this.form(value, slot, outer) };
  }

  /** Undefined for text, and for a value that would not read back in the spelling of its examples. */
  spelling(value: Scalar, slot: FieldSlot, replaced?: Spelling): string | undefined {
    if (value === null || typeof value === "string" || (typeof value === "boolean" && this.format.rules.isTyped))
      return undefined;
    const spell = replaced ? spellerLike(this.precedents.inFile("spelling", slot), replaced) : this.spellerOf(slot);
    const text = spell(value);
    // XML can write `true` as an element with no text.
    return text === "" || isSame(this.read(text, slot.shape), value) ? text : undefined;
  }

  listStyle(list: readonly unknown[], slot: FieldSlot): ListStyle {
    const { separator } = slot.shape;
    const holdsValues = list.every((item) => typeof item !== "object" || item === null);
    // Only a format of elements has a choice of layouts for a list of objects.
    const layout =
      this.format.hasFormsFor === "values" || !list.some(isMembers) ? this.layout(slot, holdsValues) : undefined;
    const isJoined = holdsValues && list.length > 1 && (!layout || layout.form === "joined");
    const topics = [slot.id, slot.generalId, TOPICS.gaps(separator ?? ",")];
    return { separator, layout, gap: isJoined ? commonest(this.precedents.ofTopics("gap", topics)) : undefined };
  }

  private spellerOf(slot: FieldSlot): (value: Scalar) => string {
    const known = this.spellers.get(slot.id);
    if (known) return known;
    const own = this.precedents.ofField("spelling", slot);
    // Other fields can show that whole numbers have a point, but not that this one is a percentage or hexadecimal.
    const borrows = own.length === 0 && mayHoldFraction(slot.shape);
    const spell = spellerLike(borrows ? this.precedents.ofTopics("spelling", [TOPICS.wholeNumbers]) : own);
    this.spellers.set(slot.id, spell);
    return spell;
  }

  private read(text: string, shape: Shape): unknown {
    if (this.format.rules.isTyped) return readDecimal(text);
    const source = new SourceText("", text);
    return readText({ kind: "text", ...source.range(0, text.length), text, syntax: "item" }, shape);
  }

  private layout(slot: FieldSlot, holdsValues: boolean): ListLayout | undefined {
    const { precedents } = this;
    const kindOf = ({ form, itemTag }: ListExample) => `${form} ${itemTag}`;
    const own = commonest(precedents.ofField("layout", slot), kindOf);
    if (own || slot.shape.separator) return own;

    // An empty list shows no layout, but it does show whether the field is an attribute.
    const form = this.format.hasFormsFor === "values" ? commonest(precedents.ofField("form", slot)) : undefined;
    const suits = (example: ListExample) => {
      if (slot.id.endsWith("/*")) return example.form === "wrapped";
      return example.form === "joined" ? holdsValues && form !== "element" : form !== "attribute";
    };
    const topics = [TOPICS.listsOfValues, TOPICS.listsOfObjects];
    const other = commonest(precedents.ofTopics("layout", holdsValues ? topics : topics.reverse(), suits), kindOf);
    return other?.itemTag === undefined
      ? other
      : { ...other, itemTag: itemTagLike(other.itemTag, other.name, slot.name) };
  }

  private form(value: Draft, slot: FieldSlot, outer: FieldSlot): FieldForm | undefined {
    const { format, precedents } = this;
    const own = () => commonest(precedents.ofField("form", slot));
    if (format.hasFormsFor === "objects" && value.kind === "object") return own();
    if (format.hasFormsFor !== "values" || value.kind === "object" || value.kind === "unset") return undefined;
    if (value.kind === "list" && value.layout) {
      if (value.layout.form !== "joined") return "element";
      // An element's text is split only at a separator that the schema gives.
      if (!value.separator) return "attribute";
    }
    const { object } = outer.shape;
    // A child element would be mixed into the text of its parent.
    if (object && Fields.of(object).text) return own() ?? "attribute";
    return own() ?? commonest(precedents.ofTopics("form", [TOPICS.plainFieldsOf(outer), TOPICS.plainFields]));
  }
}

/** `<li>` suits any list, while the `<drop>` of `<drops>` suggests `<tag>` for `<tags>`. */
function itemTagLike(tag: string, itsList: string, list: string): string {
  const singular = (name: string) => name.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$|_?list$/i, "");
  if (singular(itsList).toLowerCase() !== tag.toLowerCase()) return tag;
  return singular(list) === list || singular(list) === "" ? "item" : singular(list);
}

/** The first example of the kind that there are most of. */
function commonest<T>(examples: readonly T[], kindOf: (example: T) => string = String): T | undefined {
  const kinds = examples.map(kindOf);
  const counts = kinds.map((kind) => kinds.filter((other) => other === kind).length);
  return examples[counts.indexOf(Math.max(...counts))];
}
