// The queries that the studio's page sends to the watcher, and their results. Assets' values and edits go through the
// property tree instead. Long lists are fetched a page at a time.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { CellChange } from "../../edit/import/summary.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { Outline, OutlineSubject } from "../../script/outline/model.js";
import type { TextQueries } from "./texts/api.js";

export type * from "../../script/outline/model.js";
export type { GameInfo } from "../games.js";
export type * from "./texts/api.js";

export interface StudioApi extends TextQueries {
  summary(): Summary;
  /** Returns a page of the explorer's rows. */
  rows(query: RowQuery & RowWindow): Page<ExplorerRow>;
  /** Finds an asset in the explorer: its group, and the index that its row has once that group is open. */
  reveal(query: RowQuery & { readonly id: string }): { readonly group: string; readonly index: number } | undefined;
  /** Returns the ids of all of the table's rows in order, or undefined if the query's `knownVersion` still holds. */
  table(query: TableQuery): TableRows | undefined;
  about(id: string): AssetInfo | undefined;
  links(id: string): AssetUses;
  /** Returns the first keys of these types that match a search, for a reference's suggestions. */
  keys(query: { readonly types: readonly string[]; readonly search: string; readonly templates?: boolean }): string[];
  /** Returns the `Type:key` that a reference, or a parent's name, leads to. `prefixes` are its `x-ref-prefix`. */
  resolve(query: {
    readonly types: readonly string[];
    readonly key: string;
    readonly prefixes?: readonly string[];
    readonly isParent?: boolean;
  }): string | undefined;
  /** Returns the first files below an `x-file` folder whose paths match a search. */
  files(query: { readonly folder: string; readonly search: string }): string[];
  /** Returns a hash of a linked file's content, or undefined if there is no such file. */
  fileVersion(query: LinkedFileQuery): string | undefined;
  /** Tells whether saved games are likely to hold the asset's key, so that a rename should leave a redirect. */
  mayBeSaved(id: string): boolean;
  /** Returns the top-level variables of a script. */
  variables(script: string): { readonly name: string; readonly type: string }[];
  /** Returns every quest of the project. */
  quests(query: null): QuestSummary[];
  outline(subject: OutlineSubject): Outline | undefined;
  excerpt(query: ExcerptQuery): Excerpt | undefined;
}

/** What every view needs to know of the project. The page fetches it again after each change. */
export interface Summary {
  /** The name of the project's folder. */
  readonly name: string;
  readonly types: readonly TypeOverview[];
  /** The first few hundred diagnostics, errors before warnings. `errors` and `warnings` count them all. */
  readonly diagnostics: readonly AssetDiagnostic[];
  readonly errors: number;
  readonly warnings: number;
  /** The reason why the project cannot be read at all, if it cannot. */
  readonly failure?: string;
  readonly hasScripts: boolean;
  /** The languages of bake.json, if the project is translated into any. */
  readonly languages?: { readonly source: string; readonly others: readonly string[] } | undefined;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

/** A widget or a preview that bake.json names. The page is sent the list again whenever one of them changes. */
export interface StudioModule {
  readonly kind: "widget" | "preview";
  readonly name: string;
  readonly file: string;
  /** The module's address, relative to the page. It is new after each change to the module or to what it imports. */
  readonly url: string;
  /** The reason why the module cannot be loaded, if the server can tell. */
  readonly error?: string | undefined;
}

export interface TypeOverview {
  readonly name: string;
  readonly count: number;
  readonly hasSources: boolean;
  /** The field that holds an asset's key, if all of the type's sources use the same one. */
  readonly keyField: string | undefined;
}

/** A diagnostic with the id of the asset that it is about and, if it lies in a quest, that quest's name. */
export type AssetDiagnostic = Diagnostic & { readonly id?: string | undefined; readonly quest?: string | undefined };

export interface RowWindow {
  readonly offset: number;
  readonly count: number;
}

export interface Page<Item> {
  readonly total: number;
  readonly offset: number;
  readonly items: readonly Item[];
}

export type Grouping = "type" | "package" | "folder";

export interface RowQuery {
  readonly by: Grouping;
  readonly search: string;
  /** The groups that the user has opened or closed. The server decides for the others. */
  readonly open: readonly (readonly [group: string, isOpen: boolean])[];
}

/** A row of the explorer, which is a group's heading or an asset. */
export type ExplorerRow =
  | { readonly group: string; readonly count: number; readonly isOpen: boolean }
  | { readonly id: string; readonly isTemplate: boolean; readonly isExternal?: true | undefined };

export interface TableQuery {
  readonly type: string;
  /** Words that the key must contain, and conditions as `bake ls --where` takes them. */
  readonly filter: string;
  readonly sort?: { readonly path: readonly string[]; readonly isDescending: boolean } | undefined;
  /** The `version` of the rows that the page already has for this query, if it has any. */
  readonly knownVersion?: string | undefined;
}

/** The lists of ids are arrays in JSON text, which crosses the socket several times faster than a long array. */
export interface TableRows {
  /** Changes when an asset is added, removed or moved, and not when a value is edited. */
  readonly version: string;
  readonly ids: string;
  /** The assets that fail a condition of the filter. They are listed only for a page that may still show them. */
  readonly failingIds: string;
}

/** The extension of `file` chooses the format. */
export interface ExportRequest {
  readonly type: string;
  readonly file: string;
}

export interface ExportedFile {
  readonly base64: string;
  /** The assets and files that got no rows, since they have errors. */
  readonly leftOut: readonly string[];
}

export interface ImportRequest extends ExportRequest {
  readonly base64: string;
  /** To apply an import, this must be the `version` of its preview. */
  readonly version?: string;
}

export interface ImportPreview {
  /** This stands for the changes. It is undefined if there are none, or if the import is refused. */
  readonly version?: string | undefined;
  readonly summary: readonly string[];
  /** These three have only the first few hundred. */
  readonly changes: readonly CellChange[];
  readonly newKeys: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface QuestSummary {
  readonly name: string;
  readonly sector: string;
  readonly description: string;
  readonly isOff: boolean;
  readonly file: string;
  readonly line: number;
  readonly lastLine: number;
  /**
   * The quests that this one waits for. A need that is not plain is part of a larger condition that a programmer wrote,
   * so the editor cannot unlink it.
   */
  readonly needs: readonly { readonly name: string; readonly isPlain: boolean }[];
}

export interface AssetInfo {
  readonly file: string;
  readonly package: string;
  /** The parents' names as they are written. */
  readonly parents: readonly string[];
  /** The key of each parent, or null for one that is not in the project. */
  readonly parentKeys: readonly (string | null)[];
  readonly isTemplate: boolean;
  /** This member is set if only an external source has the asset, which then cannot be edited. */
  readonly isExternal?: true | undefined;
}

export interface UseRow {
  readonly id: string;
  readonly isParent: boolean;
}

export interface AssetUses {
  readonly uses: readonly UseRow[];
  /** The first assets that use this one. `users` counts them all. */
  readonly usedBy: readonly UseRow[];
  readonly users: number;
  /**
   * For each file that holds the asset's key and cannot be read far enough to tell if that is a use, its first error.
   */
  readonly hidingErrors: readonly Diagnostic[];
}

/** Names a file that an asset links to: the schema's `x-file` folder, and a path below it. */
export interface LinkedFileQuery {
  readonly folder: string;
  readonly name: string;
  /** The id of the asset or template that names the file. */
  readonly id: string;
}

/** Asks for the text around an asset's value, or around a position in a file. */
export type ExcerptQuery =
  | { readonly id: string; readonly path: Path }
  | { readonly file: string; readonly line: number; readonly column: number; readonly sheet?: string | undefined };

/** A part of a file's text, split into the marked range and what comes before and after it. */
export interface Excerpt {
  readonly file: string;
  /** A workbook has none, since each of its lines starts with the number of its row. */
  readonly firstLine: number | undefined;
  readonly before: string;
  readonly marked: string;
  readonly after: string;
  /** Whether the file has more text than the excerpt. */
  readonly isCut: boolean;
}
