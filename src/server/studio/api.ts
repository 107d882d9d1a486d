// What the studio's page asks of the watcher, beside the property tree. Long lists come a page at a time.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Path } from "../../runtime/format/data/paths.js";

import type { Outline, OutlineSubject } from "../../script/outline/model.js";

export type * from "../../script/outline/model.js";
export type { GameInfo } from "../games.js";

export interface StudioApi {
  summary(): Summary;
  rows(query: RowQuery & RowWindow): Page<Row>;
  /** Its group, and its row once that group is open. */
  reveal(query: RowQuery & { readonly id: string }): { readonly group: string; readonly index: number } | undefined;
  /** The ids of a type's assets. */
  table(query: TableQuery & RowWindow): Page<string>;
  about(id: string): About | undefined;
  links(id: string): AssetUses;
  keys(query: { readonly types: readonly string[]; readonly search: string; readonly templates?: boolean }): string[];
  /** The `Type:key` that a reference leads to. */
  resolve(query: { readonly types: readonly string[]; readonly key: string }): string | undefined;
  files(query: { readonly folder: string; readonly search: string }): string[];
  /** It changes with a linked file's content. Undefined if there is no such file. */
  fileVersion(query: { readonly folder: string; readonly name: string }): string | undefined;
  /** The top-level variables of a script. */
  variables(script: string): { readonly name: string; readonly type: string }[];
  story(query: null): QuestSummary[];
  outline(subject: OutlineSubject): Outline | undefined;
  excerpt(query: ExcerptQuery): Excerpt | undefined;
}

export interface Summary {
  /** The project's folder. */
  readonly name: string;
  readonly types: readonly TypeSummary[];
  /** The first of them, errors before warnings. */
  readonly problems: readonly AssetDiagnostic[];
  readonly errors: number;
  readonly warnings: number;
  /** Why the project cannot be read at all. */
  readonly failure?: string;
  readonly hasScripts: boolean;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

export interface TypeSummary {
  readonly name: string;
  readonly count: number;
  readonly hasSources: boolean;
  /** The field that holds an asset's key. */
  readonly keyField: string | undefined;
}

/** With the asset that it is about, and in a script the quest. */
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
  /** The groups that were opened or shut by hand. */
  readonly open: readonly (readonly [group: string, isOpen: boolean])[];
}

export type Row =
  | { readonly group: string; readonly count: number; readonly isOpen: boolean }
  | { readonly id: string; readonly isTemplate: boolean };

export interface TableQuery {
  readonly type: string;
  /** Words that the key must have, and conditions as `bake ls --where` takes them. */
  readonly filter: string;
  readonly sort?: { readonly path: readonly string[]; readonly isDescending: boolean } | undefined;
  /** Rows keep their places through edits, until this changes. */
  readonly turn: number;
}

export interface QuestSummary {
  readonly name: string;
  readonly sector: string;
  readonly description: string;
  readonly isOff: boolean;
  readonly file: string;
  readonly line: number;
  readonly lastLine: number;
  /** One that is not plain is a part of a programmer's condition. */
  readonly needs: readonly { readonly name: string; readonly isPlain: boolean }[];
}

export interface About {
  readonly file: string;
  readonly package: string;
  readonly parents: readonly string[];
  readonly isTemplate: boolean;
}

export interface UseRow {
  readonly id: string;
  readonly isParent: boolean;
}

export interface AssetUses {
  readonly uses: readonly UseRow[];
  /** The first of them. */
  readonly usedBy: readonly UseRow[];
  readonly users: number;
}

export type ExcerptQuery =
  | { readonly id: string; readonly path: Path }
  | { readonly file: string; readonly line: number; readonly column: number };

/** A file's text around a place, in three parts. */
export interface Excerpt {
  readonly file: string;
  readonly firstLine: number;
  readonly before: string;
  readonly marked: string;
  readonly after: string;
  readonly isCut: boolean;
}
