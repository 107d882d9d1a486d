// Names what is new in the lock. A name, once given, stays, so that generated code does not change under its users.
import { type Claims, fold, IdentifierScope, isLegal, singular, toIdentifier, toPascalCase } from "./identifiers.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";

/** How the walk first came to a table. */
export interface TableOwner {
  readonly type?: string;
  readonly parent?: string;
  readonly slot?: LockSlot;
  readonly isItem?: boolean;
  /** Its name in the schemas, once several places share it. */
  sharedAs?: string;
}

const words = (text: string) => text.trim().split(/\s+/);

/** What the generated files declare, and what flatc's C++, C# and Rust use unqualified. */
const TABLE_NAMES = words(`
  Value ValueMember Key Types Content ScriptHost ScriptEvents gamebake
  Self Option Some None Result Ok Err Default Vec Box String Copy Clone Debug
  Ordering Builder Traits Table Struct Offset Verifier ByteBuffer FlatBufferBuilder FlatBufferConstants StringOffset
  VectorOffset IFlatbufferObject Array ArraySegment Span List System Google`);
const TABLE_CLAIMS: Claims = ["*", "*builder", "*args", "*offset", "*verify", "create*", "create*direct"];

/** flatc escapes most keywords itself. These are those that it misses, and the commonest macros of C. */
const RUST_KEYWORDS = words("self Self super crate try async await dyn gen");
const CPP_KEYWORDS = words("consteval constinit char8_t typeof");
const MACROS = words("NULL EOF BUFSIZ EDOM ERANGE errno assert offsetof linux unix stdin stdout stderr");

/** The members that flatc gives every table and enum. */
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

const ROLE_NAMES: Readonly<Record<string, (field: string) => string>> = {
  others: () => "entries",
  item: (index) => `item_${index}`,
  as: (json) => `as_${json}`,
  tagged: (tag) => tag.replace(/^=/, "is_"),
};

export function giveNames(lock: Lock, origins: ReadonlyMap<string, TableOwner>): void {
  nameTables(lock, origins);
  // flatc refuses a field that has the name of any table.
  const tables = [...lock.tables.values()].map(({ name }) => name);
  const packs = [...lock.types.values()].map(({ pack }) => pack);
  const taken = new Set([...FIELD_NAMES_EXACTLY, "Value", "ValueMember", ...tables, ...packs]);
  for (const table of lock.tables.values()) nameSlots(table, taken);
}

function nameTables({ tables, types }: Lock, origins: ReadonlyMap<string, TableOwner>): void {
  const fields = [...tables.values()].flatMap(({ kind, slots }) =>
    kind === "enum" ? [] : slots.map(({ name }) => name),
  );
  const scope = new IdentifierScope(TABLE_NAMES, new Set([...MACROS, ...fields]));
  for (const { name } of tables.values()) if (name) scope.take(name, TABLE_CLAIMS);
  for (const { pack } of types.values()) if (pack) scope.take(pack, TABLE_CLAIMS);
  const take = (wish: string) => {
    const name = /^\d/.test(wish) ? `N${wish}` : wish;
    const isReserved = TABLE_NAMES.includes(name);
    return scope.takeFree(name, TABLE_CLAIMS, (n) => (isReserved && n === 2 ? `${name}Data` : `${name}${n}`));
  };

  // What the names of the tables below each one start with.
  const stems = new Map<string, string>();
  for (const [name, { entry }] of types) stems.set(entry, toPascalCase(name));
  const wishes = [...origins].map(([key, { parent = "", slot, isItem, sharedAs }]) => {
    const table = tables.get(key) as LockTable;
    const isRoot = slot?.role === "value" && [...types.values()].some(({ entry }) => entry === parent);
    const above = stems.get(parent) ?? tables.get(parent)?.name.replace(/Entry$/, "") ?? "";
    const own = slot ? `${above}${stepName(slot, isRoot, !!isItem)}` : (stems.get(key) as string);
    // A field gives way to its table's name, so a table does not take the name of one of its fields.
    const shared =
      table.slots.some(({ field }) => fold(field ?? "") === fold(sharedAs ?? "")) && table.kind !== "enum"
        ? undefined
        : sharedAs;
    const stem = shared && !isRoot && table.kind !== "entry" ? toPascalCase(shared) : own;
    stems.set(key, stem);
    return { table, isRoot, wish: table.kind === "entry" ? `${stem}Entry` : stem };
  });
  // The types' own names go first, so that no nested table takes one.
  for (const { table, wish } of wishes.toSorted((a, b) => +b.isRoot - +a.isRoot)) table.name = take(wish);
  for (const [name, type] of types) type.pack ||= take(`${toPascalCase(name)}Pack`);
}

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
    slot.name = name !== "" && scope.isFree(name, claimsOf(slot)) ? scope.take(name, claimsOf(slot)) : "";
  };
  const live = slots.filter((slot) => !slot.removed);
  const removed = slots.filter((slot) => slot.removed);
  const unnamed = () => live.filter((slot) => slot.name === "");
  for (const slot of live) keep(slot, slot.name);
  // A field whose type changed keeps its name. Other tombstones keep theirs for the day that they return.
  for (const slot of unnamed())
    keep(slot, removed.find((old) => old.role === slot.role && old.field === slot.field)?.name ?? "");
  for (const slot of removed) scope.take(slot.name, claimsOf(slot));
  for (const slot of unnamed()) if (!slot.role && isLegal(slot.field ?? "")) keep(slot, slot.field as string);
  for (const slot of unnamed()) {
    const wish = toIdentifier(wishOf(slot));
    slot.name = scope.takeFree(wish, claimsOf(slot), (n) => `${wish.replace(/_$/, "")}_${n}`);
  }
}

function wishOf({ role = "", field = "" }: LockSlot): string {
  const [, base = "", companion] = /^(.*?) ?(null|nullItems)?$/.exec(role) ?? [];
  const name = base === "" ? field : (ROLE_NAMES[base]?.(field) ?? base);
  return companion ? `${toIdentifier(name)}_${companion === "null" ? "is_null" : "null_items"}` : name;
}

function claimsOf({ type }: LockSlot): Claims {
  if (type === undefined) return ["*"];
  const bytes = ["get*bytes", "get*array"];
  if (/^[[{]/.test(type)) return ["*", "add*", "*length", "*bykey", "create*vector", "start*vector", ...bytes];
  return type === "string" ? ["*", "add*", "*bytevector", ...bytes] : ["*", "add*"];
}
