// What the property tree stands on: a source of objects. All that crosses this interface is plain data.
import type { Origin } from "../runtime/format/data/origin.js";
import type { Model } from "../runtime/format/model.js";
import type { Command, CommandResult } from "./commands.js";

export interface Index {
  readonly model: Model;
  /** Each object's `Type:key`. */
  readonly ids: readonly string[];
  readonly isReadOnly: boolean;
}

export interface ObjectState {
  readonly value: unknown;
  /** By JSON pointer. Empty where they are not known. */
  readonly origins: Readonly<Record<string, Origin>>;
}

export interface Provider {
  index(): Promise<Index>;
  /** Null for an object that does not exist. */
  read(ids: readonly string[]): Promise<(ObjectState | null)[]>;
  apply(commands: readonly Command[]): Promise<CommandResult>;
  undo(): Promise<CommandResult>;
  redo(): Promise<CommandResult>;
  /** The listener hears that something may have changed. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
}
