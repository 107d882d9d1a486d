// Answers the requests that lead from one place in a project to others.
import type * as lsp from "vscode-languageserver";
import { addressOf } from "../analysis/find.js";
import { searchNames } from "../analysis/search.js";
import { assetAt, assetsIn, declarationsOfTarget, usesOfTarget } from "../analysis/text/targets.js";
import type { NameTarget } from "../analysis/text/text-service.js";
import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import { cursorAt, filesOf, serviceIn } from "./cursor.js";
import type { ProjectView } from "./project-view.js";
import type { CheckedState } from "./scheduler.js";
import { type RequestAnswer, SYMBOL_KINDS } from "./text-requests.js";

/** Each symbol's file is read for its range, and an editor asks again with each letter that is typed. */
const MAX_SYMBOLS = 100;

export interface ProjectTarget {
  readonly view: ProjectView;
  readonly target: NameTarget;
}

/** Returns what the name at a position stands for: in its own project, and then in each that shares its declaration. */
export function targetsAt(state: CheckedState, at: lsp.TextDocumentPositionParams): ProjectTarget[] {
  const cursor = cursorAt(state, at);
  const target = cursor?.service.nameAt(cursor.offset)?.target;
  if (!cursor || !target) return [];
  const own = { view: cursor.view, target };
  const others = state.views.filter((view) => view !== own.view && view.served.isUsable);
  return [own, ...others.flatMap((view) => sameTargets(own, view).map((each) => ({ view, target: each })))];
}

function sameTargets({ view: from, target }: ProjectTarget, view: ProjectView): NameTarget[] {
  const same = (file: string) => view.filesAt(from.realPathOf(file));
  if (target.kind === "file") return same(target.file).map((file) => ({ kind: "file", file }));
  if (target.kind === "declared") {
    const [first] = target.declarations;
    return first
      ? same(first.source.file).flatMap((file) => serviceIn({ view, file })?.nameAt(first.start)?.target ?? [])
      : [];
  }
  const { key, owner } = target.asset.entry;
  const assets = same(owner.file).flatMap((file) => assetsIn(view.project, file));
  return assets.filter(({ entry }) => entry.key === key).map((asset) => ({ kind: "asset", asset }));
}

function locationsOf(targets: readonly ProjectTarget[], rangesOf: (each: ProjectTarget) => readonly RangeOrFile[]) {
  const locations = targets.flatMap((each) => rangesOf(each).map((range) => each.view.locationOf(range)));
  return [...new Map(locations.map((location) => [JSON.stringify(location), location])).values()];
}

export const definition: RequestAnswer<lsp.DefinitionParams, lsp.Location[] | null> = (params, state) => {
  const own = targetsAt(state, params).slice(0, 1);
  return own.length > 0 ? locationsOf(own, ({ view, target }) => declarationsOfTarget(view.project, target)) : null;
};

export const references: RequestAnswer<lsp.ReferenceParams, lsp.Location[]> = (params, state) =>
  locationsOf(targetsAt(state, params), ({ view: { project }, target }) => [
    ...(params.context?.includeDeclaration ? declarationsOfTarget(project, target) : []),
    ...usesOfTarget(project, target),
  ]);

export const workspaceSymbols: RequestAnswer<lsp.WorkspaceSymbolParams, lsp.SymbolInformation[]> = (
  { query },
  state,
) => {
  const matches = state.views
    .filter(({ served }) => served.isUsable)
    .flatMap((view) => searchNames(view.project, query, MAX_SYMBOLS).map((match) => ({ view, ...match })));
  const best = matches.sort((a, b) => a.rank - b.rank).slice(0, MAX_SYMBOLS);
  const symbols = best.map(({ view, name, kind, container, range }) => ({
    name,
    kind: SYMBOL_KINDS[kind],
    containerName: container,
    location: view.locationOf(range()),
  }));
  // Projects that share a file each have its symbols.
  return [...new Map(symbols.map((symbol) => [JSON.stringify(symbol), symbol])).values()];
};

/** The answer to `gamebake/assetAt`: the folder of the project, and the address of an asset in it. */
export interface AssetAtResult {
  readonly root: string;
  readonly id: string;
}

/** Finds the record or the script that a position is in. */
export const assetAtPosition: RequestAnswer<lsp.TextDocumentPositionParams, AssetAtResult | null> = (params, state) => {
  for (const { view, file } of filesOf(state, params.textDocument)) {
    const { project, served } = view;
    if (!served.isUsable) continue;
    const source = view.textOf(file);
    const asset = assetAt(project, file, source ? view.offsetIn(source, params.position) : 0);
    if (asset) return { root: served.shownRoot, id: addressOf(asset) };
  }
  return null;
};
