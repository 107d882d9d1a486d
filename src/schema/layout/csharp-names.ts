// Tells which names of a table's fields would make flatc's C# fail to compile, though its other languages accept them.
// Only new names are held to this. A name in the lock stays, since a game in another language may be using it.
import { IdentifierScope, type NamePatterns } from "./identifiers.js";
import type { LockSlot } from "./lock.js";

const SCALAR_TYPE = /^(enum|boolean|integer|number|float|u?int\d+)$/;

export class CSharpNames {
  /** The parameters of the table's `Create` method: the builder, and one for each field. */
  private readonly parameters = new Set(["builder"]);
  private readonly members = new IdentifierScope(["FlatBufferConstants"], new Set());

  isFree(name: string, slot: LockSlot): boolean {
    // A member of an enum has no type, and becomes neither a parameter nor a property.
    if (slot.type === undefined) return true;
    return !this.parameters.has(parameterOf(name, slot)) && this.members.isFree(name, patternsOf(slot));
  }

  take(slot: LockSlot): void {
    this.parameters.add(parameterOf(slot.name, slot));
    this.members.take(slot.name, patternsOf(slot));
  }
}

function parameterOf(name: string, { type = "" }: LockSlot): string {
  return SCALAR_TYPE.test(type) ? name : `${name}Offset`;
}

function patternsOf({ type = "" }: LockSlot): NamePatterns {
  return /^[[{]/.test(type) ? ["*", "create*vectorblock"] : ["*"];
}
