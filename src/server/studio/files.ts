// Reads files for the studio's page, and limits which: sources, schemas and bake.json as text, and the files that
// assets link to.

import { findRecord } from "../../analysis/find.js";
import { toPlainData } from "../../analysis/origins.js";
import { type SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { Disk } from "../../files/disk.js";
import { inFolder, PROJECT_FILE, projectFolder } from "../../files/file-system.js";
import { Recorder } from "../../files/recorder.js";
import { Assets, rangeAtPath } from "../../repo/assets.js";
import { poPathsOf } from "../../repo/options/languages.js";
import type { Project } from "../../repo/project.js";
import { optionsOfFile } from "../../repo/sources/file-options.js";
import { readText } from "../../repo/sources/read-source.js";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { Excerpt, ExcerptQuery, LinkedFileQuery } from "./api.js";
import { searchable, wordsOf } from "./listing.js";

/** About how many characters an excerpt has on each side of the marked range, and the most that are marked. */
const CONTEXT_LENGTH = 8000;
const MOST_FOLDERS = 2000;
const recorders = new WeakMap<Disk, Recorder>();

export function excerptOf(project: Project, disk: Disk, query: ExcerptQuery): Excerpt | undefined {
  const range = "id" in query ? rangeOfField(project, disk, query) : rangeAt(project, disk, query);
  if (!range) return undefined;
  const { source, start } = range;
  const { text } = source;
  const end = Math.min(range.end, start + CONTEXT_LENGTH);
  const first = source.lineAt(Math.max(0, start - CONTEXT_LENGTH));
  // The excerpt is widened to whole lines, unless a line is very long.
  const from = Math.max(first.start, start - 2 * CONTEXT_LENGTH);
  const to = Math.min(source.lineAt(Math.min(text.length, end + CONTEXT_LENGTH)).end, end + 2 * CONTEXT_LENGTH);
  const [before = "", marked = "", after = ""] = [
    text.slice(from, start),
    text.slice(start, end),
    text.slice(end, to),
  ].map((part) => part.replace(/\r\n?/g, "\n"));
  const firstLine = source.cellAt(start) ? undefined : first.number;
  return { file: source.file, firstLine, before, marked, after, isCut: from > 0 || to < text.length };
}

/**
 * Returns the range where a value is written. For the whole asset, or a value that is not written, the range is empty.
 */
function rangeOfField(
  project: Project,
  disk: Disk,
  { id, path }: Extract<ExcerptQuery, { id: string }>,
): SourceRange | undefined {
  const { type, entry } = findRecord(project, id);
  const asset = project.assets.withPositions(type, entry);
  const range = asset
    ? rangeAtPath(asset, path)
    : rangeAt(project, disk, { file: entry.owner.file, line: 1, column: 1 });
  const isWritten = asset && path.length > 0 && asset.sourceMap.along(asset.value, path).length >= path.length;
  return range && (isWritten ? range : { ...range, end: range.start });
}

/** Returns the range from a position to the end of its line, or undefined if the page may not read the file. */
function rangeAt(
  project: Project,
  disk: Disk,
  { file, line, column, sheet }: Extract<ExcerptQuery, { file: string }>,
): SourceRange | undefined {
  const isSource = [...project.catalogs.values()].some(({ files }) => files.some((each) => each.has(file)));
  const others = project.isPrepared ? [...project.setup.reads, ...poPathsOf(project.setup.file.languages)] : [];
  if (!isSource && file !== PROJECT_FILE && !others.includes(file)) return undefined;
  const options = isSource && project.isPrepared ? optionsOfFile(project.setup, file) : undefined;
  const source = readText(file, new Recorder(disk), () => {}, options) ?? new SourceText(file, "");
  return { source, ...source.rangeFrom(line, column, sheet) };
}

/** Finds a linked file. Returns undefined if there is no such file, or if nothing in the project names it. */
export function findLinkedFile(
  project: Project,
  disk: Disk,
  query: LinkedFileQuery,
): { readonly path: string; readonly digest: string | undefined } | undefined {
  const { folder, name } = query;
  const isInBuild = [...project.catalogs.values()].some((catalog) => catalog.linksToFile(folder, name));
  if (!isInBuild && !isWrittenIn(project, query)) return undefined;
  // The watcher does not follow a file that the build lacks, such as a template's, so that one is checked now.
  const assets = isInBuild ? project.assets : new Assets(project.setup, project.catalogs, refreshedRecorder(disk));
  const { path } = assets.links.findFile([folder, name]);
  return path === undefined ? undefined : { path, digest: assets.recorder.digest(path) ?? undefined };
}

/** The recorder is kept between requests, so that a video is not hashed again at each seek. */
function refreshedRecorder(disk: Disk): Recorder {
  const recorder = recorders.get(disk) ?? new Recorder(disk);
  recorders.set(disk, recorder);
  recorder.refresh();
  return recorder;
}

function isWrittenIn(project: Project, { id, folder, name }: LinkedFileQuery): boolean {
  const { type, key = "" } = splitAddress(id);
  const entry = project.catalogs.get(type)?.get(key);
  const holds = (value: unknown): boolean =>
    typeof value === "object" && value !== null ? Object.values(value).some(holds) : value === name;
  return !!entry && isLinkFolder(project, folder) && holds(toPlainData(project.assets.finishedValue(type, entry)));
}

function isLinkFolder({ setup }: Project, folder: string): boolean {
  return [...setup.types.values()].some(({ schema }) =>
    schema?.nodes.some(({ keywords }) => keywords["x-file"] === folder),
  );
}

/** Lists the files below `folder` that match `search`. A folder that no schema names in `x-file` lists as empty. */
export function listLinkableFiles(
  project: Project,
  disk: Disk,
  folder: string,
  search: string,
  most: number,
): string[] {
  const words = wordsOf(search);
  const names: string[] = [];
  const folders = isLinkFolder(project, folder) ? [""] : [];
  for (const below of folders) {
    for (const name of disk.list(inFolder(projectFolder(project.root, folder), below)) ?? []) {
      if (name.startsWith(".") || name === "node_modules/") continue;
      if (name.endsWith("/")) {
        if (folders.length < MOST_FOLDERS) folders.push(below + name);
      } else if (words.every((word) => searchable(below + name).includes(word))) names.push(below + name);
      if (names.length >= most) return names;
    }
  }
  return names;
}
