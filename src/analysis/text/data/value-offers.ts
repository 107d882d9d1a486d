// Lists the values that a shape allows and that can be listed: its constants, the keys of assets, and files.
import { inFolder, projectFolder } from "../../../files/file-system.js";
import type { Scalar } from "../../../formats/edit.js";
import type { Project } from "../../../repo/project.js";
import { keywordOf } from "../../../schema/node.js";
import type { Schema } from "../../../schema/schemas.js";
import type { Shape } from "../../../schema/shape/shape.js";
import type { AssetEntry } from "../../find.js";
import { keysToOffer } from "../key-completions.js";
import { linksOf } from "./links.js";
import type { CompletionList, DataOffer } from "./offers.js";
import type { WrittenRecord } from "./written-record.js";

export interface OfferContext {
  readonly project: Project;
  readonly list: CompletionList;
  /** The record that the caret is in, unless the text is bake.json. */
  readonly record?: WrittenRecord;
}

export function isScalar(value: unknown): value is Scalar {
  return value === null || ["string", "number", "boolean", "bigint"].includes(typeof value);
}

export function valueOffers(context: OfferContext, schema: Schema, shape: Shape, typed: string): DataOffer[] {
  const linked = linksOf(shape).flatMap(({ targets, prefixes = [], folder }) => {
    const prefix = prefixes.find(({ text }) => typed.toLowerCase().startsWith(text.toLowerCase()));
    const isNumber = !!shape.number && !shape.has("string");
    const keys = keyOffers(context, prefix?.targets ?? targets ?? [], typed, prefix?.text.length);
    const files = folder === undefined ? [] : fileOffers(context, folder, typed, (path) => schema.allows(shape, path));
    // Once a prefix is typed, the keys go after it, and the editor has to ask for them again.
    if (prefixes.length > 0 && !prefix) context.list.markIncomplete();
    return [...(isNumber ? keys.flatMap(asNumber) : keys), ...files];
  });
  const listed = listedOffers(shape);
  return [...listed.filter(({ value }) => value !== null), ...linked, ...listed.filter(({ value }) => value === null)];
}

function asNumber(offer: DataOffer): DataOffer[] {
  const value = Number(offer.value);
  return String(value) === offer.value ? [{ ...offer, value }] : [];
}

export function listedOffers(shape: Shape): DataOffer[] {
  const common = new Set(shape.commonNodes);
  const offers = shape.alternatives.flatMap(({ nodes, types, values }): DataOffer[] => {
    // In a choice of constants, each has its own description.
    const own = values?.length === 1 ? nodes.filter((node) => !common.has(node)) : [];
    const help = [keywordOf(own, "description"), keywordOf(own, "title")].find((text) => typeof text === "string");
    const isDeprecated = keywordOf(own, "deprecated") === true;
    const implied = [...(types?.includes("boolean") ? [true, false] : []), ...(types?.includes("null") ? [null] : [])];
    return (values ?? implied)
      .filter(isScalar)
      .map((value) => ({ value, kind: typeof value === "string" ? "member" : "value", help, isDeprecated }));
  });
  const fallback = shape.keyword("default");
  const suggested = [fallback, ...shape.keywords("examples").flat()].filter(isScalar);
  return [...offers, ...suggested.map((value): DataOffer => ({ value, kind: "value" }))].map((offer) =>
    offer.value === fallback ? { ...offer, detail: "the default" } : offer,
  );
}

/** `kept` is the length of a prefix in what is typed. */
export function keyOffers(context: OfferContext, types: readonly string[], typed: string, kept = 0): DataOffer[] {
  const { project, list, record } = context;
  const { assets, isIncomplete } = keysToOffer(project, types, typed.slice(kept));
  if (isIncomplete) list.markIncomplete();
  const type = record?.source.type.name as string;
  const siblings = record?.isUncatalogued && types.includes(type) ? record.siblings : [];
  const own = siblings.flatMap((each) =>
    each !== record && each.read?.isAbstract === false ? siblingOffer(each, each.read.key) : [],
  );
  return [...assets.map((asset) => assetOffer(asset)), ...own].map((offer) => ({ ...offer, kept }));
}

export function assetOffer({ type, entry }: AssetEntry, name = entry.key): DataOffer {
  return { value: name, kind: entry.isAbstract ? "template" : "asset", detail: `${type} in ${entry.owner.file}` };
}

export function siblingOffer({ source, read, file }: WrittenRecord, name: string): DataOffer {
  return { value: name, kind: read?.isAbstract ? "template" : "asset", detail: `${source.type.name} in ${file}` };
}

/** Offers what is in the folder that has been typed, below `base`. `accepts` is given each file's path from there. */
export function fileOffers(
  { project: { root, recorder } }: OfferContext,
  base: string,
  typed: string,
  accepts: (path: string) => boolean,
): DataOffer[] {
  const kept = typed.lastIndexOf("/") + 1;
  let folder = projectFolder(root, base);
  let names: readonly string[];
  try {
    // Only listed names are followed, so the letter case is exact and no path leaves the base.
    for (const step of typed.slice(0, kept).match(/[^/]+\//g) ?? []) {
      const found = step === "./" ? "" : recorder.list(folder).find((name) => name.normalize("NFC") === step);
      if (found === undefined) return [];
      folder = found === "" ? folder : inFolder(folder, found);
    }
    names = recorder.list(folder);
  } catch {
    return [];
  }
  return names.flatMap((name): DataOffer[] => {
    const value = name.normalize("NFC");
    if (name.startsWith(".") || name === "node_modules/") return [];
    if (name.endsWith("/")) return [{ value, kind: "folder", kept, isUnfinished: true }];
    return accepts(typed.slice(0, kept) + value) ? [{ value, kind: "file", kept }] : [];
  });
}
