// Chooses the field that holds the key of each record, by its values: they differ, and other records name them. A name
// such as `id` counts for the field too, since nothing may name a record yet.
import { posix } from "node:path";
import { quote } from "../../diagnostics/phrases.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { maxBy, shareOf } from "./collect.js";
import type { Mentions } from "./mentions.js";
import { type Collection, Explained, recordsOf } from "./proposed-type.js";
import { countFields, type RecordProfile, valueIn } from "./records.js";

/** Returns how strongly a field's name says that it holds a key. */
export function keyNameScore(field: string): number {
  if (/^[_$@]?(id|key|uid|guid|ident|identifier)$/i.test(field)) return 4;
  if (/^_?name$/i.test(field)) return 2.5;
  const isForDisplay = /^(display|short|long|full|nice|file|class|icon|image|sprite|tex|parent|base)/i.test(field);
  return !isForDisplay && /(?:[a-z](?:Id|ID|Name|Key)|[_-](?:id|name|key))$/.test(field) ? 1.5 : 0;
}

/** Up to this fraction of repeated keys are mistakes, which the build will report. More may be meant. */
const MAX_MISTAKEN_SHARE = 0.01;

export function areMostlyDistinct(keys: readonly string[]): boolean {
  return repeatsIn(keys) <= MAX_MISTAKEN_SHARE * keys.length;
}

export function repeatsIn(keys: readonly string[]): number {
  return keys.length - new Set(keys).size;
}

/**
 * `needsKey` leaves out the templates, which have another name. Values need only differ within each file here, since
 * versions of one file have the same keys.
 */
export function findKey(
  collections: readonly Collection[],
  mentions: Mentions,
  needsKey: (record: RecordProfile) => boolean = () => true,
): Explained<string> | undefined {
  const byFile = collections.map(({ records }) => records.filter(needsKey));
  const records = byFile.flat();
  const sameNames = groupBy(collections, ({ file }) => posix.basename(file.path)).values();
  const byFileName = Array.from(sameNames, (same) => recordsOf(same).filter(needsKey));
  const inAll = [...countFields(records)].flatMap(([field, count]) => (count === records.length ? field : []));
  // Where an `id` fails by a slip or two, a title that happens to differ must not take its place.
  const isNearlyKey = (field: string) =>
    keyNameScore(field) >= 4 &&
    byFile.every((some) => repeatsIn(some.map((record) => valueIn(record, field) ?? "")) <= some.length / 10);
  const fields = inAll.some(isNearlyKey) ? inAll.filter((field) => keyNameScore(field) > 0) : inAll;
  const candidates = fields.flatMap((field) => {
    const valuesOf = (some: readonly RecordProfile[]) => some.map((record) => valueIn(record, field) ?? "");
    const values = valuesOf(records);
    if (!values.every(couldBeKey) || !byFile.every((some) => areMostlyDistinct(valuesOf(some)))) return [];
    const isFirst = records[0]?.fields.keys().next().value === field;
    const score = scoreOf(field, values, mentions);
    // Files of one name may be versions of each other, so only what repeats apart from that counts against a field.
    const repeats =
      byFile.some((some) => repeatsIn(valuesOf(some)) > 0) ||
      repeatsIn(byFileName.flatMap((same) => [...new Set(valuesOf(same))])) > 0;
    if (score === undefined || (repeats && keyNameScore(field) === 0)) return [];
    return { field, values, score: score + (isFirst ? 0.5 : 0) - (repeats ? 5 : 0) };
  });
  const best = maxBy(candidates, ({ score }) => score);
  if (!best) return undefined;
  const named = best.values.find((value) => mentions.isShared(value));
  const evidence = named === undefined ? "Nothing was seen to name them." : `Others name them, as ${quote(named)}.`;
  return new Explained(best.field, `Each record has a different ${quote(best.field)}. ${evidence}`);
}

/** Returns the collections that have the likeliest key, if they hold most records, so that one odd file spoils none. */
export function keyedPartOf(collections: readonly Collection[]): Collection[] {
  const fields = [...countFields(recordsOf(collections)).keys()].filter((field) => keyNameScore(field) >= 1.5);
  const hasKey = (field: string, { records }: Collection) => {
    const values = records.map((record) => valueIn(record, field) ?? "");
    return values.every(couldBeKey) && repeatsIn(values) === 0;
  };
  const parts = fields.map((field) => collections.filter((collection) => hasKey(field, collection)));
  const part = maxBy(parts, (each) => recordsOf(each).length) ?? [];
  return recordsOf(part).length > recordsOf(collections).length / 2 ? part : [];
}

export function couldBeKey(value: string): boolean {
  return value !== "" && !/\n|^-?\d*\.\d+$|^(true|false)$/.test(value);
}

/** Returns undefined if nothing speaks for the field but that its values differ, which may be chance. */
function scoreOf(field: string, values: readonly string[], mentions: Mentions): number | undefined {
  const byName = keyNameScore(field);
  const named = values.filter((value) => mentions.isShared(value)).length;
  if (byName === 0 && (named < 2 || named < values.length / 4)) return undefined;
  if (byName < 2 && shareOf(values, (value) => mentions.isKeyElsewhere(value, byName === 0)) > 0.5) return undefined;
  const byUse = Math.min(1, (3 * named) / values.length) * (byName > 0 ? 3.5 : 2);
  const isWords = values.every((value) => /^\S*\p{L}\S*$/u.test(value));
  return byName + byUse + (isWords ? 1 : 0);
}
