// Defines what inference knows about a field apart from its values. The context is passed down to the items of a list.
import type { InferredSchema } from "./inferred-schema.js";

export interface FieldContext {
  readonly name: string;
  /** The schema of an enclosing object, if the field holds more objects of that same kind. */
  readonly recursion?: InferredSchema | undefined;
  /** True if the objects of `recursion` keep some of their children in one list. */
  readonly hasSequence?: boolean;
  readonly isRoot?: boolean;
  /** True if the field holds the record's key, which must stay as it is typed. */
  readonly isKey?: boolean;
  readonly isItem?: boolean;
  /** True for the items of a wrapper element. The binder finds such a list only if its items are no maps. */
  readonly isWrapped?: boolean;
  /** True for the values of a map. `name` is then that of the map. */
  readonly isEntry?: boolean;
  /** True if the field's outliers have been reported, so that its items need not report the same values. */
  readonly hasOutliers?: boolean;
  /** True if the text is already an item of a split list, and must not be split again. */
  readonly isSplit?: boolean;
  readonly isInLongList?: boolean;
  /** True if some operator multiplies the field by a fraction. */
  readonly isScaled?: boolean;
}
