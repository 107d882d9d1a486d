// Lays the types out under the lock: what is locked keeps its slot, and what is new takes the next one.
//
// The walk visits pairs of a form and a locked table. So a definition that is copied, or two that are joined, leave
// the lock as it is, and places that share a table go on sharing it even after their schemas part.

import { error, type Report } from "../../diagnostics/diagnostic.js";
import { count, quote } from "../../diagnostics/phrases.js";
import { type Definition, type Model, type Slot, VALUE_OF_MEMBER } from "../../runtime/format/model.js";
import type { Defaults } from "../finish/defaults.js";
import type { Shape } from "../shape/shape.js";
import type { Stripper } from "../shape/strip.js";
import { define, type Purpose, type SlotGiver, VALUE_MEMBER } from "./define.js";
import type { Lock, LockSlot, LockTable } from "./lock.js";
import { minimalModel } from "./minimal.js";
import { giveNames, type TableOwner } from "./names.js";
import { type Claim, forerunnersOf, settleRenames } from "./renames.js";
import { SlotFinder } from "./slot-finder.js";
import { attributesOf, type Storage, type StorageForm, signatureOf } from "./storage.js";

/** A table's offsets are 16 bits wide, and a slot takes up to 8 bytes. */
const MOST_SLOTS = 8000;
const MOST_MEMBERS = 65_536;

export interface Layout {
  readonly model: Model;
  readonly lock: Lock;
  /** The keys of the tables that the types use today. */
  readonly tables: readonly string[];
}

/** `lock` is updated in place. What `stripper` strips is as good as removed, so it takes a copy of the project's. */
export function layOut(
  types: ReadonlyMap<string, Shape>,
  lock: Lock,
  defaults: Defaults,
  report: Report,
  stripper?: Stripper,
): Layout {
  const walk = new Walk(lock, defaults, stripper);
  const roots = [...types].map(([name, shape]) => walk.addType(name, shape));
  walk.run();

  for (const [key, table] of lock.tables) {
    for (const slot of table.slots) slot.removed = walk.used.has(slot) ? undefined : true;
    const most = table.kind === "enum" ? MOST_MEMBERS : MOST_SLOTS;
    const node = walk.visits.find((visit) => visit?.key === key)?.form.shape.alternatives[0]?.nodes[0];
    if (node && table.slots.length > most) {
      report(
        error("too-large", node.rangeOf(), `${quote(key)} needs more than ${count(most, "slot")}`, "make it a map"),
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

class Walk {
  /** The first is built in, and so has no visit. */
  readonly definitions: Definition[] = [{ kind: "entry", name: VALUE_MEMBER, value: VALUE_OF_MEMBER }];
  readonly visits: (Visit | undefined)[] = [undefined];
  readonly used = new Set<LockSlot>();
  /** By table. */
  readonly claims = new Map<string, Claim[]>();
  /** Of the tables that are new. */
  readonly origins = new Map<string, TableOwner>();
  private readonly forerunners = new Map<string, LockTable[]>();
  private readonly indexes = new Map<string, number>();
  private readonly keysByIdentity = new Map<string, string>();
  /** New slots wait until every locked table is found, since they may share one. */
  private readonly unbound: (() => void)[] = [];

  constructor(
    private readonly lock: Lock,
    private readonly defaults: Defaults,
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
    let bound = 0;
    while (defined < this.visits.length || bound < this.unbound.length) {
      const visit = this.visits[defined];
      if (visit) this.definitions[defined++] = define(visit.form, this.giver(visit.key), this.defaults, this.stripper);
      else this.unbound[bound++]?.();
    }
  }

  private visit(form: StorageForm, key: string): number {
    const pair = `${form.identity}\0${key}`;
    const index = this.indexes.get(pair) ?? this.visits.push({ form, key }) - 1;
    this.indexes.set(pair, index);
    if (!this.keysByIdentity.has(form.identity)) this.keysByIdentity.set(form.identity, key);
    return index;
  }

  private giver(key: string): SlotGiver {
    const finder = new SlotFinder(this.table(key), this.forerunners.get(key) ?? [], this.used);
    const claims = this.claims.get(key) ?? [];
    this.claims.set(key, claims);
    return {
      member(name, formerNames) {
        const slot = finder.take(undefined, [name], undefined, formerNames);
        const named = { name, number: slot.slot };
        claims.push({ slot, names: [name], formerNames, named });
        return named;
      },
      slot: (purpose, storage) => {
        const own = finder.take(purpose.role, purpose.fields, signatureOf(storage), purpose.formerNames);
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
            attributesOf(storage.shape, this.stripper, purpose.role === "as" || purpose.role === "tagged"),
          itemAttributes: storage.item && attributesOf(storage.item, this.stripper),
        } satisfies Slot;
        const { role, fields: names, formerNames } = purpose;
        if (names && formerNames)
          claims.push({
            slot: own,
            names,
            formerNames,
            named: role ? undefined : Object.assign(slot, { name: names[0] as string }),
          });
        this.bind(key, own, purpose, storage, (index) => Object.assign(slot, { type: index }));
        return slot;
      },
    };
  }

  /** Finds the table behind a slot: the locked one, the one that its form already has, or a new one. */
  private bind(
    parent: string,
    slot: LockSlot,
    purpose: Purpose,
    storage: Storage,
    found: (index: number) => void,
  ): void {
    const form = storage.type;
    if (typeof form === "string" || form.identity === VALUE_MEMBER) return;
    const above = this.forerunners.get(parent) ?? [];
    const isInUse = slot.table !== undefined && !slot.removed;
    const before = isInUse
      ? []
      : forerunnersOf(this.lock.tables, slot, purpose.formerNames ?? [], this.table(parent), above);
    if (slot.table !== undefined && this.table(slot.table).kind === form.kind) {
      if (!isInUse) this.forerunners.set(slot.table, before);
      found(this.visit(form, slot.table));
      return;
    }
    this.unbound.push(() => {
      const isItem = !!storage.list && form.kind !== "entry";
      const path = `${parent.replace(/( \(\w+\))+$/, "")}${purpose.step}${isItem ? "[]" : ""}`;
      const shared = this.keysByIdentity.get(form.identity);
      const origin = this.origins.get(shared ?? "");
      if (origin) origin.sharedAs ??= form.shape.commonNodes.findLast((node) => node.name && node.isTarget)?.name;
      if (slot.table === undefined || this.table(slot.table).kind !== form.kind) {
        slot.table = shared ?? this.addTable(form, path, { parent, slot, isItem });
        if (!shared) this.forerunners.set(slot.table, before);
      }
      found(this.visit(form, slot.table));
    });
  }

  private addTable({ kind }: StorageForm, path: string, origin: TableOwner): string {
    const first = kind === "entry" ? `${path} (entry)` : path;
    let key = first;
    for (let n = 2; this.lock.tables.has(key); n += 1) key = `${first} (${n})`;
    this.lock.tables.set(key, { kind, name: "", slots: [] });
    this.origins.set(key, origin);
    return key;
  }
}
