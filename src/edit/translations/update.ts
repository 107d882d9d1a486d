// `bake locale update` writes the template, and merges the project's texts into each language's file.
import { isError } from "../../diagnostics/diagnostic.js";
import { extractTexts, type ProjectText } from "../../locale/extract.js";
import { mergeTexts, templateText } from "../../locale/merge/merge.js";
import { lineEndOf } from "../../locale/po/edit.js";
import type { Project } from "../../repo/project.js";
import { EditError } from "../edit-error.js";
import type { Transaction } from "../transaction.js";
import { TranslationFiles } from "./files.js";

/** These errors are found in assets and scripts that were read whole. */
const HARMLESS: readonly string[] = [
  "unknown-reference",
  "missing-file",
  "wrong-package",
  "left-open",
  "quest-cycle",
  "never-starts",
  "never-finishes",
];

export function updateTranslations(project: Project, transaction: Transaction): void {
  const files = new TranslationFiles(project, transaction);
  const texts = allTexts(project);
  const path = files.templatePath;
  const template = files.read(path, () => true);
  for (const language of files.languages.others) {
    const file = files.readLanguage(language);
    files.editLanguage(language, file, mergeTexts(file, texts, template?.entries ?? []));
    files.dropByteOrderMark(language);
  }
  // The template holds nobody's work, so it is written anew.
  files.replace(path, templateText(texts, template ? lineEndOf(template) : "\n"));
}

/** Returns the project's texts, or refuses if errors could hide some. */
export function allTexts(project: Project): ProjectText[] {
  const errors = project.diagnostics().filter((each) => isError(each) && !HARMLESS.includes(each.code));
  if (errors.length > 0) throw new EditError("these errors could hide some of the project's texts", errors);
  return extractTexts(project);
}
