// Works out the shapes of an object's members: its declared fields, and the members that it does not declare.
import { unicodePattern } from "../load/patterns.js";
import {
  conditionalsOf,
  declaredNames,
  flatten,
  inPlaceSubschemasOf,
  memberSchemas,
  reachable,
  requires,
  type SchemaNode,
} from "../node.js";
import type { Alternative } from "./alternatives.js";
import type { Shape, Shapes } from "./shape.js";

/** The values of `x-xml`, which say what part of an element holds a field. */
export type XmlPart = "attribute" | "element" | "text" | "tag" | "children";

export interface FieldShape {
  readonly name: string;
  /** The field's name in source files, which `x-name` may change. */
  readonly sourceName: string;
  /** The field's earlier names, from `x-was`. */
  readonly formerNames: readonly string[];
  readonly shape: Shape;
  readonly xml: XmlPart | undefined;
  readonly required: boolean;
  /** Whether some alternative does not declare the field, and so allows any value under its name. */
  readonly loose: boolean;
}

/** What an object's undeclared members may hold. */
export interface UndeclaredMembers {
  readonly shape: Shape;
  /**
   * If this is set, `shape` applies only to names that match one of these patterns. Other members may hold anything.
   */
  readonly patterns?: readonly string[];
}

/** The limit on cached member shapes, since a map may have any number of keys. */
const MAX_CACHED_NAMES = 10_000;

export class ObjectShape {
  readonly fields: ReadonlyMap<string, FieldShape>;
  /** The members that are not declared, or undefined if the schema allows none. */
  readonly rest: UndeclaredMembers | undefined;
  /** Whether the schema gives a meaning to undeclared members, and does not merely allow them. */
  readonly isMap: boolean;
  /**
   * The schemas under `then`, `else` and `dependentSchemas` that declare fields. Such fields get no slots, but their
   * types say how to read a source's text.
   */
  readonly conditional: readonly SchemaNode[];
  private readonly memberShapes = new Map<string, Shape>();
  /** The positions of the alternatives that declare each name. In a large union, most declare few of its fields. */
  private readonly declaring = new Map<string, Set<number>>();
  /** The positions of the alternatives that have a schema which some undeclared members may meet. */
  private readonly describingOthers: readonly number[];
  /** The positions of the alternatives that do not simply refuse all undeclared members. */
  private readonly allowingOthers: readonly number[];

  constructor(
    private readonly shapes: Shapes,
    private readonly alternatives: readonly Alternative[],
  ) {
    for (const [position, { nodes }] of alternatives.entries()) {
      for (const name of declaredNames(nodes))
        this.declaring.set(name, (this.declaring.get(name) ?? new Set<number>()).add(position));
    }
    this.allowingOthers = alternatives.flatMap(({ nodes }, position) => (refusesOthers(nodes) ? [] : position));
    this.describingOthers = this.allowingOthers.filter((position) =>
      this.nodesAt(position).some(
        (node) => node.patternProperties || node.additionalProperties || node.unevaluatedProperties,
      ),
    );
    const nodes = [...new Set(alternatives.flatMap((each) => each.nodes))];
    const fields = declaredNames(nodes).map((name) => this.field(name));
    this.fields = new Map(fields.filter(({ shape }) => shape.alternatives.length > 0).map((f) => [f.name, f]));
    this.rest = this.restOf();
    this.isMap =
      this.rest !== undefined &&
      (fields.length === 0 || nodes.some((node) => node.patternProperties || node.additionalProperties));
    this.conditional = reachable(nodes.flatMap(conditionalsOf), inPlaceSubschemasOf).filter((node) => node.properties);
  }

  /** Returns the shape by which a member's text is read, whether the member is declared or not. */
  member(name: string): Shape {
    let shape = this.memberShapes.get(name);
    if (!shape) {
      shape = this.shapes.of(this.statedSchemas(name));
      if (shape.types.length === 0) {
        const hints = this.conditional.flatMap((node) => node.properties?.get(name) ?? []);
        const typedHints = hints.filter((hint) => !this.shapes.of([[hint]]).isAny);
        if (typedHints.length > 0) shape = this.shapes.of(typedHints.map((hint) => [hint]));
      }
      if (this.memberShapes.size < MAX_CACHED_NAMES) this.memberShapes.set(name, shape);
    }
    return shape;
  }

  /** Returns the shape in which a member is stored in a pack, which may be wider than that of `member`. */
  stored(name: string): Shape {
    const { rest } = this;
    const isTyped = rest?.patterns?.some((pattern) => new RegExp(pattern, "u").test(name)) ?? true;
    return this.fields.get(name)?.shape ?? (rest && isTyped ? rest.shape : this.shapes.any);
  }

  private nodesAt(position: number): readonly SchemaNode[] {
    return (this.alternatives[position] as Alternative).nodes;
  }

  /** Returns a member's schemas in each alternative that has some, less those that refuse it as undeclared. */
  private statedSchemas(name: string): SchemaNode[][] {
    const declaring = this.declaring.get(name);
    const positions =
      declaring && this.describingOthers.length < this.alternatives.length
        ? [...new Set([...declaring, ...this.describingOthers])].sort((a, b) => a - b)
        : this.describingOthers;
    return positions.map((position) => memberSchemas(this.nodesAt(position), name)).filter((nodes) => nodes.length > 0);
  }

  private field(name: string): FieldShape {
    const stated = this.statedSchemas(name);
    const declared = this.shapes.of(stated);
    const loose =
      stated.length < this.alternatives.length &&
      this.allowingOthers.some((position) => memberSchemas(this.nodesAt(position), name).length === 0);
    const formerNames = declared.keywords("x-was") as string[][];
    return {
      name,
      sourceName: (declared.keyword("x-name") as string | undefined) ?? name,
      formerNames: formerNames.length > 0 ? [...new Set(formerNames.flat())] : [],
      // A loose field is stored as any value if its declared type would round or convert what another alternative
      // allows.
      shape: loose && reachable(stated.flat()).some(changesValue) ? this.shapes.of([...stated, []]) : declared,
      xml: declared.keyword("x-xml") as XmlPart | undefined,
      required: this.alternatives.every(({ nodes }) => requires(nodes, name)),
      loose,
    };
  }

  private restOf(): UndeclaredMembers | undefined {
    const { shapes, alternatives } = this;
    const choices = alternatives.map(({ nodes }) => restChoices(nodes));
    const patterned = alternatives[0]?.nodes.flatMap((node) => node.patternProperties ?? []) ?? [];
    if (alternatives.length === 1 && !choices[0] && patterned.length > 0) {
      const shape = shapes.of(patterned.map(({ node }) => [node]));
      return shape.isAny ? { shape } : { shape, patterns: patterned.map(({ pattern }) => unicodePattern(pattern)) };
    }
    const shape = shapes.of(choices.flatMap((each) => each ?? [[]]));
    return shape.alternatives.length > 0 ? { shape } : undefined;
  }
}

/** Whether `additionalProperties: false` is all that the nodes say of undeclared members. */
function refusesOthers(nodes: readonly SchemaNode[]): boolean {
  const limiting = nodes.filter((node) => node.additionalProperties || node.patternProperties);
  return limiting.length > 0 && limiting.every((node) => node.additionalProperties?.never && !node.patternProperties);
}

/** Whether a value of this schema loads as something other than its JSON: rounded, a bigint or a typed array. */
function changesValue({ keywords }: SchemaNode): boolean {
  return keywords["x-packed"] === true || ["float", "int64", "uint64"].includes(keywords.format as string);
}

/** Returns lists of schemas, one of which every undeclared member meets, or undefined if any value is allowed. */
function restChoices(nodes: readonly SchemaNode[]): SchemaNode[][] | undefined {
  const patternsOf = (node: SchemaNode) => node.patternProperties?.map((entry) => entry.node) ?? [];
  const limiting = nodes.filter((node) => node.additionalProperties);
  if (limiting.length > 0) {
    const [first, ...others] = limiting as [SchemaNode, ...SchemaNode[]];
    const always = others.flatMap((node) => (node.patternProperties ? [] : (node.additionalProperties as SchemaNode)));
    return [first.additionalProperties as SchemaNode, ...patternsOf(first)].map((node) => [node, ...always]);
  }
  const closing = nodes.find((node) => node.unevaluatedProperties);
  if (!closing) return undefined;
  const evaluating = reachable([closing], inPlaceSubschemasOf);
  const declared = new Set(declaredNames(flatten(nodes)));
  return evaluating.flatMap((node) => {
    const conditional = [...(node.properties ?? [])].flatMap(([name, inner]) => (declared.has(name) ? [] : inner));
    const schemas = [node.unevaluatedProperties, node.additionalProperties, ...patternsOf(node), ...conditional];
    return schemas.flatMap((schema) => (schema ? [[schema]] : []));
  });
}
