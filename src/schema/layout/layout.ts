// Lays the asset types out as FlatBuffers tables. A field that is in the lock keeps its slot, and a new field takes the
// next one. The result is the type model that a build stores, and the updated lock.
//
// The walk visits pairs of a storage form and a locked table, and does not go by the schemas' own names. So copying a
// definition or joining two leaves the lock as it is, and fields that share a table go on sharing it even after their
// schemas come to differ.

import { error, type Report } from "../../diagnostics/diagnostic.js";
import { count, quote } from "../../diagnostics/phrases.js";
import { type Definition, type Model, type Slot, VALUE_OF_MEMBER } from "../../runtime/format/model.js";
import type { Defaults } from "../finish/defaults.js";
import type { Shape } from "../shape/shape.js";
import type { Stripper } from "../shape/strip.js";
import { define, type SlotAllocator, type SlotRequest, VALUE_MEMBER } from "./define.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";
import { minimalModel } from "./minimal.js";
import { giveNames, type TableOrigin } from "./names.js";
import { predecessorsOf, type SlotClaim, settleRenames } from "./renames.js";
import { SlotFinder } from "./slot-finder.js";
import { attributesOf, type SlotStorage, type StorageForm, signatureOf } from "./storage.js";

/** A table can have no more slots than this, since its offsets are 16 bits wide and a slot takes up to 8 bytes. */
const MAX_SLOTS = 8000;
/** An enum is stored in 16 bits. */
const MAX_ENUM_SLOTS = 65_536;

export interface Layout {
  readonly model: Model;
  readonly lock: Lock;
  /** The keys of the tables that the types use today. */
  readonly tables: readonly string[];
}

/**
 * Lays out the types, and updates `lock` in place. A field that `stripper` strips is laid out as if it had been
 * removed, so a caller that gives a stripper must give a copy of the project's lock.
 */
export function layOut(
  types: ReadonlyMap<string, Shape>,
  lock: Lock,
  defaults: Pick<Defaults, "fills">,
  report: Report,
  stripper?: Stripper,
): Layout {
  const walk = new LayoutWalk(lock, defaults, stripper);
  const roots = [...types].map(([name, shape]) => walk.addType(name, shape));
  walk.run();

  for (const [key, table] of lock.tables) {
    for (const slot of table.slots) slot.removed = walk.used.has(slot) ? undefined : true;
    const max = table.kind === "enum" ? MAX_ENUM_SLOTS : MAX_SLOTS;
    if (table.slots.length <= max) continue;
    const node = walk.visits.find((visit) => visit?.key === key)?.form.shape.alternatives[0]?.nodes[0];
    if (node) {
      report(
        error("too-large", node.rangeOf(), `${quote(key)} needs more than ${count(max, "slot")}`, "make it a map"),
      );
    }
  }
  for (const [key, claims] of walk.claims) settleRenames(walk.table(key), claims);
  giveNames(lock, walk.origins);
  const definitions = walk.definitions.map((definition, index) => {
    const visit = walk.visits[index];
    return visit ? { ...definition, name: walk.table(visit.key).name } : definition;
  });
  const tables = new Set(walk.visits.flatMap((visit) => visit?.key ?? []));
  return { model: minimalModel({ types: roots, definitions }), lock, tables: [...tables].sort() };
}

interface Visit {
  readonly form: StorageForm;
  readonly key: string;
}

class LayoutWalk {
  /** The model's definitions, with the visit that made each at the same index. The first is built in and has none. */
  readonly definitions: Definition[] = [{ kind: "entry", name: VALUE_MEMBER, value: VALUE_OF_MEMBER }];
  readonly visits: (Visit | undefined)[] = [undefined];
  /** The slots that the schemas use today. All others become tombstones. */
  readonly used = new Set<LockSlot>();
  /** The fields and members that took slots in each table, by the table's key. */
  readonly claims = new Map<string, SlotClaim[]>();
  /** How each new table was first reached, by its key. Its name is made from that. */
  readonly origins = new Map<string, TableOrigin>();
  /** For each table that takes over after a change of type, the tables that held its data before. */
  private readonly predecessors = new Map<string, LockTable[]>();
  /** The index of the definition for each pair of a form and a table that has been visited. */
  private readonly indexes = new Map<string, number>();
  /** The first table that each form was laid out in, which a new field of that form shares. */
  private readonly keysByIdentity = new Map<string, string>();
  /** The jobs that give new slots their tables. They wait until the locked tables are found, as they may share one. */
  private readonly pending: (() => void)[] = [];

  constructor(
    private readonly lock: Lock,
    private readonly defaults: Pick<Defaults, "fills">,
    private readonly stripper: Stripper | undefined,
  ) {}

  table(key: string): LockTable {
    return this.lock.tables.get(key) as LockTable;
  }

  addType(name: string, shape: Shape): Model["types"][number] {
    const form: StorageForm = { kind: "entry", shape, identity: `type ${name}` };
    const type = this.lock.types.get(name) ?? { entry: this.addTable(form, name, { type: name }), pack: "" };
    this.lock.types.set(name, type);
    return { name, entry: this.visit(form, type.entry) };
  }

  run(): void {
    let defined = 1;
    let done = 0;
    while (defined < this.visits.length || done < this.pending.length) {
      const visit = this.visits[defined];
      if (visit)
        this.definitions[defined++] = define(visit.form, this.allocator(visit.key), this.defaults, this.stripper);
      else this.pending[done++]?.();
    }
  }

  /** Returns the index of the definition for a form in a table, and queues the pair if it is new. */
  private visit(form: StorageForm, key: string): number {
    const pair = `${form.identity}\0${key}`;
    const index = this.indexes.get(pair) ?? this.visits.push({ form, key }) - 1;
    this.indexes.set(pair, index);
    if (!this.keysByIdentity.has(form.identity)) this.keysByIdentity.set(form.identity, key);
    return index;
  }

  /**
   * Returns an allocator that gives one schema's fields, or enum members, their slots in the lock's table `key`.
   * Several schemas may share a table, so each slot that is taken is noted in `claims`, from which renames are settled
   * later.
   */
  private allocator(key: string): SlotAllocator {
    const finder = new SlotFinder(this.table(key), this.predecessors.get(key) ?? [], this.used);
    const claims = this.claims.get(key) ?? [];
    this.claims.set(key, claims);
    return {
      member(name, formerNames) {
        const slot = finder.take(undefined, [name], undefined, formerNames);
        const named = { name, number: slot.slot };
        claims.push({ slot, names: [name], formerNames, named });
        return named;
      },
      slot: (request, storage) => {
        const own = finder.take(request.role, request.fields, signatureOf(storage), request.formerNames);
        const companion = (role: string, type: string) =>
          finder.take(own.role ? `${own.role} ${role}` : role, [own.field], type).slot;
        const slot = {
          slot: own.slot,
          type: typeof storage.type === "string" ? storage.type : 0,
          list: storage.list,
          nullSlot: storage.nullable ? companion("null", "boolean") : undefined,
          nullItemsSlot: storage.nullItems ? companion("nullItems", "[uint32]") : undefined,
          attributes:
            storage.shape &&
            attributesOf(storage.shape, this.stripper, request.role === "as" || request.role === "tagged"),
          itemAttributes: storage.item && attributesOf(storage.item, this.stripper),
        } satisfies Slot;
        const { role, fields: names, formerNames } = request;
        if (names && formerNames)
          claims.push({
            slot: own,
            names,
            formerNames,
            named: role ? undefined : Object.assign(slot, { name: names[0] as string }),
          });
        this.connectTable(key, own, request, storage, (index) => Object.assign(slot, { type: index }));
        return slot;
      },
    };
  }

  /**
   * Finds the table that a slot leads to: the locked one, the one that its form already has, or a new one. `found` gets
   * the index of its definition, at once or later in the walk.
   */
  private connectTable(
    parent: string,
    slot: LockSlot,
    request: SlotRequest,
    storage: SlotStorage,
    found: (index: number) => void,
  ): void {
    const form = storage.type;
    if (typeof form === "string" || form.identity === VALUE_MEMBER) return;
    const above = this.predecessors.get(parent) ?? [];
    const isInUse = slot.table !== undefined && !slot.removed;
    const before = isInUse
      ? []
      : predecessorsOf(this.lock.tables, slot, request.formerNames ?? [], this.table(parent), above);
    if (slot.table !== undefined && this.table(slot.table).kind === form.kind) {
      if (!isInUse) this.predecessors.set(slot.table, before);
      found(this.visit(form, slot.table));
      return;
    }
    this.pending.push(() => {
      const isItem = !!storage.list && form.kind !== "entry";
      const path = `${parent.replace(/( \(\w+\))+$/, "")}${request.step}${isItem ? "[]" : ""}`;
      const shared = this.keysByIdentity.get(form.identity);
      const origin = this.origins.get(shared ?? "");
      if (origin) origin.sharedAs ??= form.shape.commonNodes.findLast((node) => node.name && node.isRefTarget)?.name;
      if (slot.table === undefined || this.table(slot.table).kind !== form.kind) {
        slot.table = shared ?? this.addTable(form, path, { parent, slot, isItem });
        if (!shared) this.predecessors.set(slot.table, before);
      }
      found(this.visit(form, slot.table));
    });
  }

  private addTable({ kind }: StorageForm, path: string, origin: TableOrigin): string {
    const first = kind === "entry" ? `${path} (entry)` : path;
    let key = first;
    for (let n = 2; this.lock.tables.has(key); n += 1) key = `${first} (${n})`;
    this.lock.tables.set(key, { kind, name: "", slots: [] });
    this.origins.set(key, origin);
    return key;
  }
}
