// Keeps the documents that the editor has open. Each change makes a new set of them, so that a request which waits for
// its turn is still answered on the text that it was made for.
import { fileURLToPath } from "node:url";
import { type Connection, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { followLinksAbove } from "../files/links.js";

export interface OpenDocument {
  readonly uri: string;
  /** The path as the editor spells it. */
  readonly path: string;
  readonly realPath: string;
  readonly version: number;
  /** The text, without a byte-order mark. */
  readonly text: string;
  /** True if the editor's text starts with a byte-order mark, which then takes a column of the first line. */
  readonly hasMark: boolean;
}

/** The open documents by their URIs. If two are the same file, the one that changed last comes last, and counts. */
export type OpenDocuments = ReadonlyMap<string, OpenDocument>;

/** Returns undefined for a URI that is no file's, as that of an untitled document or of a diff. */
export function pathOfUri(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

export function listenToDocuments(connection: Connection, onChange: (documents: OpenDocuments) => void): void {
  let documents: OpenDocuments = new Map();
  const replace = (uri: string, document?: OpenDocument) => {
    const others = [...documents].filter(([each]) => each !== uri);
    documents = new Map(document ? [...others, [uri, document]] : others);
    onChange(documents);
  };
  const take = ({ document }: { document: TextDocument }) => {
    const { uri, version } = document;
    const path = pathOfUri(uri);
    if (path === undefined) return;
    const realPath = documents.get(uri)?.realPath ?? followLinksAbove(path);
    const whole = document.getText();
    const hasMark = whole.startsWith("\ufeff");
    replace(uri, { uri, path, realPath, version, text: hasMark ? whole.slice(1) : whole, hasMark });
  };
  const synced = new TextDocuments(TextDocument);
  synced.onDidChangeContent(take);
  // A save may change the file's encoding, though the text stays the same.
  synced.onDidSave(take);
  synced.onDidClose(({ document }) => replace(document.uri));
  synced.listen(connection);
}
