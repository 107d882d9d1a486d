// What the property tree stands on: a source of objects. All that crosses this interface is plain data.
import type { Model } from "../runtime/model.js";
import type { Command, Outcome } from "./commands.js";

export interface Origin {
  readonly kind: "own" | "inherited" | "default";
  /** The key of the record that has it. */
  readonly record?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** A plugin made it. */
  readonly isReadOnly?: boolean;
  /** Which, where a tool is told. */
  readonly plugin?: string;
  /** The parent whose value it replaces, where a tool is told. */
  readonly overrides?: string;
  /** The operator that is written there. */
  readonly operator?: string;
  readonly operand?: unknown;
  /** What it acted on, and so on back to a plain value. */
  readonly before?: readonly Origin[];
}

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
  apply(commands: readonly Command[]): Promise<Outcome>;
  undo(): Promise<Outcome>;
  redo(): Promise<Outcome>;
  /** The listener hears that something may have changed. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
}
