// The `TextService` of a PO file, which leads from an entry to where its text was typed. The file's diagnostics come
// from the build's own checks.
import type { SourceText } from "../../diagnostics/source-text.js";
import { extractTexts } from "../../locale/extract.js";
import { readPo } from "../../locale/po/read.js";
import { poFileOf } from "../../repo/options/languages.js";
import type { Project } from "../../repo/project.js";
import { readText } from "../../repo/sources/read-source.js";
import type { Name, TextService } from "./text-service.js";

export function poServiceOf(project: Project, file: string): TextService | undefined {
  const options = project.isPrepared ? project.setup.file.languages : undefined;
  const isLanguage = options?.others.some((language) => poFileOf(options, language) === file);
  const source = isLanguage ? readText(file, project.recorder, () => {}) : undefined;
  return (
    source && {
      source,
      completionsAt: () => ({ items: [], isIncomplete: false }),
      hoverAt: () => undefined,
      nameAt: (offset) => textAt(project, source, offset),
      symbols: () => [],
      inlayHintsIn: () => [],
    }
  );
}

/** An entry stands for the texts that it serves or, if its wording is outdated, for those of its context. */
function textAt(project: Project, source: SourceText, offset: number): Name | undefined {
  const entries = readPo(source, () => {})?.entries;
  const entry = entries?.find(
    ({ keywordsStart, translationStart }) => keywordsStart <= offset && offset < translationStart,
  );
  if (!entry) return undefined;
  const candidates = extractTexts(project).filter(({ context }) => (entry.context ?? context) === context);
  const exact = candidates.filter((text) => text.source === entry.source);
  const texts = exact.length > 0 || entry.context === undefined ? exact : candidates;
  const declarations = texts.map((text) => text.place()).filter((place) => typeof place !== "string");
  const rename = () => "a text is changed in its source, and `bake locale update` then brings the PO files along";
  const range = { start: entry.keywordsStart, end: entry.translationStart };
  return declarations.length > 0
    ? { range, target: { kind: "declared", declarations, uses: () => [], rename } }
    : undefined;
}
