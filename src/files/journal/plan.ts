// This file turns an edit's changes into the steps of a journal. A moved file is first changed under its old name, and
// then gets the new one, so that it keeps its mode and its links.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../../diagnostics/failure.js";
import type { FileAttributes, JournalStep } from "./format.js";
import { areSameBytes, attributesOf, bytesOf, realPathOf } from "./states.js";

/** A file's bytes before and after a change. Undefined stands for a file that does not exist. */
export interface FileChange {
  readonly file: string;
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array | undefined;
  /** The path that the file had, if it is moved. That path has a change of its own. */
  readonly movedFrom?: string | undefined;
  /** What the file was when it was last here, if the change brings it back. */
  readonly restores?: FileAttributes | undefined;
}

export function planSteps(root: string, changes: readonly FileChange[]): JournalStep[] {
  const byFile = new Map(changes.map((change) => [change.file, change]));
  const moves = changes.filter(({ movedFrom, after }) => after && byFile.get(movedFrom ?? "")?.before);
  const targets = new Map(moves.map((move) => [move.movedFrom, move]));
  const contents: JournalStep[] = [];
  const firstRemovals: JournalStep[] = [];
  const creations: JournalStep[] = [];
  const removals: JournalStep[] = [];
  for (const change of changes) {
    const { file, before, after, movedFrom } = change;
    const path = resolve(root, file);
    const target = targets.get(file);
    const source = targets.get(movedFrom) === change ? movedFrom : undefined;
    const staysInPlace = !!before && !!after && !target && source === undefined;
    const bytes = target?.after ?? (staysInPlace ? after : before);
    if (before && bytes && !areSameBytes(before, bytes))
      contents.push({ file, kind: "content", before: { bytes: before }, after: { bytes } });
    if (staysInPlace) continue;
    const old = bytes && { bytes, ...attributesOf(path) };
    if (after) {
      const attributes =
        source === undefined ? restoredAttributes(path, change) : movedAttributes(resolve(root, source), path, change);
      creations.push({ file, kind: "entry", before: old, after: { bytes: after, ...attributes }, twin: source });
    } else if (old) {
      // Names are removed last, so that a moved file always has one. Where letter case does not count, a new name that
      // differs only in case is the old name, and so that must go first.
      const isInTheWay = target && !target.before && existsSync(resolve(root, target.file));
      (isInTheWay ? firstRemovals : removals).push({ file, kind: "entry", before: old, after, twin: target?.file });
    }
  }
  return [...onceForEachFile(root, contents), ...firstRemovals, ...creations, ...removals];
}

/** A link comes back only if it would lead to the same bytes. Otherwise those bytes come back in a plain file. */
function restoredAttributes(path: string, { restores, after }: FileChange): FileAttributes | undefined {
  if (restores?.link === undefined) return restores;
  return areSameBytes(bytesOf(targetOf(realPathOf(dirname(path)), restores.link)), after) ? restores : undefined;
}

/** A relative link that moves to another folder is rewritten, so that it still leads to the same file. */
function movedAttributes(from: string, to: string, { restores }: FileChange): FileAttributes | undefined {
  const attributes = attributesOf(from);
  if (attributes?.link === undefined) return attributes;
  const [folder, real] = [realPathOf(dirname(to)), realPathOf(from)];
  const rebased = relative(folder, resolve(realPathOf(dirname(from)), attributes.link));
  const leadsThere = (link: string | undefined) => link !== undefined && realPathOf(targetOf(folder, link)) === real;
  return { link: [restores?.link, attributes.link, rebased].find(leadsThere) ?? relative(folder, real) };
}

/** Follows a link's text part by part, since `..` after a linked folder leads above the real folder. */
function targetOf(folder: string, link: string): string {
  if (isAbsolute(link)) return link;
  return join(dirname(link).split(sep).reduce(enter, folder), basename(link));
}

function enter(folder: string, name: string): string {
  return realPathOf(join(folder, name));
}

/** Links may give one file two names. Both must then get the same content, since one would overwrite the other. */
function onceForEachFile(root: string, steps: readonly JournalStep[]): JournalStep[] {
  const byIdentity = new Map<string, JournalStep>();
  for (const step of steps) {
    const path = resolve(root, step.file);
    const { dev, ino, nlink } = statSync(path, { bigint: true });
    const identity = nlink > 1 ? `${dev} ${ino}` : realPathOf(path);
    const other = byIdentity.get(identity);
    if (!other) byIdentity.set(identity, step);
    else if (!areSameBytes(other.after?.bytes, step.after?.bytes))
      throw new Failure(`${other.file} and ${step.file} are links to one file, and would need different changes`);
  }
  return [...byIdentity.values()];
}
