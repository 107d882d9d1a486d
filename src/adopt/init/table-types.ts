// Sorts the sheets of a game's tables into types, and writes the options of their sources.
import { quote } from "../../diagnostics/phrases.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { groupCollections } from "./group.js";
import { areMostlyDistinct } from "./keys.js";
import type { Mentions } from "./mentions.js";
import { type Collection, Explained, type ProposedType } from "./proposed-type.js";
import type { SheetReading } from "./read-tables.js";
import { placeOf, profileOf, valueIn } from "./records.js";
import { withRoles } from "./roles.js";
import type { ContentFile } from "./survey.js";
import { isGeneric } from "./words.js";

/** The names that spreadsheets give to a new sheet, in some languages. */
const UNNAMED_SHEET =
  /^(sheet|tabelle|feuille?|hoja|foglio|planilha|blad|arkusz|\u043b\u0438\u0441\u0442|\u5de5\u4f5c\u8868|\u30b7\u30fc\u30c8) ?\d*$/i;
/** Two sheets hold one kind of record only if they share at least this part of their columns. */
const LEAST_SHARED_COLUMNS = 0.7;

const sheetOf = ({ file }: Collection) => file.sheet as SheetReading;

/** Each of the files is one sheet. */
export function findTableTypes(files: readonly ContentFile[], mentions: Mentions): ProposedType[] {
  const collections = files.map((file): Collection => {
    const records = (file.sheet as SheetReading).document.items.map((item) => profileOf(item));
    return { file, path: ["*"], records };
  });
  return [...groupBy(collections, (each) => sheetOf(each).key).values()]
    .flatMap(groupCollections)
    .flatMap(separateKinds)
    .map((group) =>
      typeOf(
        group.map((each) => withLabel(each, group)),
        mentions,
      ),
    );
}

/** Tables of any kind may have an `id` and a `name`, so those with other columns, or the same keys, are kept apart. */
function separateKinds(collections: readonly Collection[]): Collection[][] {
  const kinds: { members: Collection[]; columns: Set<string>; keys: Set<string> }[] = [];
  for (const collection of collections) {
    const { key, columns } = sheetOf(collection);
    const keys = collection.records.map((record) => valueIn(record, key) ?? "");
    const own = new Set(columns);
    const kind = kinds.find((each) => {
      const shared = [...own].filter((name) => each.columns.has(name)).length;
      const isAlike = shared >= LEAST_SHARED_COLUMNS * Math.max(own.size, each.columns.size);
      return isAlike && !keys.some((value) => each.keys.has(value));
    });
    if (!kind) kinds.push({ members: [collection], columns: own, keys: new Set(keys) });
    kind?.members.push(collection);
    for (const value of keys) kind?.keys.add(value);
  }
  return kinds.map(({ members }) => members);
}

/** A sheet gives its name to a type if it is the type's only sheet, and its file has others. */
function withLabel(collection: Collection, group: readonly Collection[]): Collection {
  const { name = "", sheetCount } = sheetOf(collection);
  const isNamed = group.length === 1 && sheetCount > 1 && !UNNAMED_SHEET.test(name) && !isGeneric(name);
  return isNamed ? { ...collection, label: name } : collection;
}

function typeOf(collections: readonly Collection[], mentions: Mentions): ProposedType {
  const { key } = sheetOf(collections[0] as Collection);
  const { roles = {} }: Partial<ProposedType> = withRoles(collections, mentions) ?? {};
  // Another column can take the key's place only if that leaves each row in the record that it is in now.
  const isRowEach = collections.every((each) => sheetOf(each).document.items.every(({ cells }) => cells));
  const other = roles.key?.value;
  const values = collections.flatMap(({ records }) => records.map((record) => valueIn(record, other ?? "") ?? ""));
  if (other === key || (other !== undefined && roles.extends && isRowEach && areMostlyDistinct(values)))
    return { collections, roles };
  return { collections, roles: { ...roles, key: new Explained(key, `Each record has a different ${quote(key)}.`) } };
}

/** Returns what tells apart the sheets that cannot share a source. `all` are the collections of the type. */
export function tableSettingsOf(collection: Collection, all: readonly Collection[]): unknown {
  const { sheet } = collection.file;
  if (!sheet) return undefined;
  const { header, skip, comment, decimal } = sheet.options;
  const own = all.filter(({ file }) => file.path === collection.file.path);
  const settings = [header?.value, skip?.value, comment?.value, decimal?.value];
  const isAlike = (each: Collection) =>
    String(settings) === String(Object.values(sheetOf(each).options).map((guess) => guess?.value));
  // A source that lists sheets needs each of them in each of its files.
  return [settings, own.length === sheet.sheetCount && own.every(isAlike) ? undefined : collection.file.path];
}

/** Returns the options `table` and `ignore` of a source that has these sheets. */
export function tableOptionsOf(collections: readonly Collection[]): Record<string, unknown> {
  const sheets = collections.map(sheetOf);
  const [{ options }] = sheets as [SheetReading];
  const isWhole = [...groupBy(collections, ({ file }) => file.path).values()].every(
    (own) => own.length === sheetOf(own[0] as Collection).sheetCount,
  );
  const names = sheets.map(({ name }) => name);
  const entries = [
    ...(isWhole ? [] : [["sheet", names.length === 1 ? names[0] : names]]),
    ...Object.entries(options).flatMap(([name, guess]) =>
      guess ? [[name, new Explained(guess.value, `${guess.reason}, as at ${placeOf(guess.cell)}.`)]] : [],
    ),
  ];
  const nameless = sheets.find((sheet) => sheet.nameless)?.nameless;
  return {
    ...(entries.length > 0 && { table: Object.fromEntries(entries) }),
    ...(nameless && { ignore: new Explained([""], `Columns with no name are skipped, as at ${placeOf(nameless)}.`) }),
  };
}

/** Names what the proposed options leave out of the build, other than comments. */
export function doubtsOfTables(files: readonly ContentFile[]): string[] {
  return files.flatMap(({ sheet }) => {
    const skip = sheet?.options.skip;
    return [
      ...(skip ? [`the row at ${placeOf(skip.cell)} seems to describe its columns, and is skipped`] : []),
      ...(sheet?.nameless
        ? [`the value at ${placeOf(sheet.nameless)} is in a column with no name, and is not baked`]
        : []),
    ];
  });
}
