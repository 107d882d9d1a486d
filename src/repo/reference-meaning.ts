// Decides which key a reference's text means. The text may have a prefix (`x-ref-prefix`), be in another letter case
// (`ignoreCase`), or name an asset that exists elsewhere (`externalKeys`).
import type { LinkSpec } from "../schema/finish/branch-links.js";
import type { Catalog } from "./catalog.js";
import type { ReferenceMeaning } from "./catalog-entries.js";

/** A reference as it is written, with what its schema allows. */
export interface ReferenceText extends Pick<LinkSpec, "targets" | "prefixes"> {
  readonly text: string;
}

/** One way to take a text: as this key of this type, after this prefix. */
interface Reading {
  readonly type: string;
  readonly catalog: Catalog;
  readonly key: string;
  readonly prefix: string;
}

/**
 * Tries exact keys, then keys in any letter case, and then the patterns of external keys. Among assets, the whole text
 * comes before the text without its prefix.
 */
export function meaningOf(reference: ReferenceText, catalogs: ReadonlyMap<string, Catalog>): ReferenceMeaning {
  const text = reference.text.normalize("NFC");
  const readings = readingsOf(text, reference, catalogs);
  // Only the key is baked, and the game takes it for an asset of the first of the field's types that has it.
  const typeInGame = (key: string) => reference.targets?.find((type) => isAsset(catalogs.get(type), key));
  const found = ({ type, prefix }: Reading, key: string, kind: "asset" | "external"): ReferenceMeaning => {
    const first = typeInGame(key) ?? type;
    return first === type
      ? { kind, key, prefix }
      : { kind: "ambiguous", key: text, prefix: "", addresses: [`${first}:${key}`, `${type}:${key}`] };
  };

  const exact = readings.find(({ catalog, key }) => isAsset(catalog, key));
  if (exact) return found(exact, exact.key, "asset");
  for (const reading of readings) {
    const assets = reading.catalog.names.inAnyCase(reading.key).filter(({ isAbstract }) => !isAbstract);
    if (assets.length > 1)
      return { kind: "ambiguous", key: text, prefix: "", addresses: assets.map(({ key }) => `${reading.type}:${key}`) };
    if (assets[0]) return found(reading, assets[0].key, "asset");
  }
  // A pattern such as `*` matches the prefix too, so here the text without its prefix comes first.
  const prefixed = readings.filter(({ prefix }) => prefix !== "");
  const external = [...prefixed, ...readings].find(({ catalog, key }) => catalog.names.matchesExternalKeys(key));
  if (external) return found(external, external.key, "external");
  const { key = text, prefix = "" } = prefixed.find((each) => typeInGame(each.key) === undefined) ?? {};
  return { kind: "unknown", key, prefix };
}

function readingsOf(text: string, reference: ReferenceText, catalogs: ReadonlyMap<string, Catalog>): Reading[] {
  const { targets = [], prefixes = [] } = reference;
  return [{ text: "", targets }, ...prefixes].flatMap((allowed) =>
    allowed.targets.flatMap((type) => {
      const catalog = catalogs.get(type);
      const [prefix, key] = [text.slice(0, allowed.text.length), text.slice(allowed.text.length)];
      const fits = catalog && catalog.names.fold(prefix) === catalog.names.fold(allowed.text);
      return fits && (key !== "" || prefix === "") ? { type, catalog, key, prefix } : [];
    }),
  );
}

function isAsset(catalog: Catalog | undefined, key: string): boolean {
  return catalog?.get(key)?.isAbstract === false;
}
