// Recovery deals with the journal of a process that was stopped. An edit whose steps were all done stays, and any other
// is rolled back. A journal may have come with a clone or an archive, so it may touch only the project's sources.
import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { Failure, reasonOf, systemCode } from "../../diagnostics/failure.js";
import { count } from "../../diagnostics/phrases.js";
import { printable } from "../../diagnostics/print.js";
import { projectPath } from "../file-system.js";
import { renameWithRetries } from "../staging.js";
import { EditFolder, type EditStage } from "./edit-folder.js";
import type { JournalStep } from "./format.js";
import { EDITS_FOLDER } from "./owners.js";
import { rememberPutBack } from "./put-back.js";
import { rollBack } from "./roll-back.js";
import { realPathOf } from "./states.js";

/** Says whether an edit may write the file that has this path in the project. */
export type SourceTest = (file: string) => boolean;

/**
 * Recovers the edit in the folder `name`, whose owner is dead, and returns whether any of the edit may be left.
 * The user is told before the journal is removed, so that no kill can lose the message.
 */
export function recover(root: string, name: string, isSource: SourceTest, onNotice: (text: string) => void): boolean {
  const folder = new EditFolder(root);
  try {
    // Only one process can rename the folder, and the others then find that it has a live owner.
    renameWithRetries(join(root, EDITS_FOLDER, name), folder.path);
  } catch (cause) {
    if (systemCode(cause) === "ENOENT") return false;
    throw new Failure(`the interrupted edit in ${EDITS_FOLDER}/ cannot be recovered: ${reasonOf(cause)}`);
  }
  try {
    const { stage } = folder;
    const lines = stage ? settle(folder, stage, isSource) : [];
    if (stage) onNotice(lines.map(printable).join("\n  "));
    folder.remove();
    return stage === "finished" || lines.length > 1;
  } catch (cause) {
    folder.abandon();
    throw new Failure(
      `the interrupted edit in ${EDITS_FOLDER}/ cannot be recovered: ${printable(reasonOf(cause))}\n` +
        `to go on with the files as they are, which may hold a part of that edit, delete ${EDITS_FOLDER}/`,
      cause instanceof Failure ? cause.diagnostics : [],
    );
  }
}

/** Rolls the edit back unless it was finished, and returns the lines of a message. */
function settle(folder: EditFolder, stage: EditStage, isSource: SourceTest): string[] {
  const { title, steps, isOriginal } = folder.read(stage);
  const files = count(new Set(steps.map(({ file }) => file)).size, "file");
  if (stage === "finished") return [`${title} was interrupted, and is finished: its changes to ${files} are all made`];
  const root = realPathOf(folder.root);
  const isOwn = (file: string) => file === projectPath(root, file) && !file.split("/").includes(".git");
  const check = ({ file, kind, twin }: JournalStep) => {
    for (const each of twin === undefined ? [file] : [file, twin]) {
      if (!isOwn(each) || !isSource(each)) throw new Error(`it names ${each}, which is no source of this project`);
      if (isOriginal) continue;
      // Only a journal that was made in this very folder is followed out of the project, or through a link.
      const path = resolve(root, each);
      const real = kind === "content" ? realPathOf(path) : join(realPathOf(dirname(path)), posix.basename(each));
      if (real !== path || /(^|\/)(\.\.|node_modules)\//.test(each) || isAbsolute(each))
        throw new Error(`it was not made in this folder, and ${each} leads elsewhere`);
    }
  };
  for (const step of steps) check(step);
  const { left, putBack, remarks } = rollBack(folder, steps, check);
  if (putBack > 0) rememberPutBack(folder.root, steps);
  const whole = putBack > 0 ? "but only in the files that are here now" : "so none of it is made";
  const outcome = left > 0 ? `except in ${count(left, "file")}` : whole;
  return [`${title} was interrupted while it changed ${files}, and is rolled back, ${outcome}`, ...remarks];
}
