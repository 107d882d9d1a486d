// A rollback takes back the steps of a journal, last first. It looks at each file to see whether the step was done, so
// it can itself be stopped anywhere and run again. A file that someone else has written is left as it is.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { count } from "../../diagnostics/phrases.js";
import type { EditFolder } from "./edit-folder.js";
import type { JournalStep } from "./format.js";
import { holds } from "./states.js";

/** Earlier texts are kept in a new folder with this prefix. It is not in `.bake/`, which `bake clean` removes. */
const KEPT_PREFIX = ".bake-kept-";

export interface RollBackResult {
  /** The number of files that are not as they were before the edit. */
  readonly left: number;
  /** The number of files that the edit had written, and someone else has put back. */
  readonly putBack: number;
  /** The messages for the user about the files that were left or put back. */
  readonly remarks: string[];
}

/** `check` is called before each write, and may throw to forbid it. */
export function rollBack(
  folder: EditFolder,
  steps: readonly JournalStep[],
  check: (step: JournalStep) => void = () => {},
): RollBackResult {
  const { root, log } = folder;
  const isIn = (step: JournalStep, state: "before" | "after") =>
    holds(resolve(root, step.file), step.kind, step[state]);
  const isRedone = (step: JournalStep) =>
    step.after && isIn(step, "after") && !folder.isOwn(step) && !isIn(step, "before");
  const redone = new Set(steps.filter(isRedone).map(({ file }) => file));
  const mustUndo = (step: JournalStep) => {
    const { file, kind, before, after, twin } = step;
    // A missing file has no identity, so its removal stays if someone else has made the rest of the change.
    if (!after) return log.has("removing", file) && isIn(step, "after") && !(twin ? redone.has(twin) : redone.size > 0);
    // To replace a name with a link takes two operations, between which the name is missing.
    const isBetween = kind === "entry" && !!before && holds(resolve(root, file), kind, undefined);
    return folder.isOwn(step) && (isBetween || isIn(step, "after") || folder.isCutShort(step));
  };

  const firstSteps = new Map<string, JournalStep>();
  for (const step of steps.toReversed()) {
    firstSteps.set(step.file, step);
    check(step);
    if (mustUndo(step)) {
      log.add("undoing", step.file);
      folder.put(step, step.before);
    } else if (!step.before) folder.removeEmptyFolders(step.file);
  }
  if (steps.length > 1) folder.leaveMark();

  // Where letter case does not count, a new name that differs only in case seems to be there still.
  const isCaseRename = ({ file, twin }: JournalStep) => file.toLowerCase() === twin?.toLowerCase();
  const left: JournalStep[] = [];
  const putBack: string[] = [];
  for (const step of [...firstSteps.values()].reverse()) {
    if (!isIn(step, "before")) {
      if (step.before || !isCaseRename(step)) left.push(step);
    } else if (log.has("done", step.file) && !log.has("undoing", step.file) && !folder.isOwn(step)) {
      putBack.push(step.file);
    }
  }
  const remarks = describeLeft(folder, left, redone);
  if (putBack.length > 0)
    remarks.push(
      `someone else has put back ${someOf(putBack)} that the edit had written, ` +
        "so a stash or a commit may hold a part of the edit",
    );
  return { left: left.length, putBack: putBack.length, remarks };
}

/** Keeps the earlier texts of the files that were left, and returns sentences on them. */
function describeLeft({ root, log }: EditFolder, left: readonly JournalStep[], redone: ReadonlySet<string>): string[] {
  const kept = left.some(({ before }) => before) ? basename(mkdtempSync(join(root, KEPT_PREFIX))) : undefined;
  const remarks: string[] = [];
  const whole: string[] = [];
  for (const { file, before } of left) {
    // A source may lie outside the project, but its copy must stay in the folder.
    const copy = `${kept}/${file.replace(/(?<=^|[/\\])\.\.(?=[/\\])|:/g, "__")}`;
    if (before) {
      mkdirSync(dirname(join(root, copy)), { recursive: true });
      writeFileSync(join(root, copy), before.bytes, { flag: "wx" });
    }
    const sentence = `${file} has changed since, so it was left as it is, and may hold a part of the edit`;
    if (redone.has(file)) whole.push(file);
    else remarks.push(before ? `${sentence}; its text from before the edit is in ${copy}` : sentence);
  }
  if (whole.length === 0) return remarks;
  const reason = log.isCopy ? "this copy of the project does not show who wrote it" : "someone else wrote it there";
  const texts = kept ? `; the texts from before the edit are in ${kept}/` : "";
  return [`the edit's result was left in ${someOf(whole)}, since ${reason}${texts}`, ...remarks];
}

function someOf(files: readonly string[]): string {
  return `${count(files.length, "file")} (${files.slice(0, 3).join(", ")}${files.length > 3 ? ", ..." : ""})`;
}
