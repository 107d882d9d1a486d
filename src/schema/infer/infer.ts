// Infers a schema from the records of a type, for `bake init` and `bake infer`. The schema must make the binder read
// every record back with nothing lost, so many choices here mirror a rule in ../bind.
import { type GroupNode, isAttribute, type LiteralNode, type Member, type TextNode } from "../../formats/document.js";
import { setMember } from "../../runtime/format/data/members.js";
import { beforeComment } from "../bind/comments.js";
import { readNumber } from "../bind/text.js";
import { type InferredSchema, unionOf } from "./form.js";
import { foldRecursion, isMap } from "./objects.js";
import { type KeysByType, referenceOf } from "./references.js";
import {
  type FieldUse,
  isNull,
  isObjectSample,
  itemsOf,
  namesIn,
  type Sample,
  valuesOf,
  within,
  withWholeSentences,
  wrappedItems,
} from "./samples.js";
import {
  areBooleans,
  bare,
  enumOf,
  formOfNumbers,
  hasCommas,
  itemsOfText,
  judgeComments,
  readAsNumbers,
  separatorOf,
} from "./scalars.js";
import { SharedForms } from "./sharing.js";

/** The facts about a field that affect the schema of its values. */
interface FieldContext {
  readonly name: string;
  /** The schema of an enclosing object, if the field holds more objects of that same kind. */
  readonly recursion?: InferredSchema | undefined;
  readonly isRoot?: boolean;
  /** True if the field holds the record's key, which must stay as it is typed. */
  readonly isKey?: boolean;
  readonly isItem?: boolean;
  /** True if the text is already an item of a split list, and must not be split again. */
  readonly isSplit?: boolean;
  readonly isInLongList?: boolean;
  /** True if some operator multiplies the field by a fraction. */
  readonly isScaled?: boolean;
}

/** Integers in a list of at least this many items get the narrowest format that holds them. */
const LONG_LIST = 16;

export class Inference {
  readonly shared = new SharedForms();

  constructor(private readonly keys: KeysByType) {}

  records(samples: readonly Sample[]): InferredSchema {
    const form = this.values(
      samples.map((sample) => within(sample, sample.node)),
      { name: "", isRoot: true },
    );
    return form.shared ?? form;
  }

  /** Returns the schema for all values of one field: a union of what its objects, lists and scalars need. */
  private values(unread: readonly Sample[], place: FieldContext): InferredSchema {
    const all = place.recursion ? unread : withWholeSentences(unread);
    // If some samples are JSON lists, a lone section or element is read as a list too.
    const isLoneItem = (sample: Sample) => isObjectSample(sample) && sample.node.rules.repeatsNames;
    const given = all.filter(({ node }) => node.kind === "list");
    const itemFields = namesIn(given.flatMap(itemsOf).filter(isObjectSample));
    const samples =
      given.length === 0 ? all : all.map((sample) => (isLoneItem(sample) ? asList(sample, itemFields) : sample));
    const objects = samples.filter(isObjectSample);
    // If some elements have both fields and text, an element with only text is the same kind of object without fields.
    const takesText = objects.some(({ node }) => node.text) || place.isRoot;
    const isBareObject = ({ node }: Sample) =>
      node.kind === "element" && (takesText || (!node.text && objects.length > 0));
    const others = samples.filter((sample) => !isObjectSample(sample));
    const allObjects = objects.concat(others.filter(isBareObject) as Sample<GroupNode>[]);
    const lists = others.filter(({ node }) => node.kind === "list");
    const literals = others.filter((sample): sample is Sample<LiteralNode> => sample.node.kind === "literal");
    const texts = others.filter((sample) => !isBareObject(sample)).flatMap(asText);

    const maySplit =
      !place.isSplit && !place.isKey && literals.every(({ node }) => node.value === null) && allObjects.length === 0;
    const written = texts.map(({ node }) => node).filter(({ text }) => text !== "");
    const separator = maySplit ? (separatorOf(written, place.name) ?? (lists.length > 0 ? "," : undefined)) : undefined;
    const forms: InferredSchema[] = [];
    if (allObjects.length > 0) forms.push({ shared: place.recursion ?? this.object(allObjects, place) });
    if (separator) forms.push(this.splitList(texts, lists, separator, place));
    else if (lists.length > 0) forms.push(this.list(lists.map(itemsOf), place));
    const scalars = this.scalars(literals, separator ? [] : texts, place);
    // If a string is allowed, the binder reads an empty element as "", which an enum would refuse.
    const mayBeEmpty = others.some(isBareObject);
    return unionOf([
      ...forms,
      ...scalars.map((form): InferredSchema => (mayBeEmpty && form.enum ? { type: "string" } : form)),
    ]);
  }

  private splitList(
    texts: readonly Sample<TextNode>[],
    lists: readonly Sample[],
    separator: string,
    place: FieldContext,
  ): InferredSchema {
    const split = texts.map((sample) => itemsOfText(sample.node, separator).map((item) => within(sample, item)));
    const form = this.list([...lists.map(itemsOf), ...split], { ...place, isSplit: texts.length > 0 });
    const isUsual =
      separator === "," && !texts.some(({ node }) => node.syntax === "content" && node.text.includes(","));
    const mayBeDecimal = texts.every(({ node }) => /^(-?\d+(,\d+)?)?$/.test(node.text)) && lists.length === 0;
    if (mayBeDecimal)
      form.$comment = "Read as lists. If these commas are decimal points, write points, and make this a number.";
    return isUsual ? form : { ...form, "x-split": separator };
  }

  private list(lists: readonly (readonly Sample[])[], place: FieldContext): InferredSchema {
    const isInLongList = place.isInLongList || lists.some((items) => items.length >= LONG_LIST);
    return { type: "array", items: this.values(lists.flat(), { ...place, isRoot: false, isItem: true, isInLongList }) };
  }

  private scalars(
    literals: readonly Sample<LiteralNode>[],
    texts: readonly Sample<TextNode>[],
    place: FieldContext,
  ): InferredSchema[] {
    const { name } = place;
    const values = literals.map(({ node, owner }) => ({ value: node.value, owner }));
    const hasNoLiteral = literals.every(isNull);
    const written = texts.filter(({ node }) => node.text !== "" || node.quoted);
    // `cost=;none yet` gives no value if the field turns out to hold numbers or booleans.
    const filled = written.filter(({ node }) => !node.commentMarkers || beforeComment(node) !== "");
    const nodes = filled.map(({ node }) => node);
    const comments = judgeComments(nodes);
    // A key must print back as typed to be a number. An empty item cannot be absent, so only a string can hold it.
    const keepsKeys = !place.isKey || nodes.every((node) => /^(0|-?[1-9]\d*)$/.test(bare(node)));
    const mayConvert =
      keepsKeys && comments.areComments && filled.length > 0 && (filled.length === texts.length || !place.isItem);
    const numbers = mayConvert ? readAsNumbers(nodes, name) : undefined;
    const areFlags = texts.every(({ node }) => node.syntax === "content") && hasNoLiteral;
    if (numbers) for (const [i, value] of numbers.entries()) values.push({ value, owner: filled[i]?.owner ?? "" });
    else if (mayConvert ? areBooleans(nodes) : areFlags && texts.length > 0 && written.length === 0)
      values.push({ value: true, owner: "" });
    else if (written.length > 0 || hasNoLiteral || place.isItem) {
      // The items of a line such as `hp,10` each keep their own type.
      const isNumber = ({ node }: Sample<TextNode>) =>
        !node.quoted && String(Number(node.text)) === node.text && /^-?[\d.]{1,15}$/.test(node.text);
      const isMixed =
        place.isSplit &&
        texts.filter(isNumber).length >= texts.length / 4 &&
        texts.some(({ node }) => /^\p{L}/u.test(node.text));
      for (const each of texts)
        values.push({ value: isMixed && isNumber(each) ? Number(each.node.text) : each.node.text, owner: each.owner });
    }

    const ofType = (...types: string[]) => values.filter(({ value }) => types.includes(typeof value));
    const referenceIn = (found: typeof values) => {
      // A field that always repeats its own record's key is no reference.
      if (found.every(({ value, owner }) => String(value) === owner)) return {};
      return referenceOf(
        found.map(({ value }) => String(value)),
        name,
        this.keys,
      );
    };
    const forms: InferredSchema[] = [];
    const [strings, numeric] = [ofType("string"), ofType("number", "bigint")];
    const isSole = (found: typeof values) => found.length === values.filter(({ value }) => value !== null).length;
    if (strings.length > 0) {
      const reference = isSole(strings) ? referenceIn(strings) : {};
      const isPlain = isSole(strings) && Object.keys(reference).length === 0;
      const members = isPlain
        ? enumOf(
            strings.map(({ value }) => String(value)),
            name,
          )
        : undefined;
      forms.push(members ? { enum: members } : { type: "string", ...reference });
    }
    if (numeric.length > 0 || place.isScaled) {
      const all = numeric.map(({ value }) => value as number | bigint).concat(place.isScaled ? [0.5] : []);
      const form = formOfNumbers(all, place.isInLongList) ?? { type: "number" };
      forms.push({ ...form, ...(form.type === "integer" && isSole(numeric) && referenceIn(numeric)) });
    }
    if (ofType("boolean").length > 0) forms.push({ type: "boolean" });
    if (values.some(({ value }) => value === null)) forms.push({ type: "null" });
    if (forms[0] && comments.doubt) forms[0].$comment = comments.doubt;
    return forms;
  }

  private object(outermost: readonly Sample<GroupNode>[], { name, isRoot = false }: FieldContext): InferredSchema {
    const { objects, fields, recursive } = foldRecursion(outermost);
    const texts = objects.flatMap((object) => (object.node.text ? within(object, object.node.text) : []));
    const ofNames = referenceOf([...fields.keys()], name, this.keys);
    if (texts.length + recursive.size === 0 && isMap(fields, objects.length, "x-ref" in ofNames, isRoot)) {
      const additionalProperties = this.field([...fields.values()].flat(), { name });
      const named = Object.keys(ofNames).length > 0 && { propertyNames: ofNames };
      return { type: "object", ...named, additionalProperties };
    }

    const properties: Record<string, InferredSchema> = {};
    const form: InferredSchema = { type: "object", properties, required: undefined, additionalProperties: false };
    const unused = (wanted: string): string =>
      fields.has(wanted) || Object.hasOwn(properties, wanted) ? unused(`${wanted}_`) : wanted;
    for (const [field, uses] of fields) {
      const isKey = isRoot && objects.some(({ keyField }) => keyField === field);
      const place = { name: field, isKey, recursion: recursive.has(field) ? form : undefined };
      const only = (attributes: boolean) =>
        uses.map((use) => ({ ...use, members: use.members.filter((member) => isAttribute(member) === attributes) }));
      if (uses.some(({ members }) => members.some(isAttribute) && !members.every(isAttribute))) {
        setMember(properties, field, { ...this.field(only(true), place), "x-xml": "attribute" });
        setMember(properties, unused(`${field}Element`), {
          ...this.field(only(false), place),
          "x-name": field,
          "x-xml": "element",
        });
      } else {
        setMember(properties, field, this.field(uses, place));
      }
    }
    if (texts.length > 0) properties[unused("text")] = { ...this.values(texts, { name }), "x-xml": "text" };
    const isInterrupted = ({ node: { text, members } }: Sample<GroupNode>) =>
      text && members.some(({ start }) => text.start < start && start < text.end);
    if (objects.some(isInterrupted))
      form.$comment = "Fields stand in the middle of this text, and where is not kept. If they are markup, use CDATA.";
    return this.shared.intern(form, name, recursive.size > 0 || isRoot);
  }

  /** Returns the schema of one field from all of its uses, which show whether the field is a list. */
  private field(uses: readonly FieldUse[], at: FieldContext): InferredSchema {
    const members = uses.flatMap((use) => use.members);
    const factors = members.filter(({ operator }) => operator === "mul").map(({ value }) => numberIn(value));
    const place = { ...at, isScaled: factors.some((factor) => !Number.isInteger(factor)) };
    const samples = valuesOf(uses);
    const isRepeated = ({ members, parent }: FieldUse) =>
      parent.node.rules.repeatsNames && members.filter(({ operator }) => !operator).length > 1;
    const actsOnList = members.some(
      ({ operator, value }) => operator === "remove" || (operator === "add" && numberIn(value) === undefined),
    );
    const repeats = uses.some(isRepeated);
    if (!repeats && !actsOnList && !members.some(({ isItem }) => isItem)) {
      const wrapped = wrappedItems(samples);
      const form = wrapped && this.list([wrapped], { ...place, isSplit: true });
      // The binder takes an element for an item, and not a wrapper, if its children could be the item's fields.
      const item = [form?.items, ...(form?.items?.anyOf ?? [])].find((each) => each?.shared)?.shared;
      const tag = wrapped?.[0]?.node.kind === "element" ? wrapped[0].node.tag : undefined;
      const isAmbiguous = item && (!item.properties || Object.hasOwn(item.properties, tag ?? ""));
      if (!form || isAmbiguous) return this.values(samples, place);
      return samples.some(isNull) ? unionOf([form, { type: "null" }]) : form;
    }
    // A format that does not repeat names, such as JSON, has its own syntax for lists, so its other values are single.
    const isSingle = ({ members, parent }: FieldUse) =>
      !parent.node.rules.repeatsNames && members.every(({ operator, value }) => !operator && value.kind !== "list");
    const singles = valuesOf(uses.filter(isSingle));
    const list = this.repeated(
      uses.filter((use) => !isSingle(use)),
      place,
      repeats,
    );
    return singles.length === 0 ? list : unionOf([list, this.values(singles, place)]);
  }

  /** Returns the schema of a list whose items are written one by one, as repeated names or with operators. */
  private repeated(uses: readonly FieldUse[], place: FieldContext, repeats: boolean): InferredSchema {
    const members = uses.flatMap((use) => use.members);

    const lines = members.flatMap(({ value, isItem }) =>
      value.kind === "text" && !isItem && value.text !== "" ? value : [],
    );
    const separator = separatorOf(lines, place.name) === "," ? "," : undefined;
    const areRows = separator && repeats && lines.filter(hasCommas).length >= 0.75 * lines.length;
    const flat = new Set(areRows ? [] : lines);
    const itemsIn = (sample: Sample) => {
      const { node } = sample;
      if (node.kind === "text" && node.text === "" && !node.quoted) return [];
      return node.kind === "text" && separator && flat.has(node)
        ? itemsOfText(node, ",").map((item) => within(sample, item))
        : itemsOf(sample);
    };
    const form = this.list(
      uses.map((use) => valuesOf([use]).flatMap(itemsIn)),
      { ...place, isSplit: lines.length > 0 && !areRows },
    );
    // No line holds a line end, so this separator stops the binder from splitting the lines at their commas.
    if (!separator && lines.some(hasCommas)) form["x-split"] = "\n";
    // A lone element that is empty, nil or all markup would otherwise stand for the whole list.
    const mayWrap = ({ value }: Member) =>
      value.kind === "element" && !value.text && (value.members.length === 0 || !!value.markup);
    if (members.some((member) => member.operator !== "unset" && mayWrap(member)) && !members.some(isAttribute))
      form["x-xml"] = "element";
    return form;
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
    text?.kind === "text" ? readNumber(bare(text), true) : text?.kind === "literal" ? text.value : undefined;
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : undefined;
}
