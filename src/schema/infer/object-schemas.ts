// Infers the schema of sampled objects: a table of fields, a map, or a choice of tables that a tag tells apart.
import { type GroupNode, isAttribute } from "../../formats/document.js";
import { setMember } from "../../runtime/format/data/members.js";
import type { Doubt } from "./doubts.js";
import type { FieldContext } from "./field-context.js";
import type { Inference } from "./infer.js";
import { choicesOf, type InferredSchema, unionOf, unusedName } from "./inferred-schema.js";
import { MAX_FIELDS, type MapLayout, mapLayoutOf } from "./maps.js";
import { foldRecursion } from "./recursion.js";
import { referenceOf } from "./references.js";
import {
  childSample,
  type FieldUse,
  namesIn,
  type Sample,
  usesByName,
  valuesOf,
  withWholeSentences,
} from "./samples.js";
import { NO_SEQUENCE, sequenceOf } from "./sequences.js";
import { variantsOf } from "./variants.js";

type Objects = readonly Sample<GroupNode>[];
type Properties = Record<string, InferredSchema>;

/** What one table of a choice has before its own fields are inferred. */
interface Variant {
  readonly tag: string;
  readonly tagSchema: InferredSchema;
  /** The fields that have the same schema in every variant. */
  readonly common?: ReadonlyMap<string, InferredSchema>;
}

export class ObjectInference {
  constructor(private readonly inference: Inference) {}

  schemaOf(objects: Objects, context: FieldContext): InferredSchema {
    // A child may leave its class to its parent, unless the object is in a list, which is inherited whole.
    const mayVary = !context.isRoot && (context.isItem || !objects.some(({ record }) => record.mayPatch));
    const variants = mayVary ? variantsOf(objects) : undefined;
    if (!variants) return { shared: this.table(objects, context) };
    const { tag, groups } = variants;
    const uses = usesByName(objects);
    const untagged = [...usesByName(groups.get("") ?? []).keys()];
    const common = new Map(untagged.map((name) => [name, this.inference.field(uses.get(name) ?? [], { name })]));
    return {
      anyOf: Array.from(groups, ([name, group]) => ({
        shared: this.table(group, { name }, { tag, tagSchema: { const: name }, common }),
      })),
    };
  }

  private table(outermost: Objects, context: FieldContext, variant?: Variant): InferredSchema {
    const { name, isRoot = false } = context;
    const { objects, fields, recursive } = variant
      ? { objects: outermost, fields: usesByName(outermost), recursive: new Set<string>() }
      : foldRecursion(outermost);
    const keyFields = new Set(isRoot ? objects.map(({ record }) => record.keyField) : []);
    const fixed = new Set([...keyFields, variant?.tag, ...(variant?.common?.keys() ?? [])]);
    const texts = objects.flatMap((object) => (object.node.text ? childSample(object, object.node.text) : []));
    const sequence = variant?.tagSchema.const === "" ? NO_SEQUENCE : sequenceOf(objects, fields, fixed);
    const needsFields = texts.length + recursive.size + sequence.names.size > 0 || !!variant || context.isWrapped;
    const mayBeMap = fields.size - sequence.names.size >= MAX_FIELDS || !needsFields;
    const ofNames = mayBeMap ? referenceOf([...fields].map(nameSample), name, this.inference.keys, true) : undefined;
    const evidence = {
      objectCount: objects.length,
      areKeys: !!ofNames,
      isRoot,
      fixed: new Set([...fixed, ...recursive]),
    };
    const map = mayBeMap ? mapLayoutOf(fields, evidence) : undefined;
    const ordered = map ? NO_SEQUENCE.names : sequence.names;

    const properties: Properties = {};
    const schema: InferredSchema = { type: "object", properties, required: undefined, additionalProperties: false };
    const unused = (wanted: string) =>
      unusedName(wanted, (each) => fields.has(each) || Object.hasOwn(properties, each));
    if (variant) setMember(properties, variant.tag, variant.tagSchema);
    if (variant?.tagSchema.const) schema.required = [variant.tag];
    for (const [field, uses] of fields) {
      if (field === variant?.tag || map?.entries.has(field)) continue;
      const inner = {
        name: field,
        isKey: keyFields.has(field),
        ...(recursive.has(field) && { recursion: schema, hasSequence: ordered.size > 0 }),
      };
      const infer = (own: readonly FieldUse[]) => this.inference.field(own, inner);
      const attributes = only(uses, true);
      const common = variant?.common?.get(field);
      if (common) {
        setMember(properties, field, { ...common });
      } else if (ordered.has(field)) {
        if (attributes.length > 0) setMember(properties, field, { ...infer(attributes), "x-xml": "attribute" });
      } else if (
        attributes.length > 0 &&
        uses.some(({ members }) => members.some(isAttribute) && !members.every(isAttribute))
      ) {
        setMember(properties, field, { ...infer(attributes), "x-xml": "attribute" });
        setMember(properties, unused(`${field}Element`), {
          ...infer(only(uses, false)),
          "x-name": field,
          "x-xml": "element",
        });
      } else {
        setMember(properties, field, infer(uses));
      }
    }
    if (texts.length > 0) properties[unused("text")] = { ...this.inference.values(texts, { name }), "x-xml": "text" };
    if (ordered.size > 0) this.addChildren(properties, unused("children"), [...ordered], fields, recursive);
    const doubts = [map ? map.doubt : sequence.doubt, interruptedText(objects)].filter((doubt) => !!doubt);
    if (doubts.length > 0) schema.doubts = doubts;
    if (map) {
      if (ofNames && !ofNames["x-ref-prefix"] && map.entries.size === fields.size) schema.propertyNames = ofNames;
      this.addEntries(schema, fields, map, name);
    }
    return this.inference.shared.intern(schema, name, recursive.size > 0 || isRoot || !!map);
  }

  private addEntries(
    schema: InferredSchema,
    fields: ReadonlyMap<string, FieldUse[]>,
    map: MapLayout,
    name: string,
  ): void {
    const uses = [...map.entries].flatMap((entry) => fields.get(entry) ?? []);
    const entry = this.inference.field(uses, { name, isEntry: true, isSplit: map.isProse });
    const properties = schema.properties as Properties;
    // The binder nests an undeclared `a.b` in `a` where it can, so such a name is declared.
    const tables = choicesOf(entry.items ?? entry).filter(({ type }) => type === "object");
    const takes = (field: string) =>
      tables.some((table) => table.additionalProperties || Object.hasOwn(table.properties ?? {}, field));
    const wouldNest = (dotted: string) => {
      const [head = "", ...rest] = dotted.split(".");
      const holdsObjects = Object.hasOwn(properties, head)
        ? choicesOf(properties[head]?.items ?? properties[head] ?? {}).some(({ type }) => type === "object")
        : false;
      const isSection = fields.get(dotted)?.[0]?.members[0]?.value.kind === "object";
      return rest.length > 0 && (holdsObjects || rest.some(takes) || (tables.length > 0 && !isSection));
    };
    const dotted = [...map.entries].filter(
      (each) => fields.get(each)?.[0]?.parent.node.rules.nestsAtDots && wouldNest(each),
    );
    for (const each of dotted.slice(0, MAX_FIELDS)) setMember(properties, each, { shared: entry });
    schema.additionalProperties = dotted.length > 0 ? { shared: entry } : entry;
    if (Object.keys(properties).length === 0) schema.properties = undefined;
  }

  /** Adds the list `field`, which takes the children with these names in order, each with its name as a tag. */
  private addChildren(
    properties: Properties,
    field: string,
    names: readonly string[],
    fields: ReadonlyMap<string, FieldUse[]>,
    recursive: ReadonlySet<string>,
  ): void {
    const groups = names.map((name) => withWholeSentences(valuesOf(only(fields.get(name) ?? [], false))) as Objects);
    const taken = new Set([...namesIn(groups.flat()), ...(recursive.size > 0 ? Object.keys(properties) : [])]);
    const tag = unusedName("tag", (name) => taken.has(name));
    const list: InferredSchema = { type: "array" };
    properties[field] = { shared: list, "x-xml": "children" };
    const variants = names.map((name, i): InferredSchema => {
      const tagSchema: InferredSchema = { const: name, "x-xml": "tag" };
      if (!recursive.has(name)) return { shared: this.table(groups[i] as Objects, { name }, { tag, tagSchema }) };
      // The child is of its parent's kind. Each field is copied, so that what the two share counts as used twice.
      const copies = Object.entries(properties).map(([each, inner]) => [each, { ...inner }]);
      const own = { [tag]: tagSchema, ...Object.fromEntries(copies) };
      return { type: "object", properties: own, required: [tag], additionalProperties: false };
    });
    list.items = unionOf(variants);
    this.inference.shared.intern(list, field, true);
  }
}

/** Returns the uses with only their attributes, or with only their other members. */
function only(uses: readonly FieldUse[], attributes: boolean): FieldUse[] {
  return uses.flatMap(({ members, parent }) => {
    const kept = members.filter((member) => isAttribute(member) === attributes);
    return kept.length > 0 ? { members: kept, parent } : [];
  });
}

function nameSample([value, [use]]: [string, FieldUse[]]) {
  return { value, range: (use as FieldUse).members[0] ?? (use as FieldUse).parent.node };
}

function interruptedText(objects: Objects): Doubt | undefined {
  const found = objects.find(
    ({ node: { text, members } }) => text && members.some(({ start }) => text.start < start && start < text.end),
  );
  const message = "Fields stand in the middle of this text, and where is not kept. If they are markup, use CDATA.";
  return found && { kind: "dropped", message, ranges: [found.node] };
}
