// `TranslatedAssets` gives the assets of one type in the current language. An asset with no translation is the same
// object in every language.

import { damagedError } from "../format/errors.js";
import { TranslatingReader } from "../format/language/places.js";
import type { Model } from "../format/model.js";
import type { Pack } from "../format/pack.js";
import type { LoadedLanguage, Translations } from "./language.js";

export class TranslatedAssets {
  /** The assets given out in the current language, by key. */
  private readonly values = new Map<string, { readonly value: unknown; readonly package: string }>();
  private readonly keys = new WeakMap<object, string>();

  /** `bakedModel` has the build's own names, by which the language's packs say where a translation goes. */
  constructor(
    private readonly type: Model["types"][number],
    private readonly bakedModel: Model,
  ) {}

  valueAt(pack: Pack, index: number, language: LoadedLanguage): unknown {
    // A script's bytecode is the same in every language, so that saved worlds are. The machine looks its texts up.
    if (this.type.isBytecode || !language.hasTranslations(this.type.name)) return pack.value(index);
    const key = pack.key(index);
    let value = this.values.get(key)?.value;
    if (value === undefined) {
      const translations = language.translationsOf(this.type.name, key);
      value = translations ? pack.decode(index, this.readerOf(pack, index, translations, language)) : pack.value(index);
      this.remember(key, value, pack.listing.package);
    }
    return value;
  }

  /** Takes over from the build before a live reload the assets that have not changed, so that they stay one object. */
  takeOver(before: TranslatedAssets, isUnchanged: (key: string) => boolean): void {
    for (const [key, given] of before.values) if (isUnchanged(key)) this.remember(key, given.value, given.package);
  }

  /** Returns the key of an object that a game may have kept from an earlier language. */
  keyOf(value: unknown): string | undefined {
    return this.keys.get(value as object);
  }

  rememberKey(key: string, value: unknown): void {
    if (typeof value === "object" && value !== null) this.keys.set(value, key);
  }

  dropPackage(name: string): void {
    for (const [key, given] of this.values) if (given.package === name) this.values.delete(key);
  }

  clear(): void {
    this.values.clear();
  }

  private remember(key: string, value: unknown, packageName: string): void {
    this.values.set(key, { value, package: packageName });
    this.rememberKey(key, value);
  }

  private readerOf(pack: Pack, index: number, translations: Translations, { tag }: LoadedLanguage): TranslatingReader {
    try {
      const reader = new TranslatingReader(pack.bytes, this.bakedModel, pack.entry(index), this.type.entry);
      for (const [place, translation] of translations) reader.translate(place, translation);
      return reader;
    } catch (cause) {
      // This throws, and names the asset's own pack, if that is the damaged one.
      pack.value(index);
      throw damagedError(undefined, `the ${tag} texts of ${this.type.name}:${pack.key(index)} are damaged`, cause);
    }
  }
}
