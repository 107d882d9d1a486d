// The format of a saved world. Everything is identified by name and not by offset, so that a save still opens after its
// scripts have changed. Games store these members, so they cannot be renamed.

import type { Type } from "../format/bytecode/types.js";
import { checksumOf } from "../format/checksum.js";
import { ContentError } from "../format/errors.js";
import type { Json } from "../format/model.js";
import type { SavedWorld, ScriptError } from "./api.js";
import type { WaitKind } from "./entity.js";

/**
 * The newest format. Format 2 adds `openPairs`, so a save of format 1 reads as one with no pair open. A world with no
 * pair open is still written as format 1, which games on older releases can open.
 */
const SAVE_FORMAT = 2;

export type SavedValue = readonly [type: Type, value: Json];
export type SavedVariables = readonly (readonly [name: string, ...SavedValue])[];

export interface SavedFrame {
  /** The function's name, as `Function` or `State.Function`. */
  readonly function: string;
  /** The hash of the function's tokens, which tells whether the function has changed since the save. */
  readonly hash: number;
  /** The name of the suspend point. For example, `Wait#2` is the function's second call of `Wait`. */
  readonly at: string;
  readonly variables: SavedVariables;
  /** The state whose variables and functions the frame sees, as an index into the entity's `scopes`. */
  readonly scope?: number;
}

export interface SavedHandler {
  readonly wait: WaitKind;
  /** The world's time at which a timed wait ends. */
  readonly due?: Json;
  readonly frames: readonly SavedFrame[];
}

/** The call that will close an open pair. */
export interface PairClosing {
  readonly opener: string;
  readonly closer: string;
  /** The id of the entity that the opener was called for, which need not be the one that called it. */
  readonly target: string;
  /** The closer's arguments, in the order of their names. */
  readonly arguments: SavedVariables;
  /** Where the opener was called, for the error if the closer fails. */
  readonly file: string;
  readonly line: number;
}

export interface SavedPair extends PairClosing {
  /** The handler that opened the pair, as an index into the entity's `handlers`, or -1 if that handler has ended. */
  readonly handler: number;
}

export interface SavedEntity {
  readonly id: string;
  readonly script: string;
  /** The entity's number in the order of spawning. */
  readonly rank: number;
  readonly variables: SavedVariables;
  readonly state?: string;
  /**
   * The variables of the current state come first, if `hasEntered` is true. The rest are of states that the entity has
   * left, but that suspended frames still use.
   */
  readonly scopes: readonly { readonly state: string; readonly variables: SavedVariables }[];
  /** Whether the entity has entered `state`, and is not only about to. */
  readonly hasEntered: boolean;
  /** Whether the entity is a quest that has finished. */
  readonly isFinished?: true;
  readonly handlers: readonly SavedHandler[];
  /** The pairs that the entity has opened and not closed, oldest first. */
  readonly openPairs?: readonly SavedPair[];
  /** The error that stopped the entity, with the checksum of its script. A restore revives it if the script differs. */
  readonly error?: Omit<ScriptError, "name" | "cause"> & { readonly checksum: number };
}

export interface WorldSnapshot {
  readonly time: number;
  readonly deltaTime: number;
  /** The state of the random number generator. */
  readonly random: readonly number[];
  /** The rank of the next entity to be spawned. */
  readonly spawned: number;
  readonly entities: readonly SavedEntity[];
  /** The steps that runaway scripts have taken since the last update, if any have. Older releases pass this over. */
  readonly runawaySteps?: readonly (readonly [script: string, steps: number])[];
}

interface SaveEnvelope extends SavedWorld {
  readonly checksum: number;
  readonly world: WorldSnapshot;
}

/** Wraps a snapshot with its format number and checksum, which makes it the save that the game gets. */
export function seal(world: WorldSnapshot): SaveEnvelope {
  const format = world.entities.some(({ openPairs }) => openPairs) ? SAVE_FORMAT : 1;
  return { format, checksum: checksumOf(world), world };
}

/** Returns the snapshot in a save. Throws a `ContentError` if the save is damaged or of a newer format. */
export function unseal(saved: SavedWorld): WorldSnapshot {
  const { format, checksum, world } = Object(saved) as SaveEnvelope;
  if (format > SAVE_FORMAT) {
    const message = `the saved world has format ${format}, and this gamebake reads up to ${SAVE_FORMAT}; upgrade gamebake`;
    throw new ContentError("newer-format", message);
  }
  if (format !== 1 && format !== SAVE_FORMAT)
    throw new ContentError("damaged", "this is not a saved world, or it is damaged");
  if (checksum !== checksumOf(world))
    throw new ContentError("damaged", "the saved world is damaged: its checksum is wrong");
  return world;
}
