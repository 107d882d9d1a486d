// A `Handle` stands for one value, with all that a tool needs to show and change it. The tool need not know whether the
// value is in a source file, a build or a running game.

import type { Origin } from "../runtime/format/data/origin.js";
import type { Path } from "../runtime/format/data/paths.js";
import type { Attributes, Model, NumberType } from "../runtime/format/model.js";
import type { Command, CommandResult, Edit } from "./commands.js";
import type { SlotType } from "./types.js";

export type PropertyType =
  | { readonly kind: "boolean" | "string" | "list" | "object" | "map" | "any" | "group" }
  | { readonly kind: "number"; readonly width: NumberType }
  | { readonly kind: "enum"; readonly members: readonly string[] }
  /** `tag` is the field that tells the union's objects apart, and `tags` are that field's values. */
  | { readonly kind: "union"; readonly tag?: string | undefined; readonly tags: readonly unknown[] };

/** A handle reads from its tree's latest snapshot each time, so it stays valid when the value changes. */
export interface Handle {
  /** A field's name, an item's index, or an object's id. */
  readonly name: string;
  readonly type: PropertyType;
  /** The schema's annotations and ranges. */
  readonly attributes: Attributes;
  /** The type model, which a tool needs along with the slot's type to make a new value for this handle. */
  readonly model: Model;
  readonly slotType: SlotType;
  /** The value, or undefined if it is absent or mixed. */
  readonly value: unknown;
  /** Whether the handle stands for several values that differ. */
  readonly isMixed: boolean;
  readonly origin: Origin | undefined;
  readonly isReadOnly: boolean;
  /** The handles of the fields or items. A declared field has one even with no value, and so has a dropped member. */
  readonly children: readonly Handle[];
  /** Returns the commands that `edit` would send, so that a tool can send several edits as one. */
  commands(edit: Edit): Command[];
  /** Makes an edit, and resolves once the snapshot shows the result. */
  edit(edit: Edit): Promise<CommandResult>;
  /** Sends commands to the handle's provider. */
  apply(commands: readonly Command[]): Promise<CommandResult>;
}

export function handleAt(handle: Handle, path: Path): Handle | undefined {
  const childOf = (outer: Handle | undefined, step: Path[number]) =>
    outer?.children.find(({ name }) => name === String(step));
  return path.reduce(childOf, handle);
}

/** Compares plain data deeply. The order of an object's members does not count. */
export function areEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const [own, others] = [a, b].map((each) => new Map(Object.entries(each))) as [
    Map<string, unknown>,
    Map<string, unknown>,
  ];
  if (Array.isArray(a) !== Array.isArray(b) || own.size !== others.size) return false;
  return [...own].every(([name, member]) => others.has(name) && areEqual(member, others.get(name)));
}
