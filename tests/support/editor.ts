// The least of a text editor, with a language server in the same process at the other end of two streams.
import { PassThrough } from "node:stream";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import {
  createConnection,
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { serve } from "../../src/lsp/server.js";

/** What an editor such as VS Code says that it can do. */
const CAPABILITIES = {
  workspace: {
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
    inlayHint: { refreshSupport: true },
  },
  textDocument: {
    publishDiagnostics: { relatedInformation: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
  },
};

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/**
 * Starts a server for a `TestProject`. `folders` are the workspace folders, from the project's. The test fails if the
 * server logs an error, which it does for any exception that it catches.
 */
export async function editing(project, options = {}) {
  const [toServer, toEditor] = [new PassThrough(), new PassThrough()];
  serve(createConnection(new StreamMessageReader(toServer), new StreamMessageWriter(toEditor)));
  const connection = createProtocolConnection(new StreamMessageReader(toEditor), new StreamMessageWriter(toServer));
  const editor = new TestEditor(project, connection);
  onTestFinished(() => editor.close());
  await editor.initialize(options);
  return editor;
}

export class TestEditor {
  /** Every publishDiagnostics that has come, in order. */
  published = [];
  errors = [];
  hintRefreshes = 0;
  /** The open documents, by file. */
  documents = new Map();
  project;
  connection;

  constructor(project, connection) {
    Object.assign(this, { project, connection });
    connection.onNotification("textDocument/publishDiagnostics", (params) => void this.published.push(params));
    connection.onNotification("window/logMessage", ({ type, message }) => type === 1 && this.errors.push(message));
    connection.onRequest("workspace/inlayHint/refresh", () => void this.hintRefreshes++);
    connection.listen();
  }

  async initialize({ capabilities = CAPABILITIES, folders = [""] } = {}) {
    const workspaceFolders = folders.map((name) => ({ name, uri: this.uriOf(name) }));
    await this.connection.sendRequest("initialize", { processId: null, capabilities, workspaceFolders });
    await this.connection.sendNotification("initialized", {});
  }

  /** A file is a path from the project's folder, or a URI. */
  uriOf(file) {
    return /^\w+:/.test(file) ? file : pathToFileURL(this.project.path(file)).href;
  }

  fileOf(uri) {
    return fileURLToPath(uri).slice(this.project.dir.length + 1);
  }

  textOf(file) {
    return this.documents.get(file)?.getText() ?? this.project.read(file);
  }

  /** Gives a file unsaved text, and opens it if need be. */
  type(file, text = this.textOf(file)) {
    if (this.documents.has(file)) return this.change(file, { text });
    const textDocument = { uri: this.uriOf(file), languageId: "text", version: 1, text };
    this.documents.set(file, TextDocument.create(textDocument.uri, "text", 1, text));
    this.connection.sendNotification("textDocument/didOpen", { textDocument });
    return this;
  }

  /** Replaces a part of an open file, as typing does. */
  splice(file, start, end, text) {
    const document = this.documents.get(file);
    return this.change(file, { range: { start: document.positionAt(start), end: document.positionAt(end) }, text });
  }

  change(file, change) {
    const document = this.documents.get(file);
    TextDocument.update(document, [change], document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    this.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [change] });
    return this;
  }

  closeFile(file) {
    this.documents.delete(file);
    this.connection.sendNotification("textDocument/didClose", { textDocument: { uri: this.uriOf(file) } });
    return this;
  }

  /** Writes files on disk and tells the server, so that a test need not wait for the system's events. */
  write(files) {
    for (const [file, content] of Object.entries(files))
      content === undefined ? this.project.remove(file) : this.project.write({ [file]: content });
    const changes = Object.keys(files).map((file) => ({ uri: this.uriOf(file), type: 2 }));
    this.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
    return this;
  }

  /** Types the text, in which ^ marks the cursor, and returns the parameters of a request there. */
  at(file, marked) {
    const offset = marked.indexOf("^");
    this.type(file, marked.replace("^", ""));
    const position = this.documents.get(file).positionAt(offset);
    return { textDocument: { uri: this.uriOf(file) }, position, range: { start: position, end: position } };
  }

  /** Makes the request `textDocument/<method>` at the ^ in the text. */
  ask(method, file, marked, more = {}) {
    return this.connection.sendRequest(`textDocument/${method}`, { ...this.at(file, marked), ...more });
  }

  /** The labels of the completions at the ^. */
  async offers(file, marked) {
    return (await this.ask("completion", file, marked))?.items.map(({ label }) => label) ?? [];
  }

  /** The protocol's diagnostics of each file that has some, by URI, once the server has checked all that was sent. */
  async diagnostics() {
    // The server publishes before it answers a request.
    await this.connection.sendRequest("textDocument/documentSymbol", { textDocument: { uri: "untitled:" } });
    const latest = new Map(this.published.map(({ uri, diagnostics }) => [uri, diagnostics]));
    return new Map([...latest].filter(([, diagnostics]) => diagnostics.length > 0));
  }

  /** The diagnostics as `TestProject.faults` writes them, sorted. */
  async faults() {
    const all = [...(await this.diagnostics())].flatMap(([uri, diagnostics]) =>
      diagnostics.map(
        ({ range, code, severity }) => `${this.placeOf({ uri, range })} ${code}${severity === 2 ? "!" : ""}`,
      ),
    );
    return all.sort();
  }

  /** A location as `file:line:column`, counted from 1. */
  placeOf({ uri, range: { start } }) {
    return `${this.fileOf(uri)}:${start.line + 1}:${start.character + 1}`;
  }

  /** The text that each file would have after a `WorkspaceEdit`. One that is moved away or deleted has undefined. */
  textsAfter({ documentChanges, changes }) {
    const texts = {};
    const textOf = (file) => (file in texts ? texts[file] : this.textOf(file));
    const steps = documentChanges ?? Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { kind, uri, oldUri, newUri, textDocument, edits } of steps) {
      const file = this.fileOf(uri ?? oldUri ?? textDocument.uri);
      if (kind === "rename") texts[this.fileOf(newUri)] = textOf(file);
      if (kind) texts[file] = kind === "create" ? "" : undefined;
      else texts[file] = TextDocument.applyEdits(TextDocument.create("", "", 0, textOf(file)), edits);
    }
    return texts;
  }

  async close() {
    await this.connection.sendRequest("shutdown");
    this.connection.dispose();
    expect(this.errors).toEqual([]);
  }
}
