// A `BoundText` is one value of a document, such as a record, bound to its schema and merged over what it inherits. The
// document may be unfinished, so nothing here needs the value to be valid.
import type { Member, Node } from "../../../formats/document.js";
import { inherit, type ResolvedRecord } from "../../../repo/inherit/resolver.js";
import type { SourceRecord } from "../../../repo/sources/read-source.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../../../runtime/format/data/paths.js";
import { Binder, type BindOptions } from "../../../schema/bind/binder.js";
import { SourceMap } from "../../../schema/bind/source-map.js";
import { memberSchemas } from "../../../schema/node.js";
import type { Schema } from "../../../schema/schemas.js";
import type { Shape } from "../../../schema/shape/shape.js";
import { innerShape, narrowedBy } from "../../../schema/shape/walk.js";
import { Bindings, type BoundObject, type BoundScalar, scalarIn } from "./bindings.js";

export interface Ancestry {
  readonly parents: readonly ResolvedRecord[];
  /** True if values may come from elsewhere too: from a parent that has errors, or from a template's children. */
  readonly isOpen: boolean;
}

const NO_ANCESTRY: Ancestry = { parents: [], isOpen: false };

export class BoundText {
  readonly bindings = new Bindings();
  readonly resolved: ResolvedRecord;
  /** The value that each operator leaves, by the member that has the operator. */
  readonly results = new Map<Member | undefined, unknown>();
  readonly sourceMap = new SourceMap();
  private inherited: unknown;
  private mergedPaths: Map<string, Path> | undefined;

  constructor(
    readonly node: Node,
    readonly schema: Schema,
    options: BindOptions = {},
    readonly ancestry = NO_ANCESTRY,
    keyField?: string,
  ) {
    const binder = new Binder({ ...options, listener: this.bindings }, () => {}, this.sourceMap);
    const value = binder.value(node, schema.shape);
    const { hasPatches, hasPatchesInLists, hasLongNumbers } = binder;
    const { mergeShape } = schema;
    // As in a template, an operator with nothing to act on is left waiting.
    const record = { value, keyField, isAbstract: true, hasPatches, hasPatchesInLists, hasLongNumbers, mergeShape };
    this.resolved = inherit(record as SourceRecord, ancestry.parents, this.sourceMap, ({ traced }, result) =>
      this.results.set(traced.members[0], result),
    );
  }

  get mayInherit(): boolean {
    return this.ancestry.isOpen || this.ancestry.parents.length > 0;
  }

  /** Returns the value after inheritance, without defaults. The path is one that `pathOf` gave. */
  valueAt(path: Path): unknown {
    return valueAt(this.resolved.value, path);
  }

  /** Returns the value that the parents alone give. */
  inheritedAt(path: Path): unknown {
    if (!this.schema.mergeShape && path.some((step) => typeof step === "number")) return undefined;
    this.inherited ??= inherit({ ...this.resolved.record, value: {}, hasPatches: false }, this.ancestry.parents).value;
    return valueAt(this.inherited, path);
  }

  /** Returns where a part is in the value after inheritance. That is undefined for an item which is not in it. */
  pathOf({ node, path }: BoundObject | BoundScalar): Path | undefined {
    if (this.resolved.value === this.resolved.record.value || path.every((step) => typeof step === "string"))
      return path;
    this.mergedPaths ??= this.indexPaths();
    return this.mergedPaths.get(idOf(node, path));
  }

  /**
   * Returns the shape of a part, narrowed by all that the record writes or inherits. The binder knows less, since it
   * reads a record before inheritance and follows no conditions.
   */
  shapeOf(part: BoundObject | BoundScalar): Shape {
    const path = this.pathOf(part);
    if (!path) return part.shape;
    let [shape, value] = [this.schema.shape, this.resolved.value];
    for (const step of path)
      [shape, value] = [innerShape(this.narrowed(shape, value), value, step), childOf(value, step)];
    const narrowed = this.narrowed(shape, value);
    // An operand or a script's variable is read by another shape than its field's.
    return narrowed.types.length > 0 && narrowed.types.every((type) => part.shape.has(type)) ? narrowed : part.shape;
  }

  private narrowed(declared: Shape, value: unknown): Shape {
    if (!isMembers(value) || !declared.object) return declared;
    const shape = narrowedBy(declared, value);
    const names = Object.keys(value).filter((name) => shape.object?.fields.has(name));
    const fitting = shape.alternatives.filter(
      ({ nodes }) => !names.some((name) => memberSchemas(nodes, name).some(({ never }) => never)),
    );
    const chosen = fitting.length > 0 ? shape.shapes.ofAlternatives(fitting) : shape;
    return this.schema.withConditionals(chosen.object ? chosen : shape, value);
  }

  private indexPaths(): Map<string, Path> {
    const paths = new Map<string, Path>();
    const visit = (value: unknown, path: Path) => {
      if (typeof value !== "object" || value === null) return;
      for (const [name, inner] of Object.entries(value)) {
        const traced = this.sourceMap.get(value, name);
        const own = [...path, Array.isArray(value) ? Number(name) : name];
        if (traced) paths.set(idOf(traced.node, own), own);
        visit(inner, own);
      }
    };
    visit(this.resolved.value, []);
    return paths;
  }
}

/** The binder copies some nodes, so a node is known by its range and its depth. */
function idOf(node: Node, path: Path): string {
  const { start, end } = scalarIn(node) ?? node;
  return `${start} ${end} ${path.length}`;
}
