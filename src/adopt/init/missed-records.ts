// Points out files that are one asset although they seem to hold records, and says what kept `init` from taking those.
import { quote } from "../../diagnostics/phrases.js";
import { isGroup, type Node } from "../../formats/document.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { toPointer } from "../../runtime/format/data/paths.js";
import { maxBy, shareOf } from "./collect.js";
import type { FoundTypes } from "./find-types.js";
import { findKey, keyNameScore } from "./keys.js";
import type { Mentions } from "./mentions.js";
import type { Collection, ProposedType } from "./proposed-type.js";
import { countFields, placeOf, profileOf, valueIn } from "./records.js";
import { keysOf } from "./variants.js";

export function missedRecords({ types, withSharedKeys, refused, mentions }: FoundTypes): string[] {
  const byFile = groupBy(refused, ({ file }) => file);
  const ofOneType = (type: ProposedType) => {
    const [doubt] = type.collections.flatMap(({ file }) => byFile.get(file) ?? []).flatMap(nearlyKeyed);
    return doubt ?? recordsInside(type, mentions);
  };
  return [...withSharedKeys.flatMap(fewSharedKeys), ...types.flatMap(ofOneType)];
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

/** Finds the record that keeps a field such as `id` from being the key, by lacking it or by repeating another's. */
function nearlyKeyed({ file, path, records }: Collection): string[] {
  if (records[0]?.name !== undefined || countFields(records).size < 2) return [];
  const distinctIn = (field: string) => new Set(records.flatMap((record) => valueIn(record, field) ?? [])).size;
  const named = [...countFields(records).keys()].filter((field) => keyNameScore(field) > 2);
  const field = maxBy(named, distinctIn);
  if (field === undefined || distinctIn(field) < Math.max(2, records.length / 3)) return [];
  const seen = new Set<string | undefined>([undefined]);
  const odd = records.find((record) => seen.size === seen.add(valueIn(record, field)).size);
  if (!odd || shareOf(records, (record) => valueIn(record, field)) < 0.5) return [];
  const value = valueIn(odd, field);
  const fault = value === undefined ? `has no ${quote(field)}` : `repeats ${quote(value)}`;
  const options = `"records": ${quote(toPointer(path))} with "key": ${quote(field)}`;
  return [
    `${file.path} is one asset, since the record at ${placeOf(odd.node)} ${fault}; if that is a slip, mend it and use ${options}`,
  ];
}

/** How many levels of lists and elements are searched for records. */
const MAX_DEPTH = 3;

/** Finds records that others name, in a file that is one asset because its other values would be lost. */
function recordsInside({ collections }: ProposedType, mentions: Mentions): string[] {
  const [first] = collections as [Collection];
  if (first.path.length > 0 || collections.length > 1) return [];
  const { document, path: file } = first.file;
  const search = (outer: readonly Node[], steps: readonly string[], depth: number): string[] =>
    [
      ...groupBy(
        outer.flatMap((node) => (isGroup(node) ? node.members : [])),
        ({ name }) => name,
      ),
    ].flatMap(([name, same]) => {
      const nodes = same.flatMap(({ value }) =>
        value.kind === "list" ? value.items : value.kind === "element" ? value : [],
      );
      const path = [...steps, name, ...(document.kind === "element" ? [] : ["*"])];
      const records = nodes.map((node) => profileOf(node));
      const key = records.length > 2 ? findKey([{ ...first, records }], mentions)?.value : undefined;
      const inner = () => (depth < MAX_DEPTH ? search(nodes, path, depth + 1) : []);
      if (key === undefined || shareOf(records, (each) => mentions.isShared(valueIn(each, key) ?? "")) < 0.25)
        return inner();
      const options = `"records": ${quote(toPointer(path))} with "key": ${quote(key)}`;
      return `${file} is one asset, though others name its ${name}; ${options} would bake those, and not what is around them`;
    });
  return (document.kind === "list" ? search(document.items, ["*"], 1) : search([document], [], 1)).slice(0, 1);
}
