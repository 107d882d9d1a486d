// Where each value was typed. Values stay plain data, and this table beside them is kept only when it is needed.
import type { Span } from "../../diagnostics/source-text.js";
import { isGroup, type Node, type Operator, type Spot } from "../../formats/document.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";

export interface Site extends Spot {
  /** The operator that made the value, with its operand and the site of what it acted on. */
  readonly operation?: { readonly operator: Operator; readonly operand: unknown; readonly before: Site | undefined };
}

export class Places {
  private readonly sites = new WeakMap<object, Map<string, Site>>();

  set(container: object, step: string | number, site: Site | undefined): void {
    if (!site) return;
    const sites = this.sites.get(container) ?? new Map<string, Site>();
    this.sites.set(container, sites.set(String(step), site));
  }

  get(container: unknown, step: string | number): Site | undefined {
    return typeof container === "object" && container !== null
      ? this.sites.get(container)?.get(String(step))
      : undefined;
  }

  /** The sites along a path, as far as it was written. */
  along(value: unknown, path: Path): Site[] {
    const sites: Site[] = [];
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
export function spanOfSite({ node, members: [member] }: Site, atName = false): Span {
  if (atName && member) return member;
  if (!isGroup(node)) return node;
  return (node.members.length === 0 ? node.text : undefined) ?? member ?? headOf(node);
}

/** The start of an object, so that a whole file is not underlined. */
export function headOf(node: Node): Span {
  if (node.kind === "section") return node.source.text[node.start] === "[" ? node : node.source.span(node.start);
  return isGroup(node) ? node.source.span(node.start, node.start + 1 + (node.tag?.length ?? 0)) : node;
}
