// A `Tree` keeps a snapshot of the objects that a tool has opened from a provider. The provider is asynchronous, but
// handles read from the snapshot at once, and the tree refreshes it after every change.

import { splitAddress } from "../runtime/format/data/address.js";
import { type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import type { Command, CommandResult, Edit } from "./commands.js";
import { withDroppedMembers } from "./dropped.js";
import { areEqual, type Handle } from "./handle.js";
import type { ObjectState, Provider, ProviderIndex } from "./provider.js";
import { childSlotTypes, propertyTypeOf, type SlotType, slotTypeOfAsset } from "./types.js";

/** Receives the ids of the open objects that changed. A change to the index also calls it, perhaps with no ids. */
export type ChangeListener = (ids: readonly string[]) => void;

export class Tree {
  private readonly states = new Map<string, ObjectState | null>();
  private readonly listeners = new Set<ChangeListener>();
  private queue: Promise<unknown> = Promise.resolve();
  private nextRefresh: Promise<void> | undefined;
  readonly close: () => void;

  private constructor(
    private readonly provider: Provider,
    public index: ProviderIndex,
  ) {
    // A failed refresh is ignored here. If the provider is still failing, the next edit reports that.
    this.close = provider.subscribe(() => void this.refresh().catch(() => {}));
  }

  static async over(provider: Provider): Promise<Tree> {
    return new Tree(provider, await provider.index());
  }

  /**
   * Adds objects to the snapshot. An object that does not exist gets a handle too, with no value until it is created.
   */
  open(...ids: string[]): Promise<Handle[]> {
    return this.enqueue(async () => {
      const missing = ids.filter((id) => !this.states.has(id));
      for (const [i, state] of (missing.length > 0 ? await this.provider.read(missing) : []).entries())
        this.states.set(missing[i] as string, state);
      return ids.map((id) => new ValueHandle(this, id, []));
    });
  }

  /** Returns an object's handle, or undefined if the object is not open. */
  handleOf(id: string): Handle | undefined {
    return this.states.has(id) ? new ValueHandle(this, id, []) : undefined;
  }

  release(...ids: string[]): void {
    for (const id of ids) this.states.delete(id);
  }

  stateOf(id: string): ObjectState | undefined {
    return this.states.get(id) ?? undefined;
  }

  onChange(listener: ChangeListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  apply(commands: readonly Command[]): Promise<CommandResult> {
    return this.write(() => this.provider.apply(commands));
  }

  undo(): Promise<CommandResult> {
    return this.write(() => this.provider.undo());
  }

  redo(): Promise<CommandResult> {
    return this.write(() => this.provider.redo());
  }

  private async write(send: () => Promise<CommandResult>): Promise<CommandResult> {
    try {
      const result = await send();
      await this.refresh().catch(() => {});
      return result;
    } catch (cause) {
      return { ok: false, reason: cause instanceof Error ? cause.message : String(cause) };
    }
  }

  /** Reads the index and the open objects again. Calls share a refresh that is queued and has not yet begun. */
  private refresh(): Promise<void> {
    this.nextRefresh ??= this.enqueue(async () => {
      this.nextRefresh = undefined;
      const ids = [...this.states.keys()];
      const [index, states] = await Promise.all([this.provider.index(), this.provider.read(ids)]);
      const changed = ids.filter((id, i) => this.states.has(id) && !areEqual(this.states.get(id), states[i]));
      const isChanged = new Set(changed);
      const hasNewIndex = !areEqual(this.index, index);
      for (const [i, id] of ids.entries()) if (isChanged.has(id)) this.states.set(id, states[i] ?? null);
      if (hasNewIndex) this.index = index;
      if (hasNewIndex || changed.length > 0) for (const listener of this.listeners) listener(changed);
    });
    return this.nextRefresh;
  }

  /** Runs reads one at a time, so that an older answer cannot overwrite a newer one. */
  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}

/** What a handle has worked out. It is valid while the object's state and the tree's index stay the same. */
interface HandleCache {
  readonly state: unknown;
  readonly index: ProviderIndex;
  readonly slotType: SlotType;
  children?: Handle[];
}

class ValueHandle implements Handle {
  readonly isMixed = false;
  private cache: HandleCache | undefined;

  constructor(
    private readonly tree: Tree,
    private readonly id: string,
    private readonly path: Path,
    private readonly parent?: ValueHandle,
    slotType?: SlotType,
  ) {
    this.cache = slotType && { state: tree.stateOf(id), index: tree.index, slotType };
  }

  get name() {
    return String(this.path.at(-1) ?? this.id);
  }

  get type() {
    return propertyTypeOf(this.tree.index.model, this.slotType);
  }

  get model() {
    return this.tree.index.model;
  }

  get attributes() {
    return this.slotType.attributes ?? {};
  }

  get value() {
    return valueAt(this.tree.stateOf(this.id)?.value, this.path);
  }

  get origin() {
    return this.tree.stateOf(this.id)?.origins[toPointer(this.path)];
  }

  get isReadOnly() {
    if (this.tree.index.isReadOnly || this.tree.stateOf(this.id)?.isReadOnly) return true;
    return this.origin?.kind === "own" && !!this.origin.isReadOnly;
  }

  get children(): Handle[] {
    const { slotType } = this;
    // Reading the slot's type, above, has brought the cache up to date.
    const cache = this.cache as HandleCache;
    cache.children ??= this.childSlotTypes(slotType).map(
      ([step, inner]) => new ValueHandle(this.tree, this.id, [...this.path, step], this, inner),
    );
    return cache.children;
  }

  commands(edit: Edit): Command[] {
    return [{ ...edit, id: this.id, path: this.path }];
  }

  edit(edit: Edit): Promise<CommandResult> {
    return this.apply(this.commands(edit));
  }

  apply(commands: readonly Command[]): Promise<CommandResult> {
    return this.tree.apply(commands);
  }

  /**
   * The type is worked out again after a change, since the schema may be new, or an enclosing union may have another
   * member.
   */
  get slotType(): SlotType {
    const { index } = this.tree;
    const state = this.tree.stateOf(this.id);
    if (!this.cache || this.cache.state !== state || this.cache.index !== index) {
      const inParent = this.parent?.childSlotTypes().find(([step]) => step === this.path.at(-1))?.[1];
      this.cache = {
        state,
        index,
        slotType: this.parent
          ? (inParent ?? { type: "value" })
          : slotTypeOfAsset(index.model, splitAddress(this.id).type),
      };
    }
    return this.cache.slotType;
  }

  private childSlotTypes(slotType = this.slotType) {
    const value = withDroppedMembers(this.tree.stateOf(this.id), this.path);
    return childSlotTypes(this.tree.index.model, slotType, value);
  }
}
