// Makes the copy of a type's schema by which a text editor checks JSON and YAML. The schema itself describes an asset,
// so an editor would refuse much that a source may write, such as `$extends` or `{"$add": 5}`.
import type { Members } from "../../runtime/format/data/members.js";
import type { SchemaNode } from "../node.js";
import { Shapes } from "../shape/shape.js";
import { annotationsOf, present } from "./keywords.js";
import { ValueSchemas } from "./values.js";

/** How a source writes its records. These are its options in bake.json. */
export interface RecordSyntax {
  readonly extends?: string | undefined;
  readonly abstract?: string | undefined;
  readonly alias?: string | undefined;
  readonly key?: string | undefined;
}

export interface CopyRequest {
  readonly root: SchemaNode;
  /** The copy allows what any of these sources may write. */
  readonly sources: readonly RecordSyntax[];
  /** A regular expression for the names that the sources skip. */
  readonly ignored: string | undefined;
  /** True if a record may lack fields though it has no directive, as where overlays patch it. */
  readonly isAlwaysPartial: boolean;
  /** The way from the top of a file to its records. */
  readonly steps: readonly string[];
  readonly where: Readonly<Record<string, unknown>> | undefined;
}

const KEY = ["string", "integer"];
const DIRECTIVES = {
  extends: {
    description: "The parent to inherit from, or a list of parents, of which later ones win.",
    type: [...KEY, "array", "null"],
    items: { type: KEY },
  },
  abstract: { description: "Makes this record a template, which is inherited from and not baked.", type: "boolean" },
  namedAbstract: {
    description: "Makes this record a template: true, or the template's key.",
    type: ["boolean", ...KEY],
  },
  alias: { description: "The name by which children extend this record.", type: [...KEY, "null"] },
};
const SCHEMA_MEMBER = { description: "The schema by which an editor checks this file.", type: "string" };

/** Returns a schema that refers to no other file. It is in draft 7, the newest that editors support in full. */
export function editorCopyOf(request: CopyRequest, comment: string): Members {
  const { root, sources, steps, ignored, isAlwaysPartial } = request;
  // The project's own cache of shapes has a limit, which a copy must not use up.
  const shape = new Shapes().of([[root]]);
  const values = new ValueSchemas(ignored);
  const directives = directivesOf(sources);
  const extras = steps.length > 0 ? directives : [...directives, { name: "$schema", schema: SCHEMA_MEMBER }];
  const partial = values.record(shape, "partial", extras);
  const hasDirective = { type: "object", anyOf: directives.map(({ name }) => ({ required: [name] })) };
  const record = isAlwaysPartial ? partial : conditional(hasDirective, partial, values.record(shape, "whole", extras));
  const top = fileSchema(request, selected(record, request.where), 0);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: comment,
    ...(steps.length === 0 && annotationsOf(shape.commonNodes)),
    // In draft 7, a `$ref` would hide the keywords beside it.
    allOf: [top],
    definitions: values.definitions(),
  };
}

function directivesOf(sources: readonly RecordSyntax[]) {
  const all = sources.flatMap(({ extends: parents, abstract, alias }) => [
    { name: parents ?? "$extends", schema: DIRECTIVES.extends, hidesField: parents !== undefined },
    abstract === undefined
      ? { name: "$abstract", schema: DIRECTIVES.abstract }
      : { name: abstract, schema: DIRECTIVES.namedAbstract, hidesField: true },
    ...(alias === undefined ? [] : [{ name: alias, schema: DIRECTIVES.alias, hidesField: true }]),
  ]);
  return [...new Map(all.map((each) => [each.name, each])).values()];
}

function conditional(condition: Members, met: Members, unmet?: Members): Members {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return present({ if: condition, then: met, else: unmet });
}

/** Leaves alone the records that `where` does not take, since they may be those of another type. */
function selected(record: Members, where: CopyRequest["where"]): Members {
  if (!where) return record;
  const fields = Object.entries(where).map(([name, wanted]) => [name, { enum: [...new Set([wanted].flat())] }]);
  return conditional({ type: "object", required: Object.keys(where), properties: Object.fromEntries(fields) }, record);
}

/** Returns the schema of what lies `depth` steps below the top of a file. All that is off the path may be anything. */
function fileSchema(request: CopyRequest, record: Members, depth: number): Members {
  const { steps, ignored, sources } = request;
  const step = steps[depth];
  if (step === undefined) return record;
  const inner = fileSchema(request, record, depth + 1);
  const own = depth === 0 ? { $schema: SCHEMA_MEMBER } : undefined;
  if (step !== "*") {
    const index = /^(0|[1-9]\d{0,3})$/.test(step) ? Number(step) : undefined;
    const items = index === undefined ? undefined : [...Array.from({ length: index }, () => true), inner];
    return present({ properties: { ...own, [step]: inner }, items });
  }
  const skipsNull = depth === steps.length - 1 && sources.some(({ key }) => key !== undefined);
  return present({
    properties: own,
    patternProperties: ignored === undefined ? undefined : { [ignored]: true },
    additionalProperties: inner,
    items: skipsNull ? conditional({ not: { type: "null" } }, inner) : inner,
  });
}
