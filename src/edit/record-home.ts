// Chooses where a new record goes: in which of its type's sources, and in or beside which file.
import { posix } from "node:path";
import { findCatalog } from "../analysis/find.js";
import { folderOf, inFolder } from "../files/file-system.js";
import { keyNameOf, type Node } from "../formats/document.js";
import { DEFAULT_FORMAT } from "../formats/registry.js";
import type { Catalog } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import type { DeclaredType, Source } from "../repo/setup.js";
import { formatOfFile, isOneAsset, sourceOfFile } from "../repo/sources/source-of-file.js";
import { EditError } from "./edit-error.js";
import { externalFileError } from "./open-file.js";

/** The source of a new record, and the file to add the record to, or to model a new file on. */
export interface Home {
  readonly source: Source;
  readonly sibling: string | undefined;
  /** The sibling's document, if that and not the source says which field holds the key. */
  readonly document?: Node | undefined;
  /** The table to make for the record, if it goes in one that does not exist yet, or is an empty file. */
  readonly newTable?: string;
}

/** Without a `key` option or a table to imitate, a new table's key is the first of these that the schema has. */
const USUAL_KEYS = ["id", "key", "name"];

export function chooseHome(project: Project, type: string, wanted: string | undefined): Home {
  const catalog = findCatalog(project, type);
  const { source, sibling } = chooseSource(project.setup.types.get(type) as DeclaredType, catalog, wanted);
  if (!formatOfFile(source, sibling ?? exampleFile(source))?.isTable) return { source, sibling };
  const files = catalog.filesOf(source.index);
  const read = (file: string) => {
    const entry = files.get(file);
    return entry && project.assets.resolverOf(type).file(entry);
  };
  const own = sibling === undefined ? undefined : read(sibling);
  if (own && own.text?.text.trim() !== "") return { source, sibling, document: own.root };

  const newTable = sibling ?? firstTableOf(source);
  const model = [...files.keys()]
    .sort()
    .find((file) => posix.extname(file) === posix.extname(newTable) && keyNameOf(read(file)?.root) !== undefined);
  if (model !== undefined) return { source, sibling: model, document: read(model)?.root, newTable };
  const key = source.options.key ?? USUAL_KEYS.find((name) => source.type.shape.object?.fields.has(name));
  if (key === undefined)
    throw new EditError(`${newTable} needs a column for its keys; name it with "key" in the source in bake.json`);
  return { source: { ...source, options: { ...source.options, key } }, sibling: undefined, newTable };
}

/** Names a source's first table as its glob does, or after its type if the glob has wildcards. */
function firstTableOf(source: Source): string {
  const example = exampleFile(source);
  const inBase = (name: string) => inFolder(folderOf(example), name + posix.extname(example));
  const written = posix.parse([source.options.files].flat()[0] ?? "").name;
  return inBase(/[*?[{(]/.test(written) ? written.replace(/^\*+$|\*/, source.type.name) : written);
}

/** Chooses the source for a new record. `sibling` is the file to add the record to, or to model a new file on. */
function chooseSource({ name, sources: all }: DeclaredType, catalog: Catalog, wanted: string | undefined) {
  const sources = all.filter(({ options }) => !options.external);
  const filesOf = (source: Source) => [...catalog.filesOf(source.index).keys()].sort();
  const holds = (source: Source) =>
    isOneAsset(source, wanted as string) || formatOfFile(source, wanted as string)?.isTable
      ? source.glob.covers(wanted as string)
      : filesOf(source).includes(wanted as string);
  const source =
    wanted === undefined ? (sources.find((each) => filesOf(each).length > 0) ?? sources[0]) : sources.find(holds);
  if (!source && wanted !== undefined && all.some(holds)) throw externalFileError(wanted);
  if (!source && sources.length === 0 && all.length > 0)
    throw new EditError(`every source of ${name} is external; give it one of your own in bake.json`);
  if (!source)
    throw new EditError(wanted === undefined ? `${name} has no sources` : `no source of ${name} takes ${wanted}`);
  const alike = filesOf(source).filter((file) => wanted === undefined || posix.extname(file) === posix.extname(wanted));
  // With `where`, many of a source's files may hold only records of other types.
  const withRecords = alike.find((file) => catalog.filesOf(source.index).get(file)?.records.length);
  const file = wanted ?? withRecords ?? alike[0];
  const own = sourceOfFile(source, file ?? exampleFile(source));
  return { source: own, sibling: own.steps.length > 0 ? file : (withRecords ?? alike[0]) };
}

/** Makes up a sibling for a source that has no file yet, from the first extension in the source's glob. */
export function exampleFile({ glob, options }: Source): string {
  const extension =
    /\.\{?(\w+)[^./]*$/.exec([options.files].flat()[0] ?? "")?.[1] ?? options.format ?? DEFAULT_FORMAT.name;
  return inFolder(glob.bases[0] ?? "", `example.${extension}`);
}
