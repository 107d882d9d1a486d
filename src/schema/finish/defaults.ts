// Decides which of a schema's defaults apply. A default that its schema rejects gets a warning, and is not applied.

import { type Diagnostic, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { flatten, memberSchemas, reachable, type SchemaNode, strictOf } from "../node.js";
import type { Explainer } from "../validate/explain.js";
import { approximate } from "../validate/keywords.js";

export interface FieldDefault {
  readonly name: string;
  readonly value: unknown;
  readonly node: SchemaNode;
  /** The warning to give instead, if the default's own schema accepts it but another schema of the field does not. */
  readonly rejection?: Diagnostic;
  /**
   * Whether the default holds objects that have this same field. It is then not applied inside another default, since
   * the filling would never end.
   */
  readonly isRecursive: boolean;
}

export class Defaults {
  private readonly rejected = new Set<SchemaNode>();

  constructor(
    roots: readonly SchemaNode[],
    private readonly explainer: Explainer,
    report: Report,
  ) {
    for (const node of reachable(roots)) {
      const rejection = node.keywords.default !== undefined && this.warningIfInvalid(node, [node]);
      if (!rejection) continue;
      report(rejection);
      this.rejected.add(node);
    }
  }

  /** Returns a field's default, given the flattened nodes of the object that has the field. */
  of(nodes: readonly SchemaNode[], name: string): FieldDefault | undefined {
    const schemas = memberSchemas(nodes, name);
    const all = flatten(schemas);
    const node = all.find((each) => each.keywords.default !== undefined);
    if (!node || this.rejected.has(node) || all.some((each) => each.never)) return undefined;
    const isOwnSchema = flatten([node]).length === all.length;
    const value = node.keywords.default;
    const holdsItself = (inner: SchemaNode) => inner.properties?.has(name) && nodes.includes(inner);
    const isRecursive = holdsObject(value) && reachable(schemas).some(holdsItself);
    return {
      name,
      value,
      node,
      isRecursive,
      rejection: isOwnSchema ? undefined : this.warningIfInvalid(node, schemas),
    };
  }

  /** Whether the field's default is applied to every object that lacks the field. */
  fills(nodes: readonly SchemaNode[], name: string): boolean {
    const found = this.of(nodes, name);
    return !!found && !found.rejection && !found.isRecursive;
  }

  private warningIfInvalid(node: SchemaNode, schemas: readonly SchemaNode[]): Diagnostic | undefined {
    const value = node.keywords.default;
    // A default must keep even the relaxed rules, so that `severity` does not change which defaults are baked.
    const [first] = schemas.flatMap((schema) => this.explainer.diagnose(strictOf(schema), approximate(value)));
    if (!first) return undefined;
    const message = `the default, ${quote(value)}, is not valid, so it is not applied`;
    return warning("bad-default", node.rangeOf("default"), message, first.message);
  }
}

function holdsObject(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsObject) : isMembers(value);
}
