// The format of a saved world. All is addressed by name, so that a save outlasts the bytecode that made it.

import type { Type } from "../format/bytecode/types.js";
import { checksumOf } from "../format/checksum.js";
import { ContentError } from "../format/errors.js";
import type { Json } from "../format/model.js";
import type { SavedWorld, ScriptError } from "./api.js";
import type { Wait } from "./entity.js";

export const SAVE_FORMAT = 1;

export type SavedValue = readonly [type: Type, value: Json];
export type SavedVariables = readonly (readonly [name: string, ...SavedValue])[];

export interface SavedFrame {
  /** `Function` or `State.Function` */
  readonly function: string;
  readonly hash: number;
  /** `Wait#2` is the function's second call of `Wait`. */
  readonly at: string;
  readonly variables: SavedVariables;
  /** The state whose variables or functions it has, as an index into the entity's `scopes`. */
  readonly scope?: number;
}

export interface SavedHandler {
  readonly wait: Wait;
  readonly due?: Json;
  readonly frames: readonly SavedFrame[];
}

export interface SavedEntity {
  readonly id: string;
  readonly script: string;
  readonly rank: number;
  readonly variables: SavedVariables;
  readonly state?: string;
  /** Those of its state first, if it has entered that; then those of states that it left while their functions waited. */
  readonly scopes: readonly { readonly state: string; readonly variables: SavedVariables }[];
  readonly hasEntered: boolean;
  /** Of a quest. */
  readonly isFinished?: true;
  readonly handlers: readonly SavedHandler[];
  /** With the checksum of the script that was stopped. */
  readonly error?: Omit<ScriptError, "name" | "cause"> & { readonly checksum: number };
}

export interface Snapshot {
  readonly time: number;
  readonly deltaTime: number;
  readonly random: readonly number[];
  readonly spawned: number;
  readonly entities: readonly SavedEntity[];
}

interface Sealed extends SavedWorld {
  readonly checksum: number;
  readonly world: Snapshot;
}

export function seal(world: Snapshot): Sealed {
  return { format: SAVE_FORMAT, checksum: checksumOf(world), world };
}

export function unseal(saved: SavedWorld): Snapshot {
  const { format, checksum, world } = Object(saved) as Sealed;
  if (format > SAVE_FORMAT) {
    const message = `the saved world has format ${format}, and this gamebake reads up to ${SAVE_FORMAT}; upgrade gamebake`;
    throw new ContentError("newer-format", message);
  }
  if (format !== SAVE_FORMAT) throw new ContentError("damaged", "this is not a saved world, or it is damaged");
  if (checksum !== checksumOf(world))
    throw new ContentError("damaged", "the saved world is damaged: its checksum is wrong");
  return world;
}
