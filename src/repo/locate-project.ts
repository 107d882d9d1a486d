// Finds the folder that holds bake.json.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import { PROJECT_FILE } from "../files/file-system.js";

/** `folder`, or the nearest above it that is a project. */
export function locateProject(folder: string): string {
  const start = resolve(folder);
  if (!existsSync(start)) throw new Failure(`the folder ${start} does not exist`);
  for (let root = start; ; root = dirname(root)) {
    // Through a link, `../shared` must still mean the folder that is beside the project.
    if (existsSync(join(root, PROJECT_FILE))) return realpathSync(root);
    if (root === dirname(root))
      throw new Failure(`there is no ${PROJECT_FILE} in ${start} or above it; \`bake init\` makes one`);
  }
}
