// Checks the `languages` of bake.json and those of its targets, and fills in their defaults.
import { type Diagnostic, error, type Hint } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/failure.js";
import { didYouMean, either, quote } from "../../diagnostics/phrases.js";
import { inFolder, PROJECT_FILE, projectFolder } from "../../files/file-system.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { ProjectFile } from "../project-file.js";

export const PSEUDO_LANGUAGE = "en-XA";

export interface WrittenLanguages {
  readonly source: string;
  readonly others?: readonly string[];
  readonly folder?: string;
  readonly pseudo?: boolean;
}

export interface LanguageOptions {
  /** The language in which the sources are written. */
  readonly source: string;
  /** The languages that have a PO file, whatever the target. */
  readonly others: readonly string[];
  /** The folder of the PO files, with a trailing `/`. */
  readonly folder: string;
  /** The languages besides the source that this build gets, with the pseudo-language last. */
  readonly baked: readonly string[];
  /** Whether `PSEUDO_LANGUAGE` is made from the source text. */
  readonly pseudo: boolean;
}

export function poFileOf({ folder }: LanguageOptions, language: string): string {
  return inFolder(folder, `${language}.po`);
}

/** Returns gettext's spelling of a tag, as `pt_BR`. A build looks for a file of that name only to warn of it. */
export function gettextNameOf(language: string): string {
  return language.replaceAll("-", "_");
}

/** Returns every path that a build may look at for translations. */
export function poPathsOf(options: LanguageOptions | undefined): string[] {
  return options?.others.flatMap((tag) => [poFileOf(options, tag), poFileOf(options, gettextNameOf(tag))]) ?? [];
}

/** A BCP 47 tag in its usual letter case: a language, and then any script, region, variants and private part. */
const TAG = /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?(-[a-z\d]{5,8}|-\d[a-z\d]{3})*(-x(-[a-z\d]{1,8})+)?$/;

/** Returns undefined for a project without languages. Throws a `Failure` if the options have errors. */
export function languageOptionsOf(
  root: string,
  written: WrittenLanguages | undefined,
  { targets, rangeOf }: Pick<ProjectFile, "targets" | "rangeOf">,
  target: string | undefined,
): LanguageOptions | undefined {
  const errors: Diagnostic[] = [];
  const refuse: Refuse = (path, message, hint) => errors.push(error("bad-project", rangeOf(...path), message, hint));
  const translated = [...(written?.others ?? []), ...(written?.pseudo ? [PSEUDO_LANGUAGE] : [])];
  if (written) checkTags(written, refuse);
  for (const [name, { languages }] of errors.length === 0 ? Object.entries(targets) : []) {
    const path = ["targets", name, "languages"];
    if (languages && written) checkChoice(languages, [written.source, ...translated], path, refuse);
    else if (languages) refuse(path, `${PROJECT_FILE} has no "languages" for a target to choose from`);
  }
  if (errors.length > 0) throw new Failure(`${PROJECT_FILE} has errors`, errors);
  if (!written) return undefined;
  const { source, others = [], folder = "locale", pseudo = false } = written;
  const chosen = target === undefined ? undefined : targets[target]?.languages;
  const baked = translated.filter((language) => chosen?.includes(language) ?? true);
  return { source, others, folder: projectFolder(root, folder), baked, pseudo };
}

type Refuse = (path: Path, message: string, hint?: Hint) => void;

function checkTags({ source, others = [], pseudo }: WrittenLanguages, refuse: Refuse): void {
  const tags = [source, ...others];
  for (const [i, tag] of tags.entries()) {
    const path = i === 0 ? ["languages", "source"] : ["languages", "others", i - 1];
    if (!TAG.test(tag)) {
      const usual = withUsualSpelling(tag);
      const hint = TAG.test(usual) ? didYouMean(tag, usual) : 'a tag looks like "de", "pt-BR" or "zh-Hant"';
      refuse(path, `${quote(tag)} is no language tag`, hint);
    } else if (tags.indexOf(tag) < i) {
      refuse(path, `${quote(tag)} is ${tag === source ? "the source language" : "listed twice"}`);
    } else if (pseudo && tag === PSEUDO_LANGUAGE) {
      refuse(path, `${quote(tag)} is the language that "pseudo" adds`);
    }
  }
}

function checkChoice(chosen: readonly string[], known: readonly string[], path: Path, refuse: Refuse): void {
  for (const [i, tag] of chosen.entries()) {
    if (chosen.indexOf(tag) < i) refuse([...path, i], `${quote(tag)} is listed twice`);
    if (known.includes(tag)) continue;
    const hint = didYouMean(tag, nearestNames(tag, known)[0]) ?? `it has ${either(known.map(quote), "and")}`;
    refuse([...path, i], `the project has no language called ${quote(tag)}`, hint);
  }
}

/** Turns gettext's `pt_BR`, or `ZH-hant`, into the spelling that `TAG` accepts. */
function withUsualSpelling(tag: string): string {
  return tag
    .toLowerCase()
    .replace(/[_@]/g, "-")
    .replace(/-[a-z]{2}\b|-[a-z](?=[a-z]{3}\b)/g, (part) => part.toUpperCase());
}
