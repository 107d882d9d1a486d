// The settings that all rows of a grid share, and what a row passes to its editor.
import { type ComponentType, createContext } from "react";
import type { Path } from "../../runtime/format/data/paths.js";
import type { AssetDiagnostic } from "../../server/studio/api.js";
import type { Command, CommandResult } from "../../tree/commands.js";
import type { Handle } from "../../tree/handle.js";
import type { Baseline } from "./baseline.js";
import type { DraftValue } from "./draft.js";

export interface GridSettings {
  readonly handle: Handle;
  /** Sends commands that replace no value, such as calls. Every other edit is saved through a `Baseline`. */
  apply(commands: readonly Command[]): Promise<CommandResult>;
  /** Whether the values come from source files, which someone else may change meanwhile. */
  readonly isFromSources?: boolean;
  /** Whether the grid shows a running game's object, whose methods can be called. */
  readonly hasMethods?: boolean;
  /** The type of the assets, for links to their parents. */
  readonly type?: string;
  /** The top-level field that holds the asset's key. The grid shows it as read-only. */
  readonly keyField?: string | undefined;
  /** The id of the asset, if the grid shows the translations of its texts. */
  readonly translatedId?: string | undefined;
  /** A top-level field that the grid leaves out. */
  readonly hidden?: string | undefined;
  readonly diagnostics?: readonly { readonly pointer: string | undefined; readonly diagnostic: AssetDiagnostic }[];
  /** The JSON pointer of a field that a link leads to. The grid expands the rows above it, and focuses it. */
  readonly revealed?: string | undefined;
  /** The JSON pointer of the highlighted field. */
  readonly selected?: string;
  onSelect?(path: Path): void;
}

export interface DraftGridProps {
  readonly draft: DraftValue | undefined;
  readonly hidden?: string | undefined;
}

interface GridContextValue extends GridSettings {
  /** The grid for a row's dialogs. Grids hold rows, so a row that imported this would make an import cycle. */
  readonly DraftGrid: ComponentType<DraftGridProps>;
}

export const GridContext = createContext({} as GridContextValue);

/** One field of the grid, as its editor sees it. */
export interface GridField {
  readonly handle: Handle;
  readonly path: Path;
  readonly label: string;
  readonly isReadOnly: boolean;
  /** Returns what the field, or a part of it, shows now, or will once the edit of `earlier` is saved. */
  baselineOf(handle: Handle, earlier?: Baseline): Baseline;
  /** Returns what the field showed when the user pressed the control that is now acting. */
  takeGesture(): Baseline;
  /** Saves the gesture's edit. Resolves to false if it was refused, and the row then shows the reason. */
  send(commandsOf: () => readonly Command[]): Promise<boolean>;
  /** Like `send`, but does nothing while the last such edit is being saved, since the row is about to change. */
  sendOnce(commandsOf: () => readonly Command[]): Promise<boolean>;
  setError(error: string | undefined): void;
}
