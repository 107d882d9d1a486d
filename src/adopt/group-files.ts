// Guesses which files hold assets of the same type, from their layout, their field names and their folders.
import { posix } from "node:path";
import type { SourceOptions } from "../repo/project-file.js";
import { overlap } from "./find-records.js";

/** What is known of one file, for comparing it with others. */
export interface FileProfile {
  readonly file: string;
  /** The options that the file's source needs, apart from `files`. */
  readonly options: Omit<SourceOptions, "files">;
  /** A text that sums up how the file is read. All files of one type have the same. */
  readonly layout: string;
  /** The names of the fields of the file's records. */
  readonly names: ReadonlySet<string>;
  readonly keys: readonly unknown[];
}

/**
 * Groups files into types. The files of a type have one layout, similar fields, no key in common and one top folder.
 */
export function groupFiles(profiles: readonly FileProfile[]): FileProfile[][] {
  const groups: { members: FileProfile[]; names: Set<string>; keys: Set<unknown> }[] = [];
  for (const each of profiles) {
    let group = groups.findLast(
      ({ members, names, keys }) => !each.keys.some((key) => keys.has(key)) && fitsGroup(each, members, names),
    );
    if (!group) {
      group = { members: [], names: new Set(), keys: new Set() };
      groups.push(group);
    }
    group.members.push(each);
    for (const name of each.names) group.names.add(name);
    for (const key of each.keys) group.keys.add(key);
  }
  return groups.map(({ members }) => members);
}

function fitsGroup(
  { file, layout, options: { records }, names }: FileProfile,
  members: readonly FileProfile[],
  known: ReadonlySet<string>,
): boolean {
  const first = members[0] as FileProfile;
  const folder = posix.dirname(file);
  const isNear = first.file.split("/")[0] === file.split("/")[0] || posix.dirname(first.file) === folder;
  if (first.layout !== layout || !isNear) return false;
  if (posix.basename(first.file) === posix.basename(file)) return true;
  // Records with the same element name are of one type. Unnamed records must also have nearly the same fields.
  if (records)
    return (
      !records.endsWith("*") ||
      [...names].filter((name) => known.has(name)).length >= 0.75 * Math.max(names.size, known.size)
    );
  const isNeighbour = folder !== "." && members.some((member) => posix.dirname(member.file) === folder);
  return isNeighbour ? names.size === 0 || overlap(known, names) > 0 : overlap(known, names) >= 0.7;
}
