// Names each type as the game's programmers would: after its records' element, its folder or its file.
import { posix } from "node:path";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { commonest, groupBy } from "./collect.js";
import { ownExtensionOf } from "./group.js";
import { type Collection, commonFolder, type ProposedType, pathsOf, recordsOf } from "./proposed-type.js";
import { isGeneric, namesAKind, pascalCase, singularOf } from "./words.js";

/** Labels that serve for any list's items, unless the file's own name agrees with them. */
const WEAK_LABELS = /^(item|object|set|section|var|def)s?$/i;

/** Returns a name for each type. No two differ only in letter case, since their schemas' files are named after them. */
export function nameTypes(types: readonly ProposedType[]): Map<ProposedType, string> {
  const names = new Map<ProposedType, string>();
  const byPlainName = groupBy(types, (type) => plainNameOf(type).toLowerCase());
  const taken = new Set<string>();
  for (const [lowerCase, rivals] of byPlainName) {
    for (const type of rivals.toSorted((a, b) => recordsOf(b.collections).length - recordsOf(a.collections).length)) {
      const plain = plainNameOf(type);
      const others = new Set(rivals.flatMap((rival) => (rival === type ? [] : qualifiersOf(rival))));
      const own = qualifiersOf(type).filter((each) => !others.has(each));
      const longer = own.map((each) => qualified(plain, each)).filter((each) => !byPlainName.has(each.toLowerCase()));
      // A type keeps the plain name if it alone wants it, or if its own file or folder is called so.
      const hasClaim =
        rivals.length === 1 || own.some((each) => pascalCase(singularOf(each)).toLowerCase() === lowerCase);
      const choices = [...(hasClaim ? [plain] : []), ...longer, plain];
      let name = choices.find((each) => !taken.has(each.toLowerCase()));
      for (let number = 2; name === undefined; number += 1)
        if (!taken.has(`${plain}${number}`.toLowerCase())) name = `${plain}${number}`;
      taken.add(name.toLowerCase());
      names.set(type, name);
    }
  }
  return names;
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
  return isGeneric(fileName) && folderWord !== undefined && namesAKind(folderWord)
    ? `${singularOf(folderWord)} ${fileName}`
    : fileName;
}

/** Returns what the files call their records, with the name of what holds them if that alone says too little. */
function labelOf({ label, path, file, listedIn }: Collection, places: readonly string[]): string | undefined {
  if (label === undefined) return undefined;
  const root = file.document.kind === "element" ? file.document.tag : undefined;
  const outer = [path.at(-2), root, ...places].find((name) => name !== undefined && name !== label && !isGeneric(name));
  // A member such as `"desktop": { ... }` names a part of the records, and the file names their kind.
  if (path.at(-1) === "*" && path.length > 1 && /^[a-z]+$/.test(label) && !namesAKind(label) && namesAKind(outer ?? ""))
    return `${isGeneric(label) ? "" : label} ${outer}`;
  if (path.length === 0 || (!isGeneric(label) && !WEAK_LABELS.test(label))) return label;
  const word = outer === undefined ? undefined : singularOf(outer.replace(/^ArrayOf/, ""));
  if (word === undefined || word.toLowerCase() === singularOf(label).toLowerCase())
    return isGeneric(label) ? word : label;
  return !listedIn && (isGeneric(label) || /^items?$/i.test(label)) && namesAKind(outer as string)
    ? word
    : `${word} ${label}`;
}

/** Returns the word that all the files' names start with, as in `level1` and `level2`. */
function sharedStart(paths: readonly string[]): string | undefined {
  const starts = new Set(paths.map((path) => /^\p{L}\p{Ll}+/u.exec(posix.basename(path))?.[0]));
  return starts.size === 1 ? [...starts][0] : undefined;
}
