// Gives identifiers to the new tables and slots in the lock. A name stays once it is given, so that generated code does
// not change under its users.
import { CSharpNames } from "./csharp-names.js";
import {
  foldCase,
  IdentifierScope,
  isLegal,
  type NamePatterns,
  singular,
  toIdentifier,
  toPascalCase,
} from "./identifiers.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";

/** How the layout first reached a table: as the entry of the asset type `type`, or through `slot` of table `parent`. */
export interface TableOrigin {
  readonly type?: string;
  readonly parent?: string;
  readonly slot?: LockSlot;
  /** Whether the slot holds a list of the table. */
  readonly isItem?: boolean;
  /** The name of the table's definition in the schemas. It is set only if several fields share the table. */
  sharedAs?: string;
}

const words = (text: string) => text.trim().split(/\s+/);

/**
 * Names that no table may have: those that the generated files declare, and those that flatc's C++, C# and Rust use
 * unqualified.
 */
const RESERVED_TABLE_NAMES = words(`
  Value ValueMember Key Types Content ScriptHost ScriptEvents gamebake
  Self Option Some None Result Ok Err Default Vec Box String Copy Clone Debug
  Ordering Builder Traits Table Struct Offset Verifier ByteBuffer FlatBufferBuilder FlatBufferConstants StringOffset
  VectorOffset IFlatbufferObject Array ArraySegment Span List System Google`);
/** The identifiers that flatc makes from a table's name. */
const TABLE_PATTERNS: NamePatterns = ["*", "*builder", "*args", "*offset", "*verify", "create*", "create*direct"];
/** The identifiers that flatc makes from a field's name. */
const SCALAR_PATTERNS: NamePatterns = ["*", "add*"];
const BYTES_PATTERNS: NamePatterns = [...SCALAR_PATTERNS, "get*bytes", "get*array"];
const STRING_PATTERNS: NamePatterns = [...BYTES_PATTERNS, "*bytevector"];
const VECTOR_PATTERNS: NamePatterns = [...BYTES_PATTERNS, "*length", "*bykey", "create*vector", "start*vector"];

/** flatc escapes most keywords itself. These three lists have those that it misses, and the commonest macros of C. */
const RUST_KEYWORDS = words("self Self super crate try async await dyn gen");
const CPP_KEYWORDS = words("consteval constinit char8_t typeof");
const MACROS = words("NULL EOF BUFSIZ EDOM ERANGE errno assert offsetof linux unix stdin stdout stderr");

/**
 * Names that no field or enum member may have, since flatc's code uses them. `FIELD_NAMES` are taken in any letter
 * case, and the `_EXACTLY` lists only as they are written.
 */
const FIELD_NAMES = words("bytebuffer init_from_table get_fully_qualified_name validate_version");
const FIELD_NAMES_EXACTLY = [
  ...words(`
    Verify Builder Traits GetField GetPointer GetOptional VerifyField VerifyOffset VerifyTableStart Finish create
    _tab _fbb _o fbb_ start_ builder_ int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t`),
  ...RUST_KEYWORDS,
  ...CPP_KEYWORDS,
  ...MACROS,
];
const MEMBER_NAMES_EXACTLY = new Set([
  ...words("null MIN MAX ENUM_MIN ENUM_MAX ENUM_VALUES variant_name"),
  ...RUST_KEYWORDS,
]);

/** How to name a slot that is no plain field, by its role. */
const ROLE_NAMES: Readonly<Record<string, (field: string) => string>> = {
  others: () => "entries",
  item: (index) => `item_${index}`,
  as: (json) => `as_${json}`,
  tagged: (tag) => tag.replace(/^=/, "is_"),
};

export function giveNames(lock: Lock, origins: ReadonlyMap<string, TableOrigin>): void {
  nameTables(lock, origins);
  // flatc refuses a field that has the name of any table.
  const tables = [...lock.tables.values()].map(({ name }) => name);
  const packs = [...lock.types.values()].map(({ pack }) => pack);
  const taken = new Set([...FIELD_NAMES_EXACTLY, "Value", "ValueMember", ...tables, ...packs]);
  for (const table of lock.tables.values()) nameSlots(table, taken);
}

function nameTables({ tables, types }: Lock, origins: ReadonlyMap<string, TableOrigin>): void {
  if (origins.size === 0 && [...types.values()].every(({ pack }) => pack)) return;
  const fields = [...tables.values()].flatMap(({ kind, slots }) =>
    kind === "enum" ? [] : slots.map(({ name }) => name),
  );
  const scope = new IdentifierScope(RESERVED_TABLE_NAMES, new Set([...MACROS, ...fields]));
  for (const { name } of tables.values()) if (name) scope.take(name, TABLE_PATTERNS);
  for (const { pack } of types.values()) if (pack) scope.take(pack, TABLE_PATTERNS);
  const take = (preferred: string) => {
    const name = /^\d/.test(preferred) ? `N${preferred}` : preferred;
    const isReserved = RESERVED_TABLE_NAMES.includes(name);
    return scope.takeFree(name, TABLE_PATTERNS, (n) => (isReserved && n === 2 ? `${name}Data` : `${name}${n}`));
  };

  // A nested table is named by its parent's stem and its field, as in `UnitBite`. This map has each table's stem.
  const stems = new Map<string, string>();
  for (const [name, { entry }] of types) stems.set(entry, toPascalCase(name));
  const preferences = [...origins].map(([key, { parent = "", slot, isItem, sharedAs }]) => {
    const table = tables.get(key) as LockTable;
    const isRoot = slot?.role === "value" && [...types.values()].some(({ entry }) => entry === parent);
    const above = stems.get(parent) ?? tables.get(parent)?.name.replace(/Entry$/, "") ?? "";
    const own = slot ? `${above}${stepName(slot, isRoot, !!isItem)}` : (stems.get(key) as string);
    // A field is renamed if it clashes with its table, so a table does not take a shared name that one of its fields
    // has.
    const shared =
      table.slots.some(({ field }) => foldCase(field ?? "") === foldCase(sharedAs ?? "")) && table.kind !== "enum"
        ? undefined
        : sharedAs;
    const stem = shared && !isRoot && table.kind !== "entry" ? toPascalCase(shared) : own;
    stems.set(key, stem);
    return { table, isRoot, preferred: table.kind === "entry" ? `${stem}Entry` : stem };
  });
  // The asset types' own tables are named first, so that no nested table takes a type's name.
  for (const { table, preferred } of preferences.toSorted((a, b) => +b.isRoot - +a.isRoot))
    table.name = take(preferred);
  for (const [name, type] of types) type.pack ||= take(`${toPascalCase(name)}Pack`);
}

/** Returns what a nested table's name adds to its parent's stem. */
function stepName({ role, field = "" }: LockSlot, isRoot: boolean, isItem: boolean): string {
  if (role === "others") return "";
  if (role === "value") return isItem ? "Item" : isRoot ? "" : "Value";
  if (role === "items" || role === "item") return `Item${field}`;
  return toPascalCase(isItem && role === undefined ? singular(field) : field);
}

function nameSlots({ kind, name: table, slots }: LockTable, taken: ReadonlySet<string>): void {
  const own = [table, ...["Create", "Start", "End", "GetRootAs"].map((verb) => `${verb}${table}`)];
  const scope =
    kind === "enum"
      ? new IdentifierScope([table], MEMBER_NAMES_EXACTLY)
      : new IdentifierScope([...own, ...FIELD_NAMES], taken);
  const keep = (slot: LockSlot, name: string) => {
    slot.name = name !== "" && scope.takeIfFree(name, patternsOf(slot)) ? name : "";
  };
  const live = slots.filter((slot) => !slot.removed);
  const removed = slots.filter((slot) => slot.removed);
  const unnamed = () => live.filter((slot) => slot.name === "");
  for (const slot of live) keep(slot, slot.name);
  if (unnamed().length === 0) return;
  // A field whose type changed keeps its name. Other tombstones keep theirs for the day that they return.
  for (const slot of unnamed())
    keep(slot, removed.find((old) => old.role === slot.role && old.field === slot.field)?.name ?? "");
  for (const slot of removed) scope.take(slot.name, patternsOf(slot));

  const csharp = new CSharpNames();
  for (const slot of live) if (slot.name !== "") csharp.take(slot);
  const give = (slot: LockSlot, name: string) => {
    if (csharp.isFree(name, slot)) keep(slot, name);
    if (slot.name !== "") csharp.take(slot);
  };
  for (const slot of unnamed()) if (!slot.role && isLegal(slot.field ?? "")) give(slot, slot.field as string);
  for (const slot of unnamed()) {
    const preferred = toIdentifier(preferredNameOf(slot));
    give(slot, preferred);
    for (let n = 2; slot.name === ""; n += 1) give(slot, `${preferred.replace(/_$/, "")}_${n}`);
  }
}

/** Returns the name that a slot gets if no other has it. */
function preferredNameOf({ role = "", field = "" }: LockSlot): string {
  const [, base = "", companion] = /^(.*?) ?(null|nullItems)?$/.exec(role) ?? [];
  const name = base === "" ? field : (ROLE_NAMES[base]?.(field) ?? base);
  return companion ? `${toIdentifier(name)}_${companion === "null" ? "is_null" : "null_items"}` : name;
}

/** Returns the patterns of the identifiers that flatc makes for a slot, which depend on its type. */
function patternsOf({ type }: LockSlot): NamePatterns {
  if (type === undefined) return ["*"];
  if (type[0] === "[" || type[0] === "{") return VECTOR_PATTERNS;
  return type === "string" ? STRING_PATTERNS : SCALAR_PATTERNS;
}
