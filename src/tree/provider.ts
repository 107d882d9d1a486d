// A `Provider` is a source of objects for the property tree. Only plain data crosses this interface, so a provider can
// be on the other side of a socket.
import type { Origin } from "../runtime/format/data/origin.js";
import type { Model } from "../runtime/format/model.js";
import type { Command, CommandResult } from "./commands.js";

/** The list of a provider's objects, with their types. */
export interface ProviderIndex {
  readonly model: Model;
  /** Each object's `Type:key`. */
  readonly ids: readonly string[];
  readonly isReadOnly: boolean;
}

export interface ObjectState {
  readonly value: unknown;
  /** Where each part of the value came from, by JSON pointer. It is empty if the provider does not know. */
  readonly origins: Readonly<Record<string, Origin>>;
  /** True if no part of this object can be edited, though others of its provider can. */
  readonly isReadOnly?: boolean;
}

export interface Provider {
  index(): Promise<ProviderIndex>;
  /** Returns the state of each object, with null for an object that does not exist. */
  read(ids: readonly string[]): Promise<(ObjectState | null)[]>;
  apply(commands: readonly Command[]): Promise<CommandResult>;
  undo(): Promise<CommandResult>;
  redo(): Promise<CommandResult>;
  /** Calls the listener whenever something may have changed. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}
