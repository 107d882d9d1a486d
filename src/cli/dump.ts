// `bake dump`: the baked files, read through the loader as a game would read them.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import { toIni } from "../formats/ini/write.js";
import { toJson } from "../formats/json/write.js";
import { Disk } from "../repo/files/disk.js";
import { Recorder } from "../repo/files/recorder.js";
import { locateProject } from "../repo/locate-project.js";
import { readProjectFile } from "../repo/project-file.js";
import { ContentError } from "../runtime/errors.js";
import { openBuild } from "../runtime/load.js";
import { MANIFEST_FILE } from "../runtime/manifest.js";
import { splitAddress } from "../tree/address.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print } from "./terminal.js";

export async function dump(what: string | undefined, flags: CommonFlags & { format: "json" | "ini" }): Promise<number> {
  const root = locateProject(flags.folder);
  const { out } = readProjectFile(root, new Recorder(new Disk(root)), () => {});
  const folder = resolve(root, out);
  if (!existsSync(join(folder, MANIFEST_FILE)))
    throw new Failure(`there is no build in ${out}; run \`bake build\` first`);
  try {
    const { content, model } = await openBuild({ read: (file) => readFile(join(folder, file)) }, { verify: true });
    const assetsOf = (type: string) => {
      const values = content.all(type);
      return Object.fromEntries(content.keys(type).map((key, i) => [key, values[i]]));
    };
    const { type, key } = what === undefined ? { type: undefined, key: undefined } : splitAddress(what);
    const everything = () => Object.fromEntries(model.types.map(({ name }) => [name, assetsOf(name)]));
    const value = type === undefined ? everything() : key === undefined ? assetsOf(type) : content.get(type, key);
    print(flags.format === "ini" ? toIni(value) : toJson(value));
  } catch (cause) {
    throw cause instanceof ContentError ? new Failure(`${cause.file ? out : ""}${cause.message}`) : cause;
  }
  return EXIT.done;
}
