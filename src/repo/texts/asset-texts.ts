// Finds the translatable texts of an asset as it is evaluated. The catalog keeps them, so that neither extracting them
// nor baking a language has to read a source again. Only a project with `languages` loads this folder.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { checkMessage } from "../../runtime/format/language/check-message.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import type { ScriptText } from "../../script/compile.js";
import type { Assets } from "../assets.js";
import type { Catalog } from "../catalog.js";
import type { AssetText, RecordEntry } from "../catalog-entries.js";
import type { ResolvedRecord } from "../inherit/resolver.js";
import type { DeclaredType } from "../setup.js";
import type { Locate } from "../typed/locate-value.js";
import { markedTexts } from "./marks.js";
import { WriterFinder } from "./writers.js";

export { checkMarks } from "./marks.js";

/** An asset that has passed its schema. */
export interface FinishedAsset {
  readonly entry: RecordEntry;
  /** The asset after inheritance, less the layers that the target leaves out. */
  readonly resolved: ResolvedRecord;
  /** The value with its defaults. */
  readonly finished: unknown;
  /** The part of `finished` that the target gets, and the links in that part. */
  readonly shipped: unknown;
  readonly links: readonly ValueLink[];
}

/** Returns undefined if the asset has no text. `skipsLayers` says that `resolved` lacks a layer of the project. */
export function textsOf(
  assets: Assets,
  { name, schema }: DeclaredType,
  { entry, resolved, finished, shipped, links }: FinishedAsset,
  skipsLayers = false,
): AssetText[] | undefined {
  const marked = schema && shipped !== undefined ? markedTexts(schema, resolved.value, finished) : [];
  if (marked.length === 0) return undefined;
  const resolver = skipsLayers ? assets.resolverOf(name).forTarget() : assets.resolverOf(name);
  const writers = new WriterFinder(resolver, assets.catalogs.get(name) as Catalog, assets.setup.target);
  const linked = linkedPathsOf(links);
  const texts: AssetText[] = [];
  for (const { path, source, isMessage, maxLength, defaultOf } of marked) {
    // Where one branch of a choice is a reference and another is text, a value that names an asset is no text.
    if ((shipped !== finished && valueAt(shipped, path) === undefined) || linked?.values.has(idOf(path))) continue;
    const writer = defaultOf ? entry : writers.writerOf(entry, resolved, path, source);
    const baked = linked?.keys.size ? path.map((step, i) => linked.keys.get(idOf(path.slice(0, i + 1))) ?? step) : path;
    texts.push({
      path: baked,
      source,
      ...(isMessage && { isMessage }),
      ...(maxLength !== undefined && { maxLength }),
      ...(defaultOf && { isDefault: true }),
      ...(writer !== entry && { writer: [writer.key, writer.owner.file] }),
      ...(baked !== path && { writtenPath: path }),
    });
  }
  return texts.length > 0 ? texts : undefined;
}

/** Returns a script's texts, each once, or undefined if it has none. */
export function textsOfScript(texts: readonly ScriptText[]): AssetText[] | undefined {
  const bySource = new Map<string, AssetText>();
  for (const { message: source, isIcu, range } of texts) {
    if (source === "" || bySource.get(source)?.isMessage || (!isIcu && bySource.has(source))) continue;
    bySource.set(source, { path: [], source, ...(isIcu && { isMessage: true }), range: [range.start, range.end] });
  }
  return bySource.size > 0 ? [...bySource.values()] : undefined;
}

export function hasBrokenMessage(texts: readonly AssetText[] | undefined): boolean {
  return !!texts?.some(({ isMessage, source }) => isMessage && checkMessage(source).problem);
}

/** Returns an error for each of an asset's messages that is malformed, where it was typed. */
export function messageErrors({ schema }: DeclaredType, asset: FinishedAsset, locate: Locate): Diagnostic[] {
  const marked = schema ? markedTexts(schema, asset.resolved.value, asset.finished) : [];
  return marked.flatMap(({ path, source, isMessage, defaultOf }) => {
    const problem = isMessage ? checkMessage(source).problem : undefined;
    if (!problem) return [];
    const range = defaultOf?.rangeOf("default") ?? locate(path);
    // An escape or a folded line shifts the offsets, and the whole value is then underlined.
    const at = range.source.text.slice(range.start, range.end).indexOf(source);
    const exact =
      at < 0 ? range : { ...range, start: range.start + at + problem.start, end: range.start + at + problem.end };
    return error("bad-message", exact, problem.message);
  });
}

const idOf = (path: Path) => path.join("\0");

/** Returns the paths of the values that are links, and the key that is baked for each map's key written otherwise. */
function linkedPathsOf(links: readonly ValueLink[]) {
  if (links.length === 0) return undefined;
  const [values, keys] = [new Set<string>(), new Map<string, string>()];
  for (const { path, atName, written, text } of links) {
    if (!atName) values.add(idOf(path));
    else if (written) keys.set(idOf(path), text);
  }
  return { values, keys };
}
