// A draft is a value together with how to write it: names, spelling and layout. The `Drafter` takes these from the
// schema and from the examples near the edit, and a format's editor turns the draft into text.
import { SourceText } from "../diagnostics/source-text.js";
import { readDecimal } from "../formats/decimal.js";
import type { FieldForm, ListLayout, ListStyle, NewField, NewOperators, NewValue, Scalar } from "../formats/edit.js";
import type { Format } from "../formats/format.js";
import { type Spelling, spellerLike } from "../formats/spelling.js";
import { isSame } from "../repo/equality.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf } from "../runtime/format/data/paths.js";
import { Fields } from "../schema/bind/fields.js";
import { Patch } from "../schema/bind/patch.js";
import { readLiteral } from "../schema/bind/plain-scalars.js";
import { readNumber, readText } from "../schema/bind/text.js";
import { mergeRuleOf } from "../schema/shape/merge-rule.js";
import type { Shape } from "../schema/shape/shape.js";
import { narrowedBy } from "../schema/shape/walk.js";
import { ExampleFinder } from "./example-finder.js";
import { EXAMPLE_GROUPS, innerField, type ListExample, mayHoldFraction, type SchemaField } from "./examples.js";

export class Drafter {
  /** The spellers are cached by field id, so that a long list weighs its examples only once. */
  private readonly spellers = new Map<string, (value: Scalar) => string>();

  /** Without examples, each value is drafted in the plainest way. */
  constructor(
    private readonly format: Format,
    private readonly examples = new ExampleFinder([]),
  ) {}

  /**
   * Drafts a value. Objects merge, so a member that `inherited` has and the value lacks is drafted as `unset`.
   * A list that would merge with an inherited one is drafted as `replace`.
   */
  value(value: unknown, field: SchemaField, inherited?: unknown): NewValue {
    if (value === undefined) return { kind: "unset" };
    if (value instanceof Patch) return this.operators(value, field);
    if (Array.isArray(value)) {
      if (Array.isArray(inherited) && mergeRuleOf(field.shape))
        return { kind: "operators", steps: [{ operator: "replace", value: this.value(value, field) }] };
      const items = value.map((item, i) => this.value(item, innerField(field, value, i)));
      return { kind: "list", items, ...this.listStyle(value, field) };
    }
    if (!isMembers(value))
      return { kind: "scalar", value: value as Scalar, text: this.spelling(value as Scalar, field) };
    const names = new Set([...Object.keys(value), ...(isMembers(inherited) ? Object.keys(inherited) : [])]);
    const fields = Array.from(names, (name) => {
      const inner = this.value(childOf(value, name), innerField(field, value, name), childOf(inherited, name));
      return this.field(field, value, name, inner);
    });
    return { kind: "object", fields };
  }

  /** Not every format can write a plain value among operators, so it becomes the operator that means the same. */
  private operators({ steps }: Patch, field: SchemaField): NewValue {
    const start = steps.findLastIndex(({ operator }) => operator === "unset") + 1;
    if (start === steps.length) return { kind: "unset" };
    const drafts = steps.slice(start).map(({ operator, operand }, i): NewOperators["steps"][number] => {
      const adds = Array.isArray(operand) && mergeRuleOf(field.shape) && (start === 0 || i > 0);
      const named = operator === undefined || operator === "unset" ? (adds ? "add" : "replace") : operator;
      return { operator: named, value: this.value(operand, field) };
    });
    return { kind: "operators", steps: drafts };
  }

  /** Drafts the member `name` of `object`. `outer` is the field that holds `object`. */
  field(outer: SchemaField, object: unknown, name: string, value: NewValue): NewField {
    const field = innerField(outer, object, name);
    const declared = narrowedBy(outer.shape, object).object?.fields.get(name);
    const names = {
      name: field.name,
      otherNames: declared && [name, ...declared.formerNames],
      isUndeclared: !declared,
    };
    return { ...names, xml: declared?.xml, value, form: this.form(value, field, outer) };
  }

  /**
   * Spells a number or a boolean like its examples, or like the text that it replaces. Returns undefined for any other
   * value, and if that spelling would not read back as the value.
   */
  spelling(value: Scalar, field: SchemaField, replaced?: Spelling): string | undefined {
    const { isTyped, hasPlainScalars } = this.format.rules;
    if (value === null || typeof value === "string" || (typeof value === "boolean" && isTyped && !hasPlainScalars))
      return undefined;
    const spell = replaced ? spellerLike(this.examples.inFile("spelling", field), replaced) : this.spellerOf(field);
    const text = spell(value);
    // XML can write `true` as an element with no text.
    return text === "" || isSame(this.read(text, field.shape), value) ? text : undefined;
  }

  listStyle(list: readonly unknown[], field: SchemaField): ListStyle {
    const { separator } = field.shape;
    const holdsValues = list.every((item) => typeof item !== "object" || item === null);
    // Only a format of elements has a choice of layouts for a list of objects.
    const layout =
      this.format.hasFormsFor === "values" || !list.some(isMembers) ? this.layout(field, holdsValues) : undefined;
    const isJoined = holdsValues && list.length > 1 && (!layout || layout.form === "joined");
    const groups = [field.id, field.generalId, EXAMPLE_GROUPS.gaps(separator ?? ",")];
    return { separator, layout, gap: isJoined ? commonest(this.examples.ofGroups("gap", groups)) : undefined };
  }

  private spellerOf(field: SchemaField): (value: Scalar) => string {
    const known = this.spellers.get(field.id);
    if (known) return known;
    const own = this.examples.ofField("spelling", field);
    // Other fields can show that whole numbers have a point, but not that this one is a percentage or hexadecimal.
    const borrows = own.length === 0 && mayHoldFraction(field.shape);
    const spell = spellerLike(borrows ? this.examples.ofGroups("spelling", [EXAMPLE_GROUPS.wholeNumbers]) : own);
    this.spellers.set(field.id, spell);
    return spell;
  }

  private read(text: string, shape: Shape): unknown {
    const { isTyped, hasPlainScalars } = this.format.rules;
    if (hasPlainScalars) return readLiteral({ plain: text, value: readNumber(text, false) ?? text }, shape);
    if (isTyped) return readDecimal(text);
    const source = new SourceText("", text);
    return readText({ kind: "text", ...source.range(0, text.length), text, syntax: "item" }, shape);
  }

  private layout(field: SchemaField, holdsValues: boolean): ListLayout | undefined {
    const { examples } = this;
    const kindOf = ({ form, itemTag }: ListExample) => `${form} ${itemTag}`;
    const own = commonest(examples.ofField("layout", field), kindOf);
    if (own || field.shape.separator) return own;

    // An empty list shows no layout, but it does show whether the field is an attribute.
    const form = this.format.hasFormsFor === "values" ? commonest(examples.ofField("form", field)) : undefined;
    const suits = (example: ListExample) => {
      if (field.id.endsWith("/*")) return example.form === "wrapped";
      return example.form === "joined" ? holdsValues && form !== "element" : form !== "attribute";
    };
    const groups = [EXAMPLE_GROUPS.listsOfValues, EXAMPLE_GROUPS.listsOfObjects];
    const other = commonest(examples.ofGroups("layout", holdsValues ? groups : groups.reverse(), suits), kindOf);
    return other?.itemTag === undefined
      ? other
      : { ...other, itemTag: itemTagLike(other.itemTag, other.name, field.name) };
  }

  private form(value: NewValue, field: SchemaField, outer: SchemaField): FieldForm | undefined {
    const { format, examples } = this;
    const own = () => commonest(examples.ofField("form", field));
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
    return (
      own() ?? commonest(examples.ofGroups("form", [EXAMPLE_GROUPS.plainFieldsOf(outer), EXAMPLE_GROUPS.plainFields]))
    );
  }
}

/** Adapts another list's item tag: `<li>` suits any list, while `<drop>` in `<drops>` suggests `<tag>` in `<tags>`. */
function itemTagLike(tag: string, itsList: string, list: string): string {
  const singular = (name: string) => name.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$|_?list$/i, "");
  if (singular(itsList).toLowerCase() !== tag.toLowerCase()) return tag;
  return singular(list) === list || singular(list) === "" ? "item" : singular(list);
}

/** Returns the first example of the most frequent kind. */
function commonest<T>(examples: readonly T[], kindOf: (example: T) => string = String): T | undefined {
  const kinds = examples.map(kindOf);
  const counts = kinds.map((kind) => kinds.filter((other) => other === kind).length);
  return examples[counts.indexOf(Math.max(...counts))];
}
