// Deals with files of one kind whose keys are the same. They are versions of the same records, which become a type
// each, or the parts of many levels, whose keys mean something only inside their own file.
import { posix } from "node:path";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { areMostlyDistinct } from "./keys.js";
import { belowFolder, type Collection, commonFolder, type ProposedType, pathsOf } from "./proposed-type.js";
import { valueIn } from "./records.js";
import { namesAKind } from "./words.js";

/** More folders than this with the same keys are levels, unless they are named as versions. */
const MAX_VARIANTS = 3;
const VERSION = /^v?\d+(\.\d+)+/;

interface Variant {
  readonly folder: string;
  readonly keys: Set<string>;
  readonly collections: Collection[];
}

/** Returns the type, or one type for each variant. Returns none if the keys cannot tell its records apart. */
export function separateVariants(type: ProposedType): ProposedType[] {
  const areKeys = (collections: readonly Collection[]) => areMostlyDistinct(keysOf(type, collections));
  const folder = commonFolder(pathsOf(type.collections));
  const variants = variantsOf(type, folder);
  const areVariants =
    variants.length > 1 &&
    (variants.every((each) => VERSION.test(each.folder)) ||
      (variants.length <= MAX_VARIANTS && !namesAKind(posix.basename(folder)))) &&
    variants.every(({ collections }) => areKeys(collections));
  if (!areVariants)
    return areKeys(type.collections) || type.collections.some(({ isCertain }) => isCertain) ? [type] : [];
  return variants.map(({ collections, folder: variant }) => ({ ...type, collections, variant }));
}

/** Returns the keys of each file in turn, each once. */
export function keysOf({ roles: { key } }: ProposedType, collections: readonly Collection[]): string[] {
  return collections.flatMap(({ records }) => [
    ...new Set(records.flatMap((record) => (key ? valueIn(record, key.value) : record.name) ?? [])),
  ]);
}

/** Puts each subfolder in the first variant that has none of its keys. The newest version is the first. */
function variantsOf(type: ProposedType, folder: string): Variant[] {
  // A file with indexes is a whole set of rules, so it can be a variant by itself.
  const parts = groupBy(type.collections, ({ file, listedIn }) =>
    belowFolder(folder, file.path).replace(listedIn ? /\/.*|\.\w+$/s : /^[^/]*$|\/.*/s, ""),
  );
  const names = [...parts.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const versions = names.filter((name) => VERSION.test(name)).reverse();
  const variants: Variant[] = [];
  for (const name of new Set([...versions, ...names])) {
    const collections = parts.get(name) as Collection[];
    const keys = keysOf(type, collections);
    const open = VERSION.test(name) ? [] : variants.slice(0, MAX_VARIANTS);
    let variant = open.find((each) => !keys.some((key) => each.keys.has(key)));
    if (!variant) {
      variant = { folder: name, keys: new Set(), collections: [] };
      variants.push(variant);
    }
    for (const key of keys) variant.keys.add(key);
    for (const collection of collections) variant.collections.push(collection);
  }
  return variants;
}
