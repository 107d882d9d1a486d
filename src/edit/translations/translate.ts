// Sets the translation of one text in one language, as the studio does.
import { quote } from "../../diagnostics/phrases.js";
import type { TextEdit } from "../../diagnostics/text-edit.js";
import type { ProjectText } from "../../locale/extract.js";
import { commentsFor } from "../../locale/merge/comments.js";
import { changeEntry, setTranslation, withLineBreaksOf } from "../../locale/po/edit.js";
import type { PoEntry, PoFile } from "../../locale/po/entries.js";
import { problemIn, reviewTexts, type TextReview, translatorOf } from "../../locale/review.js";
import { languageRules } from "../../locale/rules.js";
import type { TextIndex } from "../../locale/text-index.js";
import type { Project } from "../../repo/project.js";
import { EditError } from "../edit-error.js";
import type { Transaction } from "../transaction.js";
import { languageNamed, TranslationFiles } from "./files.js";

export interface TranslationDraft {
  readonly context: string;
  readonly source: string;
  readonly language: string;
  /** An empty one takes the translation away. */
  readonly translation: string;
}

export interface TranslateCommand extends TranslationDraft {
  /** The translation that the sender saw. The command is refused if the file now has another. */
  readonly expected: string;
  /** Changes the entry without a context that serves the text, even though other texts share it. */
  readonly isForAll?: boolean | undefined;
}

/** Returns why a build would not use the translation, if it would not. */
export function problemOfDraft(text: ProjectText, { language, translation }: TranslationDraft): string | undefined {
  if (translation === "") return undefined;
  return problemIn(text, withLineBreaksOf(text.source, translation), languageRules(language));
}

/** `index` must be up to date. */
export function translate(project: Project, transaction: Transaction, index: TextIndex, command: TranslateCommand) {
  const { context, source, translation, isForAll } = command;
  const files = new TranslationFiles(project, transaction);
  const language = languageNamed(command.language, files.languages.others);
  const file = files.readLanguage(language);
  const reviewsOf = (texts: readonly ProjectText[]) =>
    reviewTexts(file, translatorOf(file, language), texts).filter(({ text }) => text.source === source);
  const siblings = index.byContext.get(context)?.texts ?? [];
  const [review] = reviewsOf(siblings);
  if (!review) throw new EditError(`${context} no longer has the text ${quote(source)}`);
  const { entry } = review;
  if ((entry?.translation ?? "") !== command.expected) {
    project.recorder.refresh([file.text.file]);
    throw new EditError(`this translation has just been changed in ${file.text.file}; look at it again first`);
  }
  const groups = [...index.withSource(source)];
  const isShared = !!entry && entry.context === undefined;
  // An entry without a context is only changed unasked if no other text could be using it.
  const changesShared = isShared && (!!isForAll || groups.length === 1);
  if (isShared && !changesShared && translation === "")
    throw new EditError("other texts share this translation, so it can only be taken away from all");
  const served = changesShared ? reviewsOf(groups.flatMap(({ texts }) => texts)) : [review];
  for (const { text } of served.filter((each) => each.entry === entry)) {
    const problem = problemOfDraft(text, { ...command, language });
    const where = text.context === context ? "" : ` in ${text.context}`;
    if (problem) throw new EditError(`a game could not use this${where}: ${problem}`);
  }
  const edits = changesShared ? setTranslation(file, { source }, translation) : ownEdits(file, review, translation);
  if (edits.length > 0) files.editLanguage(language, file, edits);
}

/** Returns the edits of the entry with the text's context. */
function ownEdits(file: PoFile, { text, entry }: TextReview, given: string): TextEdit[] {
  const { context, source } = text;
  const hasEntry = file.entries.some((each) => each.source === source && each.context === context);
  const outdated: PoEntry | undefined = entry?.source === source ? undefined : entry;
  if (outdated && given === "") return changeEntry(file, outdated, { translation: "" });
  // The outdated entry becomes this text's, or it would next be offered to another text of the list or the script.
  if (outdated && !hasEntry) {
    const translation = withLineBreaksOf(source, given);
    return changeEntry(file, outdated, { source, translation, isFuzzy: false, previous: null });
  }
  return setTranslation(file, { context, source, ...(hasEntry ? {} : commentsFor(text)) }, given);
}
