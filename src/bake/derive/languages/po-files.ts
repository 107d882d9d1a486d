// The PO files of a build's languages. Each version of a file is parsed once: its diagnostics go into the cache, and
// its entries into a `TranslationTable`, which is only loaded when a text has to be looked up.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { SourceText } from "../../../diagnostics/source-text.js";
import { readLanguage } from "../../../locale/languages.js";
import { languageRules } from "../../../locale/rules.js";
import type { TranslationFile } from "../../../locale/translator.js";
import { type LanguageOptions, poFileOf } from "../../../repo/options/languages.js";
import type { Project } from "../../../repo/project.js";
import { readText } from "../../../repo/sources/read-source.js";
import { TranslationTable } from "./translation-table.js";

/** What parsing one version of a PO file found. */
export interface PoReading {
  readonly file: string;
  /** The recorder's digest of the file, which is null if it is missing. */
  readonly digest: string | null;
  readonly hasEntries: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface OpenPoFile extends PoReading, TranslationFile {}

export class PoFiles {
  readonly readings: Map<string, PoReading>;
  private readonly tables = new Map<string, TranslationTable>();
  /** The text of each file that has had a warning, which would otherwise be read again for each edit of a source. */
  private readonly texts = new WeakMap<PoReading, SourceText>();

  constructor(
    private readonly project: Project,
    stored: Iterable<[language: string, reading: PoReading]> = [],
  ) {
    this.readings = new Map(stored);
  }

  /** Returns a language's file as the recorder last saw it. If it proves to have changed, the recorder notes that. */
  open(options: LanguageOptions, language: string): OpenPoFile {
    const { recorder, root } = this.project;
    const { texts } = this;
    const file = poFileOf(options, language);
    const known = this.readings.get(language);
    const reading =
      known?.file === file && known.digest === recorder.digest(file) ? known : this.parse(options, language);
    let table: TranslationTable | undefined;
    const loadTable = () => {
      const digest = reading.digest as string;
      const held = this.tables.get(language);
      const found = held?.poDigest === digest ? held : TranslationTable.read(root, language, digest);
      if (found) this.tables.set(language, found);
      else this.parse(options, language);
      return this.tables.get(language);
    };
    return {
      ...reading,
      rules: languageRules(language),
      find(key) {
        if (reading.hasEntries && !recorder.hasChanges) table ??= loadTable();
        return table?.find(key);
      },
      rangeOf({ start, end }) {
        const text = texts.get(reading) ?? readText(file, recorder, () => {});
        if (text && recorder.digest(file) === reading.digest) texts.set(reading, text);
        return text?.range(start, end) ?? file;
      },
    };
  }

  keepOnly(languages: readonly string[]): void {
    for (const known of [this.readings, this.tables])
      for (const language of known.keys()) if (!languages.includes(language)) known.delete(language);
  }

  saveTables(): void {
    for (const [language, table] of this.tables) table.save(this.project.root, language);
  }

  private parse(options: LanguageOptions, language: string): PoReading {
    const { recorder } = this.project;
    const diagnostics: Diagnostic[] = [];
    const po = readLanguage(options, language, recorder, (diagnostic) => diagnostics.push(diagnostic));
    const file = poFileOf(options, language);
    const reading = { file, digest: recorder.digest(file), hasEntries: !!po?.byKey.size, diagnostics };
    this.readings.set(language, reading);
    if (po) this.tables.set(language, TranslationTable.of(reading.digest as string, po));
    else this.tables.delete(language);
    return reading;
  }
}
