// Encodes the translations of one language as packs. They are divided as assets are, so one changed text rewrites one
// small pack. runtime/format/language/texts.ts says what they hold.
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import { Encoder } from "../../runtime/format/encoder.js";
import { TEXTS_ENTRY, TEXTS_MODEL, TEXTS_ROOT, UNTRANSLATED_TYPE } from "../../runtime/format/language/texts.js";
import { joinPack } from "./pack-file.js";
import { type PackedType, type RepackResult, repack } from "./repack.js";
import type { ShippedPack } from "./shipped-packs.js";
import { TableSlots } from "./table-slots.js";

/** Which packs of a language are meant. */
export interface TextGroup {
  readonly language: string;
  readonly package: string;
  readonly type: string;
}

/**
 * The translations of one asset, by place. The place is a JSON pointer to a string of the baked asset, with list
 * indexes. In a script, it is the source text.
 */
export type TranslationsByPlace = Iterable<readonly [place: string, translation: string]>;

const encoder = new Encoder(TEXTS_MODEL);
/** An entry's table holds no other. */
const ENTRY_DEPTH = 1;

/** Returns the packs for the translated assets of one type in one package. Leave out assets with no translation. */
export function packTranslations(
  group: TextGroup,
  assets: Iterable<readonly [key: string, translations: TranslationsByPlace]>,
): ShippedPack[] {
  const blobs = new Map(Array.from(assets, ([key, translations]) => [key, encodeTranslations(key, translations)]));
  const { packs, newPacks } = repack(packedTexts(group), [], blobs, true, () => undefined) as RepackResult;
  return packs.map((pack) => ({
    ...pack,
    type: group.type,
    package: group.package,
    root: TEXTS_ROOT,
    bytes: () => joinPack(newPacks.get(pack.file) as Uint8Array[]),
  }));
}

/** Returns the packs that list the `"icu"` strings of a package's assets which have no translation in the language. */
export function packUntranslated(group: Omit<TextGroup, "type">, messages: Iterable<string>): ShippedPack[] {
  const entries = Array.from(new Set(messages), (message) => [message, []] as const);
  return packTranslations({ ...group, type: UNTRANSLATED_TYPE }, entries);
}

/** Returns the blob of one asset's translations, which does not depend on their order. */
function encodeTranslations(key: string, translations: TranslationsByPlace): Uint8Array {
  const byPlace = new Map(translations);
  const pairs: string[] = [];
  for (const place of [...byPlace.keys()].sort(compareUtf8)) pairs.push(place, byPlace.get(place) as string);
  return encoder.encode(TEXTS_ENTRY, key, pairs).slice();
}

function packedTexts({ language, type }: Omit<TextGroup, "package">): PackedType {
  const name = `${language}-${type === UNTRANSLATED_TYPE ? "untranslated" : type}`;
  return { name, entrySlots: new TableSlots(TEXTS_MODEL).of(TEXTS_ENTRY), depthOfChanges: ENTRY_DEPTH };
}
