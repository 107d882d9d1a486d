// bake.lock: each field's slot, each member's number and each generated name, for good.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { JsonFile } from "../../formats/json/file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { Definition } from "../../runtime/format/model.js";

export const LOCK_FILE = "bake.lock";
const LOCK_FORMAT = 1;

/** A slot of a table, or a member of an enum. `role`, `field` and `type` together are what it is known by. */
export interface LockSlot {
  readonly slot: number;
  /** What it holds, where that is not simply a field: `null`, `others`, `item` ... */
  role?: string;
  field?: string | undefined;
  /** What it was known by before. */
  was?: readonly string[] | undefined;
  /** Where places that share the table call it by different names: each other name, with its former ones. */
  also?: Readonly<Record<string, readonly string[]>> | undefined;
  readonly type?: string;
  /** The table or enum that it leads to. */
  table?: string;
  name: string;
  removed?: true;
}

export interface LockTable {
  readonly kind: Definition["kind"];
  name: string;
  readonly slots: LockSlot[];
}

export interface Lock {
  /** Each asset type's table of key and value, and the name of its packs' root. */
  readonly types: Map<string, { readonly entry: string; pack: string }>;
  /** By the fields that first led to each. */
  readonly tables: Map<string, LockTable>;
}

export function emptyLock(): Lock {
  return { types: new Map(), tables: new Map() };
}

/** One line a slot, so that a change is a short diff. */
export function formatLock({ types, tables }: Lock): string {
  const line = (value: object) =>
    `{ ${JSON.stringify(value, null, 1)
      .slice(3, -2)
      .replace(/(?<=\[)\n +|\n +(?=\])/g, "")
      .replace(/\n +/g, " ")} }`;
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
const MEND = "after a merge, `bake mend-lock` joins the two sides";
const RESTORE = "restore it from version control; without it, games that are already built cannot read new packs";

/** Undefined if an error was reported. A lock is never repaired by guessing, since a wrong slot is a silent misread. */
export function readLock(bytes: Uint8Array, report: Report): Lock | undefined {
  const json = JsonFile.read(LOCK_FILE, bytes, (fault) => report({ ...fault, notes: [{ message: MEND }] }));
  if (!json) return undefined;
  const refuse = (path: Path, message: string, hint = RESTORE) => {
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
    if (names.has(table.name)) return refuse(["tables", key], `two tables are called ${quote(table.name)}`, MEND);
    names.add(table.name);
    for (const [index, slot] of (table.slots as unknown[]).entries()) {
      const path = ["tables", key, "slots", index];
      if (
        !isMembers(slot) ||
        !isName(slot.name) ||
        !isMembers(slot.also ?? {}) ||
        ![slot.was ?? [], ...Object.values(slot.also ?? {})].every(Array.isArray) ||
        (slot.table !== undefined && !isTable(slot.table))
      ) {
        return refuse(path, "this slot is damaged");
      }
      if (typeof slot.slot === "number" && slot.slot < index) {
        return refuse(path, `${quote(key)} has two slots numbered ${slot.slot}`, MEND);
      }
      if (slot.slot !== index) return refuse(path, `slot ${index} of ${quote(key)} is expected here`);
    }
  }
  return { types: new Map(Object.entries(types)), tables: new Map(Object.entries(tables)) } as Lock;
}

function isName(name: unknown): boolean {
  return typeof name === "string" && /^[A-Za-z_]\w*$/.test(name);
}
