// Finds the columns in which a value goes, and names those that the header lacks. A header is a tree that has been
// flattened, so a `ColumnGroup` stands for one place in that tree, whether or not it has columns yet.
import type { Operator } from "../document.js";
import type { Column } from "./columns.js";
import { fieldsOf, type HeaderField, type HeaderValue } from "./fields.js";

/** A column with its name cut at dots too: `drops[0].item.id` is `drops`, `[0]`, `item` and `id`. */
export interface ColumnPath extends Column {
  readonly path: readonly string[];
  /** For each length of the path's start, this says which repetition of that start in the header the column is in. */
  readonly repetitions: readonly (number | undefined)[];
}

/** A column to add. If the header gets `count` columns of this name, this is the `nth` of them. */
export interface NewColumn {
  readonly name: string;
  readonly nth: number;
  readonly count: number;
}

export type ColumnKind = Pick<Column, "isItem" | "operator">;

const SIGNS: Partial<Record<Operator, string>> = { add: " +=", mul: " *=", remove: " -=" };

export function isIndex(step: string | undefined): step is string {
  return step !== undefined && /^(?:\[\d+\]|\d+)$/.test(step);
}

export function isSameStep(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

export function columnPathsOf(columns: readonly Column[]): ColumnPath[] {
  const repetitions = new Map<Column, (number | undefined)[]>();
  const visitFields = (fields: readonly HeaderField[], depth: number, outer: readonly (number | undefined)[]) => {
    for (const { name, place, value } of fields) {
      const end = depth + name.split(".").length;
      const own = [...outer];
      for (const [cut, part] of place.parts.entries()) own[end - cut] = part;
      visitValue(value, end, own);
    }
  };
  const visitValue = (value: HeaderValue, depth: number, outer: (number | undefined)[]) => {
    if (value.kind === "cell") repetitions.set(value.column, outer);
    else if (value.kind === "object") visitFields(value.fields, depth + 1, outer);
    else for (const item of value.items) visitValue(item, depth + 1, outer);
  };
  visitFields(
    fieldsOf(columns, () => {}),
    0,
    [],
  );
  return columns.map((column) => ({
    ...column,
    path: column.steps.flatMap((step) => (typeof step === "number" ? `[${step}]` : step.split("."))),
    repetitions: repetitions.get(column) ?? [],
  }));
}

export class ColumnGroup {
  private readonly children = new Map<string, ColumnGroup>();

  /**
   * `path` is spelled as the header spells it. If the group is one of several repetitions, a column that it lacks is
   * added to each of them, since the reader tells them apart by counting.
   */
  constructor(
    readonly columns: readonly ColumnPath[],
    readonly path: readonly string[] = [],
    private readonly repetition: Omit<NewColumn, "name"> = { nth: 0, count: 1 },
  ) {}

  /** Returns the group of a field, under the first of its names that the header has. */
  field(names: readonly string[], matchesCase = false): ColumnGroup {
    const groups = names.map((name) => this.along(name.split("."), matchesCase));
    return groups.find(({ columns }) => columns.length > 0) ?? (groups[0] as ColumnGroup);
  }

  along(steps: readonly string[], matchesCase = false): ColumnGroup {
    return steps.reduce<ColumnGroup>((group, step) => group.child(step, matchesCase), this);
  }

  /** Returns the `nth` of `count` repetitions of this group, which has these columns. */
  repeated(columns: readonly ColumnPath[], nth: number, count: number): ColumnGroup {
    const outer = this.repetition;
    return new ColumnGroup(columns, this.path, count === 1 ? outer : { nth, count });
  }

  /** Returns the step of a column's path that follows the group's own. */
  nextStepOf({ path }: ColumnPath): string | undefined {
    return path[this.path.length];
  }

  /** Returns the columns that hold a value of this very place, and not of one inside it. */
  ownColumns({ isItem, operator }: ColumnKind): ColumnPath[] {
    return this.columns.filter(
      (column) => this.nextStepOf(column) === undefined && column.isItem === isItem && column.operator === operator,
    );
  }

  /** Returns the `nth` of the group's own columns, or the one to add. */
  column(kind: ColumnKind, nth = 0): ColumnPath | NewColumn {
    const own = this.ownColumns(kind);
    const steps = this.path.map((step, i) => (i === 0 || /^\[\d+\]$/.test(step) ? step : `.${step}`));
    const name = steps.join("") + (kind.isItem ? "[]" : "") + (kind.operator ? SIGNS[kind.operator] : "");
    const missing = nth - own.length;
    return own[nth] ?? { name, ...(missing > 0 ? { nth: missing, count: missing + 1 } : this.repetition) };
  }

  private child(step: string, matchesCase: boolean): ColumnGroup {
    const id = `${matchesCase} ${step}`;
    const known = this.children.get(id);
    if (known) return known;
    const columns = this.columns.filter((column) =>
      matchesCase ? this.nextStepOf(column) === step : isSameStep(this.nextStepOf(column), step),
    );
    const spelled = (columns[0] && this.nextStepOf(columns[0])) ?? step;
    const child = new ColumnGroup(columns, [...this.path, spelled], this.repetition);
    this.children.set(id, child);
    return child;
  }
}
