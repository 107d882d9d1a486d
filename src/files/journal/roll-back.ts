// A rollback takes back the steps of a journal, last first. It looks at each file to see whether the step was done, so
// it can itself be stopped anywhere and run again. A file that someone else has changed is left as it is.
import { mkdtempSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { EditFolder } from "./edit-folder.js";
import type { JournalStep } from "./format.js";
import { holds } from "./states.js";

/** Earlier texts are kept in a new folder with this prefix. It is not in `.bake/`, which `bake clean` removes. */
const KEPT_PREFIX = ".bake-kept-";

/** Returns a sentence on each file that was left. `check` is called before each write, and may throw to forbid it. */
export function rollBack(
  folder: EditFolder,
  steps: readonly JournalStep[],
  check: (step: JournalStep) => void = () => {},
): string[] {
  const { root } = folder;
  const firstSteps = new Map<string, JournalStep>();
  for (const step of steps.toReversed()) {
    const { file, kind, before, after } = step;
    const path = resolve(root, file);
    firstSteps.set(file, step);
    check(step);
    // To replace a name with a link takes two operations, between which the name is missing.
    const isBetween = kind === "entry" && (before?.link ?? after?.link) !== undefined && holds(path, kind, undefined);
    if (before && isBetween) folder.put(step, before);
    else if (holds(path, kind, after) || folder.isCutShort(step)) folder.put(step, before);
    else if (!before) folder.removeEmptyFolders(file);
  }
  if (steps.length > 1) folder.leaveMark();

  // Where letter case does not count, a new name that differs only in case seems to be there still.
  const isCaseRename = ({ file, twin }: JournalStep) => file.toLowerCase() === twin?.toLowerCase();
  const left = [...firstSteps.values()].filter(
    (step) => !holds(resolve(root, step.file), step.kind, step.before) && (step.before || !isCaseRename(step)),
  );
  let kept: string | undefined;
  return left.map(({ file, before }, i) => {
    const sentence = `${file} has changed since, so it was left as it is, and may hold a part of the edit`;
    if (!before) return sentence;
    kept ??= basename(mkdtempSync(join(root, KEPT_PREFIX)));
    const copy = `${kept}/${i + 1}-${basename(file).slice(-60)}`;
    writeFileSync(join(root, copy), before.bytes, { flag: "wx" });
    return `${sentence}; its text from before the edit is in ${copy}`;
  });
}
