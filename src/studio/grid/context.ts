// What every row of a grid shares.
import { createContext } from "react";
import type { Path } from "../../runtime/format/data/paths.js";
import type { AssetDiagnostic } from "../../server/studio/api.js";
import type { Command, CommandResult } from "../../tree/commands.js";
import type { Handle } from "../../tree/handle.js";

export interface GridSettings {
  readonly handle: Handle;
  apply(commands: readonly Command[]): Promise<CommandResult>;
  /** Its values lie in files, which someone else may change. */
  readonly isOfSources?: boolean;
  readonly hasMethods?: boolean;
  /** The type of the assets, for links to their parents. */
  readonly type?: string;
  readonly keyField?: string | undefined;
  readonly hidden?: string | undefined;
  readonly problems?: readonly { readonly pointer: string | undefined; readonly problem: AssetDiagnostic }[];
  /** The pointer of the field to open the way to, and to focus. */
  readonly revealed?: string | undefined;
  readonly selected?: string;
  onSelect?(path: Path): void;
}

export const GridContext = createContext({} as GridSettings);

/** What a row gives its editor. */
export interface GridField {
  readonly handle: Handle;
  readonly path: Path;
  readonly label: string;
  readonly isLocked: boolean;
  readonly isInvalid: boolean;
  /** False if they were refused, which the row then explains. */
  send(commands: readonly Command[]): Promise<boolean>;
  setFault(fault: string | undefined): void;
}
