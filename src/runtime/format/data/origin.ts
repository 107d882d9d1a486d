// Where a value came from, as plain data for tools.
export interface Origin {
  readonly kind: "own" | "inherited" | "default";
  /** The key of the record that has it. */
  readonly record?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** A plugin made it. */
  readonly isReadOnly?: boolean;
  /** Which, where a tool is told. */
  readonly plugin?: string;
  /** The parent whose value it replaces, where a tool is told. */
  readonly overrides?: string;
  /** The operator that is written there. */
  readonly operator?: string;
  readonly operand?: unknown;
  /** What it acted on, and so on back to a plain value. */
  readonly before?: readonly Origin[];
}
