// Filters and sorts the rows of the studio's table. Assets are evaluated only to sort by a field or to test a
// condition, since that is slow in a large project.

import { randomUUID } from "node:crypto";
import { parseFilter, refuseUnknownField } from "../../analysis/filter.js";
import { toPlainData } from "../../analysis/origins.js";
import type { Project } from "../../repo/project.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { StudioApi, TableQuery } from "./api.js";
import { type ListedAsset, type Listing, searchable } from "./listing.js";

/** Matches one term of a filter. Spaces end a term, except within quotes. */
const TERM = /(?:[^\s"]|"[^"]*"?)+/g;
const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;
/** A table with no filter and no sort gets the listing's own list each time, so its text is made only once. */
const jsonByList = new WeakMap<readonly ListedAsset[], string>();

/** The table is for editing, so it leaves out external assets. */
const editableOf = oncePer((assets: readonly ListedAsset[]) => assets.filter(({ isExternal }) => !isExternal));

/** Returns the function that answers the table's query. It keeps no order, since each page has its own. */
export function tableQueryOf(project: Project, listing: () => Listing): StudioApi["table"] {
  const versions = new WeakMap<Listing, string>();
  return (query) => {
    const current = listing();
    const version = versions.get(current) ?? randomUUID();
    versions.set(current, version);
    if (query.knownVersion === version) return undefined;
    const { passing, failing } = filterAndSort(project, editableOf(current.ofType(query.type)), query);
    return { version, ids: idsAsJson(passing), failingIds: idsAsJson(query.knownVersion ? failing : []) };
  };
}

function idsAsJson(assets: readonly ListedAsset[]): string {
  const json = jsonByList.get(assets) ?? JSON.stringify(assets.map(({ type, key }) => `${type}:${key}`));
  jsonByList.set(assets, json);
  return json;
}

/**
 * Returns the rows that pass the query's filter, in its order, and those that fail one of its conditions. Throws a
 * `Failure` if a condition cannot be parsed.
 */
function filterAndSort(
  project: Project,
  all: readonly ListedAsset[],
  { type, filter, sort }: TableQuery,
): { passing: readonly ListedAsset[]; failing: readonly ListedAsset[] } {
  const terms = (filter.replace(/\s*([!<>=]=|[=<>~])\s*/g, "$1").match(TERM) ?? []).map((term) =>
    term.replaceAll('"', ""),
  );
  const isCondition = (term: string) => /[=<>~]/.test(term);
  const conditions = terms.filter(isCondition).map(parseFilter);
  const shape = project.setup.types.get(type)?.shape;
  for (const { path } of conditions) refuseUnknownField(shape ? [shape] : [], path);
  const matchingKeys = terms
    .filter((term) => !isCondition(term))
    .map(searchable)
    .reduce((left, word) => left.filter(({ key }) => searchable(key).includes(word)), all);
  if (conditions.length === 0 && !sort?.path.length)
    return { passing: sort?.isDescending ? matchingKeys.toReversed() : matchingKeys, failing: [] };

  const failing: ListedAsset[] = [];
  const rows = matchingKeys.flatMap((listed) => {
    const entry = project.catalogs.get(type)?.get(listed.key);
    const value = entry && toPlainData(project.assets.finishedValue(type, entry));
    if (conditions.every(({ accepts }) => accepts(value))) return { listed, cell: sort && valueAt(value, sort.path) };
    failing.push(listed);
    return [];
  });
  const sign = sort?.isDescending ? -1 : 1;
  const isEmpty = (cell: unknown) => Number(cell === undefined || cell === null);
  if (sort?.path.length) rows.sort((a, b) => isEmpty(a.cell) - isEmpty(b.cell) || sign * compare(a.cell, b.cell));
  else if (sign < 0) rows.reverse();
  return { passing: rows.map(({ listed }) => listed), failing };
}

function compare(a: unknown, b: unknown): number {
  const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
  if (isNumber(a) && isNumber(b)) return a < b ? -1 : a > b ? 1 : 0;
  return inNaturalOrder(String(a), String(b));
}
