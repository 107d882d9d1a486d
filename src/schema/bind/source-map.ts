// Where each value was typed. Values stay plain data, and this table beside them is kept only when it is needed.
import type { SourceRange } from "../../diagnostics/source-text.js";
import { isGroup, type Node, type Operator, type WrittenValue } from "../../formats/document.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";

export interface TracedValue extends WrittenValue {
  /** The operator that made the value, with its operand and the site of what it acted on. */
  readonly operation?: {
    readonly operator: Operator;
    readonly operand: unknown;
    readonly before: TracedValue | undefined;
  };
}

export class SourceMap {
  private readonly sites = new WeakMap<object, Map<string, TracedValue>>();

  set(container: object, step: string | number, site: TracedValue | undefined): void {
    if (!site) return;
    const sites = this.sites.get(container) ?? new Map<string, TracedValue>();
    this.sites.set(container, sites.set(String(step), site));
  }

  get(container: unknown, step: string | number): TracedValue | undefined {
    return typeof container === "object" && container !== null
      ? this.sites.get(container)?.get(String(step))
      : undefined;
  }

  /** The sites along a path, as far as it was written. */
  along(value: unknown, path: Path): TracedValue[] {
    const sites: TracedValue[] = [];
    let container = value;
    for (const step of path) {
      const site = this.get(container, step);
      if (!site) break;
      sites.push(site);
      container = childOf(container, step);
    }
    return sites;
  }
}

/** What a diagnostic underlines: a scalar's text, or else the name. */
export function rangeOfValue({ node, members: [member] }: TracedValue, atName = false): SourceRange {
  if (atName && member) return member;
  if (!isGroup(node)) return node;
  return (node.members.length === 0 ? node.text : undefined) ?? member ?? headOf(node);
}

/** The start of an object, so that a whole file is not underlined. */
export function headOf(node: Node): SourceRange {
  if (!isGroup(node)) return node;
  const { source, start, tag = "" } = node;
  // A section has no opening bracket to underline, and the top of a file of sections has no header either.
  if (node.rules.nestsAtDots) return source.text[start] === "[" ? node : source.range(start);
  return source.range(start, start + 1 + tag.length);
}
