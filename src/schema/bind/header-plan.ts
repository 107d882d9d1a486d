// Binds the rows of a table by a plan that is made once from its header. The binder alone would match every name to its
// field again in each row, which takes longer than all the rest of a build. A plan only saves that work: whatever is
// more than a cell in a field still goes to the binder, and so does any row that has a diagnostic.
import type { GroupNode, Member, Node, RowCells, TextNode } from "../../formats/document.js";
import { type Members, setMember } from "../../runtime/format/data/members.js";
import type { Shape } from "../shape/shape.js";
import type { Binder, BindOptions } from "./binder.js";
import { type FieldMembers, groupByField } from "./members.js";
import { type QuickReader, quickReaderOf } from "./quick-cells.js";
import { innerOf, isColumnPrefix, needsColumns } from "./rows.js";

/** An index counts the members of the table's header. */
type FieldPlan = { readonly name: string; readonly shape: Shape } & (
  | { readonly kind: "cell"; readonly index: number; readonly read: QuickReader | undefined }
  | { readonly kind: "object"; readonly fields: readonly FieldPlan[] }
  | { readonly kind: "other"; readonly indexes: readonly number[] }
);

export class HeaderPlan {
  private constructor(
    private readonly header: GroupNode,
    private readonly shape: Shape,
    private readonly fields: readonly FieldPlan[],
  ) {}

  /**
   * `members` are those of the header that are data, and no directives. Returns undefined if the fields that they go to
   * depend on a row's values, or if the header has a diagnostic.
   */
  static of(header: GroupNode, members: readonly Member[], shape: Shape, options: BindOptions): HeaderPlan | undefined {
    const planner = new Planner(header, options);
    const kept = members.filter(({ name }) => !options.ignores?.(name));
    const fields = planner.fields(kept, shape, (field) => planner.other(field));
    return fields && new HeaderPlan(header, shape, fields);
  }

  bind(row: RowCells, binder: Binder): Members {
    return this.object(this.fields, row, binder) ?? {};
  }

  /** Returns undefined if the row has no cell for the object. */
  private object(fields: readonly FieldPlan[], row: RowCells, binder: Binder): Members | undefined {
    let object: Members | undefined;
    for (let i = 0; i < fields.length; i += 1) {
      const field = fields[i] as FieldPlan;
      let value: unknown;
      if (field.kind === "cell") {
        const cell = row.valueAt(field.index);
        if (!cell) continue;
        object ??= {};
        value = field.read?.(cell as TextNode) ?? binder.value(cell, field.shape);
      } else if (field.kind === "object") {
        value = this.object(field.fields, row, binder);
      } else {
        const bound = binder.value({ ...this.header, members: row.membersAt(field.indexes) }, this.shape) as Members;
        value = Object.hasOwn(bound, field.name) ? bound[field.name] : undefined;
      }
      if (value === undefined) continue;
      object ??= {};
      setMember(object, field.name, value);
    }
    return object;
  }
}

class Planner {
  private readonly indexes: ReadonlyMap<Node, number>;

  constructor(
    private readonly header: GroupNode,
    private readonly options: BindOptions,
  ) {
    this.indexes = new Map(header.members.map(({ value }, index) => [value, index]));
  }

  /** `otherwise` plans a field that is neither one cell nor an object of such fields. */
  fields(
    members: readonly Member[],
    shape: Shape,
    otherwise?: (field: FieldMembers) => FieldPlan,
  ): FieldPlan[] | undefined {
    let isPlain = !shape.list && !shape.taggedUnion && (!!shape.object || shape.isAny);
    const refuse = () => {
      isPlain = false;
    };
    const groups = groupByField({ ...this.header, members }, shape, refuse, refuse);
    // A field takes its place in a map from its first filled cell, which a plan can only tell if its columns adjoin.
    const order = groups.flatMap((field) => field.members.map((member) => this.indexOf(member)));
    if (!isPlain || order.some((index, i) => !(index > (order[i - 1] ?? -1)))) return undefined;
    const fields = groups.map((field) => this.field(field) ?? otherwise?.(field));
    return fields.every((field) => field !== undefined) ? fields : undefined;
  }

  other({ name, shape, members }: FieldMembers): FieldPlan {
    return { kind: "other", name, shape, indexes: members.map((member) => this.indexOf(member)) };
  }

  private field({ name, shape, members, hasOperators }: FieldMembers): FieldPlan | undefined {
    const [first] = members as [Member];
    if (hasOperators) return undefined;
    if (members.length === 1 && !isColumnPrefix(first)) {
      const isOneCell = !first.isItem && first.place?.parts[0] === undefined && !needsColumns(shape);
      return isOneCell
        ? { kind: "cell", name, shape, index: this.indexOf(first), read: quickReaderOf(shape) }
        : undefined;
    }
    const inner = members.every(isColumnPrefix) ? members.map(innerOf) : undefined;
    const fields = inner?.some((each) => this.options.ignores?.(each.name)) === false && this.fields(inner, shape);
    return fields ? { kind: "object", name, shape, fields } : undefined;
  }

  /** Returns -1 for a member that is no column, as are those that `$unset` makes from its cell. */
  private indexOf(member: Member): number {
    return isColumnPrefix(member) ? this.indexOf(innerOf(member)) : (this.indexes.get(member.value) ?? -1);
  }
}
