// Answers the requests that concern one file alone, by asking its `TextService`.
import type * as lsp from "vscode-languageserver";
import { CompletionItemKind, CompletionItemTag, InsertTextFormat, SymbolKind } from "vscode-languageserver";
import type { Completion, FileSymbol, NameKind } from "../analysis/text/text-service.js";
import type { TextEdit } from "../diagnostics/text-edit.js";
import { cursorAt, textOf } from "./cursor.js";
import { markupOf } from "./markup.js";
import type { CheckedState } from "./scheduler.js";

/** Every request is answered from its parameters, the checked projects, and what the editor can do. */
export type RequestAnswer<Params, Result> = (
  params: Params,
  state: CheckedState,
  client: lsp.ClientCapabilities,
) => Result | Promise<Result>;

/** After these characters a value may follow. They are typed all the time, so they bring up nothing else. */
const BEFORE_VALUES = ["=", ":", ",", " "];
export const COMPLETION_TRIGGERS = ['"', "'", "<", ".", "$", "/", "[", ...BEFORE_VALUES];
const VALUE_KINDS: readonly Completion["kind"][] = ["asset", "template", "member", "file", "folder", "value"];

const COMPLETION_KINDS: Record<Completion["kind"], CompletionItemKind> = {
  asset: CompletionItemKind.Reference,
  template: CompletionItemKind.Class,
  field: CompletionItemKind.Field,
  member: CompletionItemKind.EnumMember,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  variable: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  event: CompletionItemKind.Event,
  state: CompletionItemKind.Module,
  quest: CompletionItemKind.Class,
  keyword: CompletionItemKind.Keyword,
  value: CompletionItemKind.Value,
};

export const SYMBOL_KINDS: Record<NameKind, SymbolKind> = {
  asset: SymbolKind.Object,
  template: SymbolKind.Class,
  field: SymbolKind.Field,
  member: SymbolKind.EnumMember,
  file: SymbolKind.File,
  folder: SymbolKind.Package,
  variable: SymbolKind.Variable,
  function: SymbolKind.Function,
  event: SymbolKind.Event,
  state: SymbolKind.Namespace,
  quest: SymbolKind.Class,
};

export const completion: RequestAnswer<lsp.CompletionParams, lsp.CompletionList | null> = (params, state, client) => {
  const cursor = cursorAt(state, params);
  if (!cursor) return null;
  const { view, service, offset } = cursor;
  const { items, isIncomplete } = service.completionsAt(offset);
  const wantsValue = BEFORE_VALUES.includes(params.context?.triggerCharacter ?? "");
  const { documentationFormat: formats, snippetSupport } = client.textDocument?.completion?.completionItem ?? {};
  const offered = items.filter(({ kind }) => !wantsValue || VALUE_KINDS.includes(kind));
  return {
    isIncomplete,
    items: offered.map(({ label, kind, edit, caretAt, detail, help, isDeprecated, filterText }, index) => ({
      label,
      kind: COMPLETION_KINDS[kind],
      ...(snippetSupport && caretAt !== undefined
        ? {
            textEdit: view.editIn(service.source, asSnippet(edit, caretAt)),
            insertTextFormat: InsertTextFormat.Snippet,
          }
        : { textEdit: view.editIn(service.source, edit) }),
      // The editor matches this with the text that the edit replaces, which may start with a quote.
      filterText: filterText ?? (edit.text.startsWith(label) ? undefined : edit.text),
      sortText: String(index).padStart(String(offered.length).length, "0"),
      detail,
      documentation: help ? markupOf([{ text: help }], formats) : undefined,
      tags: isDeprecated ? [CompletionItemTag.Deprecated] : undefined,
    })),
  };
};

/** Only a snippet can leave the cursor inside the new text, as between an element's tags. */
function asSnippet(edit: TextEdit, caretAt: number): TextEdit {
  const parts = [edit.text.slice(0, caretAt), edit.text.slice(caretAt)];
  return { ...edit, text: parts.map((part) => part.replace(/[$\\}]/g, "\\$&")).join(`\${0}`) };
}

export const hover: RequestAnswer<lsp.HoverParams, lsp.Hover | null> = (params, state, client) => {
  const cursor = cursorAt(state, params);
  const found = cursor?.service.hoverAt(cursor.offset);
  if (!cursor || !found) return null;
  const contents = markupOf(found.parts, client.textDocument?.hover?.contentFormat);
  return { contents, range: cursor.view.rangeIn(cursor.service.source, found.range) };
};

export const signatureHelp: RequestAnswer<lsp.SignatureHelpParams, lsp.SignatureHelp | null> = (
  params,
  state,
  client,
) => {
  const cursor = cursorAt(state, params);
  const found = cursor?.service.signatureAt?.(cursor.offset);
  if (!found) return null;
  const { label, help } = found;
  const wanted = client.textDocument?.signatureHelp?.signatureInformation;
  const parameters = found.parameters.map(
    ({ start, end }): lsp.ParameterInformation => ({
      label: wanted?.parameterInformation?.labelOffsetSupport ? [start, end] : label.slice(start, end),
    }),
  );
  const documentation = help ? markupOf([{ text: help }], wanted?.documentationFormat) : undefined;
  // Without a number the editor would mark the first parameter. One past the last marks none.
  const activeParameter = found.activeParameter ?? parameters.length;
  return { signatures: [{ label, parameters, documentation }], activeSignature: 0, activeParameter };
};

export const documentSymbols: RequestAnswer<
  lsp.DocumentSymbolParams,
  lsp.DocumentSymbol[] | lsp.SymbolInformation[] | null
> = ({ textDocument }, state, client) => {
  const text = textOf(state, textDocument);
  if (!text) return null;
  const { view, service } = text;
  const nested = ({ name, kind, detail, range, nameRange, children }: FileSymbol): lsp.DocumentSymbol => ({
    // VS Code drops the whole answer if a name is blank, or lies outside its symbol.
    name: name.trim() === "" ? JSON.stringify(name) : name,
    kind: SYMBOL_KINDS[kind],
    detail,
    range: view.rangeIn(service.source, {
      start: Math.min(range.start, nameRange.start),
      end: Math.max(range.end, nameRange.end),
    }),
    selectionRange: view.rangeIn(service.source, nameRange),
    children: children.map(nested),
  });
  const flat = (symbols: readonly lsp.DocumentSymbol[], containerName?: string): lsp.SymbolInformation[] =>
    symbols.flatMap(({ name, kind, range, children = [] }) => [
      { name, kind, location: { uri: textDocument.uri, range }, containerName },
      ...flat(children, name),
    ]);
  const symbols = service.symbols().map(nested);
  return client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ? symbols : flat(symbols);
};

export const inlayHints: RequestAnswer<lsp.InlayHintParams, lsp.InlayHint[] | null> = (params, state) => {
  const text = textOf(state, params.textDocument);
  if (!text) return null;
  const { view, service } = text;
  const offsetOf = (position: lsp.Position) => view.offsetIn(service.source, position);
  const hints = service.inlayHintsIn({ start: offsetOf(params.range.start), end: offsetOf(params.range.end) });
  return hints.map(({ offset, text: label }) => ({
    position: view.locationOf(service.source.range(offset)).range.start,
    label,
    paddingLeft: true,
  }));
};
