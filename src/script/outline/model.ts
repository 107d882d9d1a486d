// The outline of a quest or a script, as the quest editor shows it, and the commands that change it. Outlines and
// commands are plain data, since they travel between the studio and its server.
import type { Type } from "../../runtime/format/bytecode/types.js";

/** What an outline is of: a quest by its name, or a script by its key as an asset. */
export type OutlineSubject = { readonly quest: string } | { readonly script: string };

/** A call that the editor understands: it has a template, and all its arguments are written out as constants. */
export interface KnownCall {
  readonly name: string;
  /**
   * The arguments by name. A vector is a list, an asset is its key, an entity its id, and a state or quest its name.
   */
  readonly args: Readonly<Record<string, unknown>>;
  /** The names of the `String` arguments that are written as `Text("…")`, and so go to translators. */
  readonly translated?: readonly string[] | undefined;
  /** The built-in that has this call as its argument. */
  readonly wrapper?: "WaitUntil" | "Broadcast" | undefined;
  /** Whether the call is a condition with `!` before it. */
  readonly isNegated?: boolean | undefined;
}

/** The template of a call that the editor can write: a native, an event, a built-in or a function of the script. */
export interface CallTemplate {
  readonly name: string;
  readonly use: "action" | "condition" | "event";
  /** The words that the editor shows for the call, with `{parameter}` where an argument goes. */
  readonly sentence: string;
  /** The parameters. Their types are those of scripts, and also `State` and `Quest`. */
  readonly parameters: readonly {
    readonly name: string;
    readonly type: Type;
    readonly default?: unknown;
    /** Whether the default is an expression that is evaluated at each call, and so cannot be shown as a value. */
    readonly isComputed?: boolean;
    /** The smallest number that makes sense. */
    readonly least?: number;
  }[];
}

/** A statement, a condition or a variable. If it has no known call and no branches, the editor shows it as code. */
export interface OutlineItem {
  readonly source: string;
  /** The comments above the item, without their `//` or other markers. */
  readonly comment: string;
  readonly line: number;
  readonly lastLine: number;
  readonly knownCall?: KnownCall;
  readonly sentence?: string;
}

/** A statement of a function. */
export interface OutlineAction extends OutlineItem {
  readonly isOff: boolean;
  /** The blocks of an `if` or a loop. */
  readonly branches?: readonly { readonly heading: string; readonly actions: readonly OutlineAction[] }[];
}

export interface FunctionOutline {
  readonly name: string;
  readonly heading: string;
  /** The function's `///` comment, or else that of the event which it handles. */
  readonly description: string;
  readonly actions: readonly OutlineAction[];
}

/** A state, or the top level, whose name is empty. */
export interface LevelOutline {
  readonly name: string;
  readonly description: string;
  readonly line: number;
  readonly lastLine: number;
  readonly variables: readonly OutlineItem[];
  readonly functions: readonly FunctionOutline[];
  /** The ways out, each with the handler that takes it. If `to` is undefined, the quest finishes. */
  readonly exits: readonly { readonly to: string | undefined; readonly by: string }[];
  /** The templates for the functions that this level declares. */
  readonly templates: readonly CallTemplate[];
}

export interface Outline {
  readonly file: string;
  /** A digest of the file's text. A command that carries another version is refused. */
  readonly version: string;
  /** Whether the file has a syntax error, which rules out editing. */
  readonly isReadOnly: boolean;
  readonly isOff: boolean;
  /** The conditions that `&&` joins in the quest's `When`. */
  readonly conditions: readonly OutlineItem[];
  readonly top: LevelOutline;
  readonly states: readonly LevelOutline[];
  /** The templates for natives, events and built-ins, which every level can call. */
  readonly templates: readonly CallTemplate[];
}

/** The address of an action in an outline. */
export interface ActionAddress {
  /** The state's name, or "" for the top level. */
  readonly state: string;
  readonly function: string;
  /** A statement's index and a branch's index for each block around the action, and then the action's own index. */
  readonly path: readonly number[];
}

export type OutlineEdit =
  | (ActionAddress &
      (
        | { readonly op: "addAction" | "setAction"; readonly knownCall: KnownCall }
        | { readonly op: "moveAction"; readonly to: number }
        | { readonly op: "switchAction"; readonly isOff: boolean }
        | { readonly op: "removeAction" }
      ))
  | { readonly op: "removeFunction"; readonly state: string; readonly function: string }
  | { readonly op: "addState" | "removeState" | "setFirstState"; readonly state: string }
  | { readonly op: "renameState"; readonly state: string; readonly name: string }
  /** Sets a state's description, or the quest's if `state` is empty. */
  | { readonly op: "describe"; readonly state: string; readonly text: string }
  | { readonly op: "addCondition"; readonly knownCall: KnownCall }
  | { readonly op: "removeCondition"; readonly index: number }
  | { readonly op: "link" | "unlink"; readonly after: string }
  | { readonly op: "switchQuest"; readonly isOff: boolean };

/** The version of the outline on which a command was chosen. */
interface Versioned {
  readonly version?: string | undefined;
}

export type QuestCommand =
  | (OutlineEdit & Versioned & { readonly subject: OutlineSubject })
  /** Adds a quest, which replaces any direct link from one of `after` to one of `before`. */
  | {
      readonly op: "addQuest";
      readonly name: string;
      readonly sector: string;
      readonly after: readonly string[];
      readonly before: readonly string[];
      /** Whether those links were chosen on the screen, so that the command is refused if one has gone since. */
      readonly expectsLinks?: boolean | undefined;
    }
  /** Removes a quest. The quests that waited for it then wait for the ones that it waited for. */
  | (Versioned & { readonly op: "removeQuest"; readonly quest: string })
  | (Versioned & { readonly op: "renameQuest"; readonly quest: string; readonly name: string })
  | (Versioned & { readonly op: "moveQuest"; readonly quest: string; readonly sector: string });

/** The error for an edit that cannot be made. Its message is shown to the user. */
export class OutlineEditError extends Error {}
