// Reads a project's schema files, each once, and finds the schema that a reference names. Nothing is ever fetched.
import { relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { error, type Hint, type RangeOrFile, type Report } from "../../diagnostics/diagnostic.js";
import { LfsPointerFailure, lfsPointerError } from "../../diagnostics/lfs-pointer.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { SourceText } from "../../diagnostics/source-text.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { fromPointer, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import { draftNamed, resolveUri, SchemaDocument, type SchemaPointer, type SchemaResource } from "./document.js";
import { isSchema } from "./keywords.js";
import { metaschemaAt } from "./metaschemas.js";

/** Returns a file's bytes by its path from the project's folder, or undefined if there is no such file. */
export type ReadFile = (file: string) => Uint8Array | undefined;

/** Stands for a file that exists but cannot be used. Its errors are already reported. */
const BROKEN = Symbol("broken");
type Found<T> = T | typeof BROKEN | undefined;

export class SchemaLibrary {
  private readonly documents = new Map<string, Found<SchemaDocument>>();
  /** The target of each reference in a resource, since a file often repeats one and URLs are slow to parse. */
  private readonly followed = oncePer((_: SchemaResource) => new Map<string, SchemaPointer>());

  constructor(
    private readonly folder: string,
    private readonly read: ReadFile,
    private readonly report: Report,
  ) {}

  /** Finds the schema that bake.json names by a path, with or without a fragment. Reports an error if there is none. */
  open(address: string, range: () => RangeOrFile): SchemaPointer | undefined {
    const [, file = "", fragment = ""] = /^(.*?)(#(?:\/.*|[\w-]*))?$/s.exec(address) ?? [];
    const document = this.documentAt(pathToFileURL(resolve(this.folder, file)).href);
    if (document === undefined) {
      const hint = "write it, or let `bake infer` write it from the sources";
      this.report(error("bad-schema", range(), `the schema ${file} does not exist`, hint));
    }
    return typeof document === "object" ? this.follow(fragment, document.resourceAt([]), range) : undefined;
  }

  /** Finds the schema that a reference names. Reports an error if there is none. */
  follow(reference: string, from: SchemaResource, range: () => RangeOrFile): SchemaPointer | undefined {
    const known = this.followed(from);
    const target = known.get(reference) ?? this.find(reference, from, range);
    if (target) known.set(reference, target);
    return target;
  }

  private find(reference: string, from: SchemaResource, range: () => RangeOrFile): SchemaPointer | undefined {
    const resource = this.resourceOf(reference, from);
    if (resource === BROKEN) return undefined;
    const refuse = (why: string, hint?: Hint) => {
      this.report(error("bad-schema", range(), `${quote(reference)} leads nowhere: ${why}`, hint));
      return undefined;
    };
    if (!resource) {
      if (!/^https?:/.test(reference)) return refuse("there is no such file");
      return refuse("schemas are never fetched", "copy it into the project, and refer to it by its path");
    }
    const { document } = resource;
    const { fragment = "" } = resolveUri(reference, document.uri) ?? {};
    if (fragment !== "" && !fragment.startsWith("/")) {
      return resource.anchors.get(fragment) ?? refuse("there is no such anchor");
    }
    const path = [...resource.path, ...fromPointer(fragment)];
    if (isSchema(valueAt(document.root, path))) return { document, path };
    const parent = valueAt(document.root, path.slice(0, -1));
    return refuse("no schema is there", suggestReference(reference, fragment, parent));
  }

  /**
   * Finds the resource that a reference names. It tries the `$id`s in the same file, then the reference as a path from
   * that file whatever its `$id` says, and then the `$id`s in other files.
   */
  private resourceOf(reference: string, from: SchemaResource): Found<SchemaResource> {
    if (reference === "" || reference.startsWith("#")) return from;
    const uri = resolveUri(reference, from.uri)?.uri ?? "";
    const inFile = from.document.resources.get(uri);
    if (inFile) return inFile;
    for (const address of [resolveUri(reference, from.document.uri)?.uri ?? "", uri]) {
      const document = this.documentAt(address);
      if (document) return document === BROKEN ? BROKEN : document.resourceAt([]);
    }
    // The file with that `$id` may not be loaded yet, so one with the URI's last name is tried beside this file.
    const neighbour = resolveUri(`./${uri.slice(uri.lastIndexOf("/") + 1)}`, from.document.uri)?.uri ?? "";
    const withId = () => [...this.documents.values()].find((d) => typeof d === "object" && d.resources.has(uri));
    if (!withId() && neighbour.endsWith(".json")) this.documentAt(neighbour);
    return (withId() as SchemaDocument | undefined)?.resources.get(uri);
  }

  private documentAt(uri: string): Found<SchemaDocument> {
    if (!this.documents.has(uri)) this.documents.set(uri, this.load(uri));
    return this.documents.get(uri);
  }

  private bytesOf(file: string): Found<Uint8Array> {
    try {
      return this.read(file);
    } catch (cause) {
      if (!(cause instanceof LfsPointerFailure)) throw cause;
      this.report(lfsPointerError(file));
      return BROKEN;
    }
  }

  private load(uri: string): Found<SchemaDocument> {
    const metaschema = uri.includes("json-schema.org") && metaschemaAt(uri);
    if (metaschema) return new SchemaDocument(uri, uri, metaschema, () => new SourceText(uri, "").range(0));
    if (!uri.startsWith("file:///") || /%2f/i.test(uri)) return undefined;
    const file = relative(this.folder, fileURLToPath(uri)).replaceAll(sep, "/");
    const bytes = this.bytesOf(file);
    if (!bytes || bytes === BROKEN) return bytes;
    const json = JsonFile.read(file, bytes, this.report);
    if (!json) return BROKEN;
    const named = isMembers(json.value) ? json.value.$schema : undefined;
    if (/json-schema\.org\/draft/.test(String(named)) && !draftNamed(named)) {
      const hint = "bake reads drafts 4, 6, 7, 2019-09 and 2020-12";
      this.report(error("bad-schema", json.rangeOf(["$schema"]), "this draft of JSON Schema is unknown", hint));
      return BROKEN;
    }
    return new SchemaDocument(file, uri, json.value, (path, part) => json.rangeOf(path, part));
  }
}

/**
 * Suggests the member of `parent` that is nearest to the last step of a reference. The fix replaces the whole fragment,
 * because the step's text may also occur earlier in the reference, as "def" does in "#/$defs/def".
 */
function suggestReference(reference: string, fragment: string, parent: unknown): Hint {
  const steps = fromPointer(fragment);
  const last = String(steps.at(-1));
  const suggestion = didYouMean(last, nearestNames(last, isMembers(parent) ? Object.keys(parent) : [])[0]);
  if (!suggestion) return undefined;
  const pointer = toPointer([...steps.slice(0, -1), suggestion.right]).replaceAll("%", "%25");
  return { ...suggestion, wrong: reference.slice(reference.indexOf("#")), right: `#${pointer}` };
}
