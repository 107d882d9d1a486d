// These functions open the baked files through the loader, as a game would.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import { Disk } from "../files/disk.js";
import { Recorder } from "../files/recorder.js";
import { EditGate } from "../repo/edit-gate.js";
import { locateProject } from "../repo/locate-project.js";
import { readProjectFile } from "../repo/project-file.js";
import { ContentError } from "../runtime/format/errors.js";
import { MANIFEST_FILE } from "../runtime/format/manifest.js";
import { type OpenBuild, openBuild } from "../runtime/loader/load.js";
import type { CommonFlags } from "./report.js";

export interface LanguageFlag {
  readonly language?: string;
}

/** Opens the project's own build and passes it to `use`. A `ContentError` becomes a `Failure`. */
export async function withBuild<T>(
  { folder, target, language }: CommonFlags & LanguageFlag,
  use: (build: OpenBuild, folder: string) => T,
): Promise<T> {
  const root = locateProject(folder);
  await new EditGate(root).pass();
  const { out } = readProjectFile(root, new Recorder(new Disk(root)), () => {}, target);
  return withBuildIn(
    resolve(root, out),
    out,
    `run \`bake build${target ? ` --target ${target}` : ""}\` first`,
    use,
    language,
  );
}

/** Opens the build in `folder`, which messages call `out`. `hint` says what to do if there is no build. */
export async function withBuildIn<T>(
  folder: string,
  out: string,
  hint: string,
  use: (build: OpenBuild, folder: string) => T,
  language?: string,
): Promise<T> {
  if (!existsSync(join(folder, MANIFEST_FILE))) throw new Failure(`there is no build in ${out}; ${hint}`);
  try {
    return use(await openBuild({ read: (file) => readFile(join(folder, file)) }, { verify: true, language }), folder);
  } catch (cause) {
    throw cause instanceof ContentError ? new Failure(`${cause.file ? out : ""}${cause.message}`) : cause;
  }
}
