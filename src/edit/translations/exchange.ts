// Exports a language as XLIFF, and imports such a file into the language's PO file. Both see the PO file as an update
// would leave it, so neither needs one first.
import { type Diagnostic, isError, warning } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { either, quote } from "../../diagnostics/phrases.js";
import type { ProjectText } from "../../locale/extract.js";
import { commentsFor } from "../../locale/merge/comments.js";
import { matchTexts, type TextMatch } from "../../locale/merge/match.js";
import { type NewPoEntry, putEntries, withLineBreaksOf } from "../../locale/po/edit.js";
import { commentsOf, type PoFile } from "../../locale/po/entries.js";
import { problemIn } from "../../locale/review.js";
import { languageRules } from "../../locale/rules.js";
import { type PlacedUnit, placeUnits } from "../../locale/xliff/place-units.js";
import { type ImportedUnit, readXliff } from "../../locale/xliff/read.js";
import { unitId, withoutForbidden, workDigest, type XliffVersion } from "../../locale/xliff/unit.js";
import { type ExportedUnit, writeXliff } from "../../locale/xliff/write.js";
import type { Project } from "../../repo/project.js";
import type { LanguageRules } from "../../runtime/format/language/rules.js";
import { normalTag, withMoreGeneral } from "../../runtime/format/language/tags.js";
import { EditError } from "../edit-error.js";
import { Transaction } from "../transaction.js";
import { languageNamed, TranslationFiles } from "./files.js";
import { allTexts } from "./update.js";

export function exportXliff(project: Project, name: string, version: XliffVersion): { text: string; units: number } {
  const files = new TranslationFiles(project, new Transaction(project.recorder.files));
  const language = languageNamed(name, files.languages.others);
  const { file, texts, matches } = openLanguage(project, files, language);
  const rules = languageRules(language);
  const units = texts.map((text): ExportedUnit => {
    const { context, source, maxLength } = text;
    const match = matches.get(text);
    const { translation = "", isFuzzy = false } = match ?? {};
    const { remarks = [], previous } = match ? commentsOf(file, match.entry) : {};
    const { help, places } = commentsFor(text);
    const former = isFuzzy ? (match?.previous ?? previous) : undefined;
    const problem = translation && !isFuzzy ? problemIn(text, translation, rules) : undefined;
    const notes = [
      ...help,
      ...(former === undefined ? [] : [`The translation was made for this text: ${former}`]),
      ...(problem ? [`A build does not use this translation: ${problem}.`] : []),
    ];
    const work = { translation, isFuzzy: isFuzzy || !!problem };
    return { id: unitId(text), context, source, ...work, remarks, places, maxLength, help: notes };
  });
  return { text: writeXliff(version, files.languages.source, language, units), units: units.length };
}

export class XliffImport {
  readonly warnings: Diagnostic[] = [];
  /** How many translations were written as finished, and how many as fuzzy. */
  readonly counts = { done: 0, stale: 0 };
  language = "";

  /** Without `name`, the language is the one that the file names. */
  constructor(
    private readonly path: string,
    private readonly bytes: Uint8Array,
    private readonly name?: string,
  ) {}

  readonly edit = (project: Project, transaction: Transaction): void => {
    const files = new TranslationFiles(project, transaction);
    const report = (diagnostic: Diagnostic) => this.warnings.push(diagnostic);
    const units = readXliff(this.path, this.bytes, report);
    if (!units) throw new EditError(`${this.path} cannot be read`, this.warnings.filter(isError));
    this.language = this.languageOf(units, files.languages.others);
    const { file, texts, matches } = openLanguage(project, files, this.language);
    const rules = languageRules(this.language);
    const entries = [...placeUnits(units, texts, report)].flatMap(
      ([text, unit]) => this.entryFor(file, text, unit, matches.get(text), rules) ?? [],
    );
    if (entries.length === 0) return;
    files.editLanguage(this.language, file, putEntries(file, entries));
    files.dropByteOrderMark(this.language);
  };

  /** Returns undefined if the unit has nothing that the PO file lacks. */
  private entryFor(
    file: PoFile,
    text: ProjectText,
    unit: PlacedUnit,
    match: TextMatch | undefined,
    rules: LanguageRules,
  ): NewPoEntry | undefined {
    const { context, source } = text;
    const { translation = "", isFuzzy = false } = match ?? {};
    const offered = { translation: unit.translation, isFuzzy: unit.isFuzzy || !!unit.isOutdated };
    // A unit that came back as it was exported must not undo what has been done in the PO file since.
    const isUntouched = translation !== "" && unit.exported === workDigest(unit);
    const isOvertaken = unit.isOutdated && translation !== "" && !isFuzzy;
    const isNews =
      unit.translation !== "" && !isUntouched && workDigest(offered) !== workDigest({ translation, isFuzzy });
    if (isNews && unit.isOutdated) {
      const outcome = isOvertaken ? "the PO file keeps its own translation" : "its translation is marked fuzzy";
      const change = unit.source === source ? `moved to ${context}` : `become ${quote(source)}`;
      this.warnings.push(warning("conflict", unit.range, `this text has ${change}, so ${outcome}`));
    }
    const { remarks: own = [], previous } = match ? commentsOf(file, match.entry) : {};
    const added = unit.remarks.filter((remark) => !own.some((each) => withoutForbidden(each).trim() === remark));
    const entry = { context, source, remarks: [...own, ...added] };
    if (!isNews || isOvertaken)
      return added.length > 0
        ? { ...entry, ...commentsFor(text), translation, isFuzzy, previous: match?.previous }
        : undefined;
    const problem = !offered.isFuzzy && problemIn(text, withLineBreaksOf(source, unit.translation), rules);
    if (problem) this.warnings.push(warning("bad-translation", unit.range, `this translation is not used: ${problem}`));
    this.counts[problem || offered.isFuzzy ? "stale" : "done"] += 1;
    const former = unit.source === source ? (match?.previous ?? previous) : unit.source;
    return { ...entry, ...commentsFor(text), ...offered, previous: offered.isFuzzy ? former : null };
  }

  /** Tools often add a region to the tag, so a file in `de-DE` is for `de` unless the project has both. */
  private languageOf(units: readonly ImportedUnit[], known: readonly string[]): string {
    const stated = [...new Set(units.flatMap(({ language }) => language ?? []))];
    const meant = stated.map(
      (tag) => withMoreGeneral(tag).flatMap((each) => known.filter((own) => normalTag(own) === each))[0],
    );
    const language = this.name === undefined ? meant[0] : languageNamed(this.name, known);
    const isRelated = (tag: string) => withMoreGeneral(tag).at(-1) === withMoreGeneral(language ?? "").at(-1);
    if (language && stated.every((tag, i) => (meant[i] ? meant[i] === language : isRelated(tag)))) return language;
    if (stated.length === 0) throw new Failure(`${this.path} names no language; give one before the file's name`);
    throw new Failure(
      `${this.path} is in ${either(stated, "and")}, and not in ${language ?? "a language of bake.json"}`,
    );
  }
}

function openLanguage(project: Project, files: TranslationFiles, language: string) {
  const texts = allTexts(project);
  const file = files.readLanguage(language);
  return { file, texts, matches: matchTexts(file, texts, files.read(files.templatePath, () => true)?.entries ?? []) };
}
