// `bake init`
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Staging } from "../bake/staging.js";
import { Failure } from "../diagnostics/failure.js";
import { PROJECT_FILE } from "../repo/locate-project.js";
import type { CommonFlags } from "./report.js";
import { STARTER_FILES } from "./starter.js";
import { EXIT, print } from "./terminal.js";

export function init({ folder }: CommonFlags): number {
  const root = resolve(folder);
  if (existsSync(join(root, PROJECT_FILE)))
    throw new Failure(`there is a ${PROJECT_FILE} here already, and nothing was changed`);
  const staging = new Staging(root);
  const lines = Object.entries(STARTER_FILES).map(([file, text]) => {
    if (existsSync(join(root, file))) return `kept    ${file}`;
    staging.write(file, text);
    return `created ${file}`;
  });
  staging.commit();
  print(
    `${lines.join("\n")}\n\nNext, run \`bake build\`. Commit bake.lock with your content, and have git ignore build/.`,
  );
  return EXIT.done;
}
