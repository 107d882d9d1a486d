// Which defaults apply. One that its schema rejects is a warning, and is left out.
import { type Diagnostic, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { flatten, memberSchemas, reachable, type SchemaNode } from "../node.js";
import type { Explainer } from "../validate/explain.js";
import { approximate } from "../validate/keywords.js";
import type { Validator } from "../validate/validator.js";

export interface Default {
  readonly name: string;
  readonly value: unknown;
  readonly node: SchemaNode;
  /** Why it does not apply here, though its own schema accepts it. */
  readonly refusal?: Diagnostic;
  /** It holds objects of the kind that it is a field of, so inside another default it would never end. */
  readonly isRecursive: boolean;
}

export class Defaults {
  private readonly rejected = new Set<SchemaNode>();

  constructor(
    roots: readonly SchemaNode[],
    validator: Validator,
    private readonly explainer: Explainer,
    report: Report,
  ) {
    const nodes = reachable(roots).filter((node) => node.keywords.default !== undefined);
    const values = nodes.map((node) => approximate(node.keywords.default));
    if (validator.acceptsEach(nodes, values)) return;
    for (const node of nodes) {
      const refusal = this.refusal(node, [node]);
      if (!refusal) continue;
      report(refusal);
      this.rejected.add(node);
    }
  }

  /** A field's default, under an object's flattened nodes. */
  of(nodes: readonly SchemaNode[], name: string): Default | undefined {
    const schemas = memberSchemas(nodes, name);
    const all = flatten(schemas);
    const node = all.find((each) => each.keywords.default !== undefined);
    if (!node || this.rejected.has(node) || all.some((each) => each.never)) return undefined;
    const isOwnSchema = flatten([node]).length === all.length;
    const value = node.keywords.default;
    const holdsItself = (inner: SchemaNode) => inner.properties?.has(name) && nodes.includes(inner);
    const isRecursive = holdsObject(value) && reachable(schemas).some(holdsItself);
    return { name, value, node, isRecursive, refusal: isOwnSchema ? undefined : this.refusal(node, schemas) };
  }

  /** Whether every object gets the field. */
  fills(nodes: readonly SchemaNode[], name: string): boolean {
    const found = this.of(nodes, name);
    return !!found && !found.refusal && !found.isRecursive;
  }

  private refusal(node: SchemaNode, schemas: readonly SchemaNode[]): Diagnostic | undefined {
    const value = node.keywords.default;
    const [problem] = schemas.flatMap((schema) => this.explainer.problems(schema, approximate(value)));
    const message = `the default, ${quote(value)}, is not valid, so it is not applied`;
    return problem && warning("bad-default", node.rangeOf("default"), message, problem.message);
  }
}

function holdsObject(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsObject) : isMembers(value);
}
