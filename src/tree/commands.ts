// Every change that a tool can ask for. Commands are plain data, so that they can be sent.
import type { Path } from "../runtime/format/data/paths.js";

/** A change at one place in a value. */
export type Edit =
  | { readonly op: "set"; readonly value: unknown }
  /** Takes away the object's own value; if it has none, drops the one that it inherits. */
  | { readonly op: "unset" }
  /** Takes away the object's own value, if it has one. */
  | { readonly op: "revert" }
  | { readonly op: "insert"; readonly index: number; readonly value: unknown }
  | { readonly op: "move"; readonly index: number; readonly to: number }
  | { readonly op: "remove"; readonly index: number }
  /** Calls the method that is there. Only a running game has any. */
  | { readonly op: "call"; readonly value: unknown };

/** `id` is an asset's `Type:key`. */
export type ValueCommand = Edit & { readonly id: string; readonly path: Path };

export interface CreateCommand {
  readonly op: "create";
  readonly id: string;
  readonly value: unknown;
  readonly parents?: readonly string[] | undefined;
  /** By default, beside the type's other assets. */
  readonly file?: string | undefined;
}

/** Refuses the commands that it is sent with, unless the value is still what the tool was shown. */
export interface Expectation {
  readonly op: "expect";
  readonly id: string;
  readonly path: Path;
  readonly value: unknown;
}

export type Command = EditCommand | Expectation;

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
      readonly leavesRedirect?: boolean | undefined;
    }
  | { readonly op: "delete"; readonly id: string };

/** Commands that are sent together happen together, or not at all. */
export type CommandResult =
  { readonly ok: true; readonly result?: unknown } | { readonly ok: false; readonly reason: string };
