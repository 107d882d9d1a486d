// Reads and writes bake.lock, which fixes each field's slot, each enum member's number and each generated name for
// good. That is what lets a game that was built earlier read new packs.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { Definition } from "../../runtime/format/model.js";

export const LOCK_FILE = "bake.lock";
const LOCK_FORMAT = 1;

/** A slot of a table, or a member of an enum. Its `role`, `field` and `type` together identify it. */
export interface LockSlot {
  readonly slot: number;
  /** What the slot holds if it is not simply a field, such as `null` for a null flag or `item` for a tuple's item. */
  role?: string;
  field?: string | undefined;
  /** The ids that the field had before it was renamed, oldest first. */
  was?: readonly string[] | undefined;
  /**
   * If the objects that share the table have different names for this field: each other name, with its former names.
   */
  also?: Readonly<Record<string, readonly string[]>> | undefined;
  /** The slot's type, as `signatureOf` in storage.ts writes it. A member of an enum has none. */
  readonly type?: string;
  /** The key of the table or enum that the slot leads to. */
  table?: string;
  name: string;
  /** Marks a tombstone: a slot that no field uses today, and that no other field may take. */
  removed?: true;
}

export interface LockTable {
  readonly kind: Definition["kind"];
  name: string;
  readonly slots: LockSlot[];
}

export interface Lock {
  /** For each asset type, the key of the table that holds a key and a value, and the name of its packs' root table. */
  readonly types: Map<string, { readonly entry: string; pack: string }>;
  /** The tables and enums. Each one's key is the path of fields that first led to it, such as `Unit.bite`. */
  readonly tables: Map<string, LockTable>;
}

export function emptyLock(): Lock {
  return { types: new Map(), tables: new Map() };
}

/** Returns the text of bake.lock. Each slot has one line, so that a change is a short diff. */
export function formatLock({ types, tables }: Lock): string {
  const line = (value: unknown): string => {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) return `[${value.map(line).join(", ")}]`;
    let text = "";
    for (const [name, member] of Object.entries(value))
      if (member !== undefined) text += `${text && ", "}${JSON.stringify(name)}: ${line(member)}`;
    return text === "" ? "{}" : `{ ${text} }`;
  };
  const block = (lines: string[], indent: string) => `${lines.map((text) => `\n${indent}  ${text}`).join()}\n${indent}`;
  const sorted = <T>(map: Map<string, T>, format: (value: T) => string) => {
    const keys = [...map.keys()].sort();
    return `{${block(
      keys.map((key) => `${JSON.stringify(key)}: ${format(map.get(key) as T)}`),
      "  ",
    )}}`;
  };
  const formatTable = ({ kind, name, slots }: LockTable) => {
    const lines = slots.map(({ slot, role, field, type, table, name, was, also, removed }) => {
      return line({ slot, role, field, type, table, name, was, also, removed });
    });
    return `{ "kind": "${kind}", "name": "${name}", "slots": [${block(lines, "    ")}] }`;
  };
  const parts = [
    `"format": ${LOCK_FORMAT}`,
    `"types": ${sorted(types, line)}`,
    `"tables": ${sorted(tables, formatTable)}`,
  ];
  return `{${block(parts, "")}}\n`;
}

const KINDS: readonly unknown[] = ["object", "entry", "tuple", "union", "enum"];
const MEND_HINT = "after a merge, `bake mend-lock` joins the two sides";
const RESTORE_HINT = "restore it from version control; without it, games that are already built cannot read new packs";

/**
 * Returns the lock, or undefined after reporting an error. A damaged lock is never repaired by guessing, since a wrong
 * slot would be misread in silence.
 */
export function readLock(bytes: Uint8Array, report: Report): Lock | undefined {
  const json = JsonFile.read(LOCK_FILE, bytes, (diagnostic) =>
    report({ ...diagnostic, notes: [{ message: MEND_HINT }] }),
  );
  if (!json) return undefined;
  const refuse = (path: Path, message: string, hint = RESTORE_HINT) => {
    report(error("bad-lock", json.rangeOf(path), message, hint));
    return undefined;
  };
  const { format, types, tables } = isMembers(json.value) ? json.value : ({} as Record<string, unknown>);
  if (typeof format === "number" && format > LOCK_FORMAT) {
    return refuse(
      ["format"],
      `the lock has format ${format}, and this bake reads up to ${LOCK_FORMAT}`,
      "upgrade gamebake",
    );
  }
  if (format !== LOCK_FORMAT || !isMembers(types) || !isMembers(tables)) return refuse([], "this is not a lock");

  const names = new Set<unknown>();
  const isTable = (key: unknown) => typeof key === "string" && Object.hasOwn(tables, key);
  for (const [key, type] of Object.entries(types)) {
    if (!isMembers(type) || !isTable(type.entry) || !isName(type.pack))
      return refuse(["types", key], "this type is damaged");
  }
  for (const [key, table] of Object.entries(tables)) {
    if (!isMembers(table) || !KINDS.includes(table.kind) || !isName(table.name) || !Array.isArray(table.slots)) {
      return refuse(["tables", key], "this table is damaged");
    }
    if (names.has(table.name)) return refuse(["tables", key], `two tables are called ${quote(table.name)}`, MEND_HINT);
    names.add(table.name);
    for (let index = 0; index < table.slots.length; index += 1) {
      const slot: unknown = table.slots[index];
      const path = ["tables", key, "slots", index];
      if (
        !isMembers(slot) ||
        !isName(slot.name) ||
        !hasSoundHistory(slot) ||
        (slot.table !== undefined && !isTable(slot.table))
      ) {
        return refuse(path, "this slot is damaged");
      }
      if (typeof slot.slot === "number" && slot.slot < index) {
        return refuse(path, `${quote(key)} has two slots numbered ${slot.slot}`, MEND_HINT);
      }
      if (slot.slot !== index) return refuse(path, `slot ${index} of ${quote(key)} is expected here`);
    }
  }
  return { types: new Map(Object.entries(types)), tables: new Map(Object.entries(tables)) } as Lock;
}

function hasSoundHistory({ was, also }: Members): boolean {
  const isAlsoSound =
    also === undefined || also === null || (isMembers(also) && Object.values(also).every(Array.isArray));
  return isAlsoSound && Array.isArray(was ?? []);
}

function isName(name: unknown): boolean {
  return typeof name === "string" && /^[A-Za-z_]\w*$/.test(name);
}
