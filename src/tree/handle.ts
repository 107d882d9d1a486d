// A handle: one value, with all that a tool needs to show and change it without knowing whose it is.

import type { Origin } from "../runtime/format/data/origin.js";
import type { Path } from "../runtime/format/data/paths.js";
import type { Attributes, Model, NumberType } from "../runtime/format/model.js";
import type { Command, CommandResult, Edit } from "./commands.js";
import type { Described } from "./types.js";

export type PropertyType =
  | { readonly kind: "boolean" | "string" | "list" | "object" | "map" | "any" | "group" }
  | { readonly kind: "number"; readonly width: NumberType }
  | { readonly kind: "enum"; readonly members: readonly string[] }
  /** `tag` is the field that says which object it is, and `tags` are that field's values. */
  | { readonly kind: "union"; readonly tag?: string | undefined; readonly tags: readonly unknown[] };

/** It reads from the latest snapshot, so it stays good through changes. */
export interface Handle {
  /** A field's name, an item's index, or an object's id. */
  readonly name: string;
  readonly type: PropertyType;
  /** The schema's annotations and ranges. */
  readonly attributes: Attributes;
  /** Where its type is described, for a tool that makes a new value for it. */
  readonly model: Model;
  readonly place: Described;
  /** Undefined if it is absent or mixed. */
  readonly value: unknown;
  /** It stands for several values, and they differ. */
  readonly isMixed: boolean;
  readonly origin: Origin | undefined;
  readonly isReadOnly: boolean;
  /** An object's declared fields are there even if they are absent. */
  readonly children: readonly Handle[];
  /** What `edit` sends, for a tool that makes several edits as one. */
  commands(edit: Edit): Command[];
  /** Settles once the snapshot shows the result. */
  edit(edit: Edit): Promise<CommandResult>;
  /** Sends commands to the handle's provider. */
  apply(commands: readonly Command[]): Promise<CommandResult>;
}

export function handleAt(handle: Handle, path: Path): Handle | undefined {
  const childOf = (outer: Handle | undefined, step: Path[number]) =>
    outer?.children.find(({ name }) => name === String(step));
  return path.reduce(childOf, handle);
}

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
