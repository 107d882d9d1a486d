// Infers a schema from the records of a type, for `bake init` and `bake infer`. The schema must make the binder read
// every record back with nothing lost, so many choices here mirror a rule in ../bind.
import { type GroupNode, isAttribute, type LiteralNode, type Member, type TextNode } from "../../formats/document.js";
import { readNumber } from "../bind/text.js";
import { type Doubt, withDoubt } from "./doubts.js";
import type { FieldContext } from "./field-context.js";
import { indexItems } from "./indexes.js";
import { choicesOf, type InferredSchema, unionOf } from "./inferred-schema.js";
import { ObjectInference } from "./object-schemas.js";
import { areFew, oddRepeats, oddValues } from "./outliers.js";
import type { KeysByType } from "./references.js";
import {
  childSample,
  type FieldUse,
  isAnnotatedText,
  isMarkedItem,
  isObjectSample,
  isRepeated,
  itemsOf,
  namesIn,
  type Sample,
  valuesOf,
  withWholeSentences,
} from "./samples.js";
import { inferScalars } from "./scalar-schemas.js";
import { bareText, hasCommas, itemsOfText, separatorOf } from "./scalars.js";
import { SharedSchemas } from "./sharing.js";
import { inferWrapper } from "./wrapper-schemas.js";
import { ITEM_TAG, wrappedItems } from "./wrappers.js";

/** Integers in a list of at least this many items get the narrowest format that holds them. */
const LONG_LIST = 16;

export class Inference {
  readonly shared = new SharedSchemas();
  private readonly objects = new ObjectInference(this);

  constructor(readonly keys: KeysByType) {}

  records(samples: readonly Sample[]): InferredSchema {
    const schema = this.values(
      samples.map((sample) => childSample(sample, sample.node)),
      { name: "", isRoot: true },
    );
    return (!schema.doubts && schema.shared) || schema;
  }

  /** Returns the schema for all values of one field: a union of what its objects, lists and scalars need. */
  values(unread: readonly Sample[], context: FieldContext): InferredSchema {
    const all = context.recursion ? unread : withWholeSentences(unread);
    // If some samples are JSON lists, a lone section or element is read as a list too.
    const isLoneItem = (sample: Sample) => isObjectSample(sample) && sample.node.rules.repeatsNames;
    const given = all.filter(({ node }) => node.kind === "list");
    const itemFields = namesIn(given.flatMap(itemsOf).filter(isObjectSample));
    const samples =
      given.length === 0 ? all : all.map((sample) => (isLoneItem(sample) ? asList(sample, itemFields) : sample));
    const objects = samples.filter(isObjectSample);
    // An entry or an item keeps its plain text if the others seldom have attributes.
    const isSeldom = context.isEntry
      ? objects.length <= samples.length / 2
      : context.isItem && areFew(objects.length, samples.length);
    const keepsText = isSeldom && !context.recursion && objects.every(isAnnotatedText);
    // If some elements have both fields and text, an element with only text is the same kind of object without fields.
    const takesText = (objects.some(({ node }) => node.text) && !keepsText) || context.isRoot;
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
    const doubt = context.hasOutliers ? undefined : oddValues(samples, !!separator, context.name);
    const schemas: InferredSchema[] = [];
    if (allObjects.length > 0)
      schemas.push(context.recursion ? { shared: context.recursion } : this.objects.schemaOf(allObjects, context));
    if (separator) schemas.push(this.splitList(texts, lists, separator, { ...context, hasOutliers: !!doubt }));
    else if (lists.length > 0) schemas.push(this.list(lists.map(itemsOf), context));
    const scalars = inferScalars(literals, separator ? [] : texts, context, this.keys);
    // If a string is allowed, the binder reads an empty element as "", which an enum would refuse.
    const mayBeEmpty = others.some(isBareObject);
    const union = unionOf([
      ...schemas,
      ...scalars.map((schema): InferredSchema => (mayBeEmpty && schema.enum ? { type: "string" } : schema)),
    ]);
    return withDoubt(union, doubt);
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
    const example =
      mayBeDecimal && !context.isItem && !context.hasOutliers && texts.find(({ node }) => hasCommas(node));
    const mend = texts.some(({ node }) => node.numbers) ? 'give the source "table.decimal"' : "write points";
    const message = `Read as lists. If these commas are decimal points, ${mend}, and make this a number.`;
    const doubt: Doubt | undefined = example ? { kind: "reading", message, ranges: [example.node] } : undefined;
    return withDoubt(isUsual ? schema : { ...schema, "x-split": separator }, doubt);
  }

  list(lists: readonly (readonly Sample[])[], context: FieldContext): InferredSchema {
    const isInLongList = context.isInLongList || lists.some((items) => items.length >= LONG_LIST);
    const inner = { ...context, isRoot: false, isItem: true, isInLongList };
    const items = lists.flat();
    const nested = context.isWrapped ? inferWrapper(this, items, inner) : undefined;
    return { type: "array", items: nested ?? this.values(items, inner) };
  }

  /** Returns the schema of one field from all of its uses, which show whether the field is a list. */
  field(uses: readonly FieldUse[], outer: FieldContext): InferredSchema {
    const members = uses.flatMap((use) => use.members);
    const factors = members.filter(({ operator }) => operator === "mul").map(({ value }) => numberIn(value));
    const context = { ...outer, isScaled: factors.some((factor) => !Number.isInteger(factor)) };
    const samples = valuesOf(uses);
    const actsOnList = members.some(
      ({ operator, value }) => operator === "remove" || (operator === "add" && numberIn(value) === undefined),
    );
    const index = members.some((member) => member.operator || member.isItem) ? undefined : indexItems(samples);
    if (index) {
      const message = "Read as a list in the order written. If the numbers are ids, make this a map.";
      const list = this.list(index, { ...context, isSplit: true });
      return withDoubt(list, { kind: "dropped", message, ranges: members.slice(0, 1) });
    }
    const isItemTag = ({ name, value }: Member) => name === ITEM_TAG && value.kind === "element";
    const repeats = uses.some(isRepeated) || (members.length > 0 && members.every(isItemTag));
    const addsInLaterRow = members.some(({ place }) => place?.row);
    if (!repeats && !actsOnList && !addsInLaterRow && !members.some(isMarkedItem))
      return inferWrapper(this, samples, context) ?? this.values(samples, context);
    const doubt =
      actsOnList || members.some((member) => isMarkedItem(member) || isItemTag(member)) ? undefined : oddRepeats(uses);
    // A format that does not repeat names, such as JSON, has its own syntax for lists, so its other values are single.
    const isSingle = ({ members, parent }: FieldUse) =>
      !parent.node.rules.repeatsNames && members.every(({ operator, value }) => !operator && value.kind !== "list");
    const singles = valuesOf(uses.filter(isSingle));
    const list = this.repeated(
      uses.filter((use) => !isSingle(use)),
      context,
      repeats,
    );
    return withDoubt(singles.length === 0 ? list : unionOf([list, this.values(singles, context)]), doubt);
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
    const innerLists = new Set(
      members.filter(({ value, isItem }) => isItem && value.kind === "list").map(({ value }) => value),
    );
    const itemsIn = (sample: Sample) => {
      const { node } = sample;
      if (innerLists.has(node)) return [sample];
      if (node.kind === "text" && node.text === "" && !node.quoted) return [];
      return node.kind === "text" && separator && flat.has(node)
        ? itemsOfText(node, ",").map((item) => childSample(sample, item))
        : itemsOf(sample);
    };
    const schema = this.list(
      uses.map((use) => valuesOf([use]).flatMap(itemsIn)),
      { ...context, isSplit: lines.length > 0 && !areRows },
    );
    // A separator that no line holds stops the binder from splitting the lines at their commas. A cell may have line ends.
    if (!separator && lines.some(hasCommas))
      schema["x-split"] = lines.some(({ text }) => text.includes("\n")) ? "\u001f" : "\n";
    // A lone element that is empty, nil or all markup would otherwise stand for the whole list.
    const mayWrap = ({ value }: Member) =>
      value.kind === "element" && !value.text && (value.members.length === 0 || !!value.markup);
    // So would one whose children go into a list of their own, since no field of the item has their names.
    const hasSequence = ({ properties = {} }: InferredSchema) =>
      Object.values(properties).some((field) => field["x-xml"] === "children");
    const mayBeTaken =
      members.some((member) => member.operator !== "unset" && mayWrap(member)) ||
      (!context.recursion && choicesOf(schema.items).some(hasSequence)) ||
      (!!context.hasSequence && members.some(({ value }) => value.kind === "element"));
    if (mayBeTaken && !members.some(isAttribute)) schema["x-xml"] = "element";
    return schema;
  }
}

function asList(sample: Sample, itemFields: ReadonlySet<string>): Sample {
  const { source, start, end } = sample.node;
  const items = (itemFields.has((sample.node as GroupNode).members[0]?.name ?? "")
    ? undefined
    : wrappedItems([sample], { areLists: true })) ?? [sample];
  return { ...sample, node: { kind: "list", source, start, end, items: items.map(({ node }) => node) } };
}

function asText(sample: Sample): Sample<TextNode>[] {
  const { node } = sample;
  if (node.kind !== "element") return node.kind === "text" && !node.fault ? [{ ...sample, node }] : [];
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
