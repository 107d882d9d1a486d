// Binds a table's records without making their nodes, where a plan of its header allows that.
import type { GroupNode, Node } from "../../formats/document.js";
import { Binder } from "../../schema/bind/binder.js";
import { HeaderPlan } from "../../schema/bind/header-plan.js";
import type { Source } from "../setup.js";
import { type Directives, takeDirectives } from "./directives.js";

export interface BoundRecord {
  readonly directives: Omit<Directives, "node">;
  /** The binder that made the value, which knows the later steps that it needs. */
  readonly binder: Binder;
  readonly value: unknown;
}

const NONE: readonly never[] = [];
const NO_DIRECTIVES: BoundRecord["directives"] = { parents: NONE, isAbstract: false };

export class RowBinder {
  private header: GroupNode | undefined;
  private plan: HeaderPlan | undefined;
  /** The indexes of the header's members that are directives. */
  private directives: number[] = [];
  private hasDiagnostic = false;
  private readonly report = () => {
    this.hasDiagnostic = true;
  };

  constructor(private readonly source: Source) {}

  /** Returns undefined if the record has to be bound from its nodes. It reports nothing. */
  bind(node: Node): BoundRecord | undefined {
    const { source, report } = this;
    const row = node.kind === "object" ? node.cells : undefined;
    if (!row) return undefined;
    const header = (node as GroupNode).header as GroupNode;
    if (header !== this.header) this.prepare(header);
    if (!this.plan) return undefined;
    this.hasDiagnostic = false;
    const members = this.directives.length > 0 ? row.membersAt(this.directives) : NONE;
    const directives = members.length > 0 ? takeDirectives({ ...header, members }, source, report) : NO_DIRECTIVES;
    const binder = new Binder(source.binding, report);
    const value = this.plan.bind(row, binder);
    return this.hasDiagnostic ? undefined : { directives, binder, value };
  }

  private prepare(header: GroupNode): void {
    const { source } = this;
    const { members } = takeDirectives(header, source, () => {}).node as GroupNode;
    const data = new Set(members);
    this.header = header;
    this.directives = header.members.flatMap((member, index) => (data.has(member) ? [] : index));
    this.plan = HeaderPlan.of(header, members, source.type.shape, source.binding);
  }
}
