// Names each type as the game's programmers would: after its records' element, its folder or its file.
import { posix } from "node:path";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { commonest, maxBy } from "./collect.js";
import { ownExtensionOf } from "./group.js";
import { type Collection, commonFolder, type ProposedType, pathsOf, recordsOf } from "./proposed-type.js";
import { isGeneric, namesAKind, pascalCase, singularOf } from "./words.js";

/** Labels that serve for any list's items, and so say little alone. */
const WEAK_LABELS = /^(item|object|set|section|type|var|def)s?$/i;

/** Returns a name for each type. No two differ only in letter case, since their schemas' files are named after them. */
export function nameTypes(types: readonly ProposedType[]): Map<ProposedType, string> {
  const names = new Map<ProposedType, string>();
  const byPlainName = groupBy(types, (type) => plainNameOf(type).toLowerCase());
  const taken = new Set(byPlainName.keys());
  for (const rivals of byPlainName.values()) {
    const owner = ownerOfName(rivals);
    const uses = groupBy(
      rivals.flatMap((rival) => [...new Set(qualifiersOf(rival))]),
      (word) => word,
    );
    for (const type of rivals) {
      const plain = plainNameOf(type);
      const longer = qualifiersOf(type).flatMap((word) => (uses.get(word)?.length === 1 ? qualified(plain, word) : []));
      const choices = [...longer, plain + (isWholeFiles(type) ? "File" : "Entry")];
      let name = type === owner ? plain : choices.find((each) => !taken.has(each.toLowerCase()));
      for (let number = 2; name === undefined; number += 1)
        if (!taken.has(`${plain}${number}`.toLowerCase())) name = `${plain}${number}`;
      taken.add(name.toLowerCase());
      names.set(type, name);
    }
  }
  return names;
}

/** Returns the type that keeps a name which several want. If their files are called alike, none has a better claim. */
function ownerOfName(rivals: readonly ProposedType[]): ProposedType | undefined {
  const fileNames = new Set(
    rivals.flatMap(({ collections }) => pathsOf(collections).map((path) => posix.basename(path))),
  );
  if (rivals.length > 1 && fileNames.size === 1) return undefined;
  const calledSo = rivals.filter((type) => !isWholeFiles(type) && type.collections[0]?.label !== undefined);
  return maxBy(calledSo.length > 0 ? calledSo : rivals, ({ collections }) => recordsOf(collections).length);
}

function isWholeFiles({ collections }: ProposedType): boolean {
  return collections[0]?.path.length === 0;
}

/** Returns the words that could tell a type from others of its name: its wrapper element, its file and its folders. */
function qualifiersOf(type: ProposedType): string[] {
  const { path } = type.collections[0] as Collection;
  return [...path.slice(0, -1).filter((step) => step !== "*"), ...placesOf(type)];
}

function plainNameOf(type: ProposedType): string {
  const name = pascalCase(wordFor(type.collections)).replace(/^(?=\d|$)/, "Asset");
  if (type.variant) return qualified(name, type.variant);
  // A project that has scripts can have no type of their name.
  return name === SCRIPT_TYPE ? `Game${name}` : name;
}

function qualified(name: string, place: string): string {
  const word = pascalCase(singularOf(place));
  return /^V?\d/.test(word) ? name + word : name.startsWith(word) ? name : word + name;
}

/** Returns the name that the type's files share, if any, and then the names of their folders from the inside out. */
function placesOf({ collections }: Pick<ProposedType, "collections">): string[] {
  const paths = pathsOf(collections);
  const names = new Set(paths.map((path) => posix.parse(path).name));
  const folders = commonFolder(paths).split("/").reverse();
  return [...(names.size === 1 ? names : []), ...folders.filter((folder) => folder !== ".")];
}

function wordFor(collections: readonly Collection[]): string {
  const [first] = collections as [Collection];
  const paths = pathsOf(collections);
  const places = placesOf({ collections });
  const [fileName] = new Set(paths.map((path) => posix.parse(path).name)).size === 1 ? places : [];
  const folders = paths.flatMap((path) => posix.dirname(path).split("/").findLast(namesAKind) ?? []);
  const commonKind = places.slice(fileName === undefined ? 0 : 1).find((folder) => !isGeneric(folder));
  const folderWord = commonKind ?? commonest(folders);
  const label = labelOf(first, places);
  const folder = posix.basename(posix.dirname(first.file.path));
  if (
    label === undefined &&
    paths.length === 1 &&
    first.file.isAlone &&
    namesAKind(folder) &&
    !namesAKind(fileName ?? "")
  )
    return singularOf(folder);
  if (first.path.length > 0) {
    const word = label ?? (fileName === undefined || isGeneric(fileName) ? folderWord : fileName);
    return singularOf(word ?? sharedStart(paths) ?? places[0] ?? "");
  }
  // A whole file keeps a plural name, since one asset then holds all those things.
  if (label !== undefined) return label;
  const extension = ownExtensionOf(first);
  if (extension !== undefined && collections.length > 1) return extension;
  if (fileName === undefined) return singularOf(folderWord ?? sharedStart(paths) ?? places[0] ?? "");
  return isGeneric(fileName) && commonKind !== undefined && namesAKind(commonKind)
    ? `${singularOf(commonKind)} ${fileName}`
    : fileName;
}

/** Returns what the files call their records, with the name of what holds them if that alone says too little. */
function labelOf({ label, path, file, listedIn }: Collection, places: readonly string[]): string | undefined {
  if (label === undefined) return undefined;
  const root = file.document.kind === "element" ? file.document.tag : undefined;
  const outers = [path.at(-2), root?.replace(/^ArrayOf/, ""), ...places].flatMap((name) =>
    name && !isGeneric(name) ? name : [],
  );
  const isLabel = (name: string) => singularOf(name).toLowerCase() === singularOf(label).toLowerCase();
  const outer = outers.find((name) => !isLabel(name));
  if (path.length === 0 || outer === undefined) return isGeneric(label) ? undefined : label;
  if (isGeneric(label)) return outer;
  if (/^items?$/i.test(label)) return outers.some(isLabel) || !namesAKind(outer) ? label : outer;
  if (WEAK_LABELS.test(label)) return listedIn || namesAKind(outer) ? `${singularOf(outer)} ${label}` : label;
  // A member such as `"desktop": { ... }` names a part of the records, and the file names their kind.
  const isPart = path.length > 1 && path.at(-1) === "*" && /^[a-z]+$/.test(label) && !namesAKind(label);
  return isPart && namesAKind(outer) ? `${label} ${outer}` : label;
}

/** Returns the word that all the files' names start with, as in `level1` and `level2`. */
function sharedStart(paths: readonly string[]): string | undefined {
  const starts = new Set(paths.map((path) => /^\p{L}\p{Ll}+/u.exec(posix.basename(path))?.[0]));
  return starts.size === 1 ? [...starts][0] : undefined;
}
