// The members of an object: its declared fields, and what it says of the rest.
import { unicodePattern } from "../load/patterns.js";
import {
  conditionalsOf,
  declaredNames,
  flatten,
  inPlaceOf,
  memberSchemas,
  reachable,
  requires,
  type SchemaNode,
} from "../node.js";
import type { Alternative } from "./alternatives.js";
import type { Shape, Shapes } from "./shape.js";

export type XmlPlace = "attribute" | "element" | "text" | "tag" | "children";

export interface FieldShape {
  readonly name: string;
  /** Its name in source files. */
  readonly written: string;
  /** From `x-was`. */
  readonly formerNames: readonly string[];
  readonly shape: Shape;
  readonly xml: XmlPlace | undefined;
  readonly required: boolean;
  /** Some alternative does not declare it, and allows anything under its name. */
  readonly loose: boolean;
}

export interface Rest {
  readonly shape: Shape;
  /** Members whose names match none of these may hold anything. */
  readonly patterns?: readonly string[];
}

const MOST_NAMES_KEPT = 10_000;

export class ObjectShape {
  readonly fields: ReadonlyMap<string, FieldShape>;
  /** The members that are not declared; undefined if there can be none. */
  readonly rest: Rest | undefined;
  /** The schema gives a meaning to names that it does not declare. */
  readonly isMap: boolean;
  /** What `then`, `else` and `dependentSchemas` declare. They give no slots, but tell what text means. */
  readonly conditional: readonly SchemaNode[];
  private readonly memberShapes = new Map<string, Shape>();

  constructor(
    private readonly shapes: Shapes,
    private readonly alternatives: readonly Alternative[],
  ) {
    const nodes = [...new Set(alternatives.flatMap((each) => each.nodes))];
    const fields = declaredNames(nodes).map((name) => this.field(name));
    this.fields = new Map(fields.filter(({ shape }) => shape.alternatives.length > 0).map((f) => [f.name, f]));
    this.rest = this.restOf();
    this.isMap =
      this.rest !== undefined &&
      (fields.length === 0 || nodes.some((node) => node.patternProperties || node.additionalProperties));
    this.conditional = reachable(nodes.flatMap(conditionalsOf), inPlaceOf).filter((node) => node.properties);
  }

  /** The shape by which a member's text is read, whether it is declared or not. */
  member(name: string): Shape {
    let shape = this.memberShapes.get(name);
    if (!shape) {
      const stated = this.alternatives.map(({ nodes }) => memberSchemas(nodes, name));
      shape = this.shapes.of(stated.filter((nodes) => nodes.length > 0));
      if (shape.types.length === 0) {
        const hints = this.conditional.flatMap((node) => node.properties?.get(name) ?? []);
        const telling = hints.filter((hint) => !this.shapes.of([[hint]]).isAny);
        if (telling.length > 0) shape = this.shapes.of(telling.map((hint) => [hint]));
      }
      if (this.memberShapes.size < MOST_NAMES_KEPT) this.memberShapes.set(name, shape);
    }
    return shape;
  }

  /** The shape in which a member is stored. */
  stored(name: string): Shape {
    const { rest } = this;
    const isTyped = rest?.patterns?.some((pattern) => new RegExp(pattern, "u").test(name)) ?? true;
    return this.fields.get(name)?.shape ?? (rest && isTyped ? rest.shape : this.shapes.any);
  }

  private field(name: string): FieldShape {
    const schemas = this.alternatives.map(({ nodes }) => memberSchemas(nodes, name));
    const stated = schemas.filter((nodes) => nodes.length > 0);
    const declared = this.shapes.of(stated);
    const loose = stated.length < schemas.length;
    return {
      name,
      written: (declared.keyword("x-name") as string | undefined) ?? name,
      formerNames: [...new Set(declared.keywords("x-was").flat() as string[])],
      // What another alternative allows must not be rounded, or come back as another kind of value.
      shape: loose && reachable(stated.flat()).some(changesValue) ? this.shapes.of([...stated, []]) : declared,
      xml: declared.keyword("x-xml") as XmlPlace | undefined,
      required: this.alternatives.every(({ nodes }) => requires(nodes, name)),
      loose,
    };
  }

  private restOf(): Rest | undefined {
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

function changesValue({ keywords }: SchemaNode): boolean {
  return keywords["x-packed"] === true || ["float", "int64", "uint64"].includes(keywords.format as string);
}

/** The schemas of which every undeclared member meets one; undefined if they are free. */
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
  const evaluating = reachable([closing], inPlaceOf);
  const declared = new Set(declaredNames(flatten(nodes)));
  return evaluating.flatMap((node) => {
    const conditional = [...(node.properties ?? [])].flatMap(([name, inner]) => (declared.has(name) ? [] : inner));
    const schemas = [node.unevaluatedProperties, node.additionalProperties, ...patternsOf(node), ...conditional];
    return schemas.flatMap((schema) => (schema ? [[schema]] : []));
  });
}
