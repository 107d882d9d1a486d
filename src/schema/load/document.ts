// A `SchemaDocument` is one schema file. It knows the file's draft, and the `$id`s and anchors in it that references
// can name.
import type { SourceRange } from "../../diagnostics/source-text.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import { KEYWORDS } from "./keywords.js";

export type SchemaDraft = 4 | 6 | 7 | 2019 | 2020;

/** Points at a schema inside a file. */
export interface SchemaPointer {
  readonly document: SchemaDocument;
  readonly path: Path;
}

/** A schema with a URI of its own: the file's root, or one with an `$id`. */
export interface SchemaResource extends SchemaPointer {
  readonly uri: string;
  readonly anchors: Map<string, SchemaPointer>;
  /** The `$dynamicAnchor`s by name. A `$recursiveAnchor` is kept under the empty name. */
  readonly dynamicAnchors: Map<string, SchemaPointer>;
}

const DRAFTS: ReadonlyMap<string, SchemaDraft> = new Map([
  ["draft-04", 4],
  ["draft-06", 6],
  ["draft-07", 7],
  ["draft/2019-09", 2019],
  ["draft/2020-12", 2020],
]);

export function draftNamed(uri: unknown): SchemaDraft | undefined {
  return DRAFTS.get(/^https?:\/\/json-schema\.org\/(.*)\/(?:hyper-)?schema#?$/.exec(String(uri))?.[1] ?? "");
}

/** Returns a reference's absolute URI and decoded fragment, or undefined for a path against a base such as a URN. */
export function resolveUri(reference: string, base: string): { uri: string; fragment: string } | undefined {
  const hash = reference.includes("#") ? reference.indexOf("#") : reference.length;
  const address = reference.slice(0, hash);
  if (address !== "" && !URL.canParse(address, base)) return undefined;
  const fragment = reference.slice(hash + 1).replace(/(%[\da-f]{2})+/gi, (bytes) => {
    return Buffer.from(bytes.replaceAll("%", ""), "hex").toString();
  });
  return { uri: address === "" ? base : new URL(address, base).href, fragment };
}

export class SchemaDocument {
  readonly draft: SchemaDraft;
  /** Whether `$schema` names the draft. Otherwise `draft` is a guess from the keywords. */
  readonly namesDraft: boolean;
  readonly resources = new Map<string, SchemaResource>();
  private readonly resourcesByPointer = new Map<string, SchemaResource>();

  constructor(
    readonly file: string,
    readonly uri: string,
    readonly root: unknown,
    readonly rangeOf: (path: Path, part?: "value" | "name") => SourceRange,
  ) {
    const named = draftNamed(isMembers(root) ? root.$schema : undefined);
    this.namesDraft = named !== undefined;
    this.draft = named ?? guessDraft(root);
    this.addResource(uri, []);
    visitSchemas(root, [], (schema, path) => {
      const name = schema.id ?? schema.$id ?? schema.$anchor ?? schema.$dynamicAnchor ?? schema.$recursiveAnchor;
      if (name !== undefined) this.index(schema, [...path]);
    });
  }

  /** Returns the resource that the schema at `path` belongs to. */
  resourceAt(path: Path): SchemaResource {
    if (this.resourcesByPointer.size === 1) return this.resourcesByPointer.get("") as SchemaResource;
    for (let length = path.length; ; length -= 1) {
      const resource = this.resourcesByPointer.get(toPointer(path.slice(0, length)));
      if (resource) return resource;
    }
  }

  private index(schema: Members, path: Path): void {
    const pointer = { document: this, path };
    let resource = this.resourceAt(path);
    const id = this.draft === 4 ? (schema.id ?? schema.$id) : schema.$id;
    const hiddenByRef = this.draft <= 7 && "$ref" in schema && path.length > 0;
    const named = typeof id === "string" && !hiddenByRef ? resolveUri(id, resource.uri) : undefined;
    if (named && named.uri !== resource.uri) resource = this.addResource(named.uri, path);
    for (const anchor of [named?.fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string" && anchor !== "") resource.anchors.set(anchor, pointer);
    }
    if (typeof schema.$dynamicAnchor === "string") resource.dynamicAnchors.set(schema.$dynamicAnchor, pointer);
    if (schema.$recursiveAnchor === true) resource.dynamicAnchors.set("", pointer);
  }

  private addResource(uri: string, path: Path): SchemaResource {
    const resource = { document: this, path, uri, anchors: new Map(), dynamicAnchors: new Map() };
    if (path.length === 0) this.resources.set(this.uri, resource);
    this.resources.set(uri, resource);
    this.resourcesByPointer.set(toPointer(path), resource);
    return resource;
  }
}

function guessDraft(root: unknown): SchemaDraft {
  let draft: SchemaDraft = 2020;
  visitSchemas(root, [], (schema) => {
    if (typeof schema.exclusiveMinimum === "boolean" || typeof schema.exclusiveMaximum === "boolean") draft = 4;
    else if (draft === 2020 && Array.isArray(schema.items)) draft = 7;
  });
  return draft;
}

/**
 * Visits the schema and all that are written inside it, each before those that it holds. The walk goes on changing
 * `path`, so a visitor that keeps it must copy it.
 */
function visitSchemas(schema: unknown, path: string[], visit: (schema: Members, path: Path) => void): void {
  if (!isMembers(schema)) return;
  visit(schema, path);
  for (const keyword in schema) {
    const value = schema[keyword];
    const holds = typeof value === "object" && value !== null && KEYWORDS.get(keyword)?.holds;
    if (!holds) continue;
    path.push(keyword);
    if (holds === "one" && !Array.isArray(value)) {
      visitSchemas(value, path, visit);
    } else {
      for (const step in value) {
        path.push(step);
        visitSchemas((value as Members)[step], path, visit);
        path.pop();
      }
    }
    path.pop();
  }
}
