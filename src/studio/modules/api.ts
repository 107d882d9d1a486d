// The types of `gamebake/studio`, for the authors of widgets and previews. The entry has no code.

/** The default export of a widget's or a preview's module. It fills `element`, and may return a cleanup function. */
export type Widget<Value = unknown> = (
  element: HTMLElement,
  property: WidgetProperty<Value>,
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` does not give `undefined`.
) => (() => void) | void | Promise<(() => void) | void>;

/** One value that the studio shows. Each member is current whenever it is read. */
export interface WidgetProperty<Value = unknown> {
  /** A field's name, or an item's index. */
  readonly name: string;
  /** The type as JSON Schema names it. Where several are allowed, it is the value's own, or `any` without a value. */
  readonly type: "boolean" | "integer" | "number" | "string" | "array" | "object" | "any";
  /** The schema's annotations and limits, such as `title`, `minimum`, `enum` and `x-ui`. */
  readonly attributes: Readonly<Record<string, unknown>>;
  /** A copy of the value, or undefined if it is absent or mixed. It shows a `set` at once. */
  readonly value: Value | undefined;
  /** Whether the property stands for several values that differ. */
  readonly mixed: boolean;
  readonly readOnly: boolean;
  /** An object's fields, even those that are absent, or a list's items. */
  readonly children: readonly WidgetProperty[];
  /**
   * Changes the value, or with undefined reverts it. All that is set during one drag, or while a key is held, is saved
   * at its end as one edit. Resolves to whether that edit was made.
   */
  set(value: Value | undefined): Promise<boolean>;
  /** Calls `listener` after each change, and after a refused `set`. Returns a function that unsubscribes. */
  subscribe(listener: (value: Value | undefined) => void): () => void;
}
