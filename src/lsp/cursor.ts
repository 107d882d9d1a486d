// Finds the project and the `TextService` that answer for a document.
import type * as lsp from "vscode-languageserver";
import { serviceOf } from "../analysis/text/service-of.js";
import type { TextService } from "../analysis/text/text-service.js";
import { followLinksAbove } from "../files/links.js";
import { pathOfUri } from "./documents.js";
import type { ProjectView } from "./project-view.js";
import type { CheckedState } from "./scheduler.js";

export interface ServedFile {
  readonly view: ProjectView;
  readonly file: string;
}

export interface ServedText extends ServedFile {
  readonly service: TextService;
}

export interface TextCursor extends ServedText {
  readonly offset: number;
}

/** Returns the document as each project reads it. The project whose folder is nearest above it comes first. */
export function filesOf({ views, documents }: CheckedState, { uri }: lsp.TextDocumentIdentifier): ServedFile[] {
  const path = pathOfUri(uri);
  if (path === undefined) return [];
  const realPath = documents.get(uri)?.realPath ?? followLinksAbove(path);
  const distance = ({ file }: ServedFile) => file.length + (file.startsWith("../") ? 2 ** 16 : 0);
  return views
    .flatMap((view) => view.filesAt(realPath).map((file) => ({ view, file })))
    .sort((a, b) => distance(a) - distance(b));
}

export function textOf(state: CheckedState, document: lsp.TextDocumentIdentifier): ServedText | undefined {
  for (const served of filesOf(state, document)) {
    const service = serviceIn(served);
    if (service) return { ...served, service };
  }
  return undefined;
}

export function serviceIn({ view: { project, served }, file }: ServedFile): TextService | undefined {
  // A check that stopped halfway leaves a project that is prepared, and has no catalogs.
  return served.isUsable || !project.isPrepared ? serviceOf(project, file) : undefined;
}

export function cursorAt(state: CheckedState, at: lsp.TextDocumentPositionParams): TextCursor | undefined {
  const text = textOf(state, at.textDocument);
  return text && { ...text, offset: text.view.offsetIn(text.service.source, at.position) };
}
