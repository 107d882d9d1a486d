// How written values are spelled and laid out, gathered by field, so that an edit can write a value like them.
import type { WrittenValue } from "../formats/document.js";
import { isDerived } from "../formats/document.js";
import type { FieldForm, ListLayout } from "../formats/edit.js";
import { formOf, gapBetween, layoutOf } from "../formats/layout.js";
import { type Spelling, spellingAt } from "../formats/spelling.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path } from "../runtime/format/data/paths.js";
import { isIntegerType } from "../runtime/format/numbers.js";
import { Fields } from "../schema/bind/fields.js";
import { Patch } from "../schema/bind/patch.js";
import type { SourceMap } from "../schema/bind/source-map.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape, narrowedBy } from "../schema/shape/walk.js";

/** A field of a type, or the items of one. It is the same in every record. */
export interface FieldSlot {
  readonly shape: Shape;
  /** The last name on the way to it, as sources write it. */
  readonly name: string;
  /** The way to it, with `*` for any item of a list. */
  readonly id: string;
  /** The same, with `*` for any name in a map too. */
  readonly generalId: string;
}

export function rootSlot(shape: Shape): FieldSlot {
  return { shape, name: "", id: "", generalId: "" };
}

export function innerSlot({ shape, name, id, generalId }: FieldSlot, value: unknown, step: string | number): FieldSlot {
  const inner = innerShape(shape, value, step);
  if (typeof step === "number") {
    // Each place in a tuple has a meaning of its own.
    const index = step < (shape.list?.items.length ?? 0) ? step : "*";
    return { shape: inner, name, id: `${id}/${index}`, generalId: `${generalId}/${index}` };
  }
  const { object } = narrowedBy(shape, value);
  const field = object?.fields.get(step);
  const general = object?.isMap && !field && !inner.isAny ? "*" : step;
  return { shape: inner, name: field?.sourceName ?? step, id: `${id}/${step}`, generalId: `${generalId}/${general}` };
}

export function slotAt(slot: FieldSlot, value: unknown, [step, ...rest]: Path): FieldSlot {
  return step === undefined ? slot : slotAt(innerSlot(slot, value, step), childOf(value, step), rest);
}

/** The topics that gather examples from many fields. A slot's id is a topic too, and is empty or starts with `/`. */
export const TOPICS = {
  listsOfValues: "lists of values",
  listsOfObjects: "lists of objects",
  /** Whole numbers in fields that may hold a fraction. */
  wholeNumbers: "whole numbers",
  /** Fields that hold one plain value, anywhere or in one object. */
  plainFields: "plain fields",
  plainFieldsOf: (object: FieldSlot) => `plain fields of ${object.generalId}`,
  /** Fields of one name, in whatever object. */
  namesakes: ({ generalId }: FieldSlot) => `named ${/[^/]*(\/(\*|\d+))*$/.exec(generalId)?.[0]}`,
  gaps: (separator: string) => `gaps of ${separator}`,
};

export interface ListExample extends ListLayout {
  /** The name of the list. */
  readonly name: string;
}

/** What there is to learn from a written value. */
export interface Aspects {
  spelling: Spelling;
  form: FieldForm;
  layout: ListExample;
  gap: string;
}

/** This many examples of a topic are enough to tell which way is usual. */
const MOST_EXAMPLES = 32;

export class Examples {
  private readonly byAspect: { [A in keyof Aspects]: Map<string, Aspects[A][]> } = {
    spelling: new Map(),
    form: new Map(),
    layout: new Map(),
    gap: new Map(),
  };

  static ofRecords(records: readonly SourceRecord[], shape: Shape, sourceMap: SourceMap): Examples {
    const examples = new Examples();
    for (const { value, site, keyField } of records) examples.gather(value, site, rootSlot(shape), sourceMap, keyField);
    return examples;
  }

  get<A extends keyof Aspects>(aspect: A, topic: string): readonly Aspects[A][] {
    return this.byAspect[aspect].get(topic) ?? [];
  }

  /** Adds a written value and all that it holds. */
  gather(value: unknown, spot: WrittenValue, slot: FieldSlot, sourceMap: SourceMap, keyField?: string): void {
    if (value instanceof Patch) {
      // A factor is in other units than its field: `hp *= 150%` does not make `hp` a percentage.
      for (const { operator, operand, site } of value.steps)
        if (operator !== "mul" && operator !== "unset") this.gather(operand, site, slot, sourceMap);
    } else if (Array.isArray(value)) {
      const items = value.flatMap((_, i) => sourceMap.get(value, i) ?? []);
      if (!isDerived(spot)) this.gatherList(value, spot, items, slot);
      for (const [i, item] of items.entries()) this.gather(value[i], item, innerSlot(slot, value, i), sourceMap);
    } else if (isMembers(value)) {
      // A schema may take `<tags><li>a</li></tags>` for an object, but to the file's author it is a list.
      const item = Object.keys(value).length === 1 ? sourceMap.get(value, "li") : undefined;
      const wrapper = item && layoutOf(spot, [item]);
      if (wrapper?.form === "wrapped")
        this.add("layout", { ...wrapper, name: slot.name }, [TOPICS.listsOfValues, TOPICS.listsOfObjects]);
      for (const [name, member] of Object.entries(value)) {
        const site = sourceMap.get(value, name);
        if (!site) continue;
        const inner = innerSlot(slot, value, name);
        // A key is often the one attribute among elements, so it says nothing of other fields.
        const isPlain = typeof member !== "object" && name !== keyField;
        // Each field counts once, so that one attribute on every item does not outweigh many rarer elements.
        const isFirst = this.get("form", inner.generalId).length === 0;
        const shared = isPlain && isFirst ? [TOPICS.plainFieldsOf(slot), TOPICS.plainFields] : [];
        if (!isDerived(site)) this.add("form", formOf(site), [...topicsOf(inner), ...shared]);
        this.gather(member, site, inner, sourceMap);
      }
    } else if (!isDerived(spot)) {
      const spelling = spellingAt(spot.node, value);
      const isWhole = mayHoldFraction(slot.shape) && /^-?(0|[1-9]\d*)(\.0+)?$/.test(spelling?.text ?? "");
      this.add("spelling", spelling, [...topicsOf(slot), ...(isWhole ? [TOPICS.wholeNumbers] : [])]);
    }
  }

  private gatherList(
    list: readonly unknown[],
    spot: WrittenValue,
    items: readonly WrittenValue[],
    slot: FieldSlot,
  ): void {
    const { shape, name, id } = slot;
    const separator = shape.separator ?? ",";
    this.add("gap", gapBetween(items, separator), [...topicsOf(slot), TOPICS.gaps(separator)]);

    const layout = layoutOf(spot, items);
    const { object } = shape.item(0);
    const holdsValues = typeof list[0] !== "object";
    // What the schema dictates for one list, and what only suits rows or JSON's objects, is no model for other lists.
    const isDictated = !!shape.separator || !!(object && Fields.of(object).tag);
    const isModel = !isDictated && name !== "li" && !id.endsWith("/*") && (holdsValues || spot.node.kind === "element");
    const shared = isModel ? [holdsValues ? TOPICS.listsOfValues : TOPICS.listsOfObjects] : [];
    this.add("layout", layout && { ...layout, name }, [...topicsOf(slot), ...shared]);
  }

  private add<A extends keyof Aspects>(aspect: A, example: Aspects[A] | undefined, topics: readonly string[]): void {
    if (example === undefined) return;
    const byTopic = this.byAspect[aspect];
    for (const topic of new Set(topics)) {
      const known = byTopic.get(topic);
      if (!known) byTopic.set(topic, [example]);
      else if (known.length < MOST_EXAMPLES) known.push(example);
    }
  }
}

function topicsOf(slot: FieldSlot): string[] {
  return [slot.id, slot.generalId, TOPICS.namesakes(slot)];
}

export function mayHoldFraction({ number }: Shape): boolean {
  return !!number && !isIntegerType(number);
}
