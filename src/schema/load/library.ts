// The schema files of a project, and what a reference among them leads to. Nothing is ever fetched.
import { relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { error, type Hint, type RangeOrFile, type Report } from "../../diagnostics/diagnostic.js";
import { LfsPointerFailure, lfsPointerError } from "../../diagnostics/lfs-pointer.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { SourceText } from "../../diagnostics/source-text.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { fromPointer, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import { draftNamed, type Resource, resolveUri, SchemaDocument, type SchemaPointer } from "./document.js";
import { isSchema } from "./keywords.js";
import { metaschemaAt } from "./metaschemas.js";

/** Gives a file by its path from the project's folder, or undefined if there is none. */
export type ReadFile = (file: string) => Uint8Array | undefined;

/** A file that exists, and whose errors are already reported. */
const BROKEN = Symbol("broken");
type Found<T> = T | typeof BROKEN | undefined;

export class SchemaLibrary {
  private readonly documents = new Map<string, Found<SchemaDocument>>();

  constructor(
    private readonly folder: string,
    private readonly read: ReadFile,
    private readonly report: Report,
  ) {}

  /** What a `schema` in bake.json names: a path, with or without a fragment. */
  open(address: string, place: () => RangeOrFile): SchemaPointer | undefined {
    const [, file = "", fragment = ""] = /^(.*?)(#(?:\/.*|[\w-]*))?$/s.exec(address) ?? [];
    const document = this.documentAt(pathToFileURL(resolve(this.folder, file)).href);
    if (document === undefined) {
      const hint = "write it, or let `bake infer` write it from the sources";
      this.report(error("bad-schema", place(), `the schema ${file} does not exist`, hint));
    }
    return typeof document === "object" ? this.follow(fragment, document.resourceAt([]), place) : undefined;
  }

  /** Reports a reference that leads nowhere. */
  follow(reference: string, from: Resource, place: () => RangeOrFile): SchemaPointer | undefined {
    const resource = this.resourceOf(reference, from);
    if (resource === BROKEN) return undefined;
    const refuse = (why: string, hint?: Hint) => {
      this.report(error("bad-schema", place(), `${quote(reference)} leads nowhere: ${why}`, hint));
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

  /** By `$id` in the same file; as a path from the file, whatever its `$id` says; then by `$id` in any other. */
  private resourceOf(reference: string, from: Resource): Found<Resource> {
    if (reference === "" || reference.startsWith("#")) return from;
    const uri = resolveUri(reference, from.uri)?.uri ?? "";
    const inFile = from.document.resources.get(uri);
    if (inFile) return inFile;
    for (const address of [resolveUri(reference, from.document.uri)?.uri ?? "", uri]) {
      const document = this.documentAt(address);
      if (document) return document === BROKEN ? BROKEN : document.resourceAt([]);
    }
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
    const metaschema = metaschemaAt(uri);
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
