// Defines what inference knows about a field apart from its values. The context is passed down to the items of a list.
import type { InferredSchema } from "./inferred-schema.js";

export interface FieldContext {
  readonly name: string;
  /** The schema of an enclosing object, if the field holds more objects of that same kind. */
  readonly recursion?: InferredSchema | undefined;
  readonly isRoot?: boolean;
  /** True if the field holds the record's key, which must stay as it is typed. */
  readonly isKey?: boolean;
  readonly isItem?: boolean;
  /** True if the text is already an item of a split list, and must not be split again. */
  readonly isSplit?: boolean;
  readonly isInLongList?: boolean;
  /** True if some operator multiplies the field by a fraction. */
  readonly isScaled?: boolean;
}
