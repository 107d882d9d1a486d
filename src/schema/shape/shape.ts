// A `Shape` sums up what the values at one place in an asset can be: their JSON types, fields and items. Binding,
// layout and generated code all read a schema through its shapes.
import type { JsonType, NumberType } from "../../runtime/format/model.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { keyOfNodes, keywordOf, type SchemaNode } from "../node.js";
import { type Alternative, alternativesOf, describesMembers } from "./alternatives.js";
import { type ListShape, listShape } from "./list.js";
import { ObjectShape } from "./object.js";
import { findTag, type TaggedUnion } from "./tags.js";

const JSON_TYPES: readonly JsonType[] = ["boolean", "number", "string", "array", "object"];
/** A longer list of strings is stored as plain text instead of an enum. */
const MAX_ENUM_MEMBERS = 30_000;
/** Recursive choices can multiply into a vast number of shapes. Past this many, each new shape allows any value. */
const MAX_SHAPES = 50_000;

/** The cache of shapes. Each distinct shape is made once, which is what ends a walk through a recursive schema. */
export class Shapes {
  private readonly known = new Map<string, Shape>();
  /** The results of `of`, which the keys of a map and the fields of a union ask for again and again. */
  private readonly byChoices = new Map<string, Shape>();
  readonly any: Shape = this.of([[]]);
  readonly number: Shape = this.ofAlternatives([{ nodes: [], types: ["number"], whole: false, values: undefined }]);

  /** Returns the shape of the values that meet every node of at least one of the `choices`. */
  of(choices: readonly (readonly SchemaNode[])[]): Shape {
    const key = choices.reduce((text, nodes) => `${text}${keyOfNodes(nodes)}|`, "");
    let shape = this.byChoices.get(key);
    if (!shape) {
      shape = this.ofAlternatives(choices.flatMap(alternativesOf));
      this.byChoices.set(key, shape);
    }
    return shape;
  }

  ofAlternatives(alternatives: readonly Alternative[]): Shape {
    const distinct = new Map<string, Alternative>();
    let key = "";
    for (const each of alternatives) {
      const part = `${keyOfNodes(each.nodes)}:${each.types}|`;
      if (!distinct.has(part)) key += part;
      distinct.set(part, each);
    }
    let shape = this.known.get(key);
    if (!shape) {
      if (this.known.size > MAX_SHAPES) return this.any;
      shape = new Shape(this, [...distinct.values()]);
      this.known.set(key, shape);
    }
    return shape;
  }
}

export class Shape {
  /** The JSON types that the schema describes, null aside. */
  readonly types: readonly JsonType[];
  /** Whether values of other types than `types` are allowed too, because some alternative has no `type`. */
  readonly isOpen: boolean;
  /** Whether some alternative has neither a type nor members, so that the value may be anything. */
  readonly isAny: boolean;
  readonly nullable: boolean;
  /** The type in which numbers are stored, or undefined if `types` has no number. */
  readonly number: NumberType | undefined;
  /** The allowed strings, if `enum` or `const` lists them in every alternative. */
  readonly members: readonly string[] | undefined;
  /** The text at which a source's string is split into items, from `x-split`. */
  readonly separator: string | undefined;
  // These are worked out on first use. They are null for a shape that has none.
  private knownList: ListShape | null | undefined;
  private knownObject: ObjectShape | null | undefined;
  private knownUnion: TaggedUnion | null | undefined;
  private memberSet: Set<string> | undefined;
  private knownFormerMembers: Map<string, string> | undefined;

  constructor(
    readonly shapes: Shapes,
    readonly alternatives: readonly Alternative[],
  ) {
    this.isOpen = alternatives.some(({ types }) => !types);
    this.isAny = alternatives.some(({ types, nodes }) => !types && !nodes.some(describesMembers));
    this.nullable = alternatives.some(({ types }) => types?.includes("null"));
    if (this.isOpen) this.types = this.isAny ? [] : ["object"];
    else this.types = JSON_TYPES.filter((type) => alternatives.some(({ types }) => types?.includes(type)));
    this.number = this.has("number") ? widest(this.alternativesFor("number").map(numberTypeOf)) : undefined;
    this.members = this.has("string") ? listStrings(this.alternativesFor("string")) : undefined;
    this.separator = this.keyword("x-split") as string | undefined;
  }

  has(type: JsonType): boolean {
    return this.types.includes(type);
  }

  hasMember(name: string): boolean {
    this.memberSet ??= new Set(this.members);
    return this.memberSet.has(name);
  }

  get list(): ListShape | undefined {
    if (this.knownList === undefined)
      this.knownList = this.has("array") ? listShape(this.shapes, this.alternativesFor("array")) : null;
    return this.knownList ?? undefined;
  }

  /** The members of all the object alternatives together. */
  get object(): ObjectShape | undefined {
    if (this.knownObject === undefined)
      this.knownObject = this.has("object") ? new ObjectShape(this.shapes, this.alternativesFor("object")) : null;
    return this.knownObject ?? undefined;
  }

  /** The field that tells the object alternatives apart, if one does. */
  get taggedUnion(): TaggedUnion | undefined {
    if (this.knownUnion === undefined) {
      this.knownUnion = (this.has("object") && findTag(this.shapes, this.alternativesFor("object"))) || null;
    }
    return this.knownUnion ?? undefined;
  }

  /** The present name of each former enum member, from `x-was-members`. A chain of renames is followed to its end. */
  get formerMembers(): ReadonlyMap<string, string> {
    if (!this.knownFormerMembers) {
      const written = new Map(
        this.keywords("x-was-members").flatMap((each) => Object.entries(each as Record<string, string>)),
      );
      const latest = (name: string, left = written.size): string =>
        this.hasMember(name) || left === 0 ? name : latest(written.get(name) ?? name, left - 1);
      const pairs = [...written.keys()].map((old) => [old, latest(old)] as const);
      this.knownFormerMembers = new Map(pairs.filter(([old, now]) => old !== now && this.hasMember(now)));
    }
    return this.knownFormerMembers;
  }

  /** Returns every value that any alternative has for a keyword. */
  keywords(name: string): unknown[] {
    const values: unknown[] = [];
    for (const { nodes } of this.alternatives)
      for (const { keywords } of nodes) if (keywords[name] !== undefined) values.push(keywords[name]);
    return values;
  }

  /** Returns the part of this shape that is of one JSON type. */
  only(type: JsonType): Shape {
    return this.shapes.ofAlternatives(this.alternativesFor(type).map((each) => ({ ...each, types: [type] })));
  }

  /** Returns the shape of a list's item, which allows any value if the schema does not say. */
  item(index: number): Shape {
    const { list } = this;
    return list?.items[index] ?? list?.rest ?? this.shapes.any;
  }

  /** Returns the first value that any alternative has for a keyword. */
  keyword(name: string): unknown {
    for (const { nodes } of this.alternatives) {
      const value = keywordOf(nodes, name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** The nodes that all the alternatives share, leaving out any alternative that allows only null. */
  get commonNodes(): readonly SchemaNode[] {
    const alternatives = this.alternatives.filter(({ types }) => types?.length !== 1 || types[0] !== "null");
    const nodes = alternatives[0]?.nodes ?? [];
    if (alternatives.length < 2) return nodes;
    return nodes.filter((node) => alternatives.every((each) => each.nodes.includes(node)));
  }

  private alternativesFor(type: JsonType): Alternative[] {
    return this.alternatives.filter(({ types }) => (types ? types.includes(type) : type === "object"));
  }
}

export function isNumberFormat(format: unknown): format is NumberType {
  return format === "float" || (format !== "integer" && isIntegerType(format));
}

function numberTypeOf({ nodes, whole }: Alternative): NumberType {
  const format = nodes.map((node) => node.keywords.format).find(isNumberFormat);
  return format ?? (whole ? "integer" : "number");
}

/** Returns the one type in which to store numbers whose alternatives have several types. */
function widest(types: readonly NumberType[]): NumberType {
  const [first = "number"] = types;
  if (types.every((type) => type === first)) return first;
  if (!types.every(isIntegerType)) return "number";
  if (types.every((type) => type.startsWith("u")) && types.includes("uint64")) return "uint64";
  return types.includes("int64") || types.includes("uint64") ? "int64" : "integer";
}

function listStrings(alternatives: readonly Alternative[]): string[] | undefined {
  if (alternatives.some(({ values }) => !values)) return undefined;
  const strings = new Set(alternatives.flatMap(({ values = [] }) => values.filter((v) => typeof v === "string")));
  return strings.size <= MAX_ENUM_MEMBERS ? [...strings] : undefined;
}
