// Sorts a game's files into types. Collections of the same kind are judged together, and a file whose collections turn
// out to hold no records is one asset.
import { isGroup, type Member } from "../../formats/document.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { groupCollections } from "./group.js";
import { keyedPartOf } from "./keys.js";
import { Mentions } from "./mentions.js";
import { findInheritance, type Inheritance } from "./parents.js";
import { type Collection, type ProposedType, recordsOf } from "./proposed-type.js";
import { areAlike, countFields, profileOf } from "./records.js";
import { withRoles } from "./roles.js";
import { type FileSplit, headerParentsOf, isMetadata, splitFile } from "./split.js";
import type { ContentFile } from "./survey.js";
import { findTableTypes } from "./table-types.js";
import { divideByTags } from "./tags.js";
import { separateVariants } from "./variants.js";
import { isGeneric } from "./words.js";

/** A part of a file that is beside its records, and so is in no asset. */
export interface UnbakedPart {
  readonly name: string;
  readonly range: Member | Member["value"];
  readonly isGroup: boolean;
}

export interface FoundTypes {
  readonly types: readonly ProposedType[];
  readonly unbaked: ReadonlyMap<ContentFile, readonly UnbakedPart[]>;
  readonly mentions: Mentions;
  /** The types that were given up because their files have keys in common. */
  readonly withSharedKeys: readonly ProposedType[];
  /** The collections that make up whole files, and that were not taken as records. */
  readonly refused: readonly Collection[];
}

export function findTypes(all: readonly ContentFile[]): FoundTypes {
  const mentions = new Mentions(all);
  const files = all.filter(({ sheet }) => !sheet);
  const tableTypes = findTableTypes(
    all.filter(({ sheet }) => sheet),
    mentions,
  );
  const splits = splitFiles(files);
  const collections = divideByTags([...splits.values()].flatMap((split) => split.collections));
  const hasOnlyCollections = ({ file }: Collection) => splits.get(file)?.rest.every(({ name }) => isMetadata(name));
  const inheritanceUnder = sharedInheritance(collections);
  const keyed = groupCollections(collections).flatMap((group) => {
    const type = asRecords(group, mentions, inheritanceUnder.get(rootTagOf(group[0] as Collection)));
    return type ?? asRecords(keyedPartOf(group).filter(hasOnlyCollections), mentions) ?? [];
  });
  const variants = new Map(keyed.map((type) => [type, separateVariants(type)]));
  let types = withoutLoneRecords([...variants.values()].flat());

  const byFile = groupBy(collections, ({ file }) => file);
  let unbaked = new Map<ContentFile, UnbakedPart[]>();
  // When a type is given up, more of its files' content is left over, which may tell against their other types.
  for (let before = -1; before !== types.length; ) {
    before = types.length;
    const taken = new Set(types.flatMap((type) => type.collections));
    const divided = new Set(Array.from(taken, ({ file }) => file));
    unbaked = new Map(
      Array.from(divided, (file) => [file, partsOutside(taken, byFile.get(file) ?? [], splits.get(file) as FileSplit)]),
    );
    const recordsIn = (file: ContentFile) =>
      recordsOf((byFile.get(file) ?? []).filter((each) => taken.has(each))).length;
    types = types.filter((type) => leavesLittleOut(type, unbaked, recordsIn));
  }

  const wholeFiles = files.filter((file) => !unbaked.has(file)).map(wholeFileOf);
  const wholeTypes = groupCollections(wholeFiles).map((group) => withRoles(group, mentions) as ProposedType);
  const withSharedKeys = keyed.filter(
    (type) => variants.get(type)?.length === 0 && type.collections.every(hasOnlyCollections),
  );
  const refused = [...splits]
    .flatMap(([file, split]) => (unbaked.has(file) ? [] : split.collections))
    .filter(hasOnlyCollections);
  return { types: [...types, ...wholeTypes, ...tableTypes], unbaked, mentions, withSharedKeys, refused };
}

function splitFiles(files: readonly ContentFile[]): Map<ContentFile, FileSplit> {
  const namesOf = ({ document }: ContentFile) => (isGroup(document) ? document.members.map(({ name }) => name) : []);
  const uses = groupBy(files.flatMap(namesOf), (name) => name);
  const parents = new Set(
    files.flatMap(({ document }) => (isGroup(document) ? document.members.flatMap(headerParentsOf) : [])),
  );
  const known = {
    isCommon: (name: string) => (uses.get(name)?.length ?? 0) > 1,
    isParent: (name: string) => parents.has(name),
  };
  const splits = files.map((file) => [file, splitFile(file, known)] as const);
  return new Map(splits.flatMap(([file, split]) => (split ? [[file, split] as const] : [])));
}

/** Finds how parents are named among all the records that stand under each root element. */
function sharedInheritance(collections: readonly Collection[]): Map<string | undefined, Inheritance | undefined> {
  const byRoot = groupBy(collections, rootTagOf);
  byRoot.delete(undefined);
  return new Map(Array.from(byRoot, ([tag, same]) => [tag, findInheritance(recordsOf(same), [])]));
}

function rootTagOf({ file: { document } }: Collection): string | undefined {
  return isGroup(document) ? document.tag : undefined;
}

function wholeFileOf(file: ContentFile): Collection {
  const tag = file.document.kind === "element" ? file.document.tag : undefined;
  const label = tag === undefined || isGeneric(tag) ? undefined : tag;
  return { file, path: [], label, records: [profileOf(file.document)] };
}

function asRecords(group: readonly Collection[], mentions: Mentions, shared?: Inheritance): ProposedType | undefined {
  const records = recordsOf(group);
  const isNamed = records[0]?.name !== undefined;
  if (isNamed && !group.some(({ isCertain }) => isCertain) && !areAlike(records)) return undefined;
  // Entries that have nothing but a name, such as `<include name="...">`, only point at something else.
  if (!isNamed && countFields(records).size < 2) return undefined;
  return withRoles(group, mentions, shared);
}

/** One element with a name may be any part of a file. It is a record if other types under such a root have its key. */
function withoutLoneRecords(types: readonly ProposedType[]): ProposedType[] {
  const conventionOf = ({ collections: [first], roles }: ProposedType) => {
    const { document } = (first as Collection).file;
    return JSON.stringify([isGroup(document) && document.tag, roles.key?.value, !first?.listedIn]);
  };
  const isLone = ({ collections, variant }: ProposedType) =>
    variant === undefined && recordsOf(collections).length === 1;
  const conventions = new Set(types.filter((type) => !isLone(type)).map(conventionOf));
  return types.filter((type) => !isLone(type) || type.collections[0]?.isCertain || conventions.has(conventionOf(type)));
}

function partsOutside(taken: ReadonlySet<Collection>, own: readonly Collection[], { rest }: FileSplit): UnbakedPart[] {
  const refused = own.filter((collection) => !taken.has(collection));
  return [
    ...rest.map((member) => ({ name: member.name, range: member, isGroup: false })),
    ...refused.flatMap(({ label, records }) =>
      records.map(({ node }) => ({ name: label ?? "", range: node, isGroup: true })),
    ),
  ];
}

/** How many records outweigh one value that is left out of the build, and how many outweigh one other element. */
const RECORDS_FOR_A_VALUE = 10;
const RECORDS_FOR_A_GROUP = 3;

/** What most of a type's files have beside their records, such as a level's name, shows that each file is one thing. */
function leavesLittleOut(
  { collections }: ProposedType,
  unbaked: ReadonlyMap<ContentFile, readonly UnbakedPart[]>,
  recordsIn: (file: ContentFile) => number,
): boolean {
  const files = [...new Set(collections.map(({ file }) => file))];
  const partsOf = (file: ContentFile) => (unbaked.get(file) ?? []).filter(({ name }) => !isMetadata(name));
  const byName = groupBy(
    files.flatMap((file) => [...new Set(partsOf(file).map(({ name }) => name))]),
    (name) => name,
  );
  if ([...byName.values()].some((uses) => uses.length > Math.max(1, files.length / 2))) return false;
  const cost = files
    .flatMap(partsOf)
    .reduce((sum, part) => sum + (part.isGroup ? RECORDS_FOR_A_GROUP : RECORDS_FOR_A_VALUE), 0);
  return cost <= files.reduce((sum, file) => sum + recordsIn(file), 0);
}
