// Works out, once for a header, which members each row of its table gives. Most columns give one member each. Those
// with indexes, such as `drops[0].item` and `drops[0].count`, give one between them.
import { error, note, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { TablePlace } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import type { Column } from "./columns.js";

/** One member of a record, or of an item in it. */
export interface HeaderField {
  readonly name: string;
  /** The first column that belongs to the member. Errors about the name point at its header. */
  readonly column: Column;
  readonly isItem: boolean;
  readonly value: HeaderValue;
  /** The member's place when it is in a record's first row. */
  readonly place: TablePlace;
}

/** A value is one cell, an object of several, or a list that is an item of a list. */
export type HeaderValue =
  | { readonly kind: "cell"; readonly column: Column }
  | { readonly kind: "object"; readonly fields: readonly HeaderField[] }
  | { readonly kind: "list"; readonly items: readonly HeaderValue[] };

export function fieldsOf(columns: readonly Column[], report: Report): HeaderField[] {
  const deep = columns.find(({ steps }) => steps.length > MAX_NESTING);
  if (deep) report(tooDeep(deep.cell));
  return deep ? [] : fieldsAt(columns, 0, report);
}

/** Each of the columns has a name at `depth` of its steps. */
function fieldsAt(columns: readonly Column[], depth: number, report: Report): HeaderField[] {
  const nameOf = ({ steps }: Column) => steps[depth] as string;
  const uses = [...grouped(columns, (each) => (each.steps.length > depth + 1 ? nameOf(each).toLowerCase() : each))];
  const parts = partsOf(uses.map(([, [first]]) => nameOf(first).toLowerCase()));
  return uses.flatMap(([, group], i): HeaderField[] => {
    const [first] = group;
    const field = (column: Column, isItem: boolean, value: HeaderValue, own = parts[i]?.[0]): HeaderField => {
      const place = { row: 0, parts: [own, ...(parts[i] ?? []).slice(1)] };
      return { name: nameOf(first), column, isItem, value, place };
    };
    if (first.steps.length === depth + 1) return [field(first, first.isItem, { kind: "cell", column: first })];
    return byIndex(group, depth + 1).map((item, rank) => field(item[0], true, valueAt(item, depth + 2, report), rank));
  });
}

/** The columns share their steps before `depth`, the last of which is an index. */
function valueAt(columns: Group<Column>, depth: number, report: Report): HeaderValue {
  const [first] = columns;
  const kind = typeof first.steps[depth];
  const rival = columns.find((each) => each !== first && (kind === "undefined" || typeof each.steps[depth] !== kind));
  if (rival) {
    const message = `${quote(rival.name)} gives an item that another column gives too`;
    report(error("repeated-field", rival.cell, message, note(first.cell, "it is first given here")));
  }
  if (rival || kind === "undefined") return { kind: "cell", column: first };
  if (kind === "string") return { kind: "object", fields: fieldsAt(columns, depth, report) };
  return { kind: "list", items: byIndex(columns, depth).map((item) => valueAt(item, depth + 1, report)) };
}

function byIndex(columns: readonly Column[], depth: number): Group<Column>[] {
  const groups = [...grouped(columns, ({ steps }) => steps[depth] as number)];
  return groups.sort(([a], [b]) => a - b).map(([, group]) => group);
}

/** Returns `TablePlace.parts` for each of the names in a header. */
function partsOf(names: readonly string[]): (number | undefined)[][] {
  const parts = names.map((): (number | undefined)[] => []);
  const uses = names.flatMap((name, at) => {
    const steps = name.split(".", MAX_NESTING);
    return steps.map((_, cut) => ({ name, at, cut, outer: steps.slice(0, steps.length - cut).join(".") }));
  });
  for (const group of grouped(uses, ({ outer }) => outer).values()) {
    const byName = grouped(group, ({ name }) => name);
    // In `item, tags, tags, item, tags, tags` there are two items, as the rarest name shows.
    const rarest = [...byName.values()].reduce((a, b) => (b.length < a.length ? b : a));
    if (rarest.length === 1) continue;
    for (const repeats of byName.values()) {
      const share = repeats.length / rarest.length;
      for (const [nth, { at, cut }] of repeats.entries()) {
        const part = Number.isInteger(share) ? Math.floor(nth / share) : rarest.findLastIndex((each) => each.at < at);
        (parts[at] as number[])[cut] = Math.max(0, part);
      }
    }
  }
  return parts;
}

type Group<T> = [T, ...T[]];

function grouped<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, Group<T>> {
  const groups = new Map<Key, Group<T>>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
