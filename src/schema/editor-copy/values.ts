// Writes the definitions of an editors' copy: for each shape, what a source may write there. It works from shapes, in
// which references and `allOf` are resolved, so a directive need not be added to each schema that closes an object.
// Rules that only a merged value can be held to, such as `if`, `not` and the "only one" of `oneOf`, are left out.
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { itemSchemas } from "../node.js";
import type { Alternative } from "../shape/alternatives.js";
import { mergeRuleOf } from "../shape/merge-rule.js";
import type { Shape } from "../shape/shape.js";
import { canonicalText } from "../validate/keywords.js";
import { annotationsOf, anyOf, patternOf, pickKeywords, present, scalarRulesOf } from "./keywords.js";
import { type ExtraMember, objectRulesOf } from "./objects.js";

/** A partial value may lack required fields, since it is merged with another. */
export type Completeness = "whole" | "partial";

export class ValueSchemas {
  private readonly byName = new Map<string, Members>();
  private readonly byText = new Map<string, Members>();
  private readonly byShape = { whole: new Map<Shape, Members>(), partial: new Map<Shape, Members>() };
  /** Definitions are filled from a queue, since a schema may hold itself. */
  private readonly unfilled: (() => void)[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly ignored: string | undefined) {}

  /** Returns a reference to the schema of a record, which has `extras` beside its fields. */
  record(shape: Shape, completeness: Completeness, extras: readonly ExtraMember[]): Members {
    return this.define(`${completeness}Record`, () => this.choices(shape, completeness, extras));
  }

  definitions(): Members {
    for (const fill of this.unfilled) fill();
    this.unfilled.length = 0;
    return Object.fromEntries(this.byName);
  }

  /** Returns a reference to a new definition. Its name is made safe in a URI, and then unique by a count. */
  private define(hint: string, make: () => Members): Members {
    const stem = hint.replace(/\W/g, "_");
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    const name = count === 1 ? stem : `${stem}-${count}`;
    this.unfilled.push(() => this.byName.set(name, make()));
    return { $ref: `#/definitions/${name}` };
  }

  /** Defines a schema once for all the places that have the same one. */
  private share(hint: string, schema: Members): Members {
    const text = canonicalText(schema);
    const reference = this.byText.get(text) ?? this.define(hint, () => schema);
    this.byText.set(text, reference);
    return reference;
  }

  private value(shape: Shape, completeness: Completeness): Members {
    const name = shape.commonNodes.find((node) => node.name)?.name ?? (shape.types.join("_") || "value");
    if (!shape.isOpen && !shape.has("object") && !shape.has("array")) return this.share(name, this.choices(shape));
    const known = this.byShape[completeness];
    const reference = known.get(shape) ?? this.define(name, () => this.choices(shape, completeness));
    known.set(shape, reference);
    return reference;
  }

  private choices(shape: Shape, completeness: Completeness = "whole", extras: readonly ExtraMember[] = []): Members {
    const common = shape.commonNodes;
    const choices = shape.alternatives.map((alternative) => ({
      ...annotationsOf(alternative.nodes.filter((node) => !common.includes(node))),
      ...this.alternative(shape, alternative, completeness, extras),
    }));
    const former = [...shape.formerMembers.keys()];
    if (former.length > 0) choices.push({ type: "string", pattern: patternOf(former) });
    // In YAML, a list with `x-split` may be written as one text.
    if (shape.list && shape.separator) choices.push({ type: "string" });
    return anyOf(choices);
  }

  private alternative(
    outer: Shape,
    alternative: Alternative,
    completeness: Completeness,
    extras: readonly ExtraMember[],
  ): Members {
    const { types, values } = alternative;
    // An object that `enum` lists may be written in parts.
    if (values && !values.some(isMembers)) return { enum: distinct(values) };
    const shape = outer.shapes.ofAlternatives([alternative]);
    const member = (inner: Shape) => this.member(inner, completeness);
    const context = { member, item: (inner: Shape) => this.item(inner, "whole"), ignored: this.ignored, extras };
    return {
      ...scalarRulesOf(alternative),
      ...(types?.includes("object") !== false && objectRulesOf(shape, completeness === "whole", context)),
      ...(types?.includes("array") !== false && this.listRules(outer, alternative, completeness)),
    };
  }

  private listRules(shape: Shape, { nodes }: Alternative, completeness: Completeness): Members {
    const length = Math.max(0, ...nodes.map((node) => node.prefixItems?.length ?? 0));
    const at = (index: number) => {
      const schemas = itemSchemas(nodes, index);
      if (schemas.length === 0) return true;
      const item = shape.shapes.of([schemas]);
      return item.alternatives.length > 0 && this.item(item, completenessOfItems(shape, completeness));
    };
    const isPart = completeness === "partial" && mergeRuleOf(shape);
    const rest = at(length) === true ? undefined : at(length);
    return present({
      ...pickKeywords(nodes, isPart ? [] : ["minItems", "maxItems", "uniqueItems"]),
      items: length > 0 ? Array.from({ length }, (_, index) => at(index)) : rest,
      additionalItems: length > 0 ? rest : undefined,
    });
  }

  private item(shape: Shape, completeness: Completeness): Members {
    const annotations = annotationsOf(shape.commonNodes);
    const value = this.value(shape, completeness);
    return Object.keys(annotations).length > 0 ? { ...annotations, allOf: [value] } : value;
  }

  /** A member of an object is a value, or an object of operators. */
  private member(shape: Shape, completeness: Completeness): Members | false {
    if (shape.alternatives.length === 0) return false;
    const value = this.value(shape, completeness);
    const operators = this.share("operators", this.operators(shape, value, completeness));
    return { ...annotationsOf(shape.commonNodes), anyOf: [value, operators] };
  }

  private operators(shape: Shape, value: Members, completeness: Completeness): Members {
    const { list, isOpen } = shape;
    const numbers = shape.number || isOpen ? [{ type: "number" }] : [];
    const itemsOf = (item: Members) => (list || isOpen ? [{ type: "array", items: item }, item] : []);
    // A tuple's items have no one schema, and an item of a merged list may be named by a single value.
    const rest = list?.items.length === 0 && !isOpen ? list.rest : undefined;
    const added = rest ? this.value(rest, completenessOfItems(shape, completeness)) : {};
    const removed = rest && !mergeRuleOf(shape)?.by ? this.value(rest, "partial") : {};
    const operator = (description: string, choices: readonly Members[]) =>
      choices.length > 0 ? { description, anyOf: choices } : undefined;
    const properties = present({
      $add: operator("Adds to the inherited number, or appends to the inherited list.", [
        ...numbers,
        ...itemsOf(added),
      ]),
      $mul: operator("Multiplies the inherited number.", numbers),
      $remove: operator("Removes items from the inherited list.", itemsOf(removed)),
      $unset: operator("Drops the inherited value.", [{ const: true }]),
      $replace: operator("Takes the place of the inherited value, and does not merge with it.", [value]),
    });
    // An object's own fields may stand beside its operators.
    const others =
      shape.object || isOpen
        ? { anyOf: Object.keys(properties).map((name) => ({ required: [name] })) }
        : { minProperties: 1, additionalProperties: false };
    return { type: "object", properties, ...others };
  }
}

/** Only the items of a list that merges by a field are merged with inherited ones. */
function completenessOfItems(list: Shape, completeness: Completeness): Completeness {
  return mergeRuleOf(list)?.by === undefined ? "whole" : completeness;
}

/** Draft 7 asks that an enum have no value twice. */
function distinct(values: readonly unknown[]): unknown[] {
  return [...new Map(values.map((value) => [canonicalText(value), value])).values()];
}
