// The commands below `bake locale` keep the translators' files up to date, and report on them.
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { count, either } from "../diagnostics/phrases.js";
import { EditError } from "../edit/edit-error.js";
import { exportXliff, XliffImport } from "../edit/translations/exchange.js";
import { languageNamed, languagesOf } from "../edit/translations/files.js";
import { allTexts, updateTranslations } from "../edit/translations/update.js";
import { glyphsOf } from "../locale/glyphs.js";
import { progressOfLanguage, type TextCounts } from "../locale/progress.js";
import { reviewLanguage } from "../locale/review.js";
import type { Project } from "../repo/project.js";
import { type EditFlags, edit } from "./edit.js";
import { readGivenFile, writeGivenFile } from "./given-files.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printDiagnostics, printError, printTable } from "./terminal.js";

export interface StatusFlags extends CommonFlags {
  readonly min?: number;
}

export interface ExportFlags extends CommonFlags {
  readonly xliff: string;
}

export function update(flags: EditFlags): Promise<number> {
  return edit(flags, [updateTranslations]);
}

export function status(flags: StatusFlags, names: readonly string[]): Promise<number> {
  return query(flags, (project) => {
    const { others } = languagesOf(project);
    const languages = names.length > 0 ? [...new Set(names.map((name) => languageNamed(name, others)))] : others;
    const texts = allTexts(project);
    const diagnostics: (readonly Diagnostic[])[] = [];
    const all = languages.map((language) => {
      const review = reviewLanguage(project, language, texts);
      diagnostics.push(review.diagnostics);
      return [language, progressOfLanguage(review.texts)] as const;
    });
    refuseUnreadable(diagnostics.flat());
    const { min = 0 } = flags;
    const below = all.filter(([, { done, total }]) => 100 * done < min * total).map(([language]) => language);
    if (flags.json) {
      print(
        JSON.stringify({ ok: below.length === 0, languages: Object.fromEntries(all), diagnostics: diagnostics.flat() }),
      );
    } else {
      printDiagnostics(diagnostics.flat());
      const rows = all.flatMap(([language, progress]) => {
        const packages = Object.entries(progress.packages);
        return [
          rowOf(language, progress),
          ...(packages.length > 1 ? packages : []).map(([name, counts]) => rowOf(`  ${name}`, counts)),
        ];
      });
      printTable([["language", "done", "stale", "missing"], ...rows]);
      if (below.length > 0) printError(`less than ${min}% is done in ${either(below, "and")}`);
    }
    return below.length > 0 ? EXIT.contentErrors : EXIT.done;
  });
}

function rowOf(name: string, { done, stale, missing, percent }: TextCounts): string[] {
  return [name, `${done} (${Math.floor(percent)}%)`, String(stale), String(missing)];
}

export function exportLanguage(flags: ExportFlags, language: string, file: string): Promise<number> {
  return query(flags, (project) => {
    const { text, units } = exportXliff(project, language, flags.xliff === "1.2" ? "1.2" : "2");
    writeGivenFile(project, flags.folder, file, Buffer.from(text));
    print(`exported ${count(units, "text")} to ${file}`);
    return EXIT.done;
  });
}

export async function importLanguage(flags: EditFlags, file?: string, language?: string): Promise<number> {
  if (file === undefined) throw new Failure("name the XLIFF file to import");
  const imported = new XliffImport(file, readGivenFile(flags.folder, file), language);
  const exit = await edit(flags, [imported.edit]);
  if (exit !== EXIT.done) return exit;
  printDiagnostics(imported.warnings);
  const { done, stale } = imported.counts;
  // With `--dry-run`, standard output is a diff and nothing else.
  if (done + stale > 0)
    (flags.dryRun ? printError : print)(`imported into ${imported.language}: ${done} done, ${stale} stale`);
  return exit;
}

export function glyphs(flags: CommonFlags, name: string): Promise<number> {
  return query(flags, (project) => {
    const options = languagesOf(project);
    const language = languageNamed(name, [options.source, ...options.baked]);
    const diagnostics: Diagnostic[] = [];
    const found = glyphsOf(project, options, language, allTexts(project), (each) => diagnostics.push(each));
    refuseUnreadable(diagnostics);
    print(found);
    return EXIT.done;
  });
}

function refuseUnreadable(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.some(isError)) throw new EditError("a PO file cannot be read", diagnostics.filter(isError));
}

/** Runs a command that changes no source, and prints why if errors in the content keep it from answering. */
async function query(flags: CommonFlags, answer: (project: Project) => number): Promise<number> {
  const { project } = await openWorkspace(flags.folder);
  try {
    return answer(project);
  } catch (cause) {
    if (!(cause instanceof EditError)) throw cause;
    if (flags.json) print(JSON.stringify({ ok: false, languages: {}, diagnostics: cause.diagnostics }));
    else printDiagnostics(cause.diagnostics);
    printError(cause.message);
    return EXIT.contentErrors;
  }
}
