// Finds a project's root, which is the folder that holds bake.json.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import { PROJECT_FILE } from "../files/file-system.js";

/** Returns the real path of `folder` if it is a project, or else of the nearest project above it. */
export function locateProject(folder: string): string {
  const start = resolve(folder);
  if (!existsSync(start)) throw new Failure(`the folder ${start} does not exist`);
  // A symbolic link may lead into a project, whose root is then above the real folder and not above the link.
  const root = projectAbove(start) ?? projectAbove(realpathSync(start));
  if (!root) throw new Failure(`there is no ${PROJECT_FILE} in ${start} or above it; \`bake init\` makes one`);
  // The real path is returned so that `../shared` means the folder beside the project, and not beside a link to it.
  return realpathSync(root);
}

export function projectAbove(folder: string): string | undefined {
  if (existsSync(join(folder, PROJECT_FILE))) return folder;
  return folder === dirname(folder) ? undefined : projectAbove(dirname(folder));
}
