// This file gathers examples of how a file's values are spelled and laid out, so that an edit can write a value like
// them. Examples are kept in groups: one for each field, and wider ones for a field that has no example of its own.
import type { Node, WrittenValue } from "../formats/document.js";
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

/** Identifies a field of a type, or the items of a list field, in a way that is the same for every record. */
export interface SchemaField {
  readonly shape: Shape;
  /** The last name in the field's path, as sources write it. */
  readonly name: string;
  /** The field's path, with `*` for any item of a list, as in `/tags/*`. */
  readonly id: string;
  /** The field's path, with `*` for any name in a map too. */
  readonly generalId: string;
}

export function rootField(shape: Shape): SchemaField {
  return { shape, name: "", id: "", generalId: "" };
}

export function innerField(
  { shape, name, id, generalId }: SchemaField,
  value: unknown,
  step: string | number,
): SchemaField {
  const inner = innerShape(shape, value, step);
  if (typeof step === "number") {
    // Each item of a tuple has a meaning of its own, so it keeps its index.
    const index = step < (shape.list?.items.length ?? 0) ? step : "*";
    return { shape: inner, name, id: `${id}/${index}`, generalId: `${generalId}/${index}` };
  }
  const { object } = narrowedBy(shape, value);
  const declared = object?.fields.get(step);
  const general = object?.isMap && !declared && !inner.isAny ? "*" : step;
  return {
    shape: inner,
    name: declared?.sourceName ?? step,
    id: `${id}/${step}`,
    generalId: `${generalId}/${general}`,
  };
}

export function schemaFieldAt(field: SchemaField, value: unknown, [step, ...rest]: Path): SchemaField {
  return step === undefined ? field : schemaFieldAt(innerField(field, value, step), childOf(value, step), rest);
}

/** These groups hold examples from many fields. A field's id names a group too, and is empty or starts with `/`. */
export const EXAMPLE_GROUPS = {
  listsOfValues: "lists of values",
  listsOfObjects: "lists of objects",
  /** This group shows whether a field that may hold a fraction writes a whole number as `1` or as `1.0`. */
  wholeNumbers: "whole numbers",
  /** The next two groups have the fields that hold one plain value: anywhere, and in one object. */
  plainFields: "plain fields",
  plainFieldsOf: (object: SchemaField) => `plain fields of ${object.generalId}`,
  /** This group has the fields of one name, in whatever object. */
  sameName: ({ generalId }: SchemaField) => `named ${/[^/]*(\/(\*|\d+))*$/.exec(generalId)?.[0]}`,
  gaps: (separator: string) => `gaps of ${separator}`,
};

export interface ListExample extends ListLayout {
  readonly name: string;
}

/** The kinds of example that a written value can give. */
export interface ExampleKinds {
  /** How a number or a boolean is written, such as `0x1F`, `50%` or `yes`. */
  spelling: Spelling & { readonly node: Node };
  /** How a field is written, such as an attribute or an element. */
  form: FieldForm;
  /** How a list's items are written, such as joined in one text or wrapped in an element. */
  layout: ListExample;
  /** The text between two joined items. */
  gap: string;
}

/** This many examples in a group are enough to tell which style is usual. */
const MAX_EXAMPLES = 32;

export class Examples {
  private readonly byKind: { [A in keyof ExampleKinds]: Map<string, ExampleKinds[A][]> } = {
    spelling: new Map(),
    form: new Map(),
    layout: new Map(),
    gap: new Map(),
  };

  static ofRecords(records: readonly SourceRecord[], shape: Shape, sourceMap: SourceMap): Examples {
    const examples = new Examples();
    for (const { value, traced, keyField } of records)
      examples.gather(value, traced, rootField(shape), sourceMap, keyField);
    return examples;
  }

  get<A extends keyof ExampleKinds>(kind: A, group: string): readonly ExampleKinds[A][] {
    return this.byKind[kind].get(group) ?? [];
  }

  /** Adds the examples that a written value gives, and those of every value inside it. */
  gather(value: unknown, written: WrittenValue, field: SchemaField, sourceMap: SourceMap, keyField?: string): void {
    if (value instanceof Patch) {
      // A factor is in other units than its field: `hp *= 150%` does not make `hp` a percentage.
      for (const { operator, operand, traced } of value.steps)
        if (operator !== "mul" && operator !== "unset") this.gather(operand, traced, field, sourceMap);
    } else if (Array.isArray(value)) {
      const items = value.flatMap((_, i) => sourceMap.get(value, i) ?? []);
      if (!isDerived(written)) this.gatherList(value, written, items, field);
      for (const [i, item] of items.entries()) this.gather(value[i], item, innerField(field, value, i), sourceMap);
    } else if (isMembers(value)) {
      // A schema may take `<tags><li>a</li></tags>` for an object, but to the file's author it is a list.
      const item = Object.keys(value).length === 1 ? sourceMap.get(value, "li") : undefined;
      const wrapper = item && layoutOf(written, [item]);
      if (wrapper?.form === "wrapped")
        this.add("layout", { ...wrapper, name: field.name }, [
          EXAMPLE_GROUPS.listsOfValues,
          EXAMPLE_GROUPS.listsOfObjects,
        ]);
      for (const [name, member] of Object.entries(value)) {
        const child = sourceMap.get(value, name);
        if (!child) continue;
        const inner = innerField(field, value, name);
        // A key is often the one attribute among elements, so it says nothing of other fields.
        const isPlain = typeof member !== "object" && name !== keyField;
        // Each field counts once, so that one attribute on every item does not outweigh many rarer elements.
        const isFirst = this.get("form", inner.generalId).length === 0;
        const shared = isPlain && isFirst ? [EXAMPLE_GROUPS.plainFieldsOf(field), EXAMPLE_GROUPS.plainFields] : [];
        if (!isDerived(child)) this.add("form", formOf(child), [...groupsOf(inner), ...shared]);
        this.gather(member, child, inner, sourceMap);
      }
    } else if (!isDerived(written)) {
      const spelling = spellingAt(written.node, value);
      const isWhole = mayHoldFraction(field.shape) && /^-?(0|[1-9]\d*)(\.0+)?$/.test(spelling?.text ?? "");
      const example = spelling && { value: spelling.value, text: spelling.text, node: written.node };
      this.add("spelling", example, [...groupsOf(field), ...(isWhole ? [EXAMPLE_GROUPS.wholeNumbers] : [])]);
    }
  }

  private gatherList(
    list: readonly unknown[],
    written: WrittenValue,
    items: readonly WrittenValue[],
    field: SchemaField,
  ): void {
    const { shape, name, id } = field;
    const separator = shape.separator ?? ",";
    this.add("gap", gapBetween(items, separator), [...groupsOf(field), EXAMPLE_GROUPS.gaps(separator)]);

    const layout = layoutOf(written, items);
    const { object } = shape.item(0);
    const holdsValues = typeof list[0] !== "object";
    // A layout is no example for other lists if the schema sets it, or if it only suits rows or JSON's objects.
    const isSetBySchema = !!shape.separator || !!(object && Fields.of(object).tag);
    const isGeneral =
      !isSetBySchema && name !== "li" && !id.endsWith("/*") && (holdsValues || written.node.kind === "element");
    // A game reads only certain lists from numbered sections.
    const isShared = isGeneral && layout?.form !== "numbered";
    const shared = isShared ? [holdsValues ? EXAMPLE_GROUPS.listsOfValues : EXAMPLE_GROUPS.listsOfObjects] : [];
    this.add("layout", layout && { ...layout, name }, [...groupsOf(field), ...shared]);
  }

  private add<A extends keyof ExampleKinds>(
    kind: A,
    example: ExampleKinds[A] | undefined,
    groups: readonly string[],
  ): void {
    if (example === undefined) return;
    const byGroup = this.byKind[kind];
    for (const group of new Set(groups)) {
      const known = byGroup.get(group);
      if (!known) byGroup.set(group, [example]);
      else if (known.length < MAX_EXAMPLES) known.push(example);
    }
  }
}

function groupsOf(field: SchemaField): string[] {
  return [field.id, field.generalId, EXAMPLE_GROUPS.sameName(field)];
}

export function mayHoldFraction({ number }: Shape): boolean {
  return !!number && !isIntegerType(number);
}
