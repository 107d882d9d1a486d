// Defines the doubts of inference: the choices that a programmer should look over. Each becomes a `$comment` in its
// schema, and `bake infer` prints the gravest.
import { type Position, positionOf } from "../../diagnostics/diagnostic.js";
import { formatPosition } from "../../diagnostics/print.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import type { InferredSchema } from "./inferred-schema.js";

/** The kinds of doubt, the gravest first. */
export const DOUBT_KINDS = ["outlier", "merge", "dropped", "reading", "empty", "reference"] as const;
export type DoubtKind = (typeof DOUBT_KINDS)[number];

export interface Doubt {
  readonly kind: DoubtKind;
  readonly message: string;
  /** The values that raised the doubt. An outlier lists them all, and other kinds give one example. */
  readonly ranges: readonly SourceRange[];
  /** Among doubts of one kind, the one with more weight is shown first. */
  readonly weight?: number;
}

export interface FieldDoubt {
  readonly kind: DoubtKind;
  readonly message: string;
  /** The type and the path of the field, as in `Unit.drops[].chance`. */
  readonly field: string;
  readonly positions: readonly Position[];
}

/** An outlier's comment says where the first such value is, since its message alone would not help to find it. */
export function commentOf({ kind, message, ranges: [first] }: Doubt): string {
  return kind === "outlier" && first ? `${message} See ${formatPosition(positionOf(first))}.` : message;
}

export function withDoubt(schema: InferredSchema, doubt: Doubt | undefined): InferredSchema {
  return doubt ? { ...schema, doubts: [doubt, ...(schema.doubts ?? [])] } : schema;
}

/** Returns the doubts in the schemas, the gravest first. `roots` maps each schema to the name of its type. */
export function doubtsIn(roots: ReadonlyMap<InferredSchema, string>): FieldDoubt[] {
  const paths = new Map(roots);
  const fields = new Map<Doubt, string>();
  for (const [schema, path] of paths) {
    const visit = (inner: InferredSchema | false | undefined, step: string) => {
      if (inner && !paths.has(inner)) paths.set(inner, path + step);
    };
    for (const doubt of schema.doubts ?? []) if (!fields.has(doubt)) fields.set(doubt, path);
    for (const inner of [schema.shared, schema.propertyNames, ...(schema.anyOf ?? [])]) visit(inner, "");
    for (const [name, inner] of Object.entries(schema.properties ?? {})) visit(inner, `.${name}`);
    visit(schema.items, "[]");
    visit(schema.additionalProperties, ".*");
  }
  const rank = ({ kind }: Doubt) => DOUBT_KINDS.indexOf(kind);
  return [...fields]
    .sort(([a], [b]) => rank(a) - rank(b) || (b.weight ?? 0) - (a.weight ?? 0))
    .map(([{ kind, message, ranges }, field]) => ({ kind, message, field, positions: ranges.map(positionOf) }));
}
