// An `Origin` says where a value came from. It is plain data, so that it can be sent to tools.
export interface Origin {
  readonly kind: "own" | "inherited" | "default";
  /** The key of the record in which the value is written. */
  readonly record?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** In a workbook, these name the cell, as "Units" and "B7" do. */
  readonly sheet?: string;
  readonly cell?: string;
  /** Whether a plugin made the value, so that it cannot be edited. */
  readonly isReadOnly?: boolean;
  /** The plugin that made the value. Only analysis/origins.ts fills this in. */
  readonly plugin?: string;
  /** The key of the parent whose value this one replaces. Only analysis/origins.ts fills this in. */
  readonly overrides?: string;
  /** The operator, if the record changes an inherited value instead of replacing it. */
  readonly operator?: string;
  readonly operand?: unknown;
  /** The origin of the value that the operator acted on, and so on back to a value written without an operator. */
  readonly before?: readonly Origin[];
}
