// `bake init` writes a bake.json for the content in a folder, or a small starter project if there is no content.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { proposeProject } from "../adopt/init/propose.js";
import { STARTER_FILES } from "../adopt/init/starter.js";
import { Failure } from "../diagnostics/failure.js";
import { Disk } from "../files/disk.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { writeTexts } from "../files/journal/write.js";
import { EditGate } from "../repo/edit-gate.js";
import { sourceTestOf } from "../repo/editable-files.js";
import { printLeftOut, printProposal } from "./print-proposal.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printError } from "./terminal.js";

const GIT_ADVICE = "Commit bake.lock with your content, and have git ignore build/.";

export async function init({ folder }: CommonFlags): Promise<number> {
  const root = resolve(folder);
  const isSource = sourceTestOf(root);
  await new EditGate(root, undefined, (file) => Object.hasOwn(STARTER_FILES, file) || isSource(file)).pass();
  if (existsSync(join(root, PROJECT_FILE)))
    throw new Failure(`there is a ${PROJECT_FILE} here already, and nothing was changed`);
  const proposal = await proposeProject(root, new Disk(root));
  if (proposal.types.length > 0) {
    create(root, { [PROJECT_FILE]: proposal.text });
    printProposal(proposal);
    const next = proposal.types.every(({ schema }) => schema) ? "`bake build`" : "`bake infer` and `bake build`";
    print(`\nThis is a guess, so look it over. Next, run ${next}.\n${GIT_ADVICE}`);
    return EXIT.done;
  }
  if (proposal.leftOut.some(({ mayBeContent }) => mayBeContent)) {
    printLeftOut(proposal.leftOut);
    printError(`nothing was written, since no file here could be taken: mend them, or write ${PROJECT_FILE} yourself`);
    return EXIT.contentErrors;
  }
  create(root, STARTER_FILES);
  print(`\nNext, run \`bake build\`. ${GIT_ADVICE}`);
  return EXIT.done;
}

function create(root: string, files: Readonly<Record<string, string>>): void {
  // bake.json is written first, so that any command finds the project and can roll a part of it back.
  const created = new Map(Object.entries(files).filter(([file]) => !existsSync(join(root, file))));
  writeTexts(root, created, "`bake init`");
  print(
    Object.keys(files)
      .map((file) => `${created.has(file) ? "created" : "kept   "} ${file}`)
      .join("\n"),
  );
}
