// The order of a table's rows. Only sorting by a field, or a condition on one, reads the assets.

import { parseFilter, refuseUnknownField } from "../../analysis/filter.js";
import { shown } from "../../analysis/origins.js";
import type { Project } from "../../repo/project.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { TableQuery } from "./api.js";
import { type Listed, searchable } from "./listing.js";

const TERM = /(?:[^\s"]|"[^"]*"?)+/g;
const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** Throws a `Failure` for a condition that cannot be read. */
export function orderOf(
  project: Project,
  all: readonly Listed[],
  { type, filter, sort }: TableQuery,
): readonly Listed[] {
  const terms = (filter.replace(/\s*([!<>=]=|[=<>~])\s*/g, "$1").match(TERM) ?? []).map((term) =>
    term.replaceAll('"', ""),
  );
  const isCondition = (term: string) => /[=<>~]/.test(term);
  const conditions = terms.filter(isCondition).map(parseFilter);
  const shape = project.setup.types.get(type)?.shape;
  for (const { path } of conditions) refuseUnknownField(shape ? [shape] : [], path);
  const named = terms
    .filter((term) => !isCondition(term))
    .map(searchable)
    .reduce((left, word) => left.filter(({ key }) => searchable(key).includes(word)), all);
  if (conditions.length === 0 && !sort?.path.length) return sort?.isDescending ? named.toReversed() : named;

  const rows = named.flatMap((listed) => {
    const entry = project.catalogs.get(type)?.get(listed.key);
    const value = entry && shown(project.assets.finished(type, entry));
    return conditions.every(({ accepts }) => accepts(value)) ? { listed, cell: sort && valueAt(value, sort.path) } : [];
  });
  const sign = sort?.isDescending ? -1 : 1;
  const isEmpty = (cell: unknown) => Number(cell === undefined || cell === null);
  if (sort?.path.length) rows.sort((a, b) => isEmpty(a.cell) - isEmpty(b.cell) || sign * compare(a.cell, b.cell));
  else if (sign < 0) rows.reverse();
  return rows.map(({ listed }) => listed);
}

function compare(a: unknown, b: unknown): number {
  const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
  if (isNumber(a) && isNumber(b)) return a < b ? -1 : a > b ? 1 : 0;
  return inNaturalOrder(String(a), String(b));
}
