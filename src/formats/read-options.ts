// Declares the options of a source in bake.json that decide how its files are read.

export interface ReadOptions {
  readonly encoding?: string;
  readonly ini?: {
    readonly inlineComments?: readonly string[];
    readonly escapes?: boolean;
    readonly multiline?: boolean;
    readonly strayLines?: "error" | "warning";
  };
  readonly json?: { readonly lenient?: boolean };
  readonly table?: TableOptions;
  /** A table's reader needs these five to find its header, and the rows at which records start. */
  readonly key?: string;
  readonly extends?: string;
  readonly abstract?: string;
  readonly alias?: string;
  readonly ignore?: readonly string[];
}

export interface TableOptions {
  readonly sheet?: string | readonly string[];
  /** `header` and `skip` are the numbers that a spreadsheet shows beside its rows. */
  readonly header?: number;
  readonly skip?: number | readonly number[];
  readonly comment?: string | readonly string[];
  readonly separator?: string;
  readonly decimal?: "." | ",";
}
