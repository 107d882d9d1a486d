// A quest or a script as an editor shows it, and the commands that change it. All of it is plain data.
import type { Type } from "../../runtime/format/bytecode/types.js";

/** A script has the key that it has as an asset. */
export type OutlineSubject = { readonly quest: string } | { readonly script: string };

/** A call whose arguments are all written out. */
export interface Deed {
  readonly name: string;
  /** By name. A vector is a list, an asset its key, an entity its id, and a state or a quest its name. */
  readonly args: Readonly<Record<string, unknown>>;
  /** The built-in that the call stands in. */
  readonly wrapper?: "WaitUntil" | "Broadcast" | undefined;
  /** Of a condition. */
  readonly isNegated?: boolean | undefined;
}

/** Something that can be called. */
export interface Offer {
  readonly name: string;
  readonly use: "action" | "condition" | "event";
  /** With `{parameter}` where a value goes. */
  readonly sentence: string;
  /** Beside scripts' own types there are `State` and `Quest`. */
  readonly parameters: readonly {
    readonly name: string;
    readonly type: Type;
    readonly default?: unknown;
    /** Its default is worked out at each call. */
    readonly isComputed?: boolean;
  }[];
}

/** Without `deed` and `branches`, the editor does not understand it. */
export interface Item {
  readonly source: string;
  /** The comments above it, without their marks. */
  readonly comment: string;
  readonly line: number;
  readonly lastLine: number;
  readonly deed?: Deed;
  readonly sentence?: string;
}

export interface Action extends Item {
  readonly isOff: boolean;
  /** Of an `if` or a loop. */
  readonly branches?: readonly { readonly heading: string; readonly actions: readonly Action[] }[];
}

export interface FunctionOutline {
  readonly name: string;
  readonly heading: string;
  /** Its own `///` comment, or else its event's. */
  readonly description: string;
  readonly actions: readonly Action[];
}

/** A state, or with no name the top level. */
export interface LevelOutline {
  readonly name: string;
  readonly description: string;
  readonly line: number;
  readonly lastLine: number;
  readonly variables: readonly Item[];
  readonly functions: readonly FunctionOutline[];
  /** Without `to`, the quest finishes. */
  readonly exits: readonly { readonly to: string | undefined; readonly by: string }[];
  /** Its own functions. */
  readonly offers: readonly Offer[];
}

export interface Outline {
  readonly file: string;
  /** Of the file's text. A command that counts items is refused for another version. */
  readonly version: string;
  /** The file has a syntax error. */
  readonly isReadOnly: boolean;
  readonly isOff: boolean;
  /** What `&&` joins in its `When`. */
  readonly conditions: readonly Item[];
  readonly top: LevelOutline;
  readonly states: readonly LevelOutline[];
  readonly offers: readonly Offer[];
}

/** `path` is an action's index, after an index and a branch for each block around it. */
export interface ActionPlace {
  /** Empty for the top level. */
  readonly state: string;
  readonly function: string;
  readonly path: readonly number[];
}

export type OutlineEdit =
  | (ActionPlace &
      (
        | { readonly op: "addAction" | "setAction"; readonly deed: Deed }
        | { readonly op: "moveAction"; readonly to: number }
        | { readonly op: "switchAction"; readonly isOff: boolean }
        | { readonly op: "removeAction" }
      ))
  | { readonly op: "addState" | "removeState"; readonly state: string }
  | { readonly op: "renameState"; readonly state: string; readonly name: string }
  /** With an empty `state`, it describes the quest. */
  | { readonly op: "describe"; readonly state: string; readonly text: string }
  | { readonly op: "addCondition"; readonly deed: Deed }
  | { readonly op: "removeCondition"; readonly index: number }
  | { readonly op: "link" | "unlink"; readonly after: string }
  | { readonly op: "switchQuest"; readonly isOff: boolean };

export type StoryCommand =
  | (OutlineEdit & { readonly subject: OutlineSubject; readonly version?: string | undefined })
  /** It takes the place of any link from one of `after` to one of `before`. */
  | {
      readonly op: "addQuest";
      readonly name: string;
      readonly sector: string;
      readonly after: readonly string[];
      readonly before: readonly string[];
    }
  /** Those that waited for it then wait for what it waited for. */
  | { readonly op: "removeQuest"; readonly quest: string }
  | { readonly op: "renameQuest"; readonly quest: string; readonly name: string }
  | { readonly op: "moveQuest"; readonly quest: string; readonly sector: string };

/** An edit that cannot be made. */
export class Unfit extends Error {}
