// Lists the names that an object may get: its fields, the keys of a map, a script's variables, and operators.
import type { BindingRules } from "../../../formats/binding-rules.js";
import { isAttribute } from "../../../formats/document.js";
import { type NameTyping, type OfferedName, OPERATOR_SIGNS } from "../../../formats/typing.js";
import { shapeOfVariable } from "../../../repo/scripts/variable-text.js";
import { describeType } from "../../../runtime/format/bytecode/types.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import { type Path, toPointer } from "../../../runtime/format/data/paths.js";
import type { FieldShape } from "../../../schema/shape/object.js";
import type { Shape } from "../../../schema/shape/shape.js";
import { describeField } from "../field-help.js";
import type { BoundField, BoundObject } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { typeNameOf } from "./descriptions.js";
import { shapeOfNames } from "./links.js";
import type { DataOffer } from "./offers.js";
import { operatorOffers } from "./operator-offers.js";
import { type OfferContext, valueOffers } from "./value-offers.js";
import { scriptOf } from "./variables.js";

/** A column's name reaches this many objects deep, since a schema may hold itself. */
const MAX_COLUMN_DEPTH = 3;

export class NameOffers {
  private readonly rules: BindingRules;
  private readonly shape: Shape;
  private readonly path: Path | undefined;
  /** The fields that the object has, or in a header those that any column gives. */
  private readonly written: ReadonlyMap<string, BoundField>;

  constructor(
    private readonly context: OfferContext,
    private readonly bound: BoundText,
    private readonly object: BoundObject,
    private readonly typing: NameTyping,
  ) {
    this.rules = object.node.rules;
    // A column serves every record, so no variant of a choice is left out.
    this.shape = typing.isColumn ? object.shape : bound.shapeOf(object);
    this.path = bound.pathOf(object);
    const fields = bound.bindings.fields.filter(({ owner }) => typing.isColumn || owner === object);
    this.written = new Map(fields.map((field) => [this.idOf([...field.owner.path, field.name]), field]));
  }

  all(typed: string): DataOffer[] {
    const ignores = this.context.record?.source.binding.ignores;
    const names = [...this.fields(), ...this.variables(), ...this.keys(typed)];
    return [...names, ...this.operators()].filter(({ value }) => !ignores?.(String(value)));
  }

  /** The fields that must still be written come first. */
  private fields(): DataOffer[] {
    const { shape, object, context } = this;
    const isNeeded = ({ name, required }: FieldShape) =>
      (required ||
        name === shape.taggedUnion?.tag ||
        (object.path.length === 0 && name === context.record?.keyField)) &&
      (!this.path || this.typing.isColumn || this.bound.valueAt([...this.path, name]) === undefined);
    const fields = this.namedFields(shape);
    const sorted = [...fields.filter(isNeeded), ...fields.filter((field) => !isNeeded(field))];
    return sorted.flatMap((field) => this.field(field, shape, [], ""));
  }

  /** In an element, a field with `x-xml` may be the element's text, name or other children, and so have no name. */
  private namedFields({ object }: Shape): FieldShape[] {
    const isNamed = ({ xml = "element" }: FieldShape) => xml === "attribute" || xml === "element";
    return [...(object?.fields.values() ?? [])].filter(
      (field) => this.object.node.kind !== "element" || isNamed(field),
    );
  }

  /** In a header, an object's fields are offered with their whole names, to which `outer` and `prefix` lead. */
  private field(field: FieldShape, owner: Shape, outer: readonly string[], prefix: string): DataOffer[] {
    const shape = owner.object?.member(field.name) as Shape;
    const [steps, name] = [[...outer, field.name], prefix + field.sourceName];
    const item = shape.list && !shape.object ? shape.item(0) : shape;
    const inner = this.typing.isColumn && steps.length < MAX_COLUMN_DEPTH ? this.namedFields(item) : [];
    const nested = inner.flatMap((each) => this.field(each, item, steps, `${name}.`));
    if (inner.length > 0 && holdsOf(shape) === "object" && !item.object?.isMap) return nested;
    const offer: DataOffer = {
      value: name,
      kind: "field",
      detail: typeNameOf(shape) + (field.required ? ", required" : ""),
      help: describeField(shape).join("\n\n"),
      isDeprecated: shape.keyword("deprecated") === true,
    };
    return [...this.unlessWritten(offer, steps, shape, field.xml as OfferedName["form"]), ...nested];
  }

  /** Returns the offer, unless the object has that field and its format lets it be written only once. */
  private unlessWritten(
    offer: DataOffer,
    steps: readonly string[],
    shape: Shape,
    form?: OfferedName["form"],
  ): DataOffer[] {
    const { rules, object } = this;
    const written = this.written.get(this.idOf([...object.path, ...steps]));
    const mayRepeat = shape.list ? rules.repeatsNames : shape.object && rules.reopensObjects;
    if (written && (!mayRepeat || written.members.some(isAttribute))) return [];
    return [{ ...offer, name: { holds: holdsOf(shape), form, isRepeat: !!written } }];
  }

  private idOf(path: Path): string {
    const id = toPointer(path.filter((step) => typeof step === "string"));
    return this.rules.ignoresCase ? id.toLowerCase() : id;
  }

  private variables(): DataOffer[] {
    const script = scriptOf(this.context.project, this.bound, this.object);
    return (script?.variables ?? []).flatMap(({ name, type }) => {
      const offer: DataOffer = { value: name, kind: "variable", detail: describeType(type) };
      const shape = shapeOfVariable(type);
      return this.unlessWritten(offer, [name], shape.list ? shape.only("array") : shape);
    });
  }

  /** Offers what `propertyNames` allows, and then the other names that the object inherits. */
  private keys(typed: string): DataOffer[] {
    const { bound, shape, path } = this;
    const { object } = shape;
    if (!shape.isAny && !object?.isMap) return [];
    const inherited = path && bound.inheritedAt(path);
    const others = isMembers(inherited) ? Object.keys(inherited).filter((name) => !object?.fields.has(name)) : [];
    const offers = [
      ...valueOffers(this.context, bound.schema, shapeOfNames(shape), typed),
      ...others.map((value): DataOffer => ({ value, kind: "field", detail: "inherited" })),
    ];
    return offers.flatMap((offer) => {
      const name = typed.slice(0, offer.kept ?? 0) + offer.value;
      return this.unlessWritten(offer, [name], object?.member(name) ?? shape);
    });
  }

  private operators(): DataOffer[] {
    const { bound, object, path, rules, shape } = this;
    if (!bound.mayInherit) return [];
    if (rules.operators === "object") {
      const isField = typeof object.path.at(-1) === "string";
      return (isField ? operatorOffers(bound, shape, path) : []).flatMap((offer) =>
        object.node.members.length > 1 ? [] : { ...offer, value: `$${offer.value}`, name: { holds: "value" } },
      );
    }
    if (rules.operators !== "sign") return [];
    const withSigns = this.namedFields(shape).flatMap(({ name, sourceName, shape: inner }) => {
      if (holdsOf(inner) === "object" || object.fields.some((field) => field.name === name)) return [];
      return operatorOffers(bound, inner, path && [...path, name]).flatMap(({ value: operator, help }): DataOffer[] => {
        const label = `${sourceName} ${OPERATOR_SIGNS[operator]}`;
        const offer: DataOffer = {
          value: sourceName,
          label,
          kind: "keyword",
          help,
          name: { holds: "value", operator },
        };
        return operator in OPERATOR_SIGNS ? [offer] : [];
      });
    });
    return [
      ...withSigns,
      { value: "$unset", kind: "keyword", help: "Drops inherited fields.", name: { holds: "value" } },
    ];
  }
}

function holdsOf(shape: Shape): OfferedName["holds"] {
  const all = shape.list ? [shape, shape.item(0)] : [shape];
  const hasObject = all.some((each) => each.object || each.isAny);
  const hasValue = all.some((each) => each.isAny || each.types.some((type) => type !== "object" && type !== "array"));
  return hasObject ? (hasValue ? "either" : "object") : "value";
}
