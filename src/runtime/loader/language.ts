// A `LoadedLanguage` is the language that a game has chosen, with its packs of the loaded packages. Choosing another
// makes a new one.

import { Decoder } from "../format/decoder.js";
import { ContentError } from "../format/errors.js";
import { fillMessage, type MessageValues } from "../format/language/fill-message.js";
import { ENGLISH_RULES } from "../format/language/rules.js";
import { normalTag, withMoreGeneral } from "../format/language/tags.js";
import { TEXTS_ENTRY, TEXTS_MODEL, translationsIn, UNTRANSLATED_TYPE } from "../format/language/texts.js";
import {
  type BuildLanguages,
  LANGUAGES_FORMAT,
  type LanguageListing,
  MANIFEST_FILE,
  type Manifest,
  type PackListing,
} from "../format/manifest.js";
import { Pack } from "../format/pack.js";
import { LoadedType, prepareListed } from "./loaded-type.js";
import type { PackCache } from "./pack-cache.js";
import type { PackHolder } from "./packages.js";
import type { BytesByFile } from "./read-files.js";

/** The translations of one asset or script, by place. */
export type Translations = ReadonlyMap<string, string>;

const ONLY_ENGLISH: BuildLanguages = {
  format: LANGUAGES_FORMAT,
  source: { tag: "en", rules: ENGLISH_RULES },
  others: [],
};

/** Returns a build's languages, the source first. Throws if they are stored in a later format. */
export function languagesOf({ languages = ONLY_ENGLISH }: Manifest): [LanguageListing, ...LanguageListing[]] {
  if (languages.format === LANGUAGES_FORMAT) return [{ ...languages.source, packs: [] }, ...languages.others];
  const formats = `format ${languages.format}, and this gamebake reads up to ${LANGUAGES_FORMAT}`;
  throw new ContentError("newer-format", `the languages have ${formats}; upgrade gamebake`, { file: MANIFEST_FILE });
}

/** Returns the language with this tag, or else a more general one, or else the source if the tag is a variant of it. */
export function findLanguage(manifest: Manifest, tag: string): LanguageListing | undefined {
  const all = languagesOf(manifest);
  const tags = withMoreGeneral(String(tag));
  const [nearest] = tags.flatMap((each) => all.find((language) => normalTag(language.tag) === each) ?? []);
  return nearest ?? (withMoreGeneral(all[0].tag).at(-1) === tags.at(-1) ? all[0] : undefined);
}

export class LoadedLanguage implements PackHolder {
  /** This is undefined for the source language, whose text is in the assets' own packs. */
  readonly translated: LanguageListing | undefined;
  private readonly types = new Map<string, LoadedType>();

  /** `requested` is the tag as the game gave it, if it gave one. Throws a `ContentError` if no language serves it. */
  constructor(
    private readonly manifest: Manifest,
    private readonly cache: PackCache,
    public requested: string | undefined,
  ) {
    if (requested === undefined) return;
    const found = findLanguage(manifest, requested);
    if (!found) {
      const message = `the build has no language ${JSON.stringify(requested)}; it has ${this.tags.join(", ")}`;
      throw new ContentError("unknown-language", message);
    }
    this.translated = found.tag === this.tags[0] ? undefined : found;
    const open = (listing: PackListing) => openTexts(listing, cache.get(listing));
    for (const { type } of found.packs) if (!this.types.has(type)) this.types.set(type, new LoadedType(open));
  }

  get tag(): string {
    return (this.translated ?? languagesOf(this.manifest)[0]).tag;
  }

  get tags(): string[] {
    return languagesOf(this.manifest).map(({ tag }) => tag);
  }

  /** The packs of all packages, loaded or not. */
  get listings(): readonly PackListing[] {
    return this.translated?.packs ?? [];
  }

  hasTranslations(type: string): boolean {
    return this.types.has(type);
  }

  translationsOf(type: string, key: string): Translations | undefined {
    return this.types.get(type)?.find(key) as Translations | undefined;
  }

  /** Returns the packs of a type's translations that are in memory. */
  packsOf(type: string): Pack[] {
    return this.types.get(type)?.packsIn(this.cache) ?? [];
  }

  /** Fills a message that a game gives. It is in this language, unless it is an asset's that has no translation. */
  format(message: string, values: MessageValues): string {
    return this.fill(message, values, !this.translationsOf(UNTRANSLATED_TYPE, message));
  }

  fill(message: string, values: MessageValues, isTranslated: boolean): string {
    const { rules } = (isTranslated && this.translated) || languagesOf(this.manifest)[0];
    return fillMessage(message, values, rules);
  }

  preparePacks(listings: readonly PackListing[], bytes: BytesByFile): () => void {
    return prepareListed(this.types, listings, bytes, openTexts);
  }

  dropPackage(name: string): void {
    for (const loaded of this.types.values()) loaded.dropPackage(name);
  }
}

function openTexts(listing: PackListing, bytes: Uint8Array): Pack {
  const readPairs = new Decoder(TEXTS_MODEL).entryValue(TEXTS_ENTRY);
  return new Pack(listing, bytes, (reader, entry) => translationsIn(readPairs(reader, entry) as string[]));
}
