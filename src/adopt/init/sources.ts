// Writes the `sources` of a proposed type, with the options that its files need and the reason for each.
import { posix } from "node:path";
import { quote } from "../../diagnostics/phrases.js";
import { formatPosition } from "../../diagnostics/print.js";
import { Glob } from "../../files/glob.js";
import { isGroup, type Member, type Node } from "../../formats/document.js";
import { formatOf } from "../../formats/registry.js";
import { keyOfPath } from "../../repo/sources/record-keys.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { toPointer } from "../../runtime/format/data/paths.js";
import { commonest } from "./collect.js";
import type { GlobWriter } from "./globs.js";
import { type Collection, commonFolder, Explained, type ProposedType, pathsOf } from "./proposed-type.js";
import { canRead, type NeededOption } from "./read-options.js";
import { placeOf } from "./records.js";
import type { ContentFile } from "./survey.js";
import { tableOptionsOf, tableSettingsOf } from "./table-types.js";
import { namesAKind } from "./words.js";

/** A source as it goes into bake.json, in which any value may be `Explained`. */
export type ProposedSource = { readonly files: string | readonly string[] } & Readonly<Record<string, unknown>>;

/** `siblings` are files that hold only other kinds of record today, and in which one of this type may be put. */
export function sourcesOf(type: ProposedType, globs: GlobWriter, siblings: readonly string[]): ProposedSource[] {
  const parts = dividedByOptions(type.collections);
  return parts.map((collections) => {
    const patterns = patternsOf(
      type,
      [...new Set([...pathsOf(collections), ...(parts.length === 1 ? siblings : [])])].sort(),
      globs,
    );
    const files = collections.map(({ file }) => file);
    return {
      files: patterns.length === 1 ? (patterns[0] as string) : patterns,
      ...readOptionsOf(files),
      ...selectionOf(collections),
      ...Object.fromEntries(Object.entries(type.roles).filter(([, role]) => role)),
      ...(files[0]?.sheet ? tableOptionsOf(collections) : repeatOptionsOf(collections)),
    };
  });
}

/** Returns the collections of each source. Files share a source unless one's options would misread another. */
function dividedByOptions(collections: readonly Collection[]): Collection[][] {
  const usual = commonest(collections.flatMap(({ file }) => (file.isAscii ? [] : [file.encoding])));
  const hasOtherExtensions = collections.some(({ file }) => !formatOf(file.path));
  const parts = groupBy(collections, (collection) => {
    const { file, where, listedIn } = collection;
    const [format, encoding] = [hasOtherExtensions && file.format.name, file.isAscii ? usual : file.encoding];
    return JSON.stringify([format, encoding, where, listedIn, tableSettingsOf(collection, collections)]);
  });
  return [...parts.values()].flatMap((part) => {
    const needs = needsOf(part.map(({ file }) => file));
    const isReadable = ({ file }: Collection) => {
      const offered = needs
        .map(({ relaxation }) => relaxation)
        .filter((each) => file.format.relaxations.includes(each));
      return offered.length === file.needs.length || canRead(file.document.source, file.format, offered);
    };
    if (part.every(isReadable)) return [part];
    return [...groupBy(part, ({ file }) => file.needs.map(({ relaxation }) => relaxation.option).join()).values()];
  });
}

function needsOf(files: readonly ContentFile[]): NeededOption[] {
  const byRelaxation = groupBy(
    files.flatMap(({ needs }) => needs),
    ({ relaxation }) => relaxation,
  );
  return Array.from(byRelaxation.values(), ([first]) => first as NeededOption);
}

function patternsOf(type: ProposedType, paths: readonly string[], globs: GlobWriter): string[] {
  const [{ file, path }] = type.collections as [Collection];
  const all = pathsOf(type.collections);
  const isFolderOfOne = paths.length === 1 && file.isAlone && namesAKind(posix.basename(posix.dirname(file.path)));
  if (isFolderOfOne || type.filesNamedBy === "name") return globs.byFolder(paths);
  if (path.length > 0 || type.roles.key || all.length === 1) return globs.shortest(paths);
  // The key of a whole file is its path below its glob's fixed folders, so several globs could give two files one key.
  const folder = commonFolder(all);
  const short = folder === "." && !type.filesNamedBy && paths.length === all.length ? globs.shortest(paths) : undefined;
  const glob = short && new Glob(".", short);
  const haveOwnKeys = glob && new Set(all.map((each) => keyOfPath(glob, each))).size === all.length;
  return short && haveOwnKeys ? short : globs.from(folder, paths);
}

function readOptionsOf(files: readonly ContentFile[]): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  const unusual = files.find(({ path }) => !formatOf(path));
  if (unusual) {
    const { name, label } = unusual.format;
    options.format = new Explained(name, `The ${posix.extname(unusual.path)} files read as ${label}.`);
  }
  const encoded = files.find(({ encoding }) => encoding);
  if (encoded)
    options.encoding = new Explained(encoded.encoding, `This is a guess, by which ${encodingSampleOf(encoded)}.`);
  for (const [format, same] of groupBy(files, ({ format }) => format.name)) {
    const entries = needsOf(same).map(({ relaxation: { option, value, reason }, cause }) => [
      option,
      new Explained(value, `${reason}, as at ${formatPosition(cause)}.`),
    ]);
    if (entries.length > 0) options[format] = Object.fromEntries(entries);
  }
  return options;
}

/** Shows some of a file's text beyond ASCII, by which a reader can tell at once whether its code page is right. */
export function encodingSampleOf({ document: { source } }: ContentFile): string {
  const { 0: words = "", index: start = 0 } = /[\p{L} ]{0,12}[^\0-\x7f][^\r\n<"]{0,20}/u.exec(source.text) ?? {};
  return `${placeOf(source.range(start))} says ${quote(words.trim())}`;
}

function selectionOf(collections: readonly Collection[]): Record<string, unknown> {
  const [{ file, path, where, listedIn }] = collections as [Collection];
  const [tag] = Object.keys(where ?? {});
  const listing =
    typeof listedIn === "string"
      ? `The section [${listedIn}] lists these sections by name. Their order in it is not baked.`
      : "These are the sections that no index lists, which may be of several kinds.";
  return {
    ...(path.length > 0 && !file.sheet && { records: toPointer(path) }),
    ...(where && { where: new Explained(where, `Records with another ${quote(tag)} have other fields.`) }),
    ...(listedIn && { listedIn: new Explained(listedIn, listing) }),
  };
}

function repeatOptionsOf(collections: readonly Collection[]): Record<string, unknown> {
  const ignored = new Set(collections.flatMap(({ ignore = [] }) => ignore).filter((name) => !isComment(name)));
  let repeated: Member | undefined;
  for (const { file, path, records } of collections) {
    const { document, format } = file;
    const visit = (node: Node, repeatsMatter: boolean) => {
      const names = new Set<string>();
      for (const member of isGroup(node) ? node.members : []) {
        if (isComment(member.name)) ignored.add("//*");
        else if (repeatsMatter && names.has(member.name)) repeated ??= member;
        names.add(member.name);
        visit(member.value, !format.rules.repeatsNames);
      }
      if (node.kind === "list") for (const item of node.items) visit(item, true);
    };
    // Where a format lets names repeat, they make a list, unless they are the keys of records.
    visit(document, !format.rules.repeatsNames || (path.length === 1 && records[0]?.name !== undefined));
  }
  const isReopened = repeated && isGroup(repeated.value) && repeated.value.rules.reopensObjects;
  const outcome = isReopened ? "goes on with the first" : "replaces the first";
  return {
    ...(ignored.size > 0 && {
      ignore: new Explained([...ignored], "These members describe the file, and are no data."),
    }),
    ...(repeated && {
      duplicates: new Explained(
        "last",
        `${quote(repeated.name)} is given again at ${placeOf(repeated)}, and ${outcome}.`,
      ),
    }),
  };
}

function isComment(name: string): boolean {
  return name.startsWith("//");
}
