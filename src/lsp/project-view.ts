// A project together with the documents that it was last checked over. This is the one place that translates between
// the project's paths and offsets, and the protocol's URIs and positions.
import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as lsp from "vscode-languageserver";
import { type Position, type PositionRange, positionRangeOf, type RangeOrFile } from "../diagnostics/diagnostic.js";
import type { Range, SourceText } from "../diagnostics/source-text.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import { followLinksAbove } from "../files/links.js";
import type { Project } from "../repo/project.js";
import { readText } from "../repo/sources/read-source.js";
import type { OpenDocument, OpenDocuments } from "./documents.js";
import type { ServedProject } from "./served-project.js";

export class ProjectView {
  readonly project: Project;
  private readonly byRealPath: ReadonlyMap<string, OpenDocument>;

  constructor(
    readonly served: ServedProject,
    documents: OpenDocuments,
  ) {
    this.project = served.project;
    this.byRealPath = new Map(Array.from(documents.values(), (document) => [document.realPath, document]));
  }

  realPathOf(file: string): string {
    return this.served.paths.realPathOf(file);
  }

  /** Returns the paths by which the project has read a file. There are none if the file is no part of it. */
  filesAt(realPath: string): string[] {
    return this.served.paths.pathsOf(realPath).filter((file) => this.project.recorder.seen.has(file));
  }

  documentOf(file: string): OpenDocument | undefined {
    return this.byRealPath.get(this.realPathOf(file));
  }

  /** Returns a file's text as the project reads it, or undefined if it cannot. */
  textOf(file: string): SourceText | undefined {
    return readText(file, this.project.recorder, () => {}, this.served.files.optionsOf(file));
  }

  /** An open file keeps the URI that the editor gave it, since an editor may take another spelling for another file. */
  uriOf(file: string): string {
    return this.documentOf(file)?.uri ?? this.uriOfPath(file);
  }

  /** Returns the URI of the path itself, which may be a link. */
  uriOfPath(file: string): string {
    const { root, shownRoot } = this.served;
    const shown = resolve(shownRoot, file);
    // If the editor reaches the project through a link, `../` leads somewhere else from there.
    const leadsAway = root !== shownRoot && file.startsWith("../") && followLinksAbove(shown) !== this.realPathOf(file);
    return pathToFileURL(leadsAway ? resolve(root, file) : shown).href;
  }

  /** Returns the URI by which to move a file: the editor's own, unless either name is a link to the other. */
  uriToMove(file: string): string {
    const document = this.documentOf(file);
    const isLink = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    const isSameName = document && !isLink(document.path) && !isLink(resolve(this.served.root, file));
    return isSameName ? document.uri : this.uriOfPath(file);
  }

  locationOf(range: RangeOrFile): lsp.Location {
    return this.locationAt(positionRangeOf(range));
  }

  locationAt(place: Position | PositionRange): lsp.Location {
    return { uri: this.uriOf(place.file), range: this.rangeAt(place) };
  }

  /** A workbook has no lines that a text editor could show, so a cell is placed at the top of its file. */
  rangeAt(place: Position | PositionRange): lsp.Range {
    const at = (line: number, column: number): lsp.Position =>
      place.cell
        ? { line: 0, character: 0 }
        : { line: line - 1, character: column - 1 + (line === 1 ? this.markWidth(place.file) : 0) };
    const start = at(place.line, place.column);
    return { start, end: "endLine" in place ? at(place.endLine, place.endColumn) : start };
  }

  rangeIn(source: SourceText, { start, end }: Range): lsp.Range {
    return this.rangeAt(positionRangeOf(source.range(start, end)));
  }

  editIn(source: SourceText, edit: TextEdit): lsp.TextEdit {
    return { range: this.rangeIn(source, edit), newText: edit.text };
  }

  /** A position past the end of its line, or of the text, means that end. */
  offsetIn(source: SourceText, { line, character }: lsp.Position): number {
    return source.rangeFrom(line + 1, character + 1 - (line === 0 ? this.markWidth(source.file) : 0)).start;
  }

  private markWidth(file: string): number {
    return this.documentOf(file)?.hasMark ? 1 : 0;
  }
}
