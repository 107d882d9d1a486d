// Merges the inferred schemas of objects that have the same fields, and writes the result as JSON Schema. A schema that
// is used more than once goes in `$defs`.
import { type Members, setMember } from "../../runtime/format/data/members.js";
import { commentOf, type Doubt } from "./doubts.js";
import { type InferredSchema, innerSchemas } from "./inferred-schema.js";

export class SharedSchemas {
  private readonly bySignature = new Map<string, InferredSchema>();
  private readonly known = new Map<InferredSchema, { readonly id: number; readonly name: string }>();

  /**
   * Returns an earlier schema with the same fields, or else this one. `name` is that of the field that holds the
   * object, and a schema that `isUnique` is never merged.
   */
  intern(inferred: InferredSchema, name: string, isUnique: boolean): InferredSchema {
    const signature =
      isUnique || Object.keys(inferred.properties ?? {}).length < 2 ? undefined : this.signatureOf(inferred);
    const same = signature === undefined ? undefined : this.bySignature.get(signature);
    if (same) widen(same, inferred);
    else this.known.set(inferred, { id: this.known.size, name });
    if (signature !== undefined && !same) this.bySignature.set(signature, inferred);
    return same ?? inferred;
  }

  /**
   * Returns the JSON Schema of each root, and the `$defs` that they share. `roots` maps each to its pointer in the
   * file.
   */
  write(roots: ReadonlyMap<InferredSchema, string>): { schemas: Members[]; definitions: Members } {
    const uses = new Map<InferredSchema, number>([...roots.keys()].map((root) => [root, 0]));
    for (const inferred of uses.keys())
      for (const inner of innerSchemas(inferred)) uses.set(inner, (uses.get(inner) ?? 0) + 1);
    const definitions: Members = {};
    const pointers = new Map(roots);
    const schemaOf = ({ shared, doubts, ...own }: InferredSchema): Members => {
      const { anyOf, items, properties, additionalProperties } = own;
      const fields = Object.entries(properties ?? {}).map(([name, inner]) => [name, schemaOf(inner)]);
      const target = shared && reference(shared);
      const comments = [...(doubts ?? []).map(commentOf), ...(target?.$comment ? [target.$comment] : [])];
      const schema: Members = { ...target, ...own, $comment: comments.join(" ") || undefined };
      if (own.propertyNames) schema.propertyNames = schemaOf(own.propertyNames);
      if (anyOf) schema.anyOf = anyOf.map(schemaOf);
      if (items) schema.items = schemaOf(items);
      if (properties) schema.properties = Object.fromEntries(fields);
      if (additionalProperties) schema.additionalProperties = schemaOf(additionalProperties);
      return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
    };
    const reference = (inferred: InferredSchema): Members => {
      if (!pointers.has(inferred)) {
        if (uses.get(inferred) === 1) return schemaOf(inferred);
        const name = definitionName(this.known.get(inferred)?.name ?? "", definitions);
        pointers.set(inferred, `/$defs/${name}`);
        // The name is reserved first, because writing the definition may add others.
        setMember(definitions, name, true);
        setMember(definitions, name, schemaOf(inferred));
      }
      return { $ref: `#${pointers.get(inferred)}` };
    };
    return { schemas: [...roots.keys()].map(schemaOf), definitions };
  }

  /**
   * Returns a key that mergeable schemas share. Integers count as numbers, since one field's samples may happen to be
   * whole.
   */
  private signatureOf(inferred: InferredSchema): string {
    return JSON.stringify(inferred, (keyword, value: unknown) => {
      if (keyword === "type" && value === "integer") return "number";
      if (keyword === "doubts") return (value as Doubt[]).map(commentOf);
      if (keyword === "properties" && value)
        return Object.entries(value as object).sort(([a], [b]) => (a < b ? -1 : 1));
      return value === inferred ? value : (this.known.get(value as InferredSchema)?.id ?? value);
    });
  }
}

/** Changes `integer` to `number` throughout `kept`, wherever `other` has `number`. */
function widen(kept: InferredSchema, other: InferredSchema): void {
  if (kept === other) return;
  if (kept.type === "integer" && other.type === "number") kept.type = "number";
  for (const [name, inner] of Object.entries(kept.properties ?? {}))
    widen(inner, other.properties?.[name] as InferredSchema);
  const [own, others] = [kept, other].map((inferred) => innerSchemas({ ...inferred, properties: {} })) as [
    InferredSchema[],
    InferredSchema[],
  ];
  for (const [i, inner] of own.entries()) widen(inner, others[i] as InferredSchema);
}

function definitionName(field: string, taken: Members): string {
  const stem = field.replace(/(?:^|[^a-z\d]+)([a-z\d]?)/gi, (_, first: string) => first.toUpperCase()) || "Part";
  let name = stem;
  for (let number = 2; Object.hasOwn(taken, name); number += 1) name = `${stem}${number}`;
  return name;
}
