// Opens the translators' files of a project in a transaction, and writes edits to them.
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { either, quote } from "../../diagnostics/phrases.js";
import { SourceText } from "../../diagnostics/source-text.js";
import { applyEdits, type TextEdit } from "../../diagnostics/text-edit.js";
import { inFolder } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import { hasByteOrderMark } from "../../formats/encoding.js";
import { misnamedFileWarning } from "../../locale/languages.js";
import type { PoFile } from "../../locale/po/entries.js";
import { declareUtf8, headerText, mendHeader } from "../../locale/po/header.js";
import { readPo, readPoFile } from "../../locale/po/read.js";
import { type LanguageOptions, poFileOf } from "../../repo/options/languages.js";
import type { Project } from "../../repo/project.js";
import { readText } from "../../repo/sources/read-source.js";
import { normalTag } from "../../runtime/format/language/tags.js";
import { EditError } from "../edit-error.js";
import type { Transaction } from "../transaction.js";

export class TranslationFiles {
  readonly languages: LanguageOptions;
  readonly templatePath: string;
  private readonly recorder: Recorder;
  /** The warnings about files whose encoding is a guess. An edit could leave such a file in two encodings. */
  private readonly doubts = new Map<string, Diagnostic[]>();

  constructor(
    project: Project,
    private readonly transaction: Transaction,
  ) {
    this.languages = languagesOf(project);
    this.templatePath = inFolder(this.languages.folder, "messages.pot");
    this.recorder = new Recorder(transaction);
  }

  /** Returns undefined if the file does not exist, or if it cannot be read and `mayFail` allows that of its text. */
  read(path: string, mayFail: (text: string | undefined) => boolean = () => false): PoFile | undefined {
    const { recorder, transaction } = this;
    const digest = recorder.digest(path);
    if (!transaction.unsaved.has(path)) transaction.ownReads.set(path, digest);
    if (digest === null) return undefined;
    const diagnostics: Diagnostic[] = [];
    const text = readText(path, recorder, (diagnostic) => diagnostics.push(diagnostic));
    this.doubts.set(path, [...diagnostics]);
    const file = text && readPo(text, (diagnostic) => diagnostics.push(diagnostic));
    if (file || mayFail(text?.text)) return file;
    throw new EditError(`${path} cannot be read`, diagnostics.filter(isError));
  }

  /** A file that does not exist is given as one with only a header. */
  readLanguage(language: string): PoFile {
    const path = poFileOf(this.languages, language);
    const [misnamed] = misnamedFileWarning(this.languages, language, this.recorder);
    if (misnamed) throw new EditError(`${misnamed.file} must be called ${path}`);
    return this.read(path) ?? (readPo(new SourceText(path, headerText(language)), () => {}) as PoFile);
  }

  /** Writes to what `readLanguage` gave, and creates the file or its header where that is missing. */
  editLanguage(language: string, file: PoFile, edits: readonly TextEdit[]): void {
    const { file: path, text } = file.text;
    if (this.transaction.read(path)) this.edit(file, [...mendHeader(file, language), ...edits]);
    else this.transaction.create({ file: path, text: applyEdits(text, edits) as string });
  }

  /** Writes a language's file as plain UTF-8 if it has a byte-order mark, which gettext's tools refuse. */
  dropByteOrderMark(language: string): void {
    const path = poFileOf(this.languages, language);
    const bytes = this.transaction.read(path)?.bytes;
    if (!bytes || !hasByteOrderMark(bytes)) return;
    // The recorder has the file as it was before this transaction's edits.
    const file = readPoFile(path, new Recorder(this.transaction), () => {}) as PoFile;
    this.replace(path, applyEdits(file.text.text, declareUtf8(file)) as string);
  }

  /** Writes a file anew, in UTF-8, whatever it was before. */
  replace(path: string, text: string): void {
    this.transaction.delete(path);
    this.transaction.create({ file: path, text });
  }

  edit({ text }: PoFile, edits: readonly TextEdit[]): void {
    if (edits.length === 0) return;
    const doubts = this.doubts.get(text.file) ?? [];
    if (doubts.length > 0) throw new EditError(`the encoding of ${text.file} is in doubt`, doubts);
    this.transaction.edit(text, edits);
  }
}

export function languagesOf({ setup }: Project): LanguageOptions {
  const { languages } = setup.file;
  if (languages) return languages;
  throw new Failure('bake.json has no "languages"; add "languages": { "source": "en", "others": ["de"] }');
}

/** Returns the one of `known` that a user means, who may write `pt_BR` for `pt-BR`. */
export function languageNamed(name: string, known: readonly string[]): string {
  const language = known.find((each) => normalTag(each) === normalTag(name));
  if (language) return language;
  const choices = known.length > 0 ? `choose ${either(known)}` : 'add it to "others" in bake.json';
  throw new Failure(`${quote(name)} is no language that this works on; ${choices}`);
}
