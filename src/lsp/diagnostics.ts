// Turns the projects' diagnostics into the protocol's, and sends those of each file whenever they change.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type * as lsp from "vscode-languageserver";
import { type ClientCapabilities, DiagnosticSeverity, type PublishDiagnosticsParams } from "vscode-languageserver";
import { type Diagnostic, isError, type Note, type Position } from "../diagnostics/diagnostic.js";
import { formatCell, formatNote } from "../diagnostics/print.js";
import type { OpenDocuments } from "./documents.js";
import type { ProjectView } from "./project-view.js";

const MANUAL = new URL(
  "docs/diagnostics.md",
  pathToFileURL(createRequire(import.meta.url).resolve("gamebake/package.json")),
);

export function toProtocolDiagnostic(
  view: ProjectView,
  diagnostic: Diagnostic,
  client: ClientCapabilities,
): lsp.Diagnostic {
  const { code, notes } = diagnostic;
  const withCell = (place: Note) => (place.cell ? `${formatCell(place)}: ${place.message}` : place.message);
  const located = notes.filter(({ file }) => file !== undefined);
  // A note with a place is in the message too, unless the editor says that it shows related places.
  const showsRelated = client.textDocument?.publishDiagnostics?.relatedInformation;
  const inMessage = notes.filter((note) => !showsRelated || note.file === undefined);
  return {
    range: view.rangeAt(diagnostic),
    severity: isError(diagnostic) ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    codeDescription: { href: `${MANUAL}#${code}` },
    source: "gamebake",
    message: [withCell(diagnostic), ...inMessage.map(formatNote)].join("\n"),
    relatedInformation: located.map((note) => ({
      location: view.locationAt(note as Position),
      message: withCell(note),
    })),
  };
}

type Found = readonly [ProjectView, Diagnostic];

/** What was last sent for one URI. */
interface SentDiagnostics {
  readonly from: readonly Diagnostic[];
  readonly json: string;
}

export class DiagnosticPublisher {
  private sent = new Map<string, SentDiagnostics>();
  /** The open documents' URIs at the last call. When they change, so may the URI of any related place. */
  private openUris = "";

  constructor(private readonly send: (params: PublishDiagnosticsParams) => void) {}

  publish(views: readonly ProjectView[], documents: OpenDocuments, client: ClientCapabilities): void {
    const [before, byUri] = [this.sent, diagnosticsByUri(views)];
    const openUris = JSON.stringify(Array.from(documents.values(), ({ uri, hasMark }) => [uri, hasMark]).sort());
    const mayReuse = openUris === this.openUris;
    [this.sent, this.openUris] = [new Map(), openUris];
    // Clearing comes first, since the editor may take a file's old URI and its new one for the same.
    for (const uri of before.keys()) if (!byUri.has(uri)) this.send({ uri, diagnostics: [] });
    for (const [uri, found] of byUri) {
      const [last, from] = [before.get(uri), found.map(([, diagnostic]) => diagnostic)];
      // A file that was not read again keeps its very objects, so a project with many warnings converts few of them.
      if (mayReuse && last?.from.length === from.length && last.from.every((each, i) => each === from[i])) {
        this.sent.set(uri, last);
        continue;
      }
      const converted = found.map(([view, diagnostic]) => toProtocolDiagnostic(view, diagnostic, client));
      // Two projects that share a file mostly find the same in it.
      const distinct = new Map(
        converted.map((each) => [JSON.stringify([each.range, each.severity, each.message]), each]),
      );
      const diagnostics = [...distinct.values()];
      const json = JSON.stringify(diagnostics);
      this.sent.set(uri, { from, json });
      if (json !== last?.json) this.send({ uri, version: documents.get(uri)?.version, diagnostics });
    }
  }
}

function diagnosticsByUri(views: readonly ProjectView[]): Map<string, Found[]> {
  const byUri = new Map<string, Found[]>();
  const byRealPath = new Map<string, Found[]>();
  for (const view of views) {
    for (const diagnostic of view.served.diagnostics) {
      const realPath = view.realPathOf(diagnostic.file);
      const found = byRealPath.get(realPath) ?? [];
      if (found.push([view, diagnostic]) > 1) continue;
      byRealPath.set(realPath, found);
      byUri.set(view.uriOf(diagnostic.file), found);
    }
  }
  return byUri;
}
