// Decides which collections hold the same kind of record. The rules go from the strongest evidence to the weakest, and
// each takes only what the earlier ones left.
import { posix } from "node:path";
import { isGroup } from "../../formats/document.js";
import { formatOf } from "../../formats/registry.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { shareOf } from "./collect.js";
import { extensionOf } from "./not-content.js";
import { type Collection, commonFolder, pathsOf } from "./proposed-type.js";
import {
  areAlike,
  countFields,
  type FieldCounts,
  profileOf,
  similarity,
  similarityToOthers,
  sumCounts,
} from "./records.js";
import { isGeneric, namesAKind } from "./words.js";

/** A collection, with what is compared of it. */
interface Candidate {
  readonly collection: Collection;
  readonly folder: string;
  readonly name: string;
  readonly fields: FieldCounts;
  /** True if the file holds many things, so that its name is likely to be that of their kind. */
  readonly holdsMany: boolean;
}

/** A rule sorts candidates into buckets, and then says which of a bucket's candidates belong together. */
type GroupingRule = readonly [
  bucketOf: (each: Candidate) => string | undefined,
  pick: (bucket: readonly Candidate[]) => readonly Candidate[],
];

const RULES: readonly GroupingRule[] = [
  [({ collection }) => ownExtensionOf(collection), (bucket) => bucket],
  [
    ({ name, holdsMany }) => (holdsMany ? name : undefined),
    (bucket) => (areInUnlikeFolders(bucket) ? coherent(bucket, 0.6) : []),
  ],
  ...[0, 1, 2].map((depth): GroupingRule => [(each) => kindFoldersOf(each)[depth], coherentTree]),
  [({ folder }) => (namesAKind(posix.basename(folder)) ? folder : undefined), (bucket) => coherent(bucket, 0.3)],
  [({ name }) => name, (bucket) => coherent(bucket, 0.4)],
  [
    ({ folder, name, holdsMany }) =>
      isGeneric(posix.basename(folder)) || (holdsMany && namesAKind(name)) ? undefined : folder,
    (bucket) => coherent(bucket, bucket[0]?.holdsMany ? 0.75 : 0.4),
  ],
  [({ folder, name }) => `${folder}/${/^\p{L}\p{Ll}*/u.exec(name)}`, (bucket) => coherent(bucket, 0.75)],
  [({ folder, name }) => (namesAKind(name) ? undefined : folder), (bucket) => coherent(bucket, 0.8)],
];

export function groupCollections(collections: readonly Collection[]): Collection[][] {
  return [...groupBy(collections, layoutOf).values()].flatMap((same) => {
    if (same[0]?.label !== undefined) return [same];
    const groups = mergeAcrossFolders(applyRules(same.map(candidateOf)));
    return groups.map((group) => group.map(({ collection }) => collection));
  });
}

/** Sums up where a collection's records are and what they are called. Only collections that agree can be one type. */
function layoutOf({ file, path, label, records, where, listedIn }: Collection): string {
  const root = path.length > 0 && file.document.kind === "element" && file.document.tag;
  return JSON.stringify([path, label, root, records[0]?.name === undefined, !where, !listedIn]);
}

/** Returns an extension that names a kind of file, as `.item` does, and not only a format. */
export function ownExtensionOf({ file }: Collection): string | undefined {
  const extension = extensionOf(file.path);
  return formatOf(file.path) || /^(txt|cfg|conf|config|dat|def|ltx|jsonc|json5|tres|bytes)$/.test(extension)
    ? undefined
    : extension;
}

function candidateOf(collection: Collection): Candidate {
  const { path, document } = collection.file;
  const { dir, name } = posix.parse(path);
  // A file that is kept whole may still be a list or a map of records, and is then compared by those.
  const nodes =
    document.kind === "list" ? document.items : isGroup(document) ? document.members.map(({ value }) => value) : [];
  const inner = collection.path.length === 0 ? nodes.map((node) => profileOf(node)) : [];
  const isContainer = document.kind === "list" || areAlike(inner);
  const records = isContainer && inner.length > 0 ? inner : collection.records;
  const fields = countFields(records, 1 / records.length);
  return { collection, folder: dir || ".", name, fields, holdsMany: isContainer || collection.path.length > 0 };
}

function applyRules(candidates: readonly Candidate[]): (readonly Candidate[])[] {
  const groups: (readonly Candidate[])[] = [];
  const left = new Set(candidates);
  for (const [bucketOf, pick] of RULES) {
    for (const [key, bucket] of groupBy(left, bucketOf)) {
      const group = key === undefined || bucket.length < 2 ? [] : pick(bucket);
      if (group.length > 0) groups.push(group);
      for (const each of group) left.delete(each);
    }
  }
  return [...groups, ...Array.from(left, (each) => [each])];
}

/** Returns the folders above a file of one thing that are named after a kind, from the outermost. */
function kindFoldersOf({ collection, folder, name, holdsMany }: Candidate): string[] {
  if (collection.path.length > 0 || (holdsMany && namesAKind(name))) return [];
  const steps = folder.split("/");
  return steps.flatMap((step, i) => (namesAKind(step) ? steps.slice(0, i + 1).join("/") : []));
}

/** Takes all the files below a folder such as `enemies/`, but for subfolders and repeated names unlike the rest. */
function coherentTree(bucket: readonly Candidate[]): readonly Candidate[] {
  const depth = commonFolder(pathsOf(bucket.map(({ collection }) => collection))).split("/").length;
  const bySubfolder = groupBy(bucket, ({ folder }) => folder.split("/")[depth] ?? "");
  const byName = groupBy(bucket, ({ name }) => name);
  const unlike = (parts: ReadonlyMap<string, Candidate[]>, isPart: (name: string, part: Candidate[]) => boolean) => {
    const scores = similarityToOthers(
      Array.from(parts.values(), (part) => sumCounts(part.map(({ fields }) => fields))),
    );
    return [...parts].flatMap(([name, part], i) =>
      parts.size > 1 && isPart(name, part) && (scores[i] as number) < 0.2 ? part : [],
    );
  };
  const isInMostFolders = (_: string, same: Candidate[]) => same.length >= Math.max(2, bySubfolder.size / 2);
  const apart = new Set([...unlike(bySubfolder, namesAKind), ...unlike(byName, isInMostFolders)]);
  const rest = bucket.filter((each) => !apart.has(each));
  return coherent(rest, 0.2).length > 0 ? rest : [];
}

/** Tells whether files of one name are in several folders of different names, as the parts of levels are. */
function areInUnlikeFolders(bucket: readonly Candidate[]): boolean {
  return new Set(bucket.map(({ folder }) => posix.basename(folder))).size >= 3;
}

/** If most of the candidates are like the rest, returns all but those that share no field with any other. */
function coherent(bucket: readonly Candidate[], least: number): readonly Candidate[] {
  const scores = similarityToOthers(bucket.map(({ fields }) => fields));
  const compared = scores.filter((_, i) => bucket[i]?.fields.size);
  if (compared.length > 0 && shareOf(compared, (score) => score >= least) < 0.6) return [];
  return bucket.filter(({ fields }, i) => fields.size === 0 || scores[i]);
}

interface FolderGroup {
  readonly members: readonly Candidate[];
  readonly folder: string;
  readonly fields: FieldCounts;
}

function folderGroupOf(members: readonly Candidate[]): FolderGroup {
  const folder = commonFolder(pathsOf(members.map(({ collection }) => collection)));
  return { members, folder, fields: sumCounts(members.map(({ fields }) => fields)) };
}

/** Each group is compared with no more than this many before it, so that time stays linear in a tree of odd files. */
const MAX_COMPARED_GROUPS = 200;

function mergeAcrossFolders(groups: readonly (readonly Candidate[])[]): Candidate[][] {
  const merged: { first: FolderGroup; members: Candidate[] }[] = [];
  // Outer folders come first, so that the groups in their subfolders can join them.
  const depthOf = ({ folder }: FolderGroup) => folder.split("/").length;
  const sorted = groups
    .map(folderGroupOf)
    .sort((a, b) => depthOf(a) - depthOf(b) || b.members.length - a.members.length);
  for (const group of sorted) {
    const target = merged.slice(-MAX_COMPARED_GROUPS).find(({ first }) => belongTogether(first, group));
    if (target) for (const member of group.members) target.members.push(member);
    else merged.push({ first: group, members: [...group.members] });
  }
  return merged.map(({ members }) => members);
}

function belongTogether(a: FolderGroup, b: FolderGroup): boolean {
  // Each level may have its `units.ini` and its `props.ini`, which are alike and still two kinds.
  const isNamedByFile = ({ members }: FolderGroup) =>
    members.length > 1 && members.every(({ name, holdsMany }) => holdsMany && name === members[0]?.name);
  if (isNamedByFile(a) || isNamedByFile(b)) return false;
  const [kindsA, kindsB] = [a, b].map(({ folder }) => folder.split("/").filter(namesAKind)) as [string[], string[]];
  const score = similarity(a.fields, b.fields);
  // Two mods each have their `enemies/`, in which files of one thing may share little.
  const areSingleThings = [a, b].every(({ members }) => members.some((each) => kindFoldersOf(each).length > 0));
  if (
    areSingleThings &&
    a.members.length > 1 &&
    kindsA.length === 1 &&
    kindsA[0] === kindsB[0] &&
    a.folder !== b.folder
  )
    return score >= (b.members.length === 1 ? 0.05 : 0.3);
  if (a.folder === b.folder && (a.members.length === 1 || b.members.length === 1)) return false;
  const above = commonFolder([`${a.folder}/_`, `${b.folder}/_`]);
  const haveOneKind = kindsA.length > 0 && kindsA.at(-1) === kindsB.at(-1) && namesAKind(posix.basename(a.folder));
  if (!haveOneKind && !namesAKind(posix.basename(above))) return false;
  return score >= (above === a.folder || haveOneKind ? 0.4 : 0.55);
}
