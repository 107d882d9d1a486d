// Records where each bound value was written. Values stay plain data, so the record is a table beside them, which is
// built only when a diagnostic, a query or an edit needs it.
import type { SourceRange } from "../../diagnostics/source-text.js";
import {
  type GroupNode,
  isGroup,
  type Member,
  type Node,
  type Operator,
  type WrittenValue,
} from "../../formats/document.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { firstCellOf, placeOf } from "./rows.js";

export interface TracedValue extends WrittenValue {
  /** The operator that made the value, with its operand and the origin of the value that it acted on. */
  readonly operation?: {
    readonly operator: Operator;
    readonly operand: unknown;
    readonly before: TracedValue | undefined;
  };
}

export class SourceMap {
  private readonly byContainer = new WeakMap<object, Map<string, TracedValue>>();

  set(container: object, step: string | number, traced: TracedValue | undefined): void {
    if (!traced) return;
    const steps = this.byContainer.get(container) ?? new Map<string, TracedValue>();
    this.byContainer.set(container, steps.set(String(step), traced));
  }

  get(container: unknown, step: string | number): TracedValue | undefined {
    return typeof container === "object" && container !== null
      ? this.byContainer.get(container)?.get(String(step))
      : undefined;
  }

  /** Returns where each step of a path was written. The result stops at the first step that was not. */
  along(value: unknown, path: Path): TracedValue[] {
    const steps: TracedValue[] = [];
    let container = value;
    for (const step of path) {
      const traced = this.get(container, step);
      if (!traced) break;
      steps.push(traced);
      container = childOf(container, step);
    }
    return steps;
  }
}

/** Returns the range that a diagnostic underlines: a scalar's text, or an object's name. `atName` prefers the name. */
export function rangeOfValue({ node, members }: TracedValue, atName = false): SourceRange {
  const member = members[0];
  if (atName && member) return member;
  if (!isGroup(node)) return node;
  // In a table the name is in the header, which does not show the row.
  if (member && placeOf(member)) return firstCellOf(node);
  if (node.keyName !== undefined) return headOf(node);
  return (node.members.length === 0 ? node.text : undefined) ?? member ?? headOf(node);
}

/**
 * Returns the range for the error that an object lacks the field `name`. `record` is the record that it is part of. If
 * that is in a table with no such column, every row gets the same range, and so one error.
 */
export function rangeOfMissing(object: TracedValue, name: string, record: Node): SourceRange {
  const header = record.kind === "object" && object.node.source === record.source ? record.header : undefined;
  const [member] = object.members;
  if (header && !namesIn(header).has(name.toLowerCase())) return member ?? header;
  return rangeOfValue(object, !(member && placeOf(member)));
}

/** Returns the names in a header and their parts, in lower case. */
const namesIn = oncePer(({ members }: GroupNode) => {
  const names = members.flatMap(({ name, value }) => [name, value.kind === "text" ? value.text.trim() : ""]);
  return new Set(names.flatMap((name) => [name, ...name.split(/[.[\]]/)]).map((name) => name.toLowerCase()));
});

/** Returns the range of an object's opening bracket or tag, so that a diagnostic does not underline a whole file. */
export function headOf(node: Node): SourceRange {
  if (!isGroup(node)) return node;
  if (node.keyName !== undefined) return node;
  const { source, start, tag = "" } = node;
  // An INI section is returned whole. The root of an INI file has no header, so it gets an empty range at its start.
  if (node.rules.nestsAtDots) return source.text[start] === "[" ? node : source.range(start);
  return { source, start, end: Math.min(node.end, start + 1 + tag.length), aliasAt: node.aliasAt };
}

export function traceOf(members: readonly Member[]): TracedValue {
  return { node: (members[0] as Member).value, members };
}
