// Makes the `WidgetProperty` that a project's widget gets. It gives out only copies, and no handle, so a widget can
// neither damage the page's snapshot nor come to depend on what is behind it.
import { isMembers, jsonTypeOf } from "../../runtime/format/data/members.js";
import { childOf, describePath, type Path } from "../../runtime/format/data/paths.js";
import { areEqual, type Handle, type PropertyType } from "../../tree/handle.js";
import { childSlotTypes, propertyTypeOf, type SlotType, variantFor } from "../../tree/types.js";
import type { GridField } from "../grid/context.js";
import { isInteger } from "../grid/widgets.js";
import type { WidgetProperty } from "./api.js";
import { type PendingEdits, type ShownValue, withSets } from "./pending-edits.js";
import { fieldsOf } from "./set-commands.js";

/** What the field, or a part of it, shows now. A part that is only in an unsaved value has no handle. */
interface PartState extends ShownValue {
  readonly handle: Handle | undefined;
  readonly slotType: SlotType;
  readonly isReadOnly: boolean;
  children?: ReadonlyMap<Path[number], PartState>;
}

const MISSING: PartState = {
  handle: undefined,
  slotType: { type: "value" },
  isReadOnly: true,
  value: undefined,
  isMixed: false,
};

interface Subscription {
  readonly path: Path;
  readonly listener: (value: unknown) => void;
  heard: unknown;
}

/** Makes the properties of one mounted widget, and holds their subscriptions. */
export class PropertyFactory {
  private readonly subscriptions = new Set<Subscription>();
  private isClosed = false;
  /** The states are kept between changes, or reading each item of a long list would take quadratic time. */
  private root: PartState | undefined;

  constructor(
    private readonly field: () => GridField,
    private readonly edits: PendingEdits,
  ) {}

  /** Makes the property for a path that starts at the widget's field. */
  at(path: Path): WidgetProperty {
    const members: { [Name in keyof WidgetProperty]: () => WidgetProperty[Name] } = {
      name: () => String([...this.field().path, ...path].at(-1) ?? "value"),
      type: () => jsonSchemaTypeOf(this.describe(path).type, this.stateAt(path).value),
      attributes: () => structuredClone(this.describe(path).attributes),
      value: () => structuredClone(this.stateAt(path).value),
      mixed: () => this.stateAt(path).isMixed,
      readOnly: () => this.stateAt(path).isReadOnly,
      children: () => this.childSteps(path).map((step) => this.at([...path, step])),
      set: () => (value) => this.set(path, structuredClone(value)),
      subscribe: () => (listener) => this.subscribe(path, listener),
    };
    const getters = Object.entries(members).map(([name, get]) => [name, { get, enumerable: true }]);
    return Object.defineProperties({}, Object.fromEntries(getters)) as WidgetProperty;
  }

  /** Must be called whenever the field or its unsaved sets may have changed. */
  invalidate(): void {
    this.root = undefined;
  }

  /** Calls the listeners whose property has changed, or with `isForced` all. Throws what a listener throws. */
  notify(isForced: boolean, onRejection: (cause: unknown) => void): void {
    for (const subscription of [...this.subscriptions]) {
      const { path, listener, heard } = subscription;
      subscription.heard = this.summaryAt(path);
      if (this.subscriptions.has(subscription) && (isForced || !areEqual(heard, subscription.heard)))
        Promise.resolve(listener(structuredClone(this.stateAt(path).value))).catch(onRejection);
    }
  }

  /** A timer of the widget may outlive it, and must edit nothing then. */
  close(): void {
    this.isClosed = true;
    this.subscriptions.clear();
  }

  private subscribe(path: Path, listener: Subscription["listener"]): () => void {
    const subscription = { path, listener, heard: this.summaryAt(path) };
    this.subscriptions.add(subscription);
    return () => void this.subscriptions.delete(subscription);
  }

  private async set(path: Path, value: unknown): Promise<boolean> {
    if (this.isClosed) return false;
    const refusal = this.refusalOf(path, value);
    if (refusal) return this.edits.refuse(refusal);
    // A field of an absent object makes the object, since a game takes one only whole.
    const [outerPath, step] = [path.slice(0, -1), path.at(-1)];
    const outer = this.stateAt(outerPath);
    const isOuterAbsent = (outer.value === undefined || outer.value === null) && !outer.isMixed;
    if (typeof step === "string" && value !== undefined && isOuterAbsent) return this.set(outerPath, { [step]: value });
    return this.edits.set({ path, value });
  }

  private refusalOf(path: Path, value: unknown): string | undefined {
    const state = this.stateAt(path);
    if (state.isReadOnly) return state === MISSING ? "This value is gone" : "This is read-only";
    // A game or a draft would remove the item, and the widget's other sets would then reach the wrong ones.
    if (value === undefined && typeof path.at(-1) === "number") return "An item cannot be reverted; set its list";
    const locked = this.lockedFieldChangedBy(path, value);
    return locked && `${describePath(locked)} is read-only`;
  }

  /** A list's items are not looked into, since they may have moved, and nor is a union that gets another member. */
  private lockedFieldChangedBy(path: Path, value: unknown): Path | undefined {
    const { model } = this.field().handle;
    const state = this.stateAt(path);
    if (!isMembers(value)) return undefined;
    if (variantFor(model, state.slotType, state.value) !== variantFor(model, state.slotType, value)) return undefined;
    for (const [step, child] of this.childrenOf(state, path)) {
      const inner = childOf(value, step);
      const keepsDefault = inner === undefined && child.handle?.origin?.kind === "default";
      if (keepsDefault || (!child.isMixed && areEqual(child.value, inner))) continue;
      const locked = child.isReadOnly ? [...path, step] : this.lockedFieldChangedBy([...path, step], inner);
      if (locked) return locked;
    }
    return undefined;
  }

  private summaryAt(path: Path): unknown {
    const { value, isMixed, isReadOnly } = this.stateAt(path);
    // A mixed value has none of its own to compare, though its parts may change.
    const parts = isMixed ? this.childSteps(path).map((step) => this.summaryAt([...path, step])) : [];
    return [value, isMixed, isReadOnly, this.describe(path), parts];
  }

  private describe(path: Path) {
    const { model } = this.field().handle;
    const { handle, slotType, value } = this.stateAt(path);
    const variant = variantFor(model, slotType, value);
    const type = propertyTypeOf(model, variant ?? slotType);
    const choices = type.kind === "enum" && { enum: type.members };
    return { type, attributes: { ...choices, ...variant?.attributes, ...(handle ?? slotType).attributes } };
  }

  private childSteps(path: Path): Path {
    return [...this.childrenOf(this.stateAt(path), path).keys()];
  }

  private stateAt(path: Path): PartState {
    const { handle, isReadOnly } = this.field();
    this.root ??= { handle, slotType: handle.slotType, isReadOnly, ...this.shownAt([], handle) };
    return path.reduce((outer, step, i) => this.childrenOf(outer, path.slice(0, i)).get(step) ?? MISSING, this.root);
  }

  private childrenOf(outer: PartState, path: Path): ReadonlyMap<Path[number], PartState> {
    if (outer.children) return outer.children;
    const handles = new Map(outer.handle && fieldsOf(outer.handle).map((child) => [child.name, child]));
    const isList = outer.handle?.type.kind === "list";
    const types = outer.isMixed
      ? Array.from(handles, ([name, { slotType }]) => [isList ? Number(name) : name, slotType] as const)
      : childSlotTypes(this.field().handle.model, outer.slotType, outer.value);
    outer.children = new Map(
      types.map(([step, slotType]) => {
        const handle = handles.get(String(step));
        const isReadOnly = outer.isReadOnly || slotType.attributes?.readOnly === true || !!handle?.isReadOnly;
        return [step, { handle, slotType, isReadOnly, ...this.shownAt([...path, step], handle) }];
      }),
    );
    return outer.children;
  }

  private shownAt(path: Path, handle: Handle | undefined): ShownValue {
    return withSets(path, { value: handle?.value, isMixed: !!handle?.isMixed }, this.edits.unsaved);
  }
}

function jsonSchemaTypeOf(type: PropertyType, value: unknown): WidgetProperty["type"] {
  switch (type.kind) {
    case "boolean":
      return "boolean";
    case "number":
      return isInteger(type) ? "integer" : "number";
    case "string":
    case "enum":
      return "string";
    case "list":
      return "array";
    case "any":
    case "union": {
      const own = jsonTypeOf(value);
      return own === undefined || own === "null" ? "any" : own;
    }
    default:
      return "object";
  }
}
