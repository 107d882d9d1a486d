// Puts into words what `init` was unsure of in a type, so that a programmer knows where to look first.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { count, either, quote } from "../../diagnostics/phrases.js";
import { formatPosition } from "../../diagnostics/print.js";
import { isGroup } from "../../formats/document.js";
import { toPointer } from "../../runtime/format/data/paths.js";
import { groupBy, shareOf } from "./collect.js";
import type { FoundTypes } from "./find-types.js";
import { findKey } from "./keys.js";
import type { Mentions } from "./mentions.js";
import { type Collection, type ProposedType, recordsOf } from "./proposed-type.js";
import { directiveIn } from "./read-options.js";
import { placeOf, profileOf, type RecordProfile, valueIn } from "./records.js";
import { encodingSampleOf } from "./sources.js";
import type { ContentFile } from "./survey.js";
import { keysOf } from "./variants.js";

export function doubtsOfFiles(files: readonly ContentFile[], { unbaked, withSharedKeys }: FoundTypes): string[] {
  const encodings = groupBy(
    files.filter(({ encoding }) => encoding),
    ({ encoding }) => encoding,
  );
  const parts = groupBy([...unbaked.values()].flat(), ({ name }) => name);
  return [
    ...skippedLinesIn(files),
    ...Array.from(parts, ([name, same]) => {
      const places = either(
        same.map(({ range }) => placeOf(range)),
        "and",
      );
      return `${quote(name)} is outside the records, and is not baked: at ${places}`;
    }),
    ...withSharedKeys.flatMap(fewSharedKeys),
    ...Array.from(encodings, ([encoding, same]) => {
      return `${encoding} is a guess for ${count(same.length, "file")}, by which ${encodingSampleOf(same[0] as ContentFile)}`;
    }),
  ];
}

/** Levels share most of their keys. Where files share only a few, those may be slips that hide the real records. */
function fewSharedKeys(type: ProposedType): string[] {
  const uses = type.collections.flatMap((each) => keysOf(type, [each]).map((key) => ({ key, file: each.file.path })));
  const shared = [...groupBy(uses, ({ key }) => key).values()].filter((same) => same.length > 1);
  const [first, second] = shared[0] ?? [];
  if (!first || !second || shared.flat().length > Math.min(uses.length / 4, Math.max(2, uses.length / 10))) return [];
  const clash = `${quote(first.key)} would be a key in both ${first.file} and ${second.file}`;
  return [`${clash}, so those and the files like them are one asset each`];
}

function skippedLinesIn(files: readonly ContentFile[]): string[] {
  const all = files.flatMap((file) => file.skipped);
  const byWord = groupBy(all, directiveIn);
  // A word in capitals that starts only one or two lines is more likely a slip than a directive.
  const directiveOf = (line: Diagnostic) =>
    (byWord.get(directiveIn(line))?.length ?? 0) > 2 ? directiveIn(line) : undefined;
  return Array.from(groupBy(all, directiveOf), ([word, same]) => {
    const lines = `${count(same.length, "line")} ${word === undefined ? "with no meaning" : `with ${word}`}`;
    const advice = word === undefined ? "" : "; the values that it gives in the game are missing without an importer";
    return `${lines} ${same.length === 1 ? "is" : "are"} skipped, as at ${formatPosition(same[0] as Diagnostic)}${advice}`;
  });
}

export function doubtsOfTypes(names: ReadonlyMap<ProposedType, string>, mentions: Mentions): string[] {
  const types = [...names];
  const variants = types.filter(([{ variant }]) => variant !== undefined);
  const folders = [...new Set(variants.map(([{ variant }]) => (variant ? quote(variant) : "the folder above")))];
  const advice = 'if one patches another, make them one type, with "overlay" on the later source';
  return [
    ...(variants.length > 0 ? [`${either(folders, "and")} repeat keys, so each has its own types; ${advice}`] : []),
    ...types.flatMap(([type, name]) => [...listsOfParents(type, name), ...recordsInside(type, name, mentions)]),
  ];
}

/** Games differ on whether a child's list adds to its parent's, and the files cannot show which. */
function listsOfParents({ collections, roles }: ProposedType, name: string): string[] {
  const parentField = roles.extends?.value;
  if (parentField === undefined) return [];
  const records = recordsOf(collections);
  const field = roles.alias?.value ?? roles.key?.value;
  const byName = new Map(records.map((record) => [field === undefined ? record.name : valueIn(record, field), record]));
  for (const child of records) {
    const parent = byName.get(valueIn(child, parentField) ?? "");
    const list = parent && [...child.fields.keys()].find((each) => isList(child, each) && isList(parent, each));
    if (list)
      return [
        `in ${name}, a child's list, such as ${quote(list)}, replaces its parent's; if the game appends, use x-merge`,
      ];
  }
  return [];
}

function isList({ fields }: RecordProfile, field: string): boolean {
  const value = fields.get(field)?.[0]?.value;
  const items = value?.kind === "element" ? value.members : [];
  return (
    value?.kind === "list" ||
    (items.length > 0 && items.every(({ name }) => name === "li" || (items.length > 1 && name === items[0]?.name)))
  );
}

/** Points out records that others name, in a file that is one asset because its other values would be lost. */
function recordsInside({ collections }: ProposedType, name: string, mentions: Mentions): string[] {
  const [first] = collections as [Collection];
  if (first.path.length > 0 || collections.length > 1) return [];
  const { document } = first.file;
  const [outer, steps] = document.kind === "list" ? [document.items, ["*"]] : [[document], []];
  const members = outer.flatMap((node) => (isGroup(node) ? node.members : []));
  for (const [member, same] of groupBy(members, (each) => each.name)) {
    const nodes = same.flatMap(({ value }) =>
      value.kind === "list" ? value.items : value.kind === "element" ? value : [],
    );
    const records = nodes.map((node) => profileOf(node));
    const key = records.length > 2 ? findKey([{ ...first, records }], mentions)?.value : undefined;
    if (key === undefined || shareOf(records, (record) => mentions.isShared(valueIn(record, key) ?? "")) < 0.5)
      continue;
    const path = toPointer([...steps, member, ...(document.kind === "element" ? [] : ["*"])]);
    const options = `"records": ${quote(path)} with "key": ${quote(key)}`;
    return [
      `${name} is one asset, though others name its ${member}; ${options} would bake those, and not what is around them`,
    ];
  }
  return [];
}
