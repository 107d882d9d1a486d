// These types list every change that a tool can ask for. Commands are plain data, so that they can cross a socket.
import type { Path } from "../runtime/format/data/paths.js";

/** A change to one value. `ValueCommand` adds which object and which path it applies to. */
export type Edit =
  | { readonly op: "set"; readonly value: unknown }
  /** Removes the object's own value. If the object has none, this drops the value that it inherits. */
  | { readonly op: "unset" }
  /** Removes the object's own value, if it has one, so that an inherited value or a default shows again. */
  | { readonly op: "revert" }
  | { readonly op: "insert"; readonly index: number; readonly value: unknown }
  | { readonly op: "move"; readonly index: number; readonly to: number }
  | { readonly op: "remove"; readonly index: number }
  /** Calls the method at the path, with `value` as its arguments. Only a running game's objects have methods. */
  | { readonly op: "call"; readonly value: unknown };

/** `id` is an asset's `Type:key`. */
export type ValueCommand = Edit & { readonly id: string; readonly path: Path };

export interface CreateCommand {
  readonly op: "create";
  readonly id: string;
  readonly value: unknown;
  readonly parents?: readonly string[] | undefined;
  /** The lists in `value` include the items that they inherit by `x-merge`, which are then not written again. */
  readonly hasWholeLists?: boolean | undefined;
  /** The value is written even if it breaks the schema, for someone to finish in a text editor. */
  readonly mayBeInvalid?: boolean | undefined;
  /** The file to write the asset in. By default it goes beside the type's other assets. */
  readonly file?: string | undefined;
}

export interface SetParentsCommand {
  readonly op: "setParents";
  readonly id: string;
  /** All of the asset's parents, of which the later ones win. */
  readonly parents: readonly string[];
  /** The parents that the sender saw. The command is refused if the asset no longer has these. */
  readonly expected?: readonly string[] | undefined;
}

/** The `delete` commands that stand next to each other in a batch are run as one. */
export interface DeleteCommand {
  readonly op: "delete";
  readonly id: string;
  /** The redirects to the asset go too, and do not stop the command. This is the default for a script. */
  readonly dropsRedirects?: boolean | undefined;
}

/** A guard against stale edits. The commands sent with it are refused unless the value at `path` is still `value`. */
export interface ExpectCommand {
  readonly op: "expect";
  readonly id: string;
  readonly path: Path;
  readonly value: unknown;
}

export type Command = EditCommand | ExpectCommand;

export function isValueCommand(command: Command): command is ValueCommand {
  return "path" in command && command.op !== "expect";
}

export type EditCommand =
  | ValueCommand
  | CreateCommand
  | {
      readonly op: "duplicate" | "rename";
      readonly id: string;
      readonly key: string;
      /** The old key goes on working. This is the default for a script, whose entities would otherwise be lost. */
      readonly leavesRedirect?: boolean | undefined;
    }
  | SetParentsCommand
  | DeleteCommand;

/** The one result of commands that were sent together, which all happen or all do not. */
export type CommandResult =
  { readonly ok: true; readonly result?: unknown } | { readonly ok: false; readonly reason: string };
