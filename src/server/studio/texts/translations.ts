// Follows a project's texts and PO files for the studio, and tells how each text is translated into each language.

import type { ProjectText } from "../../../locale/extract.js";
import { commentsOf, type PoFile } from "../../../locale/po/entries.js";
import { problemIn, reviewTexts, type TextReview, translatorOf } from "../../../locale/review.js";
import { languageRules } from "../../../locale/rules.js";
import { type ContextGroup, TextIndex } from "../../../locale/text-index.js";
import { isFinished } from "../../../locale/translator.js";
import { type LanguageOptions, poFileOf } from "../../../repo/options/languages.js";
import type { Project } from "../../../repo/project.js";
import { readText } from "../../../repo/sources/read-source.js";
import type { TranslationCell } from "./api.js";
import { PoIndex } from "./po-index.js";

interface IndexedFile {
  /** This is null if the file is missing. */
  readonly digest: string | null;
  /** This is undefined if the file is missing or cannot be read. */
  readonly index: PoIndex | undefined;
}

export class ProjectTranslations {
  readonly index: TextIndex;
  private readonly files = new Map<string, IndexedFile>();

  constructor(
    private readonly project: Project,
    readonly options: LanguageOptions,
  ) {
    this.index = new TextIndex(project);
  }

  /** Catches up with the project, and returns the groups whose texts or translations may have changed. */
  update(): ContextGroup[] {
    return this.index.update().concat(...this.options.others.map((language) => this.updateFile(language)));
  }

  /** Returns each text of the groups with its translations, in the order of the languages. */
  cellsOf(groups: readonly ContextGroup[]): Map<ProjectText, TranslationCell[]> {
    const texts = groups.flatMap((group) => group.texts);
    const cells = new Map(texts.map((text): [ProjectText, TranslationCell[]] => [text, []]));
    for (const [language, { digest, index }] of this.files) {
      const po = index?.partFor(texts);
      const problem = po || digest === null ? undefined : `${poFileOf(this.options, language)} cannot be read`;
      for (const review of reviewTexts(po, translatorOf(po, language), texts))
        cells
          .get(review.text)
          ?.push(po ? this.cellOf(po, language, review) : { language, status: "missing", translation: "", problem });
    }
    return cells;
  }

  private cellOf(po: PoFile, language: string, { text, status, entry }: TextReview): TranslationCell {
    if (!entry) return { language, status, translation: "" };
    const { translation, source } = entry;
    const isShared = (entry.context === undefined && this.index.withSource(source).size > 1) || undefined;
    if (status === "done") return { language, status, translation, isShared };
    const isRefused = source === text.source && isFinished(entry);
    const problem = isRefused ? problemIn(text, translation, languageRules(language)) : undefined;
    const former = source === text.source ? commentsOf(po, entry).previous : source;
    return { language, status: problem ? "warning" : status, translation, problem, former, isShared };
  }

  private updateFile(language: string): readonly ContextGroup[] {
    const { index: texts, project, options } = this;
    const { recorder } = project;
    const file = poFileOf(options, language);
    const known = this.files.get(language);
    if (known && known.digest === recorder.digest(file)) return [];
    const text = readText(file, recorder, () => {});
    const changed = text && known?.index?.withText(text);
    this.files.set(language, { digest: recorder.digest(file), index: changed?.index ?? (text && PoIndex.of(text)) });
    if (!changed) return known ? texts.groups : [];
    const names = new Set(changed.names);
    return [...names].flatMap((name) => [...texts.withSource(name)].concat(texts.byContext.get(name) ?? []));
  }
}
