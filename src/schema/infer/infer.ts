// Infers a schema from the records of a type, for `bake init` and `bake infer`. The schema must make the binder read
// every record back with nothing lost, so many choices here mirror a rule in ../bind.
import { type GroupNode, isAttribute, type LiteralNode, type Member, type TextNode } from "../../formats/document.js";
import { setMember } from "../../runtime/format/data/members.js";
import { readNumber } from "../bind/text.js";
import type { FieldContext } from "./field-context.js";
import { type InferredSchema, unionOf } from "./inferred-schema.js";
import { foldRecursion, isMap } from "./objects.js";
import { type KeysByType, referenceOf } from "./references.js";
import {
  childSample,
  type FieldUse,
  isNull,
  isObjectSample,
  itemsOf,
  namesIn,
  type Sample,
  valuesOf,
  withWholeSentences,
  wrappedItems,
} from "./samples.js";
import { inferScalars } from "./scalar-schemas.js";
import { bareText, hasCommas, itemsOfText, separatorOf } from "./scalars.js";
import { SharedSchemas } from "./sharing.js";

/** Integers in a list of at least this many items get the narrowest format that holds them. */
const LONG_LIST = 16;

export class Inference {
  readonly shared = new SharedSchemas();

  constructor(private readonly keys: KeysByType) {}

  records(samples: readonly Sample[]): InferredSchema {
    const schema = this.values(
      samples.map((sample) => childSample(sample, sample.node)),
      { name: "", isRoot: true },
    );
    return schema.shared ?? schema;
  }

  /** Returns the schema for all values of one field: a union of what its objects, lists and scalars need. */
  private values(unread: readonly Sample[], context: FieldContext): InferredSchema {
    const all = context.recursion ? unread : withWholeSentences(unread);
    // If some samples are JSON lists, a lone section or element is read as a list too.
    const isLoneItem = (sample: Sample) => isObjectSample(sample) && sample.node.rules.repeatsNames;
    const given = all.filter(({ node }) => node.kind === "list");
    const itemFields = namesIn(given.flatMap(itemsOf).filter(isObjectSample));
    const samples =
      given.length === 0 ? all : all.map((sample) => (isLoneItem(sample) ? asList(sample, itemFields) : sample));
    const objects = samples.filter(isObjectSample);
    // If some elements have both fields and text, an element with only text is the same kind of object without fields.
    const takesText = objects.some(({ node }) => node.text) || context.isRoot;
    const isBareObject = ({ node }: Sample) =>
      node.kind === "element" && (takesText || (!node.text && objects.length > 0));
    const others = samples.filter((sample) => !isObjectSample(sample));
    const allObjects = objects.concat(others.filter(isBareObject) as Sample<GroupNode>[]);
    const lists = others.filter(({ node }) => node.kind === "list");
    const literals = others.filter((sample): sample is Sample<LiteralNode> => sample.node.kind === "literal");
    const texts = others.filter((sample) => !isBareObject(sample)).flatMap(asText);

    const maySplit =
      !context.isSplit &&
      !context.isKey &&
      literals.every(({ node }) => node.value === null) &&
      allObjects.length === 0;
    const written = texts.map(({ node }) => node).filter(({ text }) => text !== "");
    const separator = maySplit
      ? (separatorOf(written, context.name) ?? (lists.length > 0 ? "," : undefined))
      : undefined;
    const schemas: InferredSchema[] = [];
    if (allObjects.length > 0) schemas.push({ shared: context.recursion ?? this.object(allObjects, context) });
    if (separator) schemas.push(this.splitList(texts, lists, separator, context));
    else if (lists.length > 0) schemas.push(this.list(lists.map(itemsOf), context));
    const scalars = inferScalars(literals, separator ? [] : texts, context, this.keys);
    // If a string is allowed, the binder reads an empty element as "", which an enum would refuse.
    const mayBeEmpty = others.some(isBareObject);
    return unionOf([
      ...schemas,
      ...scalars.map((schema): InferredSchema => (mayBeEmpty && schema.enum ? { type: "string" } : schema)),
    ]);
  }

  private splitList(
    texts: readonly Sample<TextNode>[],
    lists: readonly Sample[],
    separator: string,
    context: FieldContext,
  ): InferredSchema {
    const split = texts.map((sample) => itemsOfText(sample.node, separator).map((item) => childSample(sample, item)));
    const schema = this.list([...lists.map(itemsOf), ...split], { ...context, isSplit: texts.length > 0 });
    const isUsual =
      separator === "," && !texts.some(({ node }) => node.syntax === "content" && node.text.includes(","));
    const mayBeDecimal = texts.every(({ node }) => /^(-?\d+(,\d+)?)?$/.test(node.text)) && lists.length === 0;
    if (mayBeDecimal)
      schema.$comment = "Read as lists. If these commas are decimal points, write points, and make this a number.";
    return isUsual ? schema : { ...schema, "x-split": separator };
  }

  private list(lists: readonly (readonly Sample[])[], context: FieldContext): InferredSchema {
    const isInLongList = context.isInLongList || lists.some((items) => items.length >= LONG_LIST);
    return {
      type: "array",
      items: this.values(lists.flat(), { ...context, isRoot: false, isItem: true, isInLongList }),
    };
  }

  private object(outermost: readonly Sample<GroupNode>[], { name, isRoot = false }: FieldContext): InferredSchema {
    const { objects, fields, recursive } = foldRecursion(outermost);
    const texts = objects.flatMap((object) => (object.node.text ? childSample(object, object.node.text) : []));
    const ofNames = referenceOf([...fields.keys()], name, this.keys);
    if (texts.length + recursive.size === 0 && isMap(fields, objects.length, "x-ref" in ofNames, isRoot)) {
      const additionalProperties = this.field([...fields.values()].flat(), { name });
      const named = Object.keys(ofNames).length > 0 && { propertyNames: ofNames };
      return { type: "object", ...named, additionalProperties };
    }

    const properties: Record<string, InferredSchema> = {};
    const schema: InferredSchema = { type: "object", properties, required: undefined, additionalProperties: false };
    const unused = (wanted: string): string =>
      fields.has(wanted) || Object.hasOwn(properties, wanted) ? unused(`${wanted}_`) : wanted;
    for (const [field, uses] of fields) {
      const isKey = isRoot && objects.some(({ keyField }) => keyField === field);
      const context = { name: field, isKey, recursion: recursive.has(field) ? schema : undefined };
      const only = (attributes: boolean) =>
        uses.map((use) => ({ ...use, members: use.members.filter((member) => isAttribute(member) === attributes) }));
      if (uses.some(({ members }) => members.some(isAttribute) && !members.every(isAttribute))) {
        setMember(properties, field, { ...this.field(only(true), context), "x-xml": "attribute" });
        setMember(properties, unused(`${field}Element`), {
          ...this.field(only(false), context),
          "x-name": field,
          "x-xml": "element",
        });
      } else {
        setMember(properties, field, this.field(uses, context));
      }
    }
    if (texts.length > 0) properties[unused("text")] = { ...this.values(texts, { name }), "x-xml": "text" };
    const isInterrupted = ({ node: { text, members } }: Sample<GroupNode>) =>
      text && members.some(({ start }) => text.start < start && start < text.end);
    if (objects.some(isInterrupted))
      schema.$comment =
        "Fields stand in the middle of this text, and where is not kept. If they are markup, use CDATA.";
    return this.shared.intern(schema, name, recursive.size > 0 || isRoot);
  }

  /** Returns the schema of one field from all of its uses, which show whether the field is a list. */
  private field(uses: readonly FieldUse[], outer: FieldContext): InferredSchema {
    const members = uses.flatMap((use) => use.members);
    const factors = members.filter(({ operator }) => operator === "mul").map(({ value }) => numberIn(value));
    const context = { ...outer, isScaled: factors.some((factor) => !Number.isInteger(factor)) };
    const samples = valuesOf(uses);
    const isRepeated = ({ members, parent }: FieldUse) =>
      parent.node.rules.repeatsNames && members.filter(({ operator }) => !operator).length > 1;
    const actsOnList = members.some(
      ({ operator, value }) => operator === "remove" || (operator === "add" && numberIn(value) === undefined),
    );
    const repeats = uses.some(isRepeated);
    if (!repeats && !actsOnList && !members.some(({ isItem }) => isItem)) {
      const wrapped = wrappedItems(samples);
      const schema = wrapped && this.list([wrapped], { ...context, isSplit: true });
      // The binder takes an element for an item, and not a wrapper, if its children could be the item's fields.
      const item = [schema?.items, ...(schema?.items?.anyOf ?? [])].find((each) => each?.shared)?.shared;
      const tag = wrapped?.[0]?.node.kind === "element" ? wrapped[0].node.tag : undefined;
      const isAmbiguous = item && (!item.properties || Object.hasOwn(item.properties, tag ?? ""));
      if (!schema || isAmbiguous) return this.values(samples, context);
      return samples.some(isNull) ? unionOf([schema, { type: "null" }]) : schema;
    }
    // A format that does not repeat names, such as JSON, has its own syntax for lists, so its other values are single.
    const isSingle = ({ members, parent }: FieldUse) =>
      !parent.node.rules.repeatsNames && members.every(({ operator, value }) => !operator && value.kind !== "list");
    const singles = valuesOf(uses.filter(isSingle));
    const list = this.repeated(
      uses.filter((use) => !isSingle(use)),
      context,
      repeats,
    );
    return singles.length === 0 ? list : unionOf([list, this.values(singles, context)]);
  }

  /** Returns the schema of a list whose items are written one by one, as repeated names or with operators. */
  private repeated(uses: readonly FieldUse[], context: FieldContext, repeats: boolean): InferredSchema {
    const members = uses.flatMap((use) => use.members);

    const lines = members.flatMap(({ value, isItem }) =>
      value.kind === "text" && !isItem && value.text !== "" ? value : [],
    );
    const separator = separatorOf(lines, context.name) === "," ? "," : undefined;
    const areRows = separator && repeats && lines.filter(hasCommas).length >= 0.75 * lines.length;
    const flat = new Set(areRows ? [] : lines);
    const itemsIn = (sample: Sample) => {
      const { node } = sample;
      if (node.kind === "text" && node.text === "" && !node.quoted) return [];
      return node.kind === "text" && separator && flat.has(node)
        ? itemsOfText(node, ",").map((item) => childSample(sample, item))
        : itemsOf(sample);
    };
    const schema = this.list(
      uses.map((use) => valuesOf([use]).flatMap(itemsIn)),
      { ...context, isSplit: lines.length > 0 && !areRows },
    );
    // No line holds a line end, so this separator stops the binder from splitting the lines at their commas.
    if (!separator && lines.some(hasCommas)) schema["x-split"] = "\n";
    // A lone element that is empty, nil or all markup would otherwise stand for the whole list.
    const mayWrap = ({ value }: Member) =>
      value.kind === "element" && !value.text && (value.members.length === 0 || !!value.markup);
    if (members.some((member) => member.operator !== "unset" && mayWrap(member)) && !members.some(isAttribute))
      schema["x-xml"] = "element";
    return schema;
  }
}

function asList(sample: Sample, itemFields: ReadonlySet<string>): Sample {
  const { source, start, end } = sample.node;
  const items = (itemFields.has((sample.node as GroupNode).members[0]?.name ?? "")
    ? undefined
    : wrappedItems([sample], 1)) ?? [sample];
  return { ...sample, node: { kind: "list", source, start, end, items: items.map(({ node }) => node) } };
}

function asText(sample: Sample): Sample<TextNode>[] {
  const { node } = sample;
  if (node.kind !== "element") return node.kind === "text" ? [{ ...sample, node }] : [];
  // Preserved white space is marked as quoted, since only a string keeps it.
  const { source, start, end, text, blank } = node;
  return [
    { ...sample, node: text ?? { kind: "text", source, start, end, text: "", syntax: "content", quoted: !!blank } },
  ];
}

function numberIn(node: Sample["node"]): number | undefined {
  const text = node.kind === "element" ? node.text : node;
  const value =
    text?.kind === "text" ? readNumber(bareText(text), true) : text?.kind === "literal" ? text.value : undefined;
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : undefined;
}
